"""How a command calls tools: with admin scope, as the store's owner unless an API key is set."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import TYPE_CHECKING

from catalog.loader import load_catalog, load_tool
from catalog.tool import Scope
from catalog.values import Json, Reply
from engine.client.calls import EngineClient
from settings.model import Settings, load_settings
from toolserver.files import Files, OnBytes
from toolserver.gateway import Gateway

if TYPE_CHECKING:
    from toolserver.registry import Registry


@asynccontextmanager
async def _connected(settings: Settings, on_bytes: OnBytes | None = None) -> AsyncIterator[Gateway]:
    async with aclosing(EngineClient(settings)) as client:
        yield Gateway(client, settings, Scope.ADMIN, files=Files.anywhere(on_bytes))


@asynccontextmanager
async def owner(settings: Settings | None = None, on_bytes: OnBytes | None = None) -> AsyncIterator["Registry"]:
    """For a command that follows a job, or may call a tool that the toolserver runs. It reads the whole catalog."""
    from profiles.loader import load_profile
    from toolserver.registry import Registry

    catalog = load_catalog()
    async with _connected(settings or load_settings(), on_bytes) as gateway:
        yield Registry(catalog, load_profile("all", catalog), gateway, for_owner=True)


def call(
    tool: str,
    arguments: Mapping[str, Json],
    *,
    needs_model: bool = False,
    patience: float = math.inf,
    settings: Settings | None = None,
) -> Reply:
    """`patience` is how many seconds to wait for the model, if it is needed."""
    settings = settings or load_settings()

    async def run() -> Reply:
        if load_tool(tool).operation is None:
            async with owner(settings) as registry:
                return await registry.call(tool, arguments)
        async with _connected(settings) as gateway:
            # A shared engine fetches its own model, and each look at it would count against the key's rate.
            if needs_model and not settings.url:
                await wait_for_model(gateway.call_by_name, patience)
            return await gateway.call_by_name(tool, arguments)

    return asyncio.run(run())


def as_client(namespace: str | None) -> Settings:
    """The settings of a client that was installed with this namespace."""
    settings = load_settings()
    return settings.changed(namespace=namespace or settings.namespace)


async def wait_for_model(call: Callable[[str, Reply], Awaitable[Reply]], seconds: float = math.inf) -> None:
    """Shows the download, if there is one. Returns once the model has loaded or failed to, or the time is up."""
    if not (await call("health", {})).get("loading"):
        return
    from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

    from toolserver.cli.output import err

    columns = (TextColumn("Fetching the embedding model"), BarColumn(), DownloadColumn())
    progress = Progress(*columns, console=err, transient=True)
    task, deadline = progress.add_task(""), time.monotonic() + seconds
    try:
        while time.monotonic() < deadline and (health := await call("health", {})).get("loading"):
            match health.get("download"):
                case {"bytes": int(done), "total": int(total)}:
                    progress.update(task, completed=done, total=total or None)
                    progress.start()
            await asyncio.sleep(0.1)
    finally:
        if progress.live.is_started:
            progress.stop()
