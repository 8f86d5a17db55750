"""How many memories, and how much text, a namespace may hold outside its trash."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import func, select

from catalog.errors import TooLargeError, quoted
from engine.core.context import Context
from engine.core.filters import in_state
from engine.core.memory import Change
from engine.core.policy import Policy, policy_for
from engine.storage.sql import byte_length
from engine.storage.tables.memories import memories

_TRUSTED_SECONDS = 60


@dataclass
class _Usage:
    memories: int = 0
    bytes: int = 0
    measured_at: float = 0.0


class Ceilings(dict[str, _Usage]):
    """Each namespace's last measurement plus all growth since. Only when that passes a quota is it measured again,
    so a write does not cost more in a larger namespace. Used under the write lock."""


def check_quotas(ctx: Context, changes: Sequence[Change]) -> None:
    ceilings = ctx.services.shared(Ceilings)
    for namespace, growth in _growth(changes, ctx.now).items():
        if growth.memories <= 0 and growth.bytes <= 0:
            continue
        ceiling = ceilings.pop(namespace, None)
        # Upkeep must go on in a full namespace.
        if ctx.tool is None or ctx.tool.name == "think":
            continue
        policy = policy_for(ctx.db, namespace)
        if not (policy.max_memories or policy.max_bytes):
            continue
        if ceiling:
            ceiling.memories += max(growth.memories, 0)
            ceiling.bytes += max(growth.bytes, 0)
        if not ceiling or abs(ctx.now - ceiling.measured_at) > _TRUSTED_SECONDS or _passed(policy, ceiling, growth):
            ceiling = _measure(ctx, namespace)
        if unit := _passed(policy, ceiling, growth):
            raise TooLargeError(
                f"The namespace {quoted(namespace)} would hold {getattr(ceiling, unit):,} {unit}, "
                f"over its quota of {getattr(policy, f'max_{unit}'):,}. Nothing was saved.",
                hint=f"forget what is no longer needed, or have an admin raise max_{unit} with policy_set.",
            )
        ceilings[namespace] = ceiling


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


def _measure(ctx: Context, namespace: str) -> _Usage:
    kept = in_state("active", ctx.now) | memories.c.state.not_in(["active", "trash"])
    sums = select(func.count(), func.coalesce(func.sum(byte_length(memories.c.content)), 0))
    count, size = ctx.db.execute(sums.where(memories.c.namespace == namespace, kept)).one()
    return _Usage(count, size, ctx.now)
