"""Links between memories."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import select

from engine.core.context import Context
from engine.core.filters import in_state
from engine.core.ids import new_id
from engine.core.memory import Memory
from engine.memory import records
from engine.storage.sql import among, insert_missing
from engine.storage.tables.graph import memory_links
from engine.storage.tables.memories import memories as table

_MOST_LINKED = 200


class Linked(NamedTuple):
    memory: Memory
    # The id of the memory that it was reached from.
    via_id: str
    relation: str
    hops: int


def add_link(ctx: Context, source: Memory, target: Memory, relation: str) -> None:
    """Records the link once, and changes neither memory."""
    ends = {"source_seq": source.seq, "relation": relation, "target_seq": target.seq}
    insert_missing(
        ctx.db, memory_links, [{"id": new_id(), "namespace": source.namespace, "created_at": ctx.now, **ends}]
    )


def linked(ctx: Context, memories: Sequence[Memory], hops: int) -> list[Linked]:
    """The active memories within so many steps of these, in either direction, nearest first."""
    reached = {memory.seq: memory for memory in memories}
    frontier = list(reached)
    found: list[Linked] = []
    visible = (in_state("active", ctx.now), ctx.caller.permitted(table.c.namespace))
    for hop in range(1, hops + 1):
        place = {seq: at for at, seq in enumerate(frontier)}
        steps = sorted(_steps(ctx, frontier), key=lambda step: place[step[0]])
        query = records.select_memories().where(among(table.c.seq, {step[1] for step in steps}), *visible)
        others = {memory.seq: memory for memory in records.load(ctx.db, query)}
        frontier = []
        for start, end, relation in steps:
            if end in others and end not in reached and len(found) < _MOST_LINKED:
                reached[end] = others[end]
                frontier.append(end)
                found.append(Linked(others[end], reached[start].id, relation, hop))
    return found


def _steps(ctx: Context, seqs: Sequence[int]) -> Iterator[tuple[int, int, str]]:
    link = memory_links.c
    for near, far in ((link.source_seq, link.target_seq), (link.target_seq, link.source_seq)):
        for row in ctx.db.execute(select(near, far, link.relation).where(among(near, seqs)).order_by(far)):
            yield row[0], row[1], row[2]
