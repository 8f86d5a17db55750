"""Gathers the commands: each module of this package may have a `commands` group, named if they are subcommands."""

import importlib
import pkgutil
from typing import Annotated

import typer

from settings.version import version
from toolserver import cli

app = typer.Typer(
    help="Lasting memory for AI agents. With no command, serves MCP over standard input and output.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in pkgutil.iter_modules(cli.__path__):
    if group := getattr(importlib.import_module(f"{cli.__name__}.{module.name}"), "commands", None):
        app.add_typer(group)


def _show_version(asked: bool) -> None:
    if asked:
        print(version())
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass
