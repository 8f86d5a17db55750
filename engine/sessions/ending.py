"""The `session_end` tool."""

from sqlalchemy import update

from catalog.values import Reply
from engine.core.context import Context
from engine.core.replies import present
from engine.memory import writing
from engine.sessions.records import IDLE_TIMEOUT, open_session, resolve_session
from engine.storage.tables.sessions import sessions

_SUMMARY_IMPORTANCE = 0.7


def end(ctx: Context, *, summary: str | None = None, session_id: str | None = None) -> Reply:
    session = resolve_session(ctx, session_id)
    if session is None and summary is None:
        return {"note": "No session was open, and there was no summary to keep."}
    # A summary is worth keeping even from an agent that never started a session, or whose toolserver restarted.
    session = session or open_session(ctx, None, {}, IDLE_TIMEOUT)
    ended_at, reason = session.end_on(ctx.now) or (ctx.now, "client")
    summary_id = session.summary_id
    if summary is not None:
        draft = writing.Draft(
            summary, _SUMMARY_IMPORTANCE, session_id=session.id, type="episodic", source="session_summary", at=ctx.now
        )
        summary_id = writing.add(ctx, draft, session.namespace).id
    ended = {"ended_at": ended_at, "end_reason": reason, "summary_id": summary_id}
    ctx.db.execute(update(sessions).where(sessions.c.id == session.id).values(ended))
    return present(session_id=session.id, summary_id=summary_id, end_reason=reason)
