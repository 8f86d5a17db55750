"""Removing chats, on request or by age. The ledger keeps what was removed from being captured again."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, delete, select, update

from catalog.errors import ForbiddenError, InvalidArgumentError, NotFoundError, quoted
from catalog.tool import Scope
from catalog.values import Reply
from engine.core.context import EVERY_NAMESPACE, Context
from engine.core.erasing import never_bring_back
from engine.core.filters import IS_CAPTURED
from engine.core.leftovers import clear_leftovers
from engine.core.receipts import blank_receipts
from engine.core.replies import present
from engine.exchange.chats.chat import REMOVED, SHARES_WITH, kept_since, listed
from engine.memory import lookup, purging, writing
from engine.memory.batches import in_batches
from engine.memory.removal import TRASH_DAYS
from engine.memory.sessions import CAPTURED, Session, select_sessions
from engine.storage.sql import among, count_rows
from engine.storage.tables.memories import memories
from engine.storage.tables.sessions import sessions

_m, _s = memories.c, sessions.c
_IS_CHAT = _s.end_reason == CAPTURED
_IS_EMPTY = ~select(_m.seq).where(_m.session_id == _s.id).exists()


def remove(
    ctx: Context, *, id: str | None = None, all: bool = False, purge: bool = False, dry_run: bool = True
) -> Reply:
    if (id is not None) == all:
        raise InvalidArgumentError("pass either a chat's id, or all=true.", field="id", hint="Nothing was removed.")
    if purge and ctx.caller.scope < Scope.ADMIN:
        raise ForbiddenError(
            "needs admin scope.", field="purge", hint="The user can run `recallery chats remove ID --purge`."
        )
    if id is None:
        chats = _chats(ctx, _in_namespace(ctx, _s.namespace))
        theirs = _in_namespace(ctx, _m.namespace)
    else:
        chats = _named(ctx, id)
        theirs = among(_m.session_id, [chat.id for chat in chats]) & ctx.caller.permitted(_m.namespace)
    turns = [theirs, IS_CAPTURED, *([] if purge else [_m.state != "trash"])]
    counts: Reply = {"chats": len(chats), "turns": count_rows(ctx.db, memories, *turns)}
    _tell_of_shared_turns(ctx, chats, purge)
    if dry_run:
        ctx.notes.append("Pass dry_run=false to remove them.")
        return {"dry_run": True, "would_remove": counts}
    _drop_names(ctx, chats)
    if purge:
        erased = purging.erase_for_good(ctx, lookup.load(ctx.db, lookup.select_memories().where(*turns)))
        return {"removed": counts} | erased
    _trash(ctx, turns, "Its chat was removed")
    if counts["turns"]:
        ctx.notes.append(f"The turns are in the trash for {TRASH_DAYS} days. To erase them for good, pass purge=true.")
    return {"removed": counts}


def _in_namespace(ctx: Context, namespace: ColumnElement[str]) -> ColumnElement[bool]:
    """What a caller searches by default is too wide for a removal: every namespace must be asked for."""
    return ctx.caller.permitted(namespace) if ctx.asked_namespace == EVERY_NAMESPACE else namespace == ctx.namespace


def _chats(ctx: Context, *where: ColumnElement[bool]) -> list[Session]:
    return [Session(*row) for row in ctx.db.execute(select_sessions().where(_IS_CHAT, *where))]


def _named(ctx: Context, id: str) -> list[Session]:
    """By its session's id, or by the id that its client gave it."""
    permitted = _chats(ctx, ctx.caller.permitted(_s.namespace))
    if found := [chat for chat in permitted if id in (chat.id, chat.metadata.get("chat"))]:
        return found
    hint = "`recallery chats`, or session_list with state=captured, gives the ids. A resumed chat may have a new one."
    raise NotFoundError(f"no captured chat has the id {quoted(id)}.", field="id", hint=hint)


def _tell_of_shared_turns(ctx: Context, chats: Sequence[Session], purge: bool) -> None:
    others = {id for chat in chats for id in listed(chat, SHARES_WITH)} - {chat.id for chat in chats}
    held = (among(_m.session_id, others), ctx.caller.permitted(_m.namespace), *([] if purge else [_m.state != "trash"]))
    if holders := sorted(filter(None, ctx.db.scalars(select(_m.session_id).distinct().where(*held)))):
        ctx.notes.append(
            f"Turns from before a fork stay in chat {', '.join(holders)}. Remove that too to be rid of them."
        )


def _drop_names(ctx: Context, chats: Sequence[Session]) -> None:
    """The title, the branch and the files go at once. The session stays for as long as a turn is in the trash."""
    for chat in chats:
        ids = {name: chat.metadata[name] for name in ("client", "chat", SHARES_WITH) if name in chat.metadata}
        ctx.db.execute(update(sessions).where(_s.id == chat.id).values(topic=None, metadata=ids | {REMOVED: True}))
    if chats:
        clear_leftovers(ctx, {chat.id for chat in chats})


def _trash(ctx: Context, turns: Sequence[ColumnElement[bool]], reason: str) -> None:
    for batch in in_batches(ctx, *turns):
        writing.trash_together(ctx, batch, reason)


def expire(ctx: Context, dry_run: bool) -> Reply:
    """The `chats` step of upkeep."""
    if not dry_run:
        emptied = (ctx.searched(_s.namespace), _IS_CHAT, _IS_EMPTY)
        never_bring_back(ctx, sessions, *emptied)
        ctx.db.execute(delete(sessions).where(*emptied))
    if (since := kept_since(ctx)) is None:
        return {}
    old = [ctx.searched(_m.namespace), IS_CAPTURED, _m.at < since, _m.state != "trash", ~_m.pinned]
    count = count_rows(ctx.db, memories, *old)
    if not dry_run:
        ended = _chats(ctx, ctx.searched(_s.namespace), _s.ended_at < since)
        _drop_names(ctx, [chat for chat in ended if chat.topic or chat.metadata.keys() & {"branch", "files"}])
        _trash(ctx, old, "Older than chats are kept")
    return present(chat_turns_expired=count or None)


def forget_emptied(ctx: Context, _texts: Sequence[str]) -> None:
    """After a purge. The title and the files of a chat that has no turn left go too."""
    never_bring_back(ctx, sessions, _IS_CHAT, _IS_EMPTY)
    if gone := set(ctx.db.scalars(delete(sessions).where(_IS_CHAT, _IS_EMPTY).returning(_s.id))):
        blank_receipts(ctx.db, gone)
