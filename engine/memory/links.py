"""Links between memories."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, func, literal, select

from engine.core.context import Context
from engine.core.filters import in_state
from engine.core.ids import new_id
from engine.core.memory import Memory
from engine.core.statements import built_once
from engine.memory import lookup
from engine.storage.sql import among, among_parameter, insert_missing
from engine.storage.tables.graph import entities, memory_links, mentions
from engine.storage.tables.memories import memories as table

# Not a row of the links table: it is read from the older memory.
SUPERSEDES = "supersedes"
CONTRADICTS, DERIVED_FROM = "contradicts", "derived_from"
_MOST_LINKED = 200
# An entity that more memories mention says little about any two of them.
_HUB = 12
_FROM_THESE = select(memory_links.c.source_seq, memory_links.c.target_seq).where(
    among_parameter(memory_links.c.source_seq, "seqs"), memory_links.c.relation == bindparam("relation")
)


class Link(NamedTuple):
    source_seq: int
    source_id: str
    target_seq: int
    target_id: str
    relation: str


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


def sources_of(ctx: Context, target: Memory, relation: str) -> Sequence[int]:
    """The memories that have such a link to the target."""
    return ctx.db.scalars(select(memory_links.c.source_seq).filter_by(target_seq=target.seq, relation=relation)).all()


def links_among(ctx: Context, seqs: Sequence[int], relation: str) -> list[tuple[int, int]]:
    """The source and the target of each such link that has both ends among these memories."""
    if len(seqs) < 2:
        return []
    links = ctx.db.execute(_FROM_THESE, {"seqs": list(seqs), "relation": relation})
    return sorted((source, target) for source, target in links if target in seqs)


def linked(ctx: Context, memories: Sequence[Memory], hops: int) -> list[Linked]:
    """The active memories within so many steps of these, nearest first: by a link, or an entity in common."""
    reached = {memory.seq: memory for memory in memories}
    frontier = list(reached)
    found: list[Linked] = []
    visible = (in_state("active", ctx.now), ctx.reachable(table.c.namespace))
    for hop in range(1, hops + 1):
        place = {seq: at for at, seq in enumerate(frontier)}
        kinds = (_links(ctx, frontier), _shared_entities(ctx, frontier))
        steps = [step for kind in kinds for step in sorted(kind, key=lambda step: place[step[0]])]
        query = lookup.select_memories().where(among(table.c.seq, {step[1] for step in steps}), *visible)
        others = {memory.seq: memory for memory in lookup.load(ctx.db, query)}
        frontier = []
        for start, end, relation in steps:
            if end in others and end not in reached and len(found) < _MOST_LINKED:
                reached[end] = others[end]
                frontier.append(end)
                found.append(Linked(others[end], reached[start].id, relation, hop))
    return found


def _links(ctx: Context, seqs: Sequence[int]) -> Iterator[tuple[int, int, str]]:
    link = memory_links.c
    for near, far in ((link.source_seq, link.target_seq), (link.target_seq, link.source_seq)):
        for row in ctx.db.execute(select(near, far, link.relation).where(among(near, seqs)).order_by(far)):
            yield row[0], row[1], row[2]


def _shared_entities(ctx: Context, seqs: Sequence[int]) -> Iterator[tuple[int, int, str]]:
    near, far, other = mentions.alias(), mentions.alias(), mentions.alias()
    holders = select(func.count(other.c.memory_seq.distinct())).where(other.c.entity_seq == entities.c.seq)
    named = entities.c.seq.in_(select(near.c.entity_seq).where(among(near.c.memory_seq, seqs)))
    rare = select(entities.c.seq).where(named, entities.c.kind != "date", holders.scalar_subquery() <= _HUB)
    query = (
        select(near.c.memory_seq, far.c.memory_seq, entities.c.name)
        .select_from(near.join(entities).join(far, far.c.entity_seq == entities.c.seq))
        .where(among(near.c.memory_seq, seqs), among(entities.c.seq, ctx.db.scalars(rare).all()))
    )
    for start, end, name in ctx.db.execute(query.order_by(far.c.memory_seq.desc())):
        yield start, end, f"mentions {name}"


def links_touching(ctx: Context, seqs: Sequence[int] | None, *, trashed: bool = False) -> list[Link]:
    """The links, and the supersessions, between memories that the caller may see. None is every searched memory."""
    queries, values = _link_queries(ctx, seqs is None, trashed), {"seqs": list(seqs or ())}
    return list(dict.fromkeys(Link(*row) for query in queries for row in ctx.db.execute(query, values)))


@built_once
def _link_queries(ctx: Context, of_all: bool, trashed: bool) -> list[Select[*tuple[Any, ...]]]:
    source, target = table.alias(), table.alias()
    columns = (source.c.seq, source.c.id, target.c.seq, target.c.id)
    made = (
        select(*columns, memory_links.c.relation)
        .select_from(memory_links.join(source, source.c.seq == memory_links.c.source_seq))
        .join(target, target.c.seq == memory_links.c.target_seq)
    )
    replaced = select(*columns, literal(SUPERSEDES)).select_from(
        source.join(target, target.c.superseded_by == source.c.id)
    )
    queries: list[Select[*tuple[Any, ...]]] = []
    for query in (replaced, made):
        for near, far in ((source, target), (target, source)):
            chosen = ctx.searched(near.c.namespace) if of_all else among_parameter(near.c.seq, "seqs")
            visible = ctx.reachable(far.c.namespace) | (far.c.namespace == near.c.namespace)
            live = [end.c.state != "trash" for end in ((far,) if trashed else (near, far))]
            queries.append(query.where(chosen, visible, *live).order_by(*columns))
    return queries
