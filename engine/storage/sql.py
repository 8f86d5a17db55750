"""Statements that many domains need, and that a dialect may spell in its own way."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    FromClause,
    LargeBinary,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects.sqlite import insert

_VALUE: Select[Any] = select(literal_column("value"))
Values = Mapping[str, object]


def among(column: ColumnElement[Any], values: Iterable[int] | Iterable[str]) -> ColumnElement[bool]:
    """`IN`, for a list of any length: it travels as one parameter."""
    listed = bindparam(None, json.dumps(list(values)), Text, unique=True)
    return column.in_(_VALUE.select_from(func.json_each(listed)))


def among_parameter(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`among`, for a statement that is built once and given its list each time that it runs."""
    return column.in_(_VALUE.select_from(func.json_each(bindparam(name, type_=JSON))))


def fetch_ids(db: Connection, query: Select[int]) -> list[int]:
    """The query's whole numbers, in no order. They travel as one value, since each row costs more than finding it."""
    listed = db.scalar(select(func.json_group_array(query.subquery().c[0])))
    return list(json.loads(listed or "[]"))


def byte_length(column: ColumnElement[str]) -> ColumnElement[int]:
    return func.length(cast(column, LargeBinary))


def count_rows(db: Connection, table: FromClause, *where: ColumnElement[bool]) -> int:
    return db.scalar(select(func.count()).select_from(table).where(*where)) or 0


def insert_missing(db: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Inserts the rows whose keys are not there yet."""
    if rows:
        db.execute(insert(table).on_conflict_do_nothing(), list(rows))


def upsert(db: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Inserts the rows, overwriting those with the same primary key."""
    if rows:
        statement, key = insert(table), table.primary_key.columns
        changed = {name: statement.excluded[name] for name in rows[0] if name not in key}
        db.execute(statement.on_conflict_do_update(index_elements=list(key), set_=changed), list(rows))
