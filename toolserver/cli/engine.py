"""`recallery engine`: the local engine's process."""

import os
import subprocess
import sys
from contextlib import aclosing
from typing import Annotated

import anyio
import typer

from catalog.values import Reply
from engine.client.calls import EngineClient
from engine.client.local import STUCK_HINT, LocalEngine
from settings.model import Settings, load_settings
from toolserver.cli import calling
from toolserver.cli.output import AsJson, err, out, plain, print_json, print_table

commands = typer.Typer(
    name="engine", help="Manage the local engine. Clients start it by themselves.", no_args_is_help=True
)
Force = Annotated[bool, typer.Option("--force", help="Kill an engine that does not stop within five seconds.")]


@commands.command()
def start(as_json: AsJson = False) -> None:
    """Start the engine if it is not running, and wait for its model."""
    calling.call("health", {}, needs_model=True)
    status(as_json)


@commands.command()
def stop(force: Force = False, as_json: AsJson = False) -> None:
    """Stop the engine once its calls have finished."""
    stopped = LocalEngine(load_settings()).stop(force=force)
    if as_json:
        print_json({"stopped": stopped})
    else:
        out.print("Stopped." if stopped else "No engine was running.")


@commands.command()
def restart(force: Force = False, as_json: AsJson = False) -> None:
    """Stop and start, which applies changed settings."""
    LocalEngine(load_settings()).stop(force=force)
    start(as_json)


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show whether the engine runs, and where. Starts nothing."""
    report = anyio.run(_status, load_settings())
    if as_json:
        return print_json(report)
    note = report.pop("note", None)
    print_table(["engine", ""], report.items())
    return err.print(plain(note)) if note else None


async def _status(settings: Settings) -> Reply:
    async with aclosing(EngineClient(settings)) as client:
        report: Reply = {"running": client.engine.is_running(), "pid": None, "home": str(settings.home)}
        if address := client.engine.find():
            report |= {"pid": address.pid, "url": address.url, "version": address.version}
            health = await client.ask("/v1/tools/health", {})
            report |= health or {"note": f"It does not answer. {STUCK_HINT}"}
        return report


@commands.command()
def run() -> None:
    """Run the engine in the foreground. It stays up when idle."""
    command = [sys.executable, "-P", "-m", "engine"]
    if os.name == "posix":
        # The engine takes this process's place, so a service manager's signals reach it.
        os.execv(sys.executable, command)
    raise typer.Exit(subprocess.call(command))
