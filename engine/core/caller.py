"""Who is calling, and the defaults that their toolserver was configured with."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo

from sqlalchemy import ColumnElement, false, func, or_, true

from catalog.tool import Scope
from engine.client.protocol import DEFAULT_NAMESPACE


@dataclass(frozen=True)
class Caller:
    scope: Scope
    # The name of the caller's key. The owner of a local engine has none.
    name: str | None = None
    # The namespaces permitted: names, or prefixes that end in `*`.
    patterns: Sequence[str] = ("*",)
    namespace: str = DEFAULT_NAMESPACE
    # What a search covers unless the call names a namespace. None is every permitted one.
    searches: Sequence[str] | None = None
    zone: tzinfo = UTC
    session_id: str | None = None

    @property
    def is_owner(self) -> bool:
        return self.name is None

    @property
    def is_restricted(self) -> bool:
        """Whether its key is limited to some namespaces."""
        return "*" not in self.patterns

    def permits(self, namespace: str) -> bool:
        return any(
            namespace.startswith(pattern[:-1]) if pattern.endswith("*") else namespace == pattern
            for pattern in self.patterns
        )

    def permitted(self, namespace: ColumnElement[str]) -> ColumnElement[bool]:
        """`permits`, for a column."""
        if not self.is_restricted:
            return true()
        clauses = [
            func.substr(namespace, 1, len(pattern) - 1) == pattern[:-1]
            if pattern.endswith("*")
            else namespace == pattern
            for pattern in self.patterns
        ]
        return or_(false(), *clauses)
