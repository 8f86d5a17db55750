"""From spawn to the reply to tools/list, beside a bare server on the same SDK; and the toolserver's memory.

uv run scripts/bench_startup.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import Any

import psutil
from servers import RECALLERY

RUNS = 15
BARE = """
import anyio, mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
async def list_tools(ctx, params):
    return types.ListToolsResult(tools=[types.Tool(name="echo", input_schema={"type": "object"})])
async def main():
    server = Server("bare", on_list_tools=list_tools)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())
anyio.run(main)
"""


def send(process: "subprocess.Popen[str]", method: str, **params: Any) -> None:
    assert process.stdin and process.stdout
    numbered = {} if method.startswith("notifications/") else {"id": 1}
    print(
        json.dumps({"jsonrpc": "2.0", **numbered, "method": method, "params": params}), file=process.stdin, flush=True
    )
    if numbered and "result" not in json.loads(process.stdout.readline()):
        raise RuntimeError(f"{method} failed")


def start(command: list[str]) -> tuple[float, float]:
    """Seconds to the list, and megabytes resident after some calls."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        client = {"name": "bench", "version": "1"}
        send(process, "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        send(process, "notifications/initialized")
        send(process, "tools/list")
        seconds = time.perf_counter() - started
        if command == [RECALLERY]:
            for tool in ("recall", "discover_tools"):
                send(process, "tools/call", name=tool, arguments={"query": "undo"})
        return seconds, psutil.Process(process.pid).memory_info().rss / 2**20


def stop_engine() -> None:
    subprocess.run([RECALLERY, "engine", "stop"], capture_output=True, check=True)


def main() -> None:
    runs: dict[str, list[tuple[float, float]]] = {"bare": [], "starting the engine": [], "engine running": []}
    with tempfile.TemporaryDirectory() as home:
        os.environ["RECALLERY_HOME"] = home
        for _ in range(RUNS):
            runs["bare"].append(start([sys.executable, "-c", BARE]))
            runs["starting the engine"].append(start([RECALLERY]))
            runs["engine running"].append(start([RECALLERY]))
            stop_engine()
    bare = median(seconds for seconds, _ in runs["bare"])
    for name, results in runs.items():
        seconds = median(seconds for seconds, _ in results)
        print(f"{name:20}{seconds * 1000:6.0f} ms  {seconds / bare:.2f} times  {max(mb for _, mb in results):.0f} MB")


if __name__ == "__main__":
    main()
