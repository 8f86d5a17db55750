"""Short, unrelated notes: default recall beside vectors alone and keywords alone, in stores of 30 and of 150.

uv run scripts/bench_notes.py
"""

import random
from collections import defaultdict
from statistics import fmean

import anyio
import servers
from notes import KINDS, NOTES, UNANSWERED

MODES = ("hybrid", "vector", "keyword")


async def measure(server: servers.Recallery, size: int, stores: int) -> None:
    places = defaultdict(list)
    answered, unanswered = [], []
    for number in range(stores):
        chosen, namespace = random.Random(number).sample(NOTES, size), f"{size}-{number}"
        ids = (await server.call("store", memories=[note.text for note in chosen], namespace=namespace))["ids"]
        await server.wait_until_ready()
        for note, id in zip(chosen, ids, strict=True):
            for mode in MODES:
                reply = await server.call("recall", query=note.question, limit=3, mode=mode, namespace=namespace)
                hits = [hit["id"] for hit in reply["memories"]]
                places[mode, note.kind].append(hits.index(id) if id in hits else 3)
                if mode == "hybrid" and hits[0] == id:
                    answered.append("weak" in reply)
        unanswered += ["weak" in await server.call("recall", query=q, namespace=namespace) for q in UNANSWERED]
    print(f"{stores} stores of {size}, top 1 / top 3:")
    for mode in MODES:
        rows = {kind: places[mode, kind] for kind in KINDS} | {"all": [p for kind in KINDS for p in places[mode, kind]]}
        shown = (
            f"{kind} {fmean(p < 1 for p in row):.3f} / {fmean(p < 3 for p in row):.3f}" for kind, row in rows.items()
        )
        print(f"  {mode:8}", "   ".join(shown))
    print(f"  weak: {fmean(unanswered):.2f} of unanswerable questions, {fmean(answered):.2f} of right first hits")


async def main() -> None:
    async with servers.recallery() as server:
        await measure(server, 30, stores=20)
        await measure(server, 150, stores=4)


if __name__ == "__main__":
    anyio.run(main)
