"""Rate limits: a bucket of calls for each key, which refills evenly over a minute."""

import math
import threading
from functools import partial

from cachetools import LRUCache
from sqlalchemy import select, update

from catalog.errors import RateLimitedError
from catalog.tool import Tool
from engine.core.caller import Caller
from engine.core.policy import policy_for
from engine.core.services import Services
from engine.storage.database import Database
from engine.storage.sql import insert_missing
from engine.storage.tables.access import rate_buckets

_LONGEST_SKEW = 3600


def _refilled(left: float, then: float, per_minute: int, now: float) -> float:
    return min(per_minute, left + max(now - then, 0) * per_minute / 60)


class Buckets:
    """For an engine that has the store to itself, where a read must not cost a synced write."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._left: LRUCache[str, tuple[float, float]] = LRUCache(100_000)

    def take(self, name: str, per_minute: int, now: float) -> float:
        """How many calls there were. One is taken, if there was one."""
        with self._lock:
            left = _refilled(*self._left.get(name, (per_minute, now)), per_minute, now)
            self._left[name] = (left - 1 if left >= 1 else left, now)
        return left


def _take_shared(database: Database, name: str, per_minute: int, now: float) -> float:
    this = rate_buckets.c.name == name
    with database.write_aside() as db:
        insert_missing(db, rate_buckets, [{"name": name, "calls_left": per_minute, "at": now}])
        bucket = db.execute(select(rate_buckets).where(this).with_for_update()).one()
        # An engine whose clock is a little behind must not let the same seconds refill it twice.
        # A time far ahead is a wrong clock's, and would keep the bucket empty until then.
        then = bucket.at if bucket.at <= now + _LONGEST_SKEW else now - 60
        left = _refilled(bucket.calls_left, then, per_minute, now)
        if left >= 1:
            db.execute(update(rate_buckets).where(this).values(calls_left=left - 1, at=max(now, then)))
    return left


def check_rate(services: Services, caller: Caller, tool: Tool, namespace: str) -> None:
    # Whoever runs the engine must stay able to change a limit or revoke a key.
    if caller.is_owner or (tool.tier == "admin" and not caller.is_restricted):
        return
    with services.database.read() as db:
        policy = policy_for(db, namespace)
    kind, limit = ("reads", policy.reads_per_minute) if tool.effect == "read" else ("writes", policy.writes_per_minute)
    if not limit:
        return
    # Namespaces with the same limit share a bucket, or naming new ones would multiply it.
    name, database, now = f"{kind} {limit} {caller.name}", services.database, services.clock()
    take = partial(_take_shared, database) if database.shared else services.shared(Buckets).take
    if (left := take(name, limit, now)) < 1:
        seconds = math.ceil((1 - left) * 60 / limit)
        raise RateLimitedError(
            f"This key is limited to {limit:,} {kind} a minute.",
            hint=f"Try again in {seconds} s. An admin can raise {kind}_per_minute with policy_set.",
            retry_after=seconds,
        )
