"""How many memories, and how much text, a namespace may hold outside its trash."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update

from catalog.errors import TooLargeError, quoted
from engine.core.context import Context
from engine.core.filters import in_state
from engine.core.memory import Change
from engine.core.policy import Policy, policy_for
from engine.storage.sql import byte_length, upsert
from engine.storage.tables.access import quota_ceilings
from engine.storage.tables.memories import memories
from engine.storage.tables.records import records

_TRUSTED_SECONDS = 60


@dataclass
class _Usage:
    memories: int = 0
    bytes: int = 0


class _Policies(dict[str, tuple[Policy, float]]):
    """By namespace, with the time of reading. Used under the write lock."""


def forget_usage(ctx: Context) -> None:
    """For every admin write, which may have changed a policy. Growth is not counted while there is no quota."""
    ctx.services.shared(_Policies).clear()
    ctx.db.execute(delete(quota_ceilings))


def check_quotas(ctx: Context, changes: Sequence[Change]) -> None:
    for namespace, growth in _growth(changes, ctx.now).items():
        _check(ctx, namespace, growth)


def charge_bytes(ctx: Context, namespace: str, growth: int) -> None:
    """For records, which count towards `max_bytes`. Call after writing them."""
    _check(ctx, namespace, _Usage(bytes=growth))


def _check(ctx: Context, namespace: str, growth: _Usage) -> None:
    policy = _policy(ctx, namespace)
    if policy.max_memories or policy.max_bytes:
        _charge(ctx, namespace, policy, growth)


def _policy(ctx: Context, namespace: str) -> Policy:
    if ctx.services.database.shared:
        return policy_for(ctx.db, namespace)
    known = ctx.services.shared(_Policies)
    if namespace not in known or abs(ctx.now - known[namespace][1]) > _TRUSTED_SECONDS:
        known[namespace] = policy_for(ctx.db, namespace), ctx.now
    return known[namespace][0]


def _charge(ctx: Context, namespace: str, policy: Policy, growth: _Usage) -> None:
    """Only when its ceiling passes a quota is a namespace measured, so a write does not cost more in a larger one."""
    c = quota_ceilings.c
    raised = update(quota_ceilings).where(c.name == namespace)
    raised = raised.values(memories=c.memories + max(growth.memories, 0), bytes=c.bytes + max(growth.bytes, 0))
    ceiling = ctx.db.execute(raised.returning(c.memories, c.bytes, c.measured_at)).first()
    # Upkeep must go on in a full namespace.
    if ctx.tool is None or ctx.tool_has("exceeds_quotas"):
        return
    recent = ceiling and abs(ctx.now - ceiling.measured_at) <= _TRUSTED_SECONDS
    if ceiling and recent and not _passed(policy, _Usage(ceiling.memories, ceiling.bytes), growth):
        return
    usage = measure(ctx, namespace)
    upsert(ctx.db, quota_ceilings, [{"name": namespace, **vars(usage), "measured_at": ctx.now}])
    if unit := _passed(policy, usage, growth):
        raise TooLargeError(
            f"The namespace {quoted(namespace)} would hold {getattr(usage, unit):,} {unit}, "
            f"over its quota of {getattr(policy, f'max_{unit}'):,}. Nothing was saved.",
            hint=f"Forget what is no longer needed, or have an admin raise max_{unit} with policy_set.",
        )


def _growth(changes: Sequence[Change], now: float) -> dict[str, _Usage]:
    growth: defaultdict[str, _Usage] = defaultdict(_Usage)
    for change in changes:
        for memory, sign in ((change.before, -1), (change.after, 1)):
            if memory and memory.state_on(now) != "trash":
                growth[memory.namespace].memories += sign
                growth[memory.namespace].bytes += sign * len(memory.content.encode())
    return growth


def _passed(policy: Policy, usage: _Usage, growth: _Usage) -> str | None:
    if growth.memories > 0 and 0 < policy.max_memories < usage.memories:
        return "memories"
    return "bytes" if growth.bytes > 0 and 0 < policy.max_bytes < usage.bytes else None


def measure(ctx: Context, namespace: str) -> _Usage:
    kept = in_state("active", ctx.now) | memories.c.state.not_in(["active", "trash"])
    sums = select(func.count(), func.coalesce(func.sum(byte_length(memories.c.content)), 0))
    count, size = ctx.db.execute(sums.where(memories.c.namespace == namespace, kept)).one()
    raw = ctx.db.scalar(select(func.sum(records.c.bytes)).where(records.c.namespace == namespace))
    return _Usage(count, size + (raw or 0))
