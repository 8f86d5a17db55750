"""Rate limits: a bucket of calls for each key, which refills evenly over a minute."""

import math
import threading

from cachetools import LRUCache

from catalog.errors import RateLimitedError
from catalog.tool import Tool
from engine.access.holders import is_owner, is_pinned
from engine.core.caller import Caller
from engine.core.policy import policy_for
from engine.core.services import Services


class Buckets:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._left: LRUCache[object, tuple[float, float]] = LRUCache(100_000)

    def take(self, bucket: object, per_minute: int, now: float) -> float:
        """Takes one call, or says how many seconds it is until there is one."""
        with self._lock:
            left, then = self._left.get(bucket, (per_minute, now))
            left = min(per_minute, left + max(now - then, 0) * per_minute / 60)
            self._left[bucket] = (left - 1 if left >= 1 else left, now)
        return max(1 - left, 0) * 60 / per_minute


def check_rate(services: Services, caller: Caller, tool: Tool, namespace: str) -> None:
    # Whoever runs the engine must stay able to change a limit or revoke a key.
    if is_owner(caller) or (tool.tier == "admin" and not is_pinned(caller)):
        return
    with services.database.read() as db:
        policy = policy_for(db, namespace)
    kind, limit = ("reads", policy.reads_per_minute) if tool.effect == "read" else ("writes", policy.writes_per_minute)
    # Namespaces with the same limit share a bucket, or naming new ones would multiply it.
    if limit and (wait := services.shared(Buckets).take((caller.name, kind, limit), limit, services.clock())):
        seconds = math.ceil(wait)
        raise RateLimitedError(
            f"This key is limited to {limit:,} {kind} a minute.",
            hint=f"Try again in {seconds} s. An admin can raise {kind}_per_minute with policy_set.",
            retry_after=seconds,
        )
