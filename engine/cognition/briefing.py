"""What an agent is told at the start of a chat."""

from collections.abc import Mapping

from catalog.values import Json, Reply
from engine.core.context import Context
from engine.core.filters import in_state
from engine.core.memory import Memory
from engine.core.replies import present, preview
from engine.memory import records
from engine.sessions.records import IDLE_TIMEOUT, open_session
from engine.storage.tables.memories import memories
from engine.storage.tables.sessions import sessions


def start_session(
    ctx: Context,
    *,
    topic: str | None = None,
    metadata: Mapping[str, Json] | None = None,
    idle_timeout_secs: int = IDLE_TIMEOUT,
) -> Reply:
    session = open_session(ctx, topic, metadata or {}, idle_timeout_secs)
    return {"session_id": session.id, "briefing": briefing(ctx)}


def briefing(ctx: Context) -> Reply:
    active = records.select_memories().where(ctx.searched(memories.c.namespace), in_state("active", ctx.now))
    by_weight = active.order_by(memories.c.importance.desc(), memories.c.at.desc())
    pinned = records.load(ctx.db, by_weight.where(memories.c.pinned).limit(20))
    summarised = active.join(sessions, sessions.c.summary_id == memories.c.id)
    last = records.load(ctx.db, summarised.order_by(memories.c.at.desc()).limit(1))
    top = records.load(
        ctx.db, by_weight.where(~memories.c.pinned, memories.c.seq.notin_([m.seq for m in last])).limit(5)
    )

    def shown(found: list[Memory], chars: int) -> list[Reply]:
        return [records.brief(ctx, memory) | {"content": preview(memory.content, chars)} for memory in found]

    return present(pinned=shown(pinned, 300), summaries=shown(last, 500), key=shown(top, 160))
