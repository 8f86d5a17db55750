"""The upkeep cycle."""

from collections.abc import Sequence

from catalog.values import Reply
from engine.core.context import Context
from engine.core.replies import present


def think(ctx: Context, *, steps: Sequence[str] = (), dry_run: bool = False) -> Reply:
    """The catalog's list of steps gives their order."""
    known = {name: step for hooks in ctx.services.hooks for name, step in hooks.upkeep.items()}
    (declared,) = (a.items.enum for a in ctx.services.catalog.get("think").arguments if a.name == "steps" and a.items)
    report = present(dry_run=dry_run)
    for name in declared:
        if name in known and (name in steps or not steps):
            report |= known[name](ctx, dry_run)
            ctx.let_others_write()
    return report
