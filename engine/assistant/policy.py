"""The `policy_get` and `policy_set` tools."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import select

from catalog.errors import ForbiddenError, InvalidArgumentError, quoted
from catalog.values import Reply
from engine.assistant.decay.curves import DEFAULT_CURVE, HALF_LIFE_DAYS
from engine.core.context import Context
from engine.core.policy import GLOBAL, Policy, policy_for
from engine.core.replies import present
from engine.storage.sql import upsert
from engine.storage.tables.system import policies

_FIELDS = [field.name for field in fields(Policy)]
_BY_TYPE = ("ttl_seconds", "decay_curve", "half_life_days")
LIMITS = ("reads_per_minute", "writes_per_minute", "max_memories", "max_bytes")
_ALL = "all"


def get(ctx: Context) -> Reply:
    namespace = ctx.asked_namespace or GLOBAL
    policy = policy_for(ctx.db, namespace)
    in_force: dict[str, Any] = asdict(policy) | {
        "decay_curve": dict.fromkeys(HALF_LIFE_DAYS, DEFAULT_CURVE) | dict(policy.decay_curve),
        "half_life_days": {**HALF_LIFE_DAYS, **policy.half_life_days},
    }
    return present(namespace=namespace, policy=in_force, set_here=sorted(_own_settings(ctx, namespace)))


def change(
    ctx: Context,
    *,
    ttl_seconds: Mapping[str, int] | None = None,
    decay_curve: Mapping[str, str] | None = None,
    half_life_days: Mapping[str, float] | None = None,
    archive_below: float | None = None,
    reinforce_on_use: bool | None = None,
    dedup_on_store: bool | None = None,
    upkeep_interval_secs: int | None = None,
    entity_types: Sequence[str] | None = None,
    reads_per_minute: int | None = None,
    writes_per_minute: int | None = None,
    max_memories: int | None = None,
    max_bytes: int | None = None,
    reset: Sequence[str] = (),
) -> Reply:
    given = {name: value for name, value in locals().items() if name in _FIELDS and value not in (None, {})}
    if not (given or reset):
        raise InvalidArgumentError("Nothing to change was given.", hint="policy_get shows the fields.")
    namespace = ctx.asked_namespace or GLOBAL
    limited = ctx.caller.is_restricted
    if limited and namespace == GLOBAL:
        raise ForbiddenError("A key limited to some namespaces may not set the global policy.", hint="Pass namespace.")
    before = policy_for(ctx.db, namespace)
    settings = _own_settings(ctx, namespace)
    for path in reset:
        _unset(settings, path)
    for name, value in given.items():
        settings[name] = settings.get(name, {}) | _for_each_type(value) if name in _BY_TYPE else value
    if namespace != GLOBAL:
        ctx.namespace_to_write()
    upsert(ctx.db, policies, [{"namespace": namespace, "settings": settings}])
    if limited:
        _refuse_looser_limits(before, policy_for(ctx.db, namespace))
    return get(ctx)


def _own_settings(ctx: Context, namespace: str) -> dict[str, Any]:
    return ctx.db.scalar(select(policies.c.settings).where(policies.c.namespace == namespace)) or {}


def _for_each_type(given: Mapping[str, object]) -> dict[str, object]:
    return {kind: value for kind in HALF_LIFE_DAYS if (value := given.get(kind, given.get(_ALL))) is not None}


def _unset(settings: dict[str, Any], path: str) -> None:
    name, _, kind = path.partition(".")
    if path == _ALL:
        settings.clear()
    elif path in _FIELDS:
        settings.pop(path, None)
    elif name in _BY_TYPE and kind in HALF_LIFE_DAYS:
        if rest := {other: value for other, value in settings.pop(name, {}).items() if other != kind}:
            settings[name] = rest
    else:
        raise InvalidArgumentError(
            f"{quoted(path)} is not a field of the policy.", field="reset", hint=f"Use all, or: {', '.join(_FIELDS)}."
        )


def _refuse_looser_limits(before: Policy, after: Policy) -> None:
    for name in LIMITS:
        was, now = getattr(before, name), getattr(after, name)
        if was and not 0 < now <= was:
            raise ForbiddenError(
                f"is {was:,}; a key limited to some namespaces may only lower it.",
                field=name,
                hint="Ask an admin of the whole store.",
            )
