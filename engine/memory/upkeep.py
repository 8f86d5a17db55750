"""The steps of `think` that expire memories and merge duplicates."""

from sqlalchemy import case, func, select

from catalog.errors import InvalidArgumentError
from catalog.values import Reply
from engine.core.context import Context
from engine.core.filters import expired, in_state
from engine.core.memory import Memory
from engine.core.receipts import prune_receipts
from engine.memory import records, writing
from engine.memory.removal import TRASH_DAYS
from engine.storage.tables.memories import memories


def expire(ctx: Context, dry_run: bool) -> Reply:
    mine = ctx.searched(memories.c.namespace)
    stale = (memories.c.state == "trash", memories.c.state_at <= ctx.now - TRASH_DAYS * 86400)
    overdue = ctx.db.scalars(select(memories.c.seq).where(mine, *stale)).all()
    due = records.load(ctx.db, records.select_memories().where(mine, expired(ctx.now)))
    if not dry_run:
        writing.erase(ctx, overdue)
        for memory in due:
            writing.revise(ctx, memory, "Expired", state="trash")
        prune_receipts(ctx.db, ctx.now)
    return {"expired": len(due), "erased_from_trash": len(overdue)}


def consolidate(ctx: Context, dry_run: bool) -> Reply:
    """Merges exact duplicates, which corrections and restores can leave."""
    active = (ctx.searched(memories.c.namespace), in_state("active", ctx.now))
    identity = (memories.c.namespace, memories.c.digest, case((memories.c.dated, memories.c.at)))
    repeated = select(memories.c.digest).where(*active).group_by(*identity).having(func.count() > 1)
    query = records.select_memories().where(*active, memories.c.digest.in_(repeated)).order_by(memories.c.seq)
    keepers: dict[object, Memory] = {}
    merged = 0
    for memory in records.load(ctx.db, query):
        key = (memory.namespace, memory.digest, memory.at if memory.dated else None)
        if (keeper := keepers.setdefault(key, memory)) is memory:
            continue
        if not dry_run:
            try:
                keepers[key] = writing.absorb(ctx, keeper, memory, f"Merged with its duplicate {memory.id}")
            except InvalidArgumentError:
                # Together they have more tags or metadata than one memory holds, so both stay.
                continue
            writing.supersede(ctx, memory, keeper, f"Duplicate of {keeper.id}")
        merged += 1
    return {"merged": merged}
