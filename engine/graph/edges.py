"""Typed relations between entities, each valid for a period."""

from sqlalchemy import insert, or_, select, update

from catalog.values import Reply
from engine.core.context import Context
from engine.core.filters import check_period
from engine.core.ids import new_id
from engine.core.replies import present
from engine.graph.entities import ensure_entity, named_in
from engine.storage.tables.graph import edges, entities

_SHOWN = 8


def relate(
    ctx: Context,
    *,
    source: str,
    relation: str,
    target: str,
    weight: float | None = None,
    since: float | None = None,
    until: float | None = None,
) -> Reply:
    check_period(since, until)
    identity = {
        "source_seq": ensure_entity(ctx, source, "source").seq,
        "relation": "_".join(relation.lower().split()),
        "target_seq": ensure_entity(ctx, target, "target").seq,
    }
    given = present(weight=weight, since=since, until=until)
    # Saying it again amends the edge that is in force. One that has ended stays as history.
    in_force = or_(edges.c.until.is_(None), edges.c.until > ctx.now, edges.c.until == until)
    id = ctx.db.scalar(select(edges.c.id).filter_by(**identity).where(in_force))
    if id is None:
        id = new_id()
        row = {"id": id, "namespace": ctx.namespace, "weight": 1.0, "created_at": ctx.now}
        ctx.db.execute(insert(edges), {**row, **identity, **given})
    elif given:
        ctx.db.execute(update(edges).where(edges.c.id == id).values(given))
    return {"id": id}


def relations_named(ctx: Context, query: str, moment: float) -> list[Reply]:
    """The relations that hold at a moment for the entities that a query names, strongest first."""
    named = [entity.seq for entity in named_in(ctx, query)]
    if not named:
        return []
    source, target = entities.alias(), entities.alias()
    rows = ctx.db.execute(
        select(source.c.name, edges.c.relation, target.c.name)
        .select_from(edges.join(source, source.c.seq == edges.c.source_seq))
        .join(target, target.c.seq == edges.c.target_seq)
        .where(
            or_(edges.c.source_seq.in_(named), edges.c.target_seq.in_(named)),
            or_(edges.c.since.is_(None), edges.c.since <= moment),
            or_(edges.c.until.is_(None), edges.c.until > moment),
        )
        .order_by(edges.c.weight.desc(), edges.c.created_at.desc())
        .limit(_SHOWN)
    )
    return [{"source": row[0], "relation": row[1], "target": row[2]} for row in rows]
