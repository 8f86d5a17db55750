"""Looking back at sessions."""

from sqlalchemy import ColumnElement

from catalog.values import Reply
from engine.core.context import Context
from engine.core.filters import check_period, in_state
from engine.core.replies import Page, fit, present
from engine.memory import records
from engine.sessions.records import Session, require_session, select_sessions, state_of
from engine.storage.sql import count_rows
from engine.storage.tables.memories import memories
from engine.storage.tables.sessions import sessions

_SHOWN_MEMORIES = 10


def is_open(now: float) -> ColumnElement[bool]:
    s = sessions.c
    return s.ended_at.is_(None) & ((s.idle_timeout == 0) | (s.active_at + s.idle_timeout > now))


def browse(
    ctx: Context,
    *,
    page: Page,
    state: str | None = None,
    since: float | None = None,
    until: float | None = None,
    limit: int = 10,
) -> Reply:
    check_period(since, until)
    s = sessions.c
    where = [ctx.searched(s.namespace)]
    where += [is_open(ctx.now) if state == "open" else ~is_open(ctx.now)] if state else []
    where += [] if since is None else [s.active_at >= since]
    where += [] if until is None else [s.started_at <= until]
    total = count_rows(ctx.db, sessions, *where)
    latest = select_sessions().where(*where).order_by(s.started_at.desc(), s.id).offset(page.offset).limit(limit)
    items = [_outline(ctx, Session(*row)) for row in ctx.db.execute(latest).all()]
    return page.fill("sessions", items, {"total": total}, more=total > page.offset + limit)


def get(ctx: Context, *, page: Page, session_id: str | None = None) -> Reply:
    session = require_session(ctx, session_id)
    found, _ = records.find(ctx, [session.summary_id] if session.summary_id else [])
    summary = next((memory.content for memory in found if memory.state_on(ctx.now) != "trash"), None)
    outline = _outline(ctx, session)
    if not page.offset:
        outline |= fit(present(summary=summary, metadata=session.metadata), page.room // 2)
    stored = records.select_memories().where(*_stored_in(ctx, session)).order_by(memories.c.seq)
    shown = records.load(ctx.db, stored.offset(page.offset).limit(_SHOWN_MEMORIES + 1))
    items = [records.brief(ctx, memory) for memory in shown[:_SHOWN_MEMORIES]]
    return page.fill("memories", items, outline, more=len(shown) > _SHOWN_MEMORIES)


def _stored_in(ctx: Context, session: Session) -> list[ColumnElement[bool]]:
    """Its active memories, less the summary, which is shown by itself."""
    m = memories.c
    visible = [m.session_id == session.id, ctx.caller.permitted(m.namespace), in_state("active", ctx.now)]
    return [*visible, m.id != (session.summary_id or "")]


def _outline(ctx: Context, session: Session) -> Reply:
    return present(
        id=session.id,
        topic=session.topic,
        namespace=ctx.foreign(session.namespace),
        started_at=ctx.brief_time(session.started_at),
        last_activity=ctx.brief_time(session.active_at),
        **state_of(ctx, session),
        memory_count=count_rows(ctx.db, memories, *_stored_in(ctx, session)),
        summary_id=session.summary_id,
    )
