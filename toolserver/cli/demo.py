"""`recallery demo`: the main job, through a real MCP client, in a home that is thrown away."""

import json
import os
import sys
import tempfile
from typing import TYPE_CHECKING

import anyio
import typer

from catalog.errors import RecalleryError
from catalog.values import Reply, compact, tokens
from engine.client.local import LocalEngine
from settings.model import load_settings
from toolserver.cli import calling
from toolserver.cli.output import out, plain

if TYPE_CHECKING:
    from mcp import Client

commands = typer.Typer()
_NOTES = [
    "The staging API listens on port 8443.",
    "We chose PostgreSQL for billing because refunds need transactions.",
    "Releases go out on Tuesdays, never before a holiday.",
]


@commands.command()
def demo() -> None:
    """See a real MCP round trip in a temporary home. Your own memories are not touched."""
    for name in [name for name in os.environ if name.startswith("RECALLERY_") and name != "RECALLERY_EMBEDDER"]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="recallery-demo-") as folder:
        os.environ["RECALLERY_HOME"] = folder
        engine = LocalEngine(load_settings())
        try:
            calling.call("health", {}, needs_model=True)
            anyio.run(_first_chat)
            engine.stop()
            anyio.run(_second_chat)
        finally:
            engine.stop(force=True)


def _connect() -> "Client":
    from mcp import Client, StdioServerParameters

    serve = ["-P", "-c", "from toolserver.cli.main import main; main()"]
    return Client(StdioServerParameters(command=sys.executable, args=serve, env=dict(os.environ)))


async def _first_chat() -> None:
    async with _connect() as client:
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in (await client.list_tools()).tools]
        _heading(f"A first chat sees {len(listed)} tools, which cost {tokens(listed):,} tokens, and takes notes")
        await _show(client, "session_start", {"topic": "billing"})
        for note in _NOTES:
            await _show(client, "store", {"content": note})
        await _show(client, "session_end", {"summary": "Settled the billing database. Refunds are next."})


async def _second_chat() -> None:
    async with _connect() as client:
        _heading("The engine has restarted, and a new client asks in other words")
        await _show(client, "session_start", {})
        found = await _show(client, "recall", {"query": "which database handles payments, and why?"})
        _heading("It forgets a note by mistake, and finds an unlisted tool to undo that")
        memory = json.loads(found)["memories"][0]["id"]
        await _show(client, "forget", {"ids": [memory]})
        tool = json.loads(await _show(client, "discover_tools", {"query": "undo a deletion", "limit": 1}))["tools"][0]
        await _show(client, "load_tools", {"tools": [tool["name"]]})
        await _show(client, "call_write_tool", {"name": tool["name"], "arguments": {"id": memory}})


def _heading(text: str) -> None:
    out.print(plain(f"\n{text}", "bold"))


async def _show(client: "Client", tool: str, arguments: Reply) -> str:
    result = await client.call_tool(tool, arguments)
    text = "".join(block.text for block in result.content if block.type == "text")
    if result.is_error:
        raise RecalleryError(f"{tool} failed: {text}")
    out.print(plain(f"→ {tool} {compact(arguments)}", "cyan"), plain(f"← {text}"), sep="\n")
    return text
