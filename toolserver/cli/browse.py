"""Looking through the memories, and forgetting or bringing back some."""

from typing import Annotated, Literal

import typer

from catalog.errors import InvalidArgumentError
from toolserver.cli.calling import call
from toolserver.cli.memories import print_memories
from toolserver.cli.options import UNBUDGETED, AsJson, Namespace, Since, Tags, Until
from toolserver.cli.output import entries, err, out, plain, print_entries, print_fields, print_json, print_note

commands = typer.Typer()


@commands.command("list")
def list_memories(
    contains: Annotated[str | None, typer.Argument(help="Text that must appear in them.")] = None,
    limit: Annotated[int, typer.Option(help="How many to show.")] = 20,
    tags: Tags = None,
    since: Since = None,
    until: Until = None,
    state: Annotated[Literal["active", "archived", "superseded", "trash"], typer.Option(help="Which ones.")] = "active",
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """List the newest memories."""
    chosen = {"contains": contains, "tags": tags, "since": since, "until": until, "namespace": namespace}
    whole = {"preview_chars": 0} if as_json else {}
    reply = call("memory_list", {**chosen, "state": state, "limit": limit, **whole, **UNBUDGETED})
    if as_json:
        return print_json(reply)
    print_memories(reply)
    if "cursor" in reply:
        err.print(f"Showing {len(entries(reply, 'memories'))} of {reply['total']}; --limit shows more.")
    return None


@commands.command()
def show(id: Annotated[str, typer.Argument(help="The memory's id.")], as_json: AsJson = False) -> None:
    """Show one memory in full, with its earlier versions."""
    memory = call("memory_get", {"id": id, **UNBUDGETED})
    history = call("memory_history", {"id": id, "preview_chars": 0, **UNBUDGETED})
    if as_json:
        return print_json(memory | history)
    out.print(plain(memory.pop("content")), end="\n\n")
    print_fields(memory)
    if len(revisions := entries(history, "revisions")) > 1:
        columns = ["revision", "at", "reason", "content"]
        out.print()
        print_entries(columns, revisions)
    return None


@commands.command()
def forget(ids: Annotated[list[str], typer.Argument(help="The memories' ids.")], as_json: AsJson = False) -> None:
    """Move memories to the trash, where they stay for 30 days."""
    reply = call("forget", {"ids": ids})
    if as_json:
        print_json(reply)
    else:
        out.print(plain(f"Memories forgotten: {reply['forgotten']}."))
        print_note(reply)
    if unknown := reply.get("not_found"):
        err.print(plain("Unknown ids: "), plain(unknown), sep="")
        raise typer.Exit(1)


@commands.command()
def undo(
    ids: Annotated[list[str] | None, typer.Argument(help="By default, the memories that were changed last.")] = None,
    revision: Annotated[int | None, typer.Option(help="Go back to this revision of one memory.")] = None,
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """Take back the last forget, correction, edit or merge."""
    if revision is None:
        reply = call("memory_undo", {"ids": ids, "namespace": namespace, **UNBUDGETED})
    elif ids and len(ids) == 1:
        reply = call("memory_restore", {"id": ids[0], "revision": revision})
    else:
        raise InvalidArgumentError("needs one id.", field="--revision", hint="`recallery show ID` lists its revisions.")
    if as_json:
        return print_json(reply)
    if revision is not None:
        return out.print(plain(f"{reply['id']} is as it was at revision {revision}."))
    # A long reason in a column of its own would leave the text no room.
    found = [
        {**m, "content": f"{m['content']}\n(undid: {m['undid']})"} if m.get("undid") else m
        for m in entries(reply, "memories")
    ]
    return print_entries(["id", "state", "content"], found)
