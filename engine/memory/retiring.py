"""Retiring the statements of a memory that a newer one has outdated."""

import re
from collections.abc import Collection
from itertools import pairwise

from sqlalchemy import ColumnElement, bindparam, exists, or_, select

from engine.core.context import Context
from engine.core.memory import Memory
from engine.memory import writing
from engine.storage.tables.memories import revisions
from engine.text.facts import fact_spans, without_facts
from engine.text.passages import Span

# A revision's reason ends with one of these and the successor's id. Stores hold them, so they cannot be reworded.
UPDATED, REPLACED, SETTLED = "Updated by ", "Replaced by ", "settled for "
_BEFORE_SUCCESSOR = (UPDATED, REPLACED, SETTLED)
_NAMES_SUCCESSOR = re.compile(rf"(?:{'|'.join(_BEFORE_SUCCESSOR)})(\S+)$")
_LATEST_REVISIONS = (
    select(revisions.c.reason, revisions.c.content)
    .where(revisions.c.memory_seq == bindparam("seq"))
    .order_by(revisions.c.revision.desc())
    .limit(30)
)


def retire(
    ctx: Context, old: Memory, gone: Collection[Span], successor: Memory, reason: str, *, pinned: bool | None = None
) -> tuple[Memory, Memory]:
    """Takes some statements or facts out of `old`, or supersedes it if none would be left.

    Returns both as they now are. `reason` must end as `successor_in` expects.
    """
    rest = without_facts(old.content, gone)
    left = writing.revise(ctx, old, reason, content=rest) if rest else writing.supersede(ctx, old, successor, reason)
    # The successor takes the statement's place, and so its standing as a rule, unless the caller says otherwise.
    if (old.pinned if pinned is None else pinned) and not successor.pinned:
        successor = writing.revise(ctx, successor, reason, pinned=True, expires_at=None)
    return left, successor


def successor_in(reason: str | None) -> str | None:
    """The id that a revision's reason names, which is how an undo and a recall find the successor."""
    return found[1] if (found := _NAMES_SUCCESSOR.search(reason or "")) else None


def may_have_retired(seq: ColumnElement[int], reason: ColumnElement[str]) -> ColumnElement[bool]:
    """False of a memory that was only ever corrected. `reason` is that of its current revision."""

    def names_one(some_reason: ColumnElement[str]) -> ColumnElement[bool]:
        return or_(*(some_reason.contains(words) for words in _BEFORE_SUCCESSOR))

    return names_one(reason) | exists().where(revisions.c.memory_seq == seq, names_one(revisions.c.reason))


def retired_statements(ctx: Context, memory: Memory) -> dict[str, str]:
    """The statements that were taken out of it, each with the id of its successor."""
    past = ctx.db.execute(_LATEST_REVISIONS, {"seq": memory.seq}).all()
    now = plain(memory.content)
    found: dict[str, str] = {}
    for (reason, after), (_, before) in pairwise([(memory.reason, memory.content), *map(tuple, past)]):
        if (successor := successor_in(reason)) and after != before:
            left = plain(after)
            for span in fact_spans(before):
                if (words := plain(text := before[slice(*span)])) not in left and words not in now:
                    found.setdefault(text, successor)
    return found


def plain(text: str) -> str:
    """Without case or punctuation, which a quote need not get right."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
