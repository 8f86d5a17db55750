"""Saying which namespace a command wrote to, and moving memories to another."""

from typing import Annotated

import typer

from catalog.values import Reply
from engine.client.protocol import DEFAULT_NAMESPACE, PERSONAL
from settings.model import load_settings
from toolserver.cli.calling import as_client, call
from toolserver.cli.options import AsJson, Since, Tags, Until
from toolserver.cli.output import entries, err, out, plain, print_entries, print_json, print_note
from toolserver.gateway import PROJECT
from toolserver.project import Project

commands = typer.Typer()


def written_to(namespace: str | None) -> str:
    if namespace in (None, PROJECT, PERSONAL):
        return str(call("whoami", {}, settings=as_client(namespace))["writes_to"])
    return namespace


def print_place(*names: str, dry_run: bool = False) -> None:
    """On standard error, since scripts read the id from standard output."""
    said = f"It {'would be' if dry_run else 'is'} in the namespace{'s' * (len(names) > 1)} {', '.join(names)}."
    if names == (DEFAULT_NAMESPACE,) and Project(load_settings().project_dir).namespaces:
        said += f" Every project searches that one; -n {PROJECT} is for this repository alone."
    err.print(plain(said, "dim"), soft_wrap=True)


@commands.command()
def move(
    to: Annotated[str, typer.Option("--to", help="The namespace to move them to: a name, @project or @personal.")],
    ids: Annotated[list[str] | None, typer.Argument(help="The memories' ids.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every memory of the namespace that is not pinned.")
    ] = False,
    tags: Tags = None,
    since: Since = None,
    until: Until = None,
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="For --all: where they are now.")] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="With --all: move them. Without it they are listed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Move memories to another namespace, with their ids and history."""
    chosen: Reply = {"ids": ids, "all": everything, "tags": tags, "since": since, "until": until}
    dry_run = everything and not yes
    reply = call("namespace_move", {**chosen, "namespace": namespace, "to_namespace": to, "dry_run": dry_run})
    if as_json:
        return print_json(reply)
    if not dry_run:
        out.print(plain(f"Memories moved to {reply['namespace']}: {reply['moved']}"))
        err.print("`recallery undo` does not take back a move. Move them again to do that.", style="dim")
        return print_note(reply)
    if newest := entries(reply, "newest"):
        print_entries(["id", "at", "content"], newest)
    return out.print(plain(f"Memories to move to {reply['namespace']}: {reply['would_move']}. Add --yes to move them."))
