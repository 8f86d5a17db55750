"""Every command in the manual fits the command line, and every setting loads. test_examples_run.py runs them."""

import json
from pathlib import Path

import pytest
import typer

from catalog.errors import InvalidArgumentError, SettingsError
from catalog.loader import load_catalog
from catalog.validation import check_arguments
from settings.model import load_settings
from tests.docs.results import Results
from tests.docs.snippets import PAGES, Command, Config, of_page, snippets
from toolserver.cli.app import app

RECALLERY = typer.main.get_command(app)


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setenv("RECALLERY_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def check(snippet):
        if isinstance(snippet, Config):
            (tmp_path / "config.toml").write_text(snippet.text, encoding="utf-8")
            load_settings()
        else:
            check_command(snippet)

    return check


def check_command(example):
    command, words = RECALLERY, list(example.words)
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        names = words.pop(0).split("|")
        assert set(names) <= command.commands.keys(), f"no such command: {example}"
        command = command.commands[names[0]]
    if example.inline:
        options = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
        assert {word for word in words if word.startswith("-")} <= options, f"no such option: {example}"
    elif not {"--help", "--version"} & set(words):
        for name in (word for word in words if word.endswith(".pem")):
            Path(name).touch()
        command.make_context("recallery", list(words))
    given = [word for word in words if not word.startswith("-")]
    if command.name == "call" and given and not given[0].isupper():
        tool = load_catalog().get(given[0])
        if given[1:] or not example.inline:
            arguments = json.loads(given[1]) if given[1:] else {}
            # The toolserver would forgive an alias or a stray key, which the manual should not teach.
            assert arguments.keys() <= {each.name for each in tool.arguments}, f"no such argument: {example}"
            check_arguments(tool, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_and_settings_are_valid(page, check):
    for snippet in of_page(page):
        check(snippet)


@pytest.mark.parametrize(
    ("markdown", "error", "message"),
    [
        ("```sh\nrecallery remember this\n```", AssertionError, "no such command"),
        ("```sh\nuv run recallery recall port --top 3\n```", Exception, "No such option"),
        ("```sh\nrecallery show\n```", Exception, "(?i)missing"),
        ("Run `recallery engine\nrestart --hard`.", AssertionError, "no such option"),
        ("""```sh\nrecallery call store '{"content": "A",\n "lable": "b"}'\n```""", AssertionError, "no such arg"),
        ("""```sh\nrecallery call store '{"content": "A", "importance": 7}'\n```""", InvalidArgumentError, "0 to 1"),
        ("```toml\nattachment = true\n```", SettingsError, "unknown setting"),
        ("| A |\n|---|\n| Put `record = true` there |", SettingsError, "unknown setting"),
    ],
)
def test_a_wrong_example_is_caught(markdown, error, message, check):
    (snippet,) = snippets(markdown)
    with pytest.raises(error, match=message):
        check(snippet)


def test_only_commands_that_need_nothing_else_count_as_run_here():
    script = [
        "createuser --pwprompt recallery",
        "recallery stats  # a remark",
        "docker compose exec engine-1 recallery think",
        "export RECALLERY_URL=http://127.0.0.1:8750",
        "recallery list",
    ]
    assert list(snippets("\n".join(["```sh", *script, "```"]))) == [
        Command(("stats",)),
        Command(("think",), elsewhere=True),
        Command(("list",), elsewhere=True),
    ]


def test_a_console_block_pairs_each_command_with_its_result():
    session = ["$ recallery call store '{", '  "content": "A"}\'', '{"id": "bbbbbbbbbbb"}', "$ recallery list"]
    found = snippets("\n".join(["```console", *session, "```"]))
    assert [(command.words[0], command.shown) for command in found] == [("call", session[2]), ("list", "")]


@pytest.mark.parametrize(
    ("shown", "output", "matches"),
    [
        ('{"hits": [{"id": "bbbbbbbbbbb"}]}', '{"hits": [{"id": "xxxxxxxxxxx", "at": 1}], "total": 1}', True),
        ('{"hits": [{"id": "bbbbbbbbbbb"}]}', '{"hits": [{"id": "zzzzzzzzzzz"}]}', False),
        ('{"id": "ccccccccccc"}', '{"id": "xxxxxxxxxxx"}', False),
        ('{"hits": ["A"]}', '{"hits": ["A", "B"]}', False),
        ('{"weak": true}', "{}", False),
        ("2026-01-02  Port …\nDone", "at text\n2031-05-06T10:00 Port 8443\nDone", True),
        ("2026-03-04 Port 8443", "2031-05-06 Port 8443", False),
        ("Second\nFirst", "First\nSecond", False),
    ],
)
def test_a_result_that_differs_from_the_one_shown_is_caught(shown, output, matches):
    results = Results()
    assert results.match("Stored bbbbbbbbbbb", "Stored xxxxxxxxxxx")
    assert results.with_real_ids("bbbbbbbbbbb on 2026-03-04") == "xxxxxxxxxxx on 2026-03-04"
    assert results.match(shown, output) == matches
