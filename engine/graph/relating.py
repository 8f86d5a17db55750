"""The tools that state a relation and end one."""

from sqlalchemy import and_, insert, or_, update

from catalog.errors import InvalidArgumentError, NotFoundError
from catalog.values import Reply
from engine.core.context import Context
from engine.core.filters import check_period
from engine.core.replies import present
from engine.graph.deriving import given_name
from engine.graph.edges import EDGES, edge_row, in_force, load_edges, touching
from engine.graph.entities import require_entities
from engine.graph.vocabulary import RELATIONS, Relation, relation_name
from engine.storage.sql import among
from engine.storage.tables.graph import edges

# The start of an edge that is known only to have ended, so that it replaces no other.
_LONG_AGO = -1e11
_e = edges.c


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
    relation, namespace = relation_name(relation), ctx.namespace_to_write()
    known = RELATIONS.get(relation, Relation(()))
    start = given_name(ctx, namespace, source, "source", known.source).entity
    end = given_name(ctx, namespace, target, "target", known.target).entity
    if start.seq == end.seq:
        raise InvalidArgumentError("is the same entity as source.", field="target")
    alike = (_e.relation == relation, touching([start.seq if known.one == "target" else end.seq]))
    before = in_force(ctx, *alike) if known.one else []
    given: dict[str, object] = {**present(weight=weight, since=since, until=until)}
    if since is not None:
        given["starts_at"] = since
    # Saying it again amends the edge. One that has ended stays as history.
    same = EDGES.where(_e.source_seq == start.seq, _e.relation == relation, _e.target_seq == end.seq)
    for edge in load_edges(ctx, same.where(_e.origin == "stated"), ctx.now):
        earlier_spell = since is not None and until is not None and until < edge.starts_at
        if (edge.until is None or edge.until > ctx.now or edge.until == until) and not earlier_spell:
            check_period(edge.since if since is None else since, edge.until if until is None else until)
            if until is not None and since is None and until < edge.starts_at:
                given["starts_at"] = _LONG_AGO
            if given:
                ctx.db.execute(update(edges).where(_e.seq == edge.seq).values(given))
            return {"id": edge.id}
    row = edge_row(ctx, start, relation, end, "stated")
    if until is not None and until <= ctx.now:
        row["starts_at"] = _LONG_AGO
    ctx.db.execute(insert(edges), row | given)
    ended = {edge.id for edge in before} - {edge.id for edge in in_force(ctx, *alike)} if before else set()
    replaced = [edge.triple() for edge in before if edge.id in ended and (edge.source, edge.target) != (start, end)]
    # Added after the commit: the stored reply must not keep a name that a purge may have to erase.
    ctx.after_commit.append(lambda: present(ended=replaced))
    return {"id": str(row["id"])}


def unrelate(
    ctx: Context, *, source: str, target: str, relation: str | None = None, until: float | None = None
) -> Reply:
    starts = [entity.seq for entity in require_entities(ctx, source, "source")]
    ends = [entity.seq for entity in require_entities(ctx, target, "target")]
    forwards = and_(_e.source_seq.in_(starts), _e.target_seq.in_(ends))
    # An inferred edge has no direction.
    backwards = and_(_e.source_seq.in_(ends), _e.target_seq.in_(starts), _e.origin == "inferred")
    query = EDGES.where(or_(forwards, backwards))
    if relation is not None:
        query = query.where(_e.relation == relation_name(relation))
    found = [edge for edge in load_edges(ctx, query, ctx.now) if edge.until is None or edge.until > ctx.now]
    if not found:
        raise NotFoundError(
            "no such relation holds from source to target.", field="relation", hint="entity_get lists the relations."
        )
    home = min(found, key=lambda edge: ctx.foreign(edge.source.namespace) or "").source.namespace
    found = [edge for edge in found if edge.source.namespace == home]
    for edge in found:
        check_period(edge.since, until)
    ended = update(edges).where(among(_e.seq, [edge.seq for edge in found]))
    ctx.db.execute(ended.values(until=ctx.now if until is None else until))
    return {"ended": len({edge.relation for edge in found})}
