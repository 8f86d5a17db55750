"""Lets a retired statement lead a query to its successor.

"Kofi has taken over" answers "who is our babysitter" only by way of "The regular babysitter is Tamsin". Without this,
settling an update would make the new fact harder to find than leaving the old one in place.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from sqlalchemy import Select, select, union_all

from engine.core.context import Context
from engine.core.memory import Memory
from engine.core.statements import built_once
from engine.memory import lookup
from engine.memory.retiring import may_have_retired, retired_statements
from engine.memory.statement_matching import StatementModel, fits
from engine.recall.candidates import Candidates
from engine.recall.focus import best_statement
from engine.recall.hits import Scored, load_rows
from engine.recall.meaning import QueryMeaning
from engine.recall.query import Query
from engine.recall.signals import Matches, hybrid_signals, total
from engine.recall.weights import WEIGHTS
from engine.storage.indexing.passages import passage_texts
from engine.storage.sql import fetch_ids
from engine.storage.tables.memories import memories
from engine.storage.tables.search import passages
from engine.text.facts import fact_spans

# Of each kind, the latest so many passages are searched, and the best few are read.
_LATEST = 500
_READ = 3
_LONGEST_CHAIN = 8
# A passage that scores less is not read: its best statement would not make a hit either.
_LEAST = WEIGHTS.weak_below / 2
_m, _p = memories.c, passages.c


def by_retired_wording(
    ctx: Context, query: Query, model: QueryMeaning | None, candidates: Candidates, live: Matches
) -> dict[int, float]:
    """For the seq of each successor, the score of the statement whose place it took."""
    if not (ids := sorted(fetch_ids(ctx.db, _retired_passages(ctx)))):
        return {}
    pool = candidates.pool_of(ids)
    matches = Matches.of(query, pool, np.zeros((len(pool), len(query.words)), bool), live.store)
    meaning = model.against(pool) if model else None
    signals = hybrid_signals(replace(query, windows=()), pool, matches, meaning)
    scores = total(signals)
    rows = [row for row in np.argsort(-scores, kind="stable")[:_READ].tolist() if scores[row] >= _LEAST]
    texts = passage_texts(ctx.db, pool["id"][rows].tolist()) if rows else {}
    statements = StatementModel(model.space, model.embedder) if model else None
    routed: dict[int, float] = {}
    for row, memory in zip(rows, load_rows(ctx, pool, rows) if rows else (), strict=True):
        text, trust = texts[int(pool["id"][row])], float(meaning.trust[row]) if meaning else 0.0
        span, closeness = best_statement(text, fact_spans(text), pool.wording[row].lang, query, model, trust)
        if successor := _in_force(ctx, memory, text[slice(*span)], statements):
            score = scores[row] + WEIGHTS.statement * max(closeness - signals["meaning"][row], 0.0)
            routed[successor.seq] = max(routed.get(successor.seq, 0.0), WEIGHTS.retired_wording * float(score))
    return routed


def with_routed(scored: Scored, routed: Mapping[int, float]) -> Scored:
    """Raises each successor's best passage to that score."""
    scores, gains = scored.plain, np.zeros(len(scored.pool))
    for seq, score in routed.items():
        if len(rows := np.flatnonzero(scored.pool["memory"] == seq)):
            best = rows[scores[rows].argmax()]
            gains[best] = max(score - scores[best], 0.0)
    return replace(scored, signals=scored.signals | {"retired_wording": gains})


@built_once
def _retired_passages(ctx: Context) -> Select[int]:
    # As an expression, the namespace cannot tempt a planner to read all of its memories.
    where = (ctx.searched(_m.namespace + ""), _m.state != "trash")
    searched = select(_p.id).select_from(passages.join(memories)).where(*where)
    # Any id is above the empty string, and a planner uses the index for a range.
    superseded = searched.where(_m.superseded_by > "", _p.retired_at.is_(None))
    # Nor can the time, as a sum, tempt it to read every memory in its order.
    superseded = superseded.order_by((_m.state_at + 0).desc()).limit(_LATEST)
    reworded = searched.add_columns(_m.seq, _m.reason).where(_p.retired_at.is_not(None))
    latest = reworded.order_by(_p.retired_at.desc()).limit(_LATEST).subquery()
    outdated = select(latest.c.id).where(may_have_retired(latest.c.seq, latest.c.reason))
    both = union_all(superseded.subquery().select(), outdated).subquery()
    return select(both.c.id)


def _in_force(ctx: Context, memory: Memory, statement: str, model: StatementModel | None) -> Memory | None:
    """The memory that now says what this statement of `memory` used to. None if it was not retired for another."""
    first = memory
    for _ in range(_LONGEST_CHAIN):
        retired = retired_statements(ctx, memory) if memory.revision > 1 else {}
        own = [memory.content[slice(*span)] for span in fact_spans(memory.content)]
        if memory is not first:
            if memory.state == "active" and not retired:
                return memory
            # Which of the successor's statements took the place, and has that gone too?
            texts = [*own, *retired]
            statement = texts[int(fits(model, texts, memory, replace(first, content=statement)).argmax())]
        next_id = retired.get(statement) or (memory.superseded_by if statement in own else None)
        if not (found := lookup.find(ctx, [next_id])[0] if next_id else []):
            return None if memory is first else memory
        # A whole note may have been replaced for the sake of another of its statements.
        if statement in own and len(own) > 1 and own[int(fits(model, own, memory, found[0]).argmax())] != statement:
            return None
        memory = found[0]
    return None
