"""Who a request is from: the home's owner, the root key or a stored key."""

import hmac
import re
from dataclasses import replace
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from catalog.errors import InvalidArgumentError, UnauthorizedError, quoted
from catalog.tool import Scope
from engine.access.holders import ROOT, KeyHolder
from engine.access.keys import look_up
from engine.access.metrics import Meters
from engine.access.trail import Event, Tally
from engine.client.protocol import DEFAULT_NAMESPACE, KEY_HINT, Defaults, check_namespace
from engine.core.caller import Caller
from engine.core.services import Services

OWNER_CALLER = Caller(Scope.ADMIN)
_EVENT = "authenticate"


def same_secret(given: str, expected: str | None) -> bool:
    return bool(expected) and hmac.compare_digest(given.encode(), str(expected).encode())


def holder_of(services: Services, secret: str) -> Caller:
    """Reads the database each time, so that a revocation holds from the next request on."""
    root = services.settings.root_api_key
    if same_secret(secret, root.get_secret_value() if root else None):
        return Caller(Scope.ADMIN, ROOT)
    with services.database.read() as db:
        key = look_up(db, secret)
    now = services.clock()
    if key and key.state_on(now) == "active":
        namespace = key.writes_to or DEFAULT_NAMESPACE
        scope = Scope[key.scope.upper()]
        return KeyHolder(scope, key.name, key.patterns, namespace, key_id=key.id, expires_at=key.expires_at)
    services.shared(Tally).count(Event(key.name if key else None, None, _EVENT, UnauthorizedError.code), now)
    services.shared(Meters).observe(_EVENT, UnauthorizedError.code, 0)
    if key:
        raise UnauthorizedError(f"The API key {key.name} is {key.state_on(now)}.", hint=KEY_HINT)
    raise UnauthorizedError("The API key is not valid." if secret else "The request has no API key.", hint=KEY_HINT)


def with_defaults(caller: Caller, defaults: Defaults) -> Caller:
    asked = Scope.__members__.get((defaults.scope or caller.scope.label).upper())
    if asked is None:
        raise InvalidArgumentError("must be read, write or admin.", field="Recallery-Scope")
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
