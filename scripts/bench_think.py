"""A first and a second cycle of `think`, and how long another client's calls take meanwhile.

uv run scripts/bench_think.py
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path
from statistics import median

import anyio
import servers
from notes import NOTES, generated

DAYS = 400
TYPES = ("semantic", "semantic", "episodic", "procedural")
PAUSE_SECONDS = 0.05


def varied(count: int) -> list[dict[str, object]]:
    texts = itertools.islice(itertools.chain((note.text for note in NOTES), generated()), count)
    return [
        {
            "content": text,
            "type": TYPES[n % len(TYPES)],
            "importance": n % 11 / 10,
            "tags": [f"area{n * 40 // count}"],
            "at": f"{DAYS * (1 - n / count):.3f}d",
            **({"due": "tomorrow"} if n % 500 == 0 else {}),
        }
        for n, text in enumerate(texts)
    ]


async def keep_calling(client: servers.Recallery) -> None:
    for n, note in enumerate(itertools.cycle(NOTES)):
        await client.call("store", content=f"{note.text} ({n})", namespace="meanwhile")
        await client.call("recall", query=note.question)
        await anyio.sleep(PAUSE_SECONDS)


async def cycle(name: str, thinker: servers.Recallery, other: servers.Recallery) -> None:
    other.seconds.clear()
    async with anyio.create_task_group() as group:
        group.start_soon(keep_calling, other)
        started = time.perf_counter()
        report = await thinker.call("think", namespace="default")
        print(f"{name} cycle: {time.perf_counter() - started:.2f} s {report}")
        group.cancel_scope.cancel()
    for tool, seconds in other.seconds.items():
        print(f"  {len(seconds)} of {tool} meanwhile: median {median(seconds):.3f} s, slowest {max(seconds):.3f} s")


async def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with servers.recallery(Path(folder)) as thinker, servers.recallery(Path(folder)) as other:
            await thinker.store_all(varied(count))
            await thinker.wait_until_ready()
            await other.call("recall", query=NOTES[0].question)
            await cycle("First", thinker, other)
            await cycle("Second", thinker, other)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=10_000)
    anyio.run(main, parser.parse_args().memories)
