"""Tables for people, JSON for scripts."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.progress import Progress, ProgressColumn
from rich.table import Table
from rich.text import Text

from catalog.values import Json, Reply, compact
from toolserver.briefing import printable
from toolserver.cli.hints import in_commands

out = Console(highlight=False)
err = Console(highlight=False, stderr=True)


def plain(value: Json, style: str = "") -> Text:
    """A user's text as text: never markup, and never an escape sequence for the terminal."""
    text = value if isinstance(value, str) else "" if value is None else compact(value)
    return Text(printable(text), style)


def hinted(value: Json, style: str = "") -> Text:
    """What the engine says, with commands in place of the tools that it names."""
    return plain(in_commands(value) if isinstance(value, str) else value, style)


def print_json(reply: Json) -> None:
    print(compact(reply))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Json]], *, wrap: str | None = None) -> None:
    """Only the column named by `wrap` is folded, so that ids can be copied."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        table.add_column(column, no_wrap=wrap is not None and column != wrap, overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    out.print(table)


def print_entries(columns: Sequence[str], found: Iterable[Mapping[str, Json]]) -> None:
    """A table of a reply's list. The last column is the one that wraps."""
    print_table(columns, ([entry.get(name) for name in columns] for entry in found), wrap=columns[-1])


def print_fields(reply: Reply) -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="dim")
    table.add_column(overflow="fold")
    for name, value in reply.items():
        if isinstance(value, Mapping):
            value = ", ".join(f"{key}: {plain(member).plain}" for key, member in value.items())
        if name != "note" and value not in ("", []):
            table.add_row(plain(name.replace("_", " ")), plain(value))
    out.print(table)
    print_note(reply)


def progress_bar(*columns: ProgressColumn) -> Progress:
    """Shown only at a terminal, and gone when the block ends."""
    return Progress(*columns, console=err, transient=True, disable=not err.is_terminal)


def print_note(reply: Reply) -> None:
    if note := reply.get("note"):
        err.print(hinted(note, "dim"), soft_wrap=True)


def print_remains(reply: Reply) -> None:
    """What an erasure did not reach."""
    for label, key in (
        ("Unknown ids", "not_found"),
        ("Still quoted in", "still_in"),
        ("Backups that may still hold it", "backups"),
        ("Automatic backups", "automatic_backups"),
    ):
        if (found := reply.get(key)) is not None:
            listed = ", ".join(plain(each).plain for each in found) if isinstance(found, list) else found
            out.print(plain(f"{label}: "), plain(listed), sep="")
    print_note(reply)


def entries(reply: Mapping[str, Json], key: str) -> list[Mapping[str, Json]]:
    found = reply.get(key)
    return [entry for entry in found if isinstance(entry, Mapping)] if isinstance(found, list) else []
