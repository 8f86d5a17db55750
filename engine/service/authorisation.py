"""Who a request is from, and whether they may make this call. Decided here alone, from the catalog."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from catalog.errors import ForbiddenError, InvalidArgumentError, quoted
from catalog.tool import Scope, Tool
from engine.client.protocol import DEFAULT_NAMESPACE, Defaults, check_namespace
from engine.core.caller import Caller
from engine.core.context import EVERY_NAMESPACE


def caller_for(granted: Scope, defaults: Defaults) -> Caller:
    asked = Scope.__members__.get((defaults.scope or granted.label).upper())
    if asked is None:
        raise InvalidArgumentError("must be read, write or admin.", field="Recallery-Scope")
    for name in [defaults.namespace or DEFAULT_NAMESPACE, *(defaults.searched or ())]:
        check_namespace(name, "RECALLERY_NAMESPACE")
    return Caller(
        scope=min(granted, asked),
        namespace=defaults.namespace or DEFAULT_NAMESPACE,
        searches=defaults.searched,
        zone=_zone(defaults.timezone),
        session_id=defaults.session,
    )


def authorise(caller: Caller, tool: Tool, namespace: str | None) -> None:
    if tool.scope > caller.scope:
        raise ForbiddenError(f"{tool.name} needs {tool.scope.label} scope, and this caller has {caller.scope.label}.")
    if namespace == EVERY_NAMESPACE:
        return
    if namespace is not None:
        check_namespace(namespace)
    if (namespace is not None or tool.effect != "read") and not caller.permits(namespace or caller.namespace):
        raise ForbiddenError(f"This caller may not use the namespace {quoted(namespace or caller.namespace)}.")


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
