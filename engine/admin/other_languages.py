"""Says when memories are in a language that the model cannot read, and how to change to one that can."""

import math
import threading
from dataclasses import dataclass

from cachetools import LRUCache
from sqlalchemy import Select, bindparam, case, func, select

from catalog.values import Reply
from engine.admin import embedders
from engine.core.context import Context
from engine.core.hooks import Results
from engine.core.jobs import running_jobs
from engine.core.replies import present
from engine.core.statements import built_once
from engine.storage.indexing.spaces import switch_command
from engine.storage.models import choice
from engine.storage.tables.memories import memories
from engine.storage.tables.search import passages
from engine.text.cues import Trait
from engine.text.languages import DEFAULT_LANGUAGE

_LATEST = 500
# A stray quotation, or a wrong guess at a language, is no reason to change the model.
_LEAST_SHARE = 0.03
_FEWEST_FOR_MOST = 3
_AGAIN_AFTER_SECONDS = 3600
_SOME_UNREAD = "Some memories are not in English, and the model cannot read them: ask in their language too."
_NEWEST = select(func.max(passages.c.id))
_IS_FOREIGN = (passages.c.lang != DEFAULT_LANGUAGE) | (passages.c.traits.bitwise_and(int(Trait.OTHER_SCRIPT)) > 0)
_FOREIGN_SINCE = select(passages.c.id).where(passages.c.id > bindparam("last"), _IS_FOREIGN).limit(1)


@dataclass(frozen=True)
class _Unread:
    """How many of the latest memories that a call searches the model cannot read."""

    count: int = 0
    among: int = 0

    @property
    def matters(self) -> bool:
        return self.count > 0 and self.count >= _LEAST_SHARE * self.among

    @property
    def is_most(self) -> bool:
        return self.count >= _FEWEST_FOR_MOST and 2 * self.count > self.among


@dataclass
class _Chat:
    told_at: float = -math.inf
    # The newest passage when there was last nothing to tell. Only a newer one in another language can change that.
    clear_at: int | None = None


class _Chats:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: LRUCache[tuple[str | None, ...], _Chat] = LRUCache(1000)

    def of(self, ctx: Context) -> _Chat:
        key = (ctx.caller.name, ctx.caller.session_id, ctx.caller.namespace, ctx.asked_namespace)
        with self._lock:
            return self._known.setdefault(key, _Chat())


def _is_english_only(ctx: Context) -> bool:
    space = ctx.services.indexes.space
    return space.loading.model.english_only if space.loading.model else space.name == choice.DEFAULT


@built_once
def _count_foreign(ctx: Context) -> Select[int, int]:
    latest = (
        select(_IS_FOREIGN.label("foreign"))
        .select_from(passages.join(memories))
        .where(ctx.active_memories(), passages.c.retired_at.is_(None), passages.c.start == 0)
        .order_by(passages.c.id.desc())
        .limit(_LATEST)
        .subquery()
    )
    return select(func.count(case((latest.c.foreign, 1))), func.count()).select_from(latest)


def _unread(ctx: Context) -> _Unread:
    return _Unread(*ctx.db.execute(_count_foreign(ctx), {"now": ctx.now}).one()) if _is_english_only(ctx) else _Unread()


def _remedy(ctx: Context) -> str:
    if running_jobs(ctx.db, embedders.KIND):
        return "A change of model is under way."
    who = "Switch" if ctx.caller.is_owner else "The engine's owner can switch"
    return f"{who}: {switch_command(choice.MULTILINGUAL)}"


def note_on_recall(ctx: Context, _results: Results) -> None:
    """Once in a chat or an hour, since an agent keeps what it has read. Never if the model was chosen by name."""
    if not (ctx.tool_has("reminds") and ctx.services.settings.embedder == "auto" and _is_english_only(ctx)):
        return
    chat = ctx.services.shared(_Chats).of(ctx)
    if abs(ctx.now - chat.told_at) < _AGAIN_AFTER_SECONDS or (newest := ctx.db.scalar(_NEWEST) or 0) == chat.clear_at:
        return
    is_recent = chat.clear_at is not None and newest - chat.clear_at < _LATEST
    still_clear = is_recent and ctx.db.scalar(_FOREIGN_SINCE, {"last": chat.clear_at}) is None
    if not still_clear and _unread(ctx).matters:
        chat.told_at = ctx.now
        ctx.notes.append(f"{_SOME_UNREAD} {_remedy(ctx)}")
    else:
        chat.clear_at = newest


def warnings(ctx: Context) -> list[str]:
    if not _unread(ctx).is_most:
        return []
    return [f"Most memories are not in English, which is all the model knows. {_remedy(ctx)}"]


def briefing(ctx: Context) -> Reply:
    # A briefing opens a chat, or follows a compaction, so whatever recall said has gone.
    ctx.services.shared(_Chats).of(ctx).told_at = -math.inf
    return present(warning=" ".join(warnings(ctx)))


def health_fields(ctx: Context) -> Reply:
    """What `recallery install` decides its offer by."""
    unread = _unread(ctx)
    return present(
        english_only=_is_english_only(ctx),
        not_english=round(unread.count / unread.among, 2) if unread.matters else None,
    )
