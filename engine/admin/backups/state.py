"""How the automatic backups stand, for `health` and the atlas."""

from catalog.values import Reply
from engine.admin.backups.automatic import Keeper
from engine.core.context import Context
from engine.core.replies import present
from engine.storage.backup_shelf import Shelf


def backup_state(ctx: Context) -> Reply:
    """It names the engine's paths, so it is not for a caller who is restricted to namespaces."""
    services = ctx.services
    if services.database.shared:
        return {"automatic": False, "reason": "The store is in PostgreSQL, which has its own backup tools."}
    is_on = services.settings.auto_backup
    backups = Shelf.load(services.home).backups(services.home, ctx.now)
    state: Reply = {"automatic": is_on, "kept": len(backups)}
    if backups:
        state |= {
            "last": ctx.full_time(backups[0].at),
            "age_hours": round(max(ctx.now - backups[0].at, 0) / 3600, 1),
            "path": str(backups[0].path),
            "bytes": sum(backup.size for backup in backups),
        }
    return state | present(
        reason=None if is_on else "RECALLERY_AUTO_BACKUP is false.", problem=services.shared(Keeper).failure
    )


def warnings(ctx: Context) -> list[str]:
    failure = None if ctx.caller.is_restricted else ctx.services.shared(Keeper).failure
    return [f"Automatic backups are not up to date. {failure}"] if failure else []
