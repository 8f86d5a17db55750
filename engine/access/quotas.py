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


@dataclass
class _Ledger:
    policy: Policy
    read_at: float
    # The last measurement plus all growth since. Only when this passes a quota is the namespace measured again,
    # so a write does not cost more in a larger one.
    ceiling: _Usage | None = None


class Ledgers(dict[str, _Ledger]):
    """By namespace. Used under the write lock, and cleared by every admin write, which may have changed a policy."""


def check_quotas(ctx: Context, changes: Sequence[Change]) -> None:
    ledgers = ctx.services.shared(Ledgers)
    for namespace, growth in _growth(changes, ctx.now).items():
        ledger = ledgers.get(namespace)
        if ledger is None or abs(ctx.now - ledger.read_at) > _TRUSTED_SECONDS:
            ledger = ledgers[namespace] = _Ledger(policy_for(ctx.db, namespace), ctx.now)
        if ledger.policy.max_memories or ledger.policy.max_bytes:
            _charge(ctx, namespace, ledger, growth)


def _charge(ctx: Context, namespace: str, ledger: _Ledger, growth: _Usage) -> None:
    if ledger.ceiling:
        ledger.ceiling.memories += max(growth.memories, 0)
        ledger.ceiling.bytes += max(growth.bytes, 0)
    # Upkeep must go on in a full namespace.
    if ctx.tool is None or ctx.tool.name == "think":
        return
    if ledger.ceiling is None or _passed(ledger.policy, ledger.ceiling, growth):
        ledger.ceiling = _measure(ctx, namespace)
    if unit := _passed(ledger.policy, ledger.ceiling, growth):
        # The measurement includes changes that are about to be rolled back.
        held, ledger.ceiling = getattr(ledger.ceiling, unit), None
        raise TooLargeError(
            f"The namespace {quoted(namespace)} would hold {held:,} {unit}, "
            f"over its quota of {getattr(ledger.policy, f'max_{unit}'):,}. Nothing was saved.",
            hint=f"forget what is no longer needed, or have an admin raise max_{unit} with policy_set.",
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


def _measure(ctx: Context, namespace: str) -> _Usage:
    kept = in_state("active", ctx.now) | memories.c.state.not_in(["active", "trash"])
    sums = select(func.count(), func.coalesce(func.sum(byte_length(memories.c.content)), 0))
    count, size = ctx.db.execute(sums.where(memories.c.namespace == namespace, kept)).one()
    return _Usage(count, size)
