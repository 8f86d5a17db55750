"""A memory's strength, worked out when it is read, and the uses that it depends on."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, case, select

from catalog.tool import Scope
from engine.core.context import Context
from engine.core.memory import Memory
from engine.core.policy import Policy, policy_for
from engine.decay.curves import strength
from engine.storage.sql import upsert
from engine.storage.tables.insight import memory_uses
from engine.storage.tables.memories import memories

FADED_BELOW = 0.5
# Paging through results, or asking twice, is one use.
_SAME_USE_SECONDS = 3600
_m, _u = memories.c, memory_uses.c
_USES = select(memory_uses).where(_u.memory_seq.in_(bindparam("seqs", expanding=True)))

WITH_USES = memories.outerjoin(memory_uses)
_CHANGED_AT = case(((_m.revision > 1) & (_m.updated_at > _m.at), _m.updated_at), else_=_m.at)
# `State.touched_at`, for a query on `WITH_USES`.
TOUCHED_AT: ColumnElement[float] = case((_u.used_at > _CHANGED_AT, _u.used_at), else_=_CHANGED_AT)


class State(NamedTuple):
    strength: float
    uses: int
    # The latest of when it happened, was revised and was used.
    touched_at: float


class Policies(dict[str, Policy]):
    """Each namespace's policy, read once."""

    def __init__(self, ctx: Context) -> None:
        self._db = ctx.db

    def __missing__(self, namespace: str) -> Policy:
        self[namespace] = policy_for(self._db, namespace)
        return self[namespace]


def states_of(ctx: Context, found: Sequence[Memory]) -> list[State]:
    used, policies = _uses(ctx, found), Policies(ctx)
    states = []
    for memory in found:
        uses, used_at = used.get(memory.seq, (0, memory.at))
        touched_at = max(memory.at, used_at, memory.updated_at if memory.revision > 1 else memory.at)
        level = 1.0 if memory.pinned else strength(policies[memory.namespace], memory.type, ctx.now - touched_at, uses)
        states.append(State(level, uses, touched_at))
    return states


def select_fading() -> Select[*tuple[Any, ...]]:
    """The few columns that `strengths` needs, of the memories that can fade."""
    return select(_m.seq, _m.namespace, _m.type, TOUCHED_AT, _u.uses).select_from(WITH_USES).where(~_m.pinned)


def strengths(ctx: Context, query: Select[*tuple[Any, ...]]) -> dict[int, float]:
    """Runs a query that was built on `select_fading`."""
    policies = Policies(ctx)
    return {
        seq: strength(policies[namespace], kind, ctx.now - touched_at, uses or 0)
        for seq, namespace, kind, touched_at, uses in ctx.db.execute(query).all()
    }


def note_use(ctx: Context, used: Sequence[Memory]) -> None:
    """A read-only caller changes nothing, not even the ranking."""
    if used and ctx.caller.scope > Scope.READ:
        ctx.defer(lambda later: _record(later, used))


def _record(ctx: Context, used: Sequence[Memory]) -> None:
    before, policies = _uses(ctx, used), Policies(ctx)
    rows = []
    for memory in used:
        uses, used_at = before.get(memory.seq, (0, 0.0))
        if ctx.now - used_at >= _SAME_USE_SECONDS and policies[memory.namespace].reinforce_on_use:
            rows.append({"memory_seq": memory.seq, "uses": uses + 1, "used_at": ctx.now})
    upsert(ctx.db, memory_uses, rows)


def _uses(ctx: Context, found: Sequence[Memory]) -> Mapping[int, tuple[int, float]]:
    rows = ctx.db.execute(_USES, {"seqs": [memory.seq for memory in found]})
    return {seq: (uses, used_at) for seq, uses, used_at in rows}
