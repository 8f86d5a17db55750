"""Finds the records that still quote a purged text."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, ColumnElement, FromClause, Text, cast, func, or_, select

from catalog.values import Reply
from engine.core.context import Context

_MOST = 100


def quoting(
    ctx: Context,
    texts: Sequence[str],
    kind: str,
    source: FromClause,
    *columns: ColumnElement[Any],
    owner: FromClause | None = None,
) -> list[Reply]:
    """The caller's records that have one of the texts in one of the columns.

    If `source` is a join, `owner` is the table in it whose `id` and `namespace` name the record.
    """
    record = (source if owner is None else owner).c
    quotes = or_(*(_holds(column, text) for column in columns for text in texts))
    query = select(record.id).select_from(source).where(quotes, ctx.caller.permitted(record.namespace))
    return [{"kind": kind, "id": id} for id in ctx.db.scalars(query.distinct().order_by(record.id).limit(_MOST))]


def _holds(column: ColumnElement[Any], text: str) -> ColumnElement[bool]:
    if isinstance(column.type, JSON):
        column, text = cast(column, Text), json.dumps(text)[1:-1]
    # LIKE refuses a long pattern, and each database has its own name for finding a substring.
    return func.replace(column, text, "") != column
