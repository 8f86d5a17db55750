"""Recall over captured chats with an assistant, on BEAM. docs/benchmarks.md has the method.

uv run scripts/bench_beam.py beam.zip --servers recallery mempalace yantrikdb-mcp
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import anyio
import beam
import servers

DEPTHS = (5, 10, 20)
Found = list[list[int | None]]


async def captured(chat: beam.Chat) -> Found:
    labels = {m.at.strftime("%Y-%m-%dT%H:%M").removesuffix("T00:00"): m.id for some in chat.sessions for m in some}
    async with servers.recallery() as server:
        with tempfile.TemporaryDirectory() as folder:
            beam.write_transcripts(chat, Path(folder))
            await server.capture(Path(folder))
        replies = [await server.call("recall", query=q.text, limit=DEPTHS[-1], max_tokens=8000) for q in chat.questions]
    return [[labels[hit["at"]] for hit in reply["memories"]] for reply in replies]


async def stored(name: str, chat: beam.Chat, options: argparse.Namespace) -> Found:
    async with servers.peer(name, options.peers, options.python) as server:
        labels = {await server.store_turn(f"{m.role.title()}: {m.text}", m.at): m.id for s in chat.sessions for m in s}
        # MemPalace returns a long message in parts, each of which takes a place, so it is asked for more.
        limit = DEPTHS[-1] * (3 if name == "mempalace" else 1)
        return [[labels.get(id) for id in await server.recall(q.text, limit)] for q in chat.questions]


async def measure(name: str, chats: Sequence[beam.Chat], options: argparse.Namespace) -> None:
    shares = []
    for chat in chats:
        found = await (captured(chat) if name == "recallery" else stored(name, chat, options))
        for question, hits in zip(chat.questions, found, strict=True):
            shares.append([len(question.evidence.intersection(hits[:k])) / len(question.evidence) for k in DEPTHS])
    recall = "  ".join(f"recall@{k} {fmean(each[at] for each in shares):.3f}" for at, k in enumerate(DEPTHS))
    print(f"{name}: {len(shares)} questions  {recall}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A zip file with a folder for each chat")
    parser.add_argument("--servers", nargs="+", default=["recallery"], choices=["recallery", *servers.PEERS])
    parser.add_argument("--chats", nargs="+", help="by default, all")
    parser.add_argument("--peers", type=Path, default=Path(tempfile.gettempdir()) / "recallery-peers")
    parser.add_argument("--python", default=sys.executable, help="for the peers")
    options = parser.parse_args()
    chats = [chat for chat in beam.read_chats(options.data) if chat.name in (options.chats or [chat.name])]
    for name in options.servers:
        anyio.run(measure, name, chats, options)


if __name__ == "__main__":
    main()
