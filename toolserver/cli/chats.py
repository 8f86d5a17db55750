"""Listing the captured chats, and removing them."""

import sys
from typing import Annotated

import typer

from catalog.errors import InvalidArgumentError
from catalog.values import Reply
from toolserver.cli.calling import call
from toolserver.cli.options import UNBUDGETED, AsJson, Namespace, pass_on_options
from toolserver.cli.output import entries, err, out, plain, print_entries, print_json, print_remains

commands = typer.Typer(name="chats", invoke_without_command=True)


@commands.callback()
def list_chats(
    context: typer.Context,
    limit: Annotated[int, typer.Option(help="How many to show.")] = 20,
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """List the captured chats, newest first."""
    if context.invoked_subcommand:
        return pass_on_options(context)
    reply = call("session_list", {"state": "captured", "limit": limit, "namespace": namespace, **UNBUDGETED})
    if as_json:
        return print_json(reply)
    if not (found := entries(reply, "sessions")):
        return out.print("No chats have been captured.")
    shown = [
        {**chat, "day": str(chat["started_at"])[:10], "turns": chat["memory_count"], "title": chat.get("topic")}
        for chat in found
    ]
    # A column that is the same in every row would only take room from the titles.
    varying = [name for name in ("client", "namespace") if len({str(chat.get(name)) for chat in found}) > 1]
    print_entries(("id", "day", *varying, "turns", "title"), shown)
    if "cursor" in reply:
        err.print(f"Showing {len(found)} of {reply['total']}; --limit shows more.")
    return None


@commands.command()
def remove(
    id: Annotated[str | None, typer.Argument(help="A chat's id, as listed or as its client gave it.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every chat, or with -n those of one namespace.")] = False,
    purge: Annotated[bool, typer.Option("--purge", help="Erase for good, not to the trash.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first. A script is never asked.")] = False,
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """Remove chats, with their titles and file names. They are not captured again."""
    if (id is not None) == everything:
        raise InvalidArgumentError("Name one chat, or pass --all.", hint="`recallery chats` lists them.")
    chosen: Reply = {"id": id, "all": everything, "purge": purge, "namespace": namespace or "*"}
    if (everything or purge) and not yes and sys.stdin.isatty():
        doomed = _counted(call("chat_delete", chosen), "would_remove")
        typer.confirm(f"To {'erase for good' if purge else 'remove'}: {doomed}. Go on?", abort=True, err=True)
    reply = call("chat_delete", {**chosen, "dry_run": False})
    if as_json:
        return print_json(reply)
    out.print(plain(f"{'Erased' if purge else 'Removed'}: {_counted(reply, 'removed')}"))
    return print_remains(reply)


def _counted(reply: Reply, key: str) -> str:
    counts = reply[key]
    assert isinstance(counts, dict)
    return ", ".join(f"{count:,} {name.removesuffix('s') if count == 1 else name}" for name, count in counts.items())
