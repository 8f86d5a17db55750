"""Tokens for one default recall, beside loading a memory file whole, as the store grows.

uv run scripts/bench_tokens.py [tokens.json]
"""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

import anyio
import servers
from notes import NOTES, generated, unrelated

from catalog.values import BYTES_PER_TOKEN, size

SIZES = (100, 500, 1000, 5000)


async def measure(filler: Iterator[str]) -> dict[int, dict[str, float]]:
    asked = NOTES[::2]
    texts = list(itertools.islice(itertools.chain((note.text for note in asked), filler), SIZES[-1]))
    rows = {}
    async with servers.recallery() as server:
        for before, count in itertools.pairwise((0, *SIZES)):
            await server.store_all(texts[before:count])
            await server.wait_until_ready()
            await server.call("session_start")
            replies = [await server.call("recall", query=note.question) for note in asked]
            costs = [size(reply) / BYTES_PER_TOKEN for reply in replies]
            beyond = max(size(hit) + 1 - len(hit["content"].encode()) for reply in replies for hit in reply["memories"])
            whole = sum(len(f"- {text}\n".encode()) for text in texts[:count]) / BYTES_PER_TOKEN
            rows[count] = {"recall": fmean(costs), "file": whole}
            print(
                f"{count:5} memories: recall median {median(costs):.0f}, mean {fmean(costs):.0f} tokens; "
                f"the file {whole:,.0f}; at most {beyond} bytes a hit beyond its text"
            )
    return rows


if __name__ == "__main__":
    results = {}
    for name, filler in (("other subjects", unrelated()), ("look-alikes", generated())):
        print(f"Among {name}:")
        results[name] = anyio.run(measure, filler)
    if sys.argv[1:]:
        Path(sys.argv[1]).write_text(json.dumps(results))
