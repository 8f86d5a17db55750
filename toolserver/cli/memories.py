"""The everyday commands."""

import sys
from collections.abc import Mapping
from typing import Annotated

import typer

from catalog.errors import InvalidArgumentError
from catalog.values import Json, Reply
from toolserver.cli.calling import call
from toolserver.cli.namespaces import print_place, written_to
from toolserver.cli.options import UNBUDGETED, AsJson, Namespace, Since, Tags, Until, read_input
from toolserver.cli.output import entries, err, out, plain, print_entries, print_json, print_note, print_remains

commands = typer.Typer()


@commands.command()
def store(
    text: Annotated[
        str | None,
        typer.Argument(help="What to remember, or - to read standard input. Put -- before a text that starts with -."),
    ] = None,
    tags: Tags = None,
    importance: Annotated[float | None, typer.Option(help="From 0 to 1.")] = None,
    pinned: Annotated[bool, typer.Option("--pinned", help="A standing rule, which leads every briefing.")] = False,
    at: Annotated[str | None, typer.Option(help="When it happened.")] = None,
    allow_secret: Annotated[bool, typer.Option("--allow-secret", help="Even if it looks like a credential.")] = False,
    updates: Annotated[str | None, typer.Option(help="The id of a memory with a statement that this outdates.")] = None,
    statement: Annotated[str | None, typer.Option(help="With --updates: a few words of that statement.")] = None,
    id: Annotated[str | None, typer.Option(help="With --updates, in place of a text: a stored memory.")] = None,
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """Save a memory."""
    content = read_input() if text == "-" else text
    if not (content and content.strip()) and not (id and updates):
        raise InvalidArgumentError("There is no text to store.", hint="Give one in quotes, or --id with --updates.")
    fields: Reply = {"tags": tags, "importance": importance, "at": at, "namespace": namespace}
    # Left unsaid, an update takes over the pin of the rule that it outdates.
    fields |= {"pinned": pinned or None, "id": id, "updates": updates, "statement": statement}
    reply = call("store", {"content": content, "allow_secret": allow_secret, **fields})
    place = str(call("memory_get", {"id": reply["id"]})["namespace"]) if updates else written_to(namespace)
    if as_json:
        return print_json(reply | {"namespace": place})
    if content:
        out.print(plain(f"Stored as {reply['id']}"))
        print_place(place)
    _print_outdated(reply)
    return print_note(reply)


def _print_outdated(reply: Reply) -> None:
    for label, key in (("Retired", "retired"), ("A statement", "statements")):
        for statement in texts if isinstance(texts := reply.get(key), list) else ():
            out.print(plain(f"{label}: {statement}"), soft_wrap=True)
    conflicts = entries(reply, "conflicts")
    for conflict in conflicts:
        out.print(plain(f"It contradicts {conflict['memory_id']}: {conflict['content']}", "yellow"))
        out.print(plain(f"To keep the newer: recallery conflicts keep {conflict['id']} newer"), soft_wrap=True)
    for earlier in entries(reply, "related"):
        if earlier["id"] not in [conflict["memory_id"] for conflict in conflicts]:
            # On standard error, since scripts read the id from standard output.
            err.print(plain(f"It may outdate {earlier['id']}: {earlier['statement']}"), soft_wrap=True)
            err.print(plain(f"If so: recallery store --id {reply['id']} --updates {earlier['id']}"), soft_wrap=True)


@commands.command()
def recall(
    query: Annotated[list[str], typer.Argument(help="A question, or some words.")],
    limit: Annotated[int | None, typer.Option(help="How many to show.")] = None,
    tags: Tags = None,
    since: Since = None,
    until: Until = None,
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """Search the memories."""
    filters: Reply = {"tags": tags, "since": since, "until": until, "namespace": namespace}
    reply = call("recall", {"query": " ".join(query), "limit": limit, **filters, **UNBUDGETED}, needs_model=True)
    if as_json:
        return print_json(reply)
    print_memories(reply)
    for memory in entries(reply, "memories"):
        match memory:
            case {"conflict": {"newer": newer}}:
                out.print(plain(f"{memory['id']} is contradicted by the newer {newer}.", "yellow"))
            case {"maybe_outdated_by": newer}:
                out.print(plain(f"{memory['id']} may be outdated by the newer {newer}.", "yellow"))
    for edge in entries(reply, "relations"):
        out.print(plain(f"{edge['source']} {edge['relation']} {edge['target']}"))
    if reply.get("weak") and reply["memories"]:
        err.print("Nothing fits well; these are only the nearest.")
    return print_note(reply)


def print_memories(reply: Reply) -> None:
    found = entries(reply, "memories")
    if not found:
        return out.print("No memories found.")
    found = [{**memory, "content": f"{memory['content']}{_citation(memory)}"} for memory in found]
    others = [name for name in ("namespace", "by") if any(name in memory for memory in found)]
    return print_entries(["id", "at", *others, "content"], found)


def _citation(memory: Mapping[str, Json]) -> str:
    parts = [memory.get("document"), memory.get("heading"), memory.get("page") and f"page {memory['page']}"]
    return f"\n({', '.join(str(part) for part in parts if part)})" if parts[0] else ""


@commands.command()
def purge(
    ids: Annotated[list[str] | None, typer.Argument(help="The memories to erase.")] = None,
    all_trash: Annotated[bool, typer.Option("--all-trash", help="Erase everything in the trash.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first. A script is never asked.")] = False,
    namespace: Namespace = None,
    as_json: AsJson = False,
) -> None:
    """Erase memories for good, with their history. This cannot be undone."""
    selector: Reply = {"ids": ids, "all_trash": all_trash, "namespace": namespace}
    if not yes and sys.stdin.isatty():
        count = call("memory_purge", {**selector, "dry_run": True})["would_purge"]
        typer.confirm(f"Memories to erase for good: {count}. Go on?", abort=True, err=True)
    reply = call("memory_purge", {**selector, "dry_run": False})
    if as_json:
        return print_json(reply)
    out.print(plain(f"Memories erased: {reply['purged']}"))
    return print_remains(reply)
