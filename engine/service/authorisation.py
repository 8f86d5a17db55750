"""Whether a caller may make a call. Decided here alone, from the catalog."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from catalog.errors import ForbiddenError, InvalidArgumentError, quoted
from catalog.tool import Scope, Tool
from engine.client.protocol import DEFAULT_NAMESPACE, PERSONAL, PERSONAL_NAMESPACE, Defaults, check_namespace
from engine.core.caller import Caller
from engine.core.context import EVERY_NAMESPACE, Context

_CHOOSE_HINT = "whoami shows this key's namespaces; pass one as namespace, or set RECALLERY_NAMESPACE."


class _Undecided(Context):
    """For a key with several namespaces and no default: it can search them and use ids, but nothing picks one."""

    @property
    def namespace(self) -> str:
        if self.asked_namespace != EVERY_NAMESPACE:
            return super().namespace
        raise ForbiddenError(
            "is needed here, because this key may not use the default one.", field="namespace", hint=_CHOOSE_HINT
        )


@dataclass(frozen=True)
class Permit:
    """What an operation is run with. Both the caller's default and `namespace` are ones that the caller may use."""

    caller: Caller
    namespace: str | None
    context: type[Context] = Context


def caller_for(granted: Caller | Scope, defaults: Defaults) -> Caller:
    """A key's holder, or the owner with a scope, narrowed by what the request says about itself."""
    caller = Caller(granted) if isinstance(granted, Scope) else granted
    asked = Scope.__members__.get((defaults.scope or caller.scope.label).upper())
    if asked is None:
        raise InvalidArgumentError("must be read, write or admin.", field="Recallery-Scope")
    # It is recorded unscanned, in the skills' plain audit file too, so it must not be free text.
    if defaults.session and not re.fullmatch(r"[\w.:-]{1,64}", defaults.session):
        raise InvalidArgumentError(
            "is not a session's id.", field="Recallery-Session", hint="Send the session_id that session_start gave."
        )
    if defaults.namespace == PERSONAL:
        # On a team's engine, a key's own namespace is private where `personal` would be everybody's.
        is_free = caller.namespace == DEFAULT_NAMESPACE and caller.permits(PERSONAL_NAMESPACE)
        defaults = replace(defaults, namespace=PERSONAL_NAMESPACE if is_free else None)
    namespace, searches = defaults.namespace or caller.namespace, defaults.searched
    for name in [namespace, *(searches or ())]:
        check_namespace(name, "RECALLERY_NAMESPACE")
    if defaults.namespace and not caller.permits(namespace):
        # Marks the namespace as chosen, so that it is refused and never swapped for a permitted one.
        searches = searches or [namespace]
    return replace(
        caller,
        scope=min(caller.scope, asked),
        namespace=namespace,
        searches=searches,
        zone=_zone(defaults.timezone),
        session_id=defaults.session,
    )


def authorise_tool(caller: Caller, tool: Tool) -> None:
    if tool.scope > caller.scope:
        raise ForbiddenError(f"{tool.name} needs {tool.scope.label} scope, and this caller has {caller.scope.label}.")
    if tool.owner_only:
        require_owner(caller, tool.name)
    if tool.engine_wide and caller.is_restricted:
        raise ForbiddenError(f"{tool.name} concerns the whole engine, and this key is limited to some namespaces.")


def require_owner(caller: Caller, action: str) -> None:
    if not caller.is_owner:
        raise ForbiddenError(
            f"{action} is for the owner of the engine's home, and no API key may do it.",
            hint="Run it where the engine runs, with no RECALLERY_URL or RECALLERY_API_KEY. whoami names this key.",
        )


def authorise_namespace(caller: Caller, tool: Tool, asked: str | None) -> Permit:
    if asked not in (None, EVERY_NAMESPACE) and not caller.permits(check_namespace(str(asked))):
        raise ForbiddenError(f"This caller may not use the namespace {quoted(asked)}.")
    if caller.permits(caller.namespace) or "always_answered" in tool.traits:
        return Permit(caller, asked)
    # An operation may fall back on the default for a policy or a log, so it gets one within the key's reach:
    # for choice one named after the key, which is the likeliest to be private.
    nearest = min(caller.patterns, key=lambda pattern: not pattern.startswith(str(caller.name)))
    confined = replace(caller, namespace=nearest.removesuffix("*"))
    if asked is not None:
        return Permit(confined, asked)
    if caller.namespace == DEFAULT_NAMESPACE and caller.searches is None:
        return Permit(confined, EVERY_NAMESPACE, _Undecided)
    raise ForbiddenError(f"This caller may not use the namespace {quoted(caller.namespace)}.", hint=_CHOOSE_HINT)


def _zone(name: str | None) -> tzinfo:
    if name is None:
        return UTC
    try:
        if offset := re.fullmatch(r"([+-])(\d\d):?(\d\d)", name):
            return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3])) * (-1 if offset[1] == "-" else 1))
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InvalidArgumentError(
            f"{quoted(name)} is not a time zone.", field="Recallery-Timezone", hint="Use Europe/Paris or +01:00."
        ) from None
