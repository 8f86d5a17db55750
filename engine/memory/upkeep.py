"""The step of `think` that moves expired memories to the trash, and empties the old trash."""

from catalog.values import Reply
from engine.core.context import Context
from engine.core.filters import expired
from engine.core.receipts import prune_receipts
from engine.memory import writing
from engine.memory.batches import in_batches
from engine.memory.removal import TRASH_DAYS
from engine.storage.sql import count_rows
from engine.storage.tables.memories import memories


def expire(ctx: Context, dry_run: bool) -> Reply:
    mine = ctx.searched(memories.c.namespace)
    due = (mine, expired(ctx.now))
    overdue = (mine, memories.c.state == "trash", memories.c.state_at <= ctx.now - TRASH_DAYS * 86400)
    if dry_run:
        return {
            "expired": count_rows(ctx.db, memories, *due),
            "erased_from_trash": count_rows(ctx.db, memories, *overdue),
        }
    erased = moved = 0
    for batch in in_batches(ctx, *overdue):
        writing.erase(ctx, [memory.seq for memory in batch])
        erased += len(batch)
    for batch in in_batches(ctx, *due):
        for memory in batch:
            writing.revise(ctx, memory, "Expired", state="trash")
        moved += len(batch)
    prune_receipts(ctx.db, ctx.now)
    return {"expired": moved, "erased_from_trash": erased}
