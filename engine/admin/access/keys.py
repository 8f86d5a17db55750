"""Creating, listing and revoking API keys."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, bindparam, insert, select, update

from catalog.errors import ForbiddenError, InvalidArgumentError, NotFoundError, WrongStateError, quoted
from catalog.tool import Scope
from catalog.values import Reply
from engine.client.protocol import DEFAULT_NAMESPACE, check_namespace
from engine.core.audit_log import tally_for_read
from engine.core.clock_leaps import possibly_now
from engine.core.context import Context
from engine.core.erasing import never_bring_back
from engine.core.ids import new_id
from engine.core.key_holders import OWNER, ROOT, covers, evident_namespace, expiry_of, key_digest
from engine.core.replies import Page, present
from engine.core.services import Services
from engine.storage.tables.access import api_keys

# Lets a secret scanner recognise a key.
_PREFIX = "rcl_"
_NAME = re.compile(r"\w[\w.@+ -]{0,63}(?<! )")
_BY_DIGEST = select(api_keys).where(api_keys.c.digest == bindparam("digest"))


@dataclass(frozen=True)
class Key:
    id: str
    name: str
    digest: str
    scope: str
    patterns: Sequence[str]
    writes_to: str | None
    created_at: float
    created_by: str | None
    expires_at: float | None
    revoked_at: float | None = None
    last_used_at: float | None = None
    calls: int = 0

    def state(self, services: Services) -> str:
        if self.revoked_at is not None:
            return "revoked"
        has_expired = self.expires_at is not None and self.expires_at <= possibly_now(services, self.created_at)
        return "expired" if has_expired else "active"


def look_up(db: Connection, secret: str) -> Key | None:
    row = db.execute(_BY_DIGEST, {"digest": key_digest(secret)}).first()
    return Key(*row) if row else None


def create(
    ctx: Context,
    *,
    name: str,
    scope: str = "write",
    namespaces: Sequence[str] | None = None,
    expires: float | None = None,
    ttl_seconds: int | None = None,
    writes_to: str | None = None,
) -> Reply:
    """Only an admin gets here, so no scope is stronger than the caller's."""
    patterns = _checked_patterns(ctx, namespaces)
    expires_at = _checked_expiry(ctx, expires, ttl_seconds)
    _check_name(ctx, name)
    holder = replace(ctx.caller, patterns=patterns)
    if writes_to is not None and not holder.permits(check_namespace(writes_to, "writes_to")):
        raise InvalidArgumentError("must be one of the key's namespaces.", field="writes_to")
    writes_to = writes_to or evident_namespace(patterns)
    if scope != "read" and not holder.permits(writes_to or DEFAULT_NAMESPACE):
        ctx.notes.append("It has no writes_to, so its user must set RECALLERY_NAMESPACE or pass namespace to store.")
    secret = _PREFIX + secrets.token_hex(32)
    key = Key(new_id(), name, key_digest(secret), scope, patterns, writes_to, ctx.now, ctx.caller.name, expires_at)
    ctx.db.execute(insert(api_keys), vars(key))
    # Added after the commit, because the reply itself is stored for retries.
    ctx.after_commit.append(lambda: {"key": secret})
    ctx.notes.append("The key is shown once only. If it is lost, revoke it and create another.")
    return _described(ctx, key)


def browse(ctx: Context, *, page: Page, state: str | None = None) -> Reply:
    tally_for_read(ctx.services)
    keys = [key for key in _governed(ctx) if state in (None, key.state(ctx.services))]
    keys.sort(key=lambda key: key.state(ctx.services) != "active")
    return page.slice("keys", [_described(ctx, key) | _usage(ctx, key) for key in keys])


def revoke(ctx: Context, *, id: str) -> Reply:
    governed = _governed(ctx)
    active = [key for key in governed if key.state(ctx.services) == "active"]
    found = [key for key in governed if key.id == id] or [key for key in active if key.name == id]
    if not found:
        hint = "Change RECALLERY_ROOT_API_KEY and restart the engine." if id == ROOT else "key_list shows the keys."
        raise NotFoundError(f"no stored key has the id or name {quoted(id)}.", field="id", hint=hint)
    key = found[0]
    if key.revoked_at is None:
        never_bring_back(ctx, api_keys, api_keys.c.id == key.id)
        ctx.db.execute(update(api_keys).where(api_keys.c.id == key.id).values(revoked_at=ctx.now))
    if made := [other.name for other in active if other.created_by == key.name and other != key]:
        ctx.notes.append(f"The keys that it created still work: {', '.join(made[:20])}.")
    return {"id": key.id, "name": key.name, "revoked": True}


def _all(ctx: Context) -> list[Key]:
    return [Key(*row) for row in ctx.db.execute(select(api_keys).order_by(api_keys.c.created_at, api_keys.c.name))]


def _governed(ctx: Context) -> list[Key]:
    """A key that reaches beyond the caller's namespaces is not theirs to see or revoke."""
    return [key for key in _all(ctx) if covers(ctx.caller, key.patterns)]


def _checked_patterns(ctx: Context, given: Sequence[str] | None) -> list[str]:
    if given is None:
        # Every tool takes `namespace`. Ignoring it here would give a wider key than was meant.
        given = [str(ctx.arguments["namespace"])] if "namespace" in ctx.arguments else ctx.caller.patterns
    if not given:
        raise InvalidArgumentError("is empty.", field="namespaces", hint='Name at least one; ["*"] is all of them.')
    for pattern in given:
        if pattern != "*":
            check_namespace(pattern.removesuffix("*"), "namespaces")
        if not covers(ctx.caller, [pattern]):
            raise ForbiddenError(f"{quoted(pattern)} reaches beyond this key's own namespaces.", field="namespaces")
    return list(dict.fromkeys(given))


def _checked_expiry(ctx: Context, expires: float | None, ttl_seconds: int | None) -> float | None:
    if ttl_seconds is not None:
        if expires is not None:
            raise InvalidArgumentError("cannot go beside ttl_seconds.", field="expires", hint="Pass one of them.")
        expires = ctx.now + ttl_seconds
    own = expiry_of(ctx.caller)
    if expires is None:
        return own
    if expires <= ctx.now:
        raise InvalidArgumentError("is in the past.", field="expires", hint="Give a later date, or a span like 90d.")
    if own is not None and expires > own:
        raise ForbiddenError(f"is after this key's own expiry, {ctx.full_time(own)}.", field="expires")
    return expires


def _check_name(ctx: Context, name: str) -> None:
    """A name signs memories and audit entries, so it passes only to a successor made by the key's own admin."""
    if not _NAME.fullmatch(name):
        raise InvalidArgumentError("must be letters and digits, with any of . @ + - _ or spaces inside.", field="name")
    namesakes = [key for key in _all(ctx) if key.name.casefold() == name.casefold()]
    taken = any(key.state(ctx.services) == "active" or not covers(ctx.caller, key.patterns) for key in namesakes)
    if taken or name.casefold() in (ROOT, OWNER):
        raise WrongStateError(
            f"{quoted(name)} is taken.", field="name", hint="Choose another, or revoke the key that has it first."
        )


def _described(ctx: Context, key: Key) -> Reply:
    return present(
        id=key.id,
        name=key.name,
        scope=key.scope,
        namespaces=key.patterns,
        writes_to=key.writes_to,
        expires=ctx.full_time(key.expires_at),
    )


def _usage(ctx: Context, key: Key) -> Reply:
    return present(
        state=key.state(ctx.services),
        created=ctx.brief_time(key.created_at),
        created_by=key.created_by or OWNER,
        calls=key.calls,
        last_used=ctx.brief_time(key.last_used_at),
    )


def warnings(ctx: Context) -> list[str]:
    # Whoever could not do more with the root key is the only one to be told that it is weak.
    told = ctx.caller.scope == Scope.ADMIN and not ctx.caller.is_restricted
    return [warning] if told and (warning := ctx.services.settings.root_key_warning) else []
