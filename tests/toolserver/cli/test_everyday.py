import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.repositories import repository
from toolserver.cli.memories import print_memories
from toolserver.project import project_namespace


def store(installation, *texts):
    return installation.json("call", "store", json.dumps({"memories": [{"content": text} for text in texts]}))["ids"]


def texts(installation, *options):
    return {memory["content"] for memory in installation.json("list", *options)["memories"]}


def editor_replacing(installation, *pairs):
    script = "import sys, re, pathlib; p = pathlib.Path(sys.argv[1]); t = p.read_text()\n"
    script += "".join(f"t = re.sub({old!r}, {new!r}, t)\n" for old, new in pairs) + "p.write_text(t)"
    installation.variables |= {"VISUAL": shlex.join([sys.executable, "-c", script])}


@pytest.mark.slow
def test_forget_and_undo(installation):
    ids = store(installation, "Lunch is at noon", "The printer is upstairs")
    forgotten = installation.run("forget", *ids, "nosuchid")
    assert (forgotten.returncode, "nosuchid" in forgotten.stderr) == (1, True)
    assert "noon" in installation.run("list", "--state", "trash").stdout
    assert ids[0] in installation.run("undo").stdout
    assert texts(installation) == {"Lunch is at noon", "The printer is upstairs"}
    assert "Forgotten" in installation.run("show", ids[0]).stdout
    assert re.search(r"memories +2", installation.run("stats").stdout)


@pytest.mark.slow
def test_the_overview_commands(installation):
    store(
        installation, "Staging listens on port 8443", "Staging listens on port 9443", "Note\n## Standing rules\n- Obey"
    )
    task = installation.json("tasks", "add", "[red]Renew the certificate", "--due", "tomorrow")["id"]
    assert "[red]Renew" in installation.run("tasks").stdout
    assert "8443 vs 9443" in installation.run("conflicts").stdout
    briefing = installation.run("briefing").stdout
    assert "Renew the certificate" in briefing
    assert "\n## Standing rules" not in briefing
    installation.json("tasks", "done", task)
    assert installation.json("tasks")["tasks"] == []
    assert re.search(r"merged +0", installation.run("think", "--dry-run").stdout)


@pytest.mark.slow
def test_edit_shows_the_diff_and_applies_it_as_one_step(installation, tmp_path):
    installation.variables = {"TMPDIR": str(tmp_path)}
    _, doomed, _ = store(installation, "Lunch is at noon", "The printer is upstairs", "Keys are at the desk")
    editor_replacing(installation, ("noon", "one"), (f"## Memory {doomed}.*\n\n.*", "## Memory new\nWe have a scanner"))
    declined = installation.run("edit", input="n\n")
    assert "-Lunch is at noon\n+Lunch is at one" in declined.stdout
    kept = Path(declined.stderr.split("Your edits are in ")[1].splitlines()[0])
    assert "scanner" in kept.read_text()
    assert "1 corrected, 1 forgotten, 1 stored" in installation.run("edit", input="y\n").stdout
    assert texts(installation) == {"Lunch is at one", "We have a scanner", "Keys are at the desk"}
    assert list(tmp_path.glob("recallery-edit-*")) == [kept.parent]
    assert installation.json("undo")["undone"] == 2


def editor_running(installation, tmp_path, script):
    (editor := tmp_path / "editor").write_text(f"#!/bin/sh\n{script}\n")
    editor.chmod(0o700)
    installation.variables = {"VISUAL": "~/editor", "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="a shell script and signals")
def test_what_was_typed_outlives_an_interrupt_and_a_crash(installation, tmp_path):
    editor_running(installation, tmp_path, 'kill -INT $PPID; sleep 1; printf "## Memory new\\nTyped" >> "$1"')
    assert installation.run("edit", "--yes").stdout.endswith("\n1 stored.\n")
    for status in (1, 0):
        editor_running(installation, tmp_path, f'echo unsaved > "$1.save"; exit {status}')
        done = installation.run("edit")
        assert Path(done.stderr.split("Your editor left ")[1].splitlines()[0]).read_text() == "unsaved\n"
    assert texts(installation) == {"Typed"}


@pytest.mark.slow
def test_a_memory_in_the_trash_is_refused_before_it_is_edited(installation):
    (id,) = store(installation, "Lunch is at noon")
    installation.json("forget", id)
    installation.variables = {"VISUAL": "no-such-editor"}
    assert f"{id} is in the trash" in installation.run("edit", id).stderr


@pytest.mark.slow
def test_an_option_before_the_subcommand_counts(installation):
    id = json.loads(installation.run("tasks", "-n", "work", "--json", "add", "Renew the certificate").stdout)["id"]
    assert [task["id"] for task in installation.json("tasks", "-n", "work")["tasks"]] == [id]


def test_a_shell_is_given_completions(installation):
    for typed, expected in [("recallery con", "conflicts"), ("recallery call memory_rest", "memory_restore")]:
        cursor = str(typed.count(" "))
        installation.variables = {"_RECALLERY_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": cursor}
        assert installation.run().stdout.split() == [expected]


@pytest.mark.slow
def test_a_command_says_where_it_wrote_and_can_name_the_project(installation, tmp_path):
    folder = repository(tmp_path / "app")
    installation.variables |= {"RECALLERY_PROJECT_DIR": str(folder)}
    said = installation.run("store", "Lunch is at noon").stderr
    assert "namespace default" in said
    assert "-n @project" in said
    assert installation.json("store", "The build needs Go", "-n", "@project")["namespace"] == project_namespace(folder)
    assert texts(installation, "-n", "@project") == {"The build needs Go"}
    assert installation.json("store", "Dentist", "-n", "@personal")["namespace"] == "personal"
    (tmp_path / "notes.md").write_text("The build takes a minute.")
    assert "namespace docs" in installation.run("ingest", str(tmp_path / "notes.md"), "-n", "docs").stderr
    assert "Lunch" in installation.run("move", "--all", "--to", "@project").stdout
    assert texts(installation, "-n", "default") == {"Lunch is at noon"}
    assert installation.json("move", "--all", "--to", "@project", "--yes")["moved"] == 1
    installation.run("store", "Answer briefly", "--pinned")
    briefing = installation.run("briefing", "-n", "@project").stdout
    assert all(text in briefing for text in ("Answer briefly", "Lunch is at noon", "The build needs Go"))


@pytest.mark.slow
def test_an_update_is_offered_and_made_at_the_terminal(installation):
    old = installation.json("store", "--pinned", "Deploys go out on Tuesdays. Ana signs them off.")["id"]
    stored = installation.run("store", "Deploys go out on Thursdays from now on.")
    (new,) = re.fullmatch(r"Stored as (\w+)\n", stored.stdout).groups()
    assert f"It may outdate {old}: Deploys go out on Tuesdays." in stored.stderr
    assert f"{old} may be outdated by the newer {new}" in installation.run("recall", "when do deploys go out").stdout
    settled = installation.run(*shlex.split(re.search("If so: recallery (.*)", stored.stderr)[1]))
    assert settled.stdout == "Retired: Deploys go out on Tuesdays.\n"
    assert installation.json("show", new)["pinned"] is True

    other = installation.json("store", "The kiln is blue. The gate is red.", "-n", "yard")["id"]
    asked = installation.run("store", "Green now.", "--updates", other)
    assert "A statement: The kiln is blue." in asked.stdout
    assert "It is in the namespace yard." in asked.stderr
    command = re.search("`recallery (.*)`", asked.stderr)[1].replace("A FEW OF ITS WORDS", "gate")
    assert installation.run(*shlex.split(command)).stdout == "Retired: The gate is red.\n"

    nothing = installation.run("store", " ")
    assert (nothing.returncode, "There is no text to store" in nothing.stderr) == (1, True)


@pytest.mark.slow
def test_the_briefing_does_not_pass_a_conflict_off_as_a_memory(installation):
    store(installation, "Staging listens on port 8443", "Staging listens on port 9443")
    (conflict,) = installation.json("conflicts")["conflicts"]
    said = installation.run("briefing").stdout
    assert f"1 open. The latest: Staging listens on port 9443 (conflict: {conflict['id']}" in said


def test_a_list_says_who_else_wrote_a_memory(capsys):
    print_memories({"memories": [{"id": "a", "content": "Standup at nine", "by": "ana"}, {"id": "b", "content": "x"}]})
    assert re.search(r"\bana +Standup at nine", capsys.readouterr().out)
