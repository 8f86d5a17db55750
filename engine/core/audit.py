"""The audit log: who did what, and when."""

from sqlalchemy import insert

from catalog.values import Reply
from engine.core.context import Context
from engine.storage.tables.system import audit_log


def audit(ctx: Context, event: str, outcome: str = "ok", detail: Reply | None = None) -> None:
    """`detail` takes ids, counts and reasons, never a user's text. In a read or a failing call, use `ctx.defer`."""
    where = {"at": ctx.now, "caller": ctx.caller.name, "namespace": ctx.asked_namespace or ctx.caller.namespace}
    ctx.db.execute(insert(audit_log), {**where, "event": event, "outcome": outcome, "detail": detail or {}})
