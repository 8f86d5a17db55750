"""The first parameter of every operation."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection

from catalog.errors import InvalidArgumentError
from catalog.moments import moment_at
from catalog.tool import Scope, Tool, Trait
from catalog.values import Json, Reply
from engine.client.protocol import PERSONAL_NAMESPACE
from engine.core.caller import Caller
from engine.core.filters import in_state
from engine.core.memory import Change
from engine.core.services import Services
from engine.storage.sql import count_rows, insert_missing
from engine.storage.tables.memories import memories
from engine.storage.tables.system import namespaces

EVERY_NAMESPACE = "*"


@dataclass
class TimeLimit:
    """For work that can stop early and go on in a later call. In real seconds, by `time.monotonic`."""

    deadline: float = math.inf
    # Whether some work was left for lack of time.
    cut_short: bool = False


@dataclass
class Context:
    # In a transaction: a read tool sees one snapshot, and any other commits whole or not at all.
    db: Connection
    caller: Caller
    now: float
    services: Services
    # The call's own `namespace` argument, already checked against what the caller is permitted.
    asked_namespace: str | None = None
    # The tool being called, and its checked arguments. Upkeep and other background work have no tool.
    tool: Tool | None = None
    arguments: Mapping[str, Json] = field(default_factory=dict)
    # What `memory.writing` has done that the other domains have not been told of yet, by each memory's seq.
    changes: dict[int, Change] = field(default_factory=dict)
    # Fields that the other domains add to the reply when they are told.
    additions: Reply = field(default_factory=dict)
    time_limit: TimeLimit = field(default_factory=TimeLimit)
    # The files that came with the call. They go when it ends, unless a job keeps them.
    uploads: list[str] = field(default_factory=list)
    # Remarks for the reply's `note`.
    notes: list[str] = field(default_factory=list)
    # Run once the commit is on disk and the write lock is free. What they return is added to the reply.
    after_commit: list[Callable[[], Reply | None]] = field(default_factory=list)

    @property
    def namespace(self) -> str:
        """The one namespace that this call is about."""
        if self.asked_namespace == EVERY_NAMESPACE:
            raise InvalidArgumentError("must name one namespace here; * only reads.", field="namespace")
        return self.asked_namespace or self.caller.namespace

    @property
    def own_namespace(self) -> str:
        """`namespace`, but the caller's own for a call that reads them all."""
        return self.caller.namespace if self.asked_namespace == EVERY_NAMESPACE else self.namespace

    def tool_has(self, trait: Trait) -> bool:
        return self.tool is not None and trait in self.tool.traits

    def namespace_exists(self) -> bool:
        return bool(count_rows(self.db, namespaces, namespaces.c.name == self.namespace))

    def namespace_to_write(self) -> str:
        """`namespace`, created if this is its first write."""
        insert_missing(self.db, namespaces, [{"name": self.namespace, "created_at": self.now}])
        return self.namespace

    def searched(self, namespace: ColumnElement[str]) -> ColumnElement[bool]:
        """For lists and searches. To resolve an id, use `caller.permitted`."""
        if self.asked_namespace not in (None, EVERY_NAMESPACE):
            return namespace == self.asked_namespace
        permitted = self.caller.permitted(namespace)
        if self.asked_namespace or self.caller.searches is None:
            return permitted
        return permitted & namespace.in_(self.caller.searches)

    def reachable(self, namespace: ColumnElement[str]) -> ColumnElement[bool]:
        """For following a link, which may lead out of what is searched, but not into the personal namespace."""
        return self.searched(namespace) | (self.caller.permitted(namespace) & (namespace != PERSONAL_NAMESPACE))

    def active_memories(self) -> ColumnElement[bool]:
        """True of a memory that is active now, in a namespace that the call searches."""
        return self.searched(memories.c.namespace) & in_state("active", self.now)

    def foreign(self, namespace: str) -> str | None:
        """The namespace, if a reply should name it because it is not the one that the caller assumes."""
        return None if namespace == (self.asked_namespace or self.caller.namespace) else namespace

    def local(self, moment: float) -> datetime:
        return moment_at(moment, self.caller.zone)

    def brief_time(self, moment: float | None) -> str | None:
        """To the minute in the caller's zone, or the date alone at midnight. For lists, where every byte repeats."""
        if moment is None:
            return None
        return self.local(moment).replace(tzinfo=None).isoformat(timespec="minutes").removesuffix("T00:00")

    def full_time(self, moment: float | None) -> str | None:
        return None if moment is None else self.local(moment).isoformat(timespec="seconds")

    def let_others_write(self) -> None:
        """For long work in a write tool: commits the steps so far, so that other calls are not kept waiting."""
        self.settle()
        self.services.database.let_others_write(self.db)

    def stand_back(self, seconds: float) -> None:
        """`let_others_write`, and then waits up to this long for every other call to end, the reads too."""
        self.settle()
        self.services.database.let_others_write(self.db, lambda: self.services.calls.wait_for_others(seconds))

    def settle(self) -> None:
        """Tells every domain of the changes so far. This happens before each commit."""
        while self.changes:
            changes, self.changes = list(self.changes.values()), {}
            for hook in self.services.hooks.on_change:
                self.additions |= hook(self, changes) or {}

    def defer(self, write: Callable[["Context"], None]) -> None:
        """For a write that a read causes, or that must outlast a call that fails. It is made within a second or so,
        with this caller and time, and is lost if the engine is killed first."""
        self.services.deferred.add(lambda db: write(replace(self, db=db, changes={})))


@contextmanager
def background(services: Services, namespace: str = EVERY_NAMESPACE) -> Iterator[Context]:
    """A write transaction for work that the engine does by itself."""
    with services.writers, services.database.write() as db:
        ctx = Context(db, Caller(Scope.ADMIN), services.clock(), services, namespace)
        yield ctx
        ctx.settle()
    services.wake()
    for finish in ctx.after_commit:
        finish()


@contextmanager
def background_read(services: Services) -> Iterator[Context]:
    """A snapshot of every namespace, for what the engine looks at by itself."""
    with services.database.read() as db:
        yield Context(db, Caller(Scope.ADMIN), services.clock(), services, EVERY_NAMESPACE)
