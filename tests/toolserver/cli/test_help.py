"""What the command line tells a person: its help, and the engine's hints."""

import pytest
import typer
from typer.testing import CliRunner

from catalog.errors import InvalidArgumentError, NotFoundError
from catalog.loader import load_catalog
from toolserver.cli.app import app
from toolserver.cli.gathering import SECTIONS
from toolserver.cli.hints import describe, in_commands

PROGRAM = typer.main.get_command(app)


def test_every_command_is_in_one_section():
    assert sorted(name for names in SECTIONS.values() for name in names) == sorted(PROGRAM.commands)


def test_the_help_has_the_sections_in_order():
    shown = CliRunner().invoke(app, ["--help"]).output
    places = [shown.index(f" {section} ") for section in SECTIONS]
    assert places == sorted(places)
    assert " Commands " not in shown


def test_the_commands_that_the_catalog_names_exist():
    named = [tool.command.split() for tool in load_catalog() if tool.command]
    assert named
    for words in named:
        command = PROGRAM
        for word in words[: words.index("ID") if "ID" in words else None]:
            command = command.commands[word]


@pytest.mark.parametrize(
    ("typed", "said", "shown"),
    [
        ("edit", "memory_restore brings it back.", "`recallery undo ID` brings it back."),
        ("list", "memory_restore of vr77dcp6sh2 undoes it.", "`recallery undo vr77dcp6sh2` undoes it."),
        ("doctor", "Call index_rebuild. No memory is lost.", "Run `recallery call index_rebuild`. No memory is lost."),
        ("store", "whoami shows this key's namespaces.", "`recallery call whoami` shows this key's namespaces."),
        ("think", "Call think again; see health.", "Run `recallery think` again; see `recallery call health`."),
        ("think", "memory_list with state=trash has it.", "`recallery list` with --state trash has it."),
        ("store", "If it is wanted, pass allow_secret=true.", "If it is wanted, pass --allow-secret."),
        ("import", "at: is unclear; pass date_order as dmy.", "at: is unclear; pass --date-order as dmy."),
        ("purge", "pass either the ids, or all_trash=true.", "pass either the ids, or --all-trash."),
        ("chats remove", "Pass dry_run=false to remove them.", "Pass --yes to remove them."),
        ("think", "Pass dry_run=false to apply.", "Pass no --dry-run to apply."),
        ("call", "Pass dry_run=false to apply.", 'Pass "dry_run": false to apply.'),
        ("store", 'If so: store(id="b1", updates="c2").', "If so: `recallery store --id b1 --updates c2`."),
        (
            "store",
            'To choose: store(id="b1", updates="c2", statement=<a few of its words>).',
            'To choose: `recallery store --id b1 --updates c2 --statement "A FEW OF ITS WORDS"`.',
        ),
        ("list", "Pass mode=keyword.", 'Pass "mode": "keyword" (through `recallery call`).'),
    ],
)
def test_a_hint_names_commands_and_options(typed, said, shown):
    assert in_commands(said, typed.split()) == shown


@pytest.mark.parametrize(
    "said",
    [
        "There is no namespace 'memory_list'.",
        """The key's name is "it's task_list; pass dry_run=false".""",
        r"""'a \' and " and memory_get too' is not a time.""",
        "Kept as metadata: colour, task_list, memory_get.",
        "/notes/memory_list and task_list.md cannot be read.",
        "Run `recallery call index_rebuild`.",
        "It is out of recall, and the store has no_such_tool.",
        "entity_search is not a folder.",
    ],
)
def test_a_users_text_stays_as_it_is(said):
    assert in_commands(said, ["ingest", "entity_search"]) == said


def test_a_bad_argument_leads_to_the_help_unless_a_tool_was_called():
    error = InvalidArgumentError("is not a time.", field="due")
    assert (
        describe(error, ["tasks", "add"])
        == "due: is not a time.\nHint: `recallery tasks add --help` explains the options."
    )
    assert "`recallery call load_tools`" in describe(error, ["call", "task_add"])
    assert "`recallery list`" in describe(NotFoundError("No such memory."), ["show", "x"])


@pytest.mark.slow
def test_errors_and_notes_are_printed_with_commands(installation):
    secret = "The key is " + "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    assert "pass --allow-secret" in installation.run("store", secret).stderr
    id = installation.json("store", secret, "--allow-secret")["id"]
    assert "`recallery undo ID` undoes it" in installation.run("forget", id).stderr
