"""Reading the audit log."""

from typing import Any

from sqlalchemy import Row, select, tuple_

from catalog.values import Reply
from engine.core.audit_log import tally_for_read
from engine.core.context import EVERY_NAMESPACE, Context
from engine.core.filters import check_period
from engine.core.key_holders import OWNER
from engine.core.replies import Page, bad_cursor, present
from engine.storage.tables.system import audit_log

# A request with no valid key has no caller either, and is not the owner's.
_NOBODY = "unauthorized"


def query(
    ctx: Context,
    *,
    page: Page,
    by: str | None = None,
    event: str | None = None,
    outcome: str | None = None,
    since: float | None = None,
    until: float | None = None,
    limit: int = 50,
) -> Reply:
    """The cursor is the last entry shown, so entries written meanwhile do not shift the next page."""
    check_period(since, until)
    tally_for_read(ctx.services)
    log = audit_log.c
    where = [ctx.caller.permitted(log.namespace)]
    if ctx.asked_namespace not in (None, EVERY_NAMESPACE):
        where.append(log.namespace == ctx.asked_namespace)
    if by is not None:
        where.append(log.caller.is_(None) & (log.outcome != _NOBODY) if by == OWNER else log.caller == by)
    if event is not None:
        where.append(log.event == event)
    if outcome is not None:
        where.append(log.outcome != "ok" if outcome == "refused" else log.outcome == outcome)
    if since is not None:
        where.append(log.at >= since)
    if until is not None:
        where.append(log.at <= until)
    if page.cursor is not None:
        last_at = ctx.db.scalar(select(log.at).where(log.seq == page.offset))
        if last_at is None:
            raise bad_cursor()
        where.append(tuple_(log.at, log.seq) < (last_at, page.offset))
    # Counted events are written later than they happened, so the order of writing is not that of time.
    newest_first = select(audit_log).where(*where).order_by(log.at.desc(), log.seq.desc())
    rows = ctx.db.execute(newest_first.limit(limit + 1)).all()
    entries = [_entry(ctx, row) for row in rows[:limit]]
    return page.fill("entries", entries, more=len(rows) > limit, cursor_after=lambda shown: str(rows[shown - 1].seq))


def _entry(ctx: Context, row: Row[*tuple[Any, ...]]) -> Reply:
    # Someone else's call may have named records of namespaces that this caller cannot see.
    withheld = ctx.caller.is_restricted and row.caller != ctx.caller.name
    return present(
        at=ctx.full_time(row.at),
        by=row.caller or (None if row.outcome == _NOBODY else OWNER),
        event=row.event,
        namespace=row.namespace,
        outcome=row.outcome,
        detail=None if withheld else row.detail,
    )
