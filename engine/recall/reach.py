"""Which passages a search may return. Every lane applies this before it cuts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import ColumnElement, Select, and_, or_, select

from engine.core.context import Context
from engine.core.filters import Filters, in_state
from engine.storage.sql import among_parameter
from engine.storage.tables.memories import memories
from engine.storage.tables.search import passages

_m, _p = memories.c, passages.c


@dataclass(frozen=True)
class Reach:
    filters: Filters
    conditions: Sequence[ColumnElement[bool]]

    @classmethod
    def of(
        cls, ctx: Context, filters: Filters, as_of: float | None, extra: Iterable[ColumnElement[bool]] = ()
    ) -> "Reach":
        current = and_(in_state("active", ctx.now), _p.retired_at.is_(None)) if as_of is None else _stood(as_of)
        return cls(filters, [ctx.searched(_m.namespace), current, *extra])

    def everything(self) -> Select[int]:
        return select(_p.id).select_from(passages.join(memories)).where(*self.conditions, self.filters.where())

    def within(self, narrow: ColumnElement[bool]) -> Select[int]:
        """For a condition that an index narrows to a few rows, which are then checked one by one."""
        conditions = (narrow, *self.conditions, self.filters.where(row_by_row=True))
        return select(_p.id).select_from(passages.join(memories)).where(*conditions)

    @cached_property
    def _among_ids(self) -> Select[int]:
        return self.within(among_parameter(_p.id, "ids"))

    def kept(self, ctx: Context, ids: Sequence[int]) -> list[int]:
        """Those of the passages that are in reach, in the same order."""
        inside = set(ctx.db.scalars(self._among_ids, {"ids": list(ids)}).all())
        return [passage for passage in ids if passage in inside]


def _stood(moment: float) -> ColumnElement[bool]:
    """The text that a memory had then, if it was active then. What someone chose to forget stays out of sight."""
    lapsed = and_(_m.state == "trash", _m.expires_at <= _m.state_at)
    return and_(
        or_(_m.at <= moment, _m.created_at <= moment),
        or_(_m.state == "active", lapsed, and_(_m.state != "trash", _m.state_at > moment)),
        or_(_m.expires_at.is_(None), _m.expires_at > moment),
        or_(_p.written_at.is_(None), _p.written_at <= moment),
        or_(_p.retired_at.is_(None), _p.retired_at > moment),
    )
