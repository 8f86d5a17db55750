"""The keyword index: SQLite's FTS5 over `passages.terms`, kept in step by triggers.

It only finds candidates and counts terms. The text is analysed before it gets here and scored afterwards,
so a query is never FTS syntax, and ranking does not depend on the database.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Select, bindparam, column, func, literal_column, select, table

from engine.storage.tables.search import passages

_NAME = "keyword_index"
_index = table(_NAME, column("rowid"))
_counts = table(f"{_NAME}_counts", column("term"), column("doc"))
_COUNTS = select(_counts).where(_counts.c.term.in_(bindparam("terms", expanding=True)))
_HOLDING = select(func.group_concat(_index.c.rowid)).where(literal_column(_NAME).op("MATCH")(bindparam("terms")))


def is_index_table(name: str) -> bool:
    return name.startswith(_NAME)


def _any_of(spellings: Iterable[str]) -> str:
    """A spelling is one term, or several with spaces between."""
    return " OR ".join('"' + spelling.replace('"', '""') + '"' for spelling in spellings)


def all_of(words: Iterable[Iterable[str]]) -> str:
    """The index's expression for some spelling of every word."""
    return " AND ".join(f"({_any_of(word)})" for word in words)


def _matching(expression: str) -> Select[int]:
    return select(_index.c.rowid).where(literal_column(_NAME).op("MATCH")(expression))


def passage_counts(db: Connection, terms: Sequence[str]) -> dict[str, int]:
    """How many passages have each term. The cost grows with the counts."""
    return dict.fromkeys(terms, 0) | {row[0]: row[1] for row in db.execute(_COUNTS, {"terms": terms})}


def has_phrase(spellings: Iterable[Sequence[str]]) -> ColumnElement[bool]:
    """True of a passage that has any one of these runs of terms."""
    return passages.c.id.in_(_matching(_any_of(" ".join(terms) for terms in spellings)))


def holding_any(db: Connection, terms: Iterable[str]) -> NDArray[np.int64]:
    """Every passage that has one of the terms. As one string, since each row would cost more than finding it."""
    listed = db.scalar(_HOLDING, {"terms": _any_of(terms)})
    return np.fromstring(listed or "", np.int64, sep=",")


def latest_with_all(db: Connection, words: Iterable[Iterable[str]], limit: int) -> Sequence[int]:
    """The latest passages with some spelling of every word. Cheap however common the words are."""
    return db.scalars(_matching(all_of(words)).order_by(_index.c.rowid.desc()).limit(limit)).all()


def rebuild(db: Connection) -> None:
    """Also the only way to drop the terms of deleted passages, which FTS5 otherwise just marks."""
    db.exec_driver_sql(f"INSERT INTO {_NAME}({_NAME}) VALUES ('rebuild')")
