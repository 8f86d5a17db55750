"""The keyword index: SQLite's FTS5 over `passages.terms`, kept in step by triggers.

It only finds candidates and counts terms. The text is analysed before it gets here and scored afterwards,
so a query is never FTS syntax, and ranking does not depend on the database.
"""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, Connection, Select, column, literal_column, select, table

from engine.storage.tables.search import passages

_NAME = "keyword_index"
_index = table(_NAME, column("rowid"), column("rank"))
_counts = table(f"{_NAME}_counts", column("term"), column("doc"))


def is_index_table(name: str) -> bool:
    return name.startswith(_NAME)


def _quoted(terms: Iterable[str]) -> str:
    return '"' + " ".join(terms).replace('"', '""') + '"'


def _matching(expression: str) -> Select[int]:
    return select(_index.c.rowid).where(literal_column(_NAME).op("MATCH")(expression))


def passage_count(db: Connection, term: str) -> int:
    """How many passages have the term."""
    return int(db.scalar(select(_counts.c.doc).where(_counts.c.term == term)) or 0)


def has_phrase(spellings: Iterable[Sequence[str]]) -> ColumnElement[bool]:
    """True of a passage that has any one of these runs of terms."""
    return passages.c.id.in_(_matching(" OR ".join(_quoted(terms) for terms in spellings)))


def best_with_any(db: Connection, terms: Iterable[str], limit: int) -> Sequence[int]:
    """The passages with the most and the rarest of the terms. The cost grows with how many have any."""
    expression = " OR ".join(_quoted([term]) for term in terms)
    return db.scalars(_matching(expression).order_by(_index.c.rank).limit(limit)).all()


def latest_with_all(db: Connection, words: Iterable[Iterable[str]], limit: int) -> Sequence[int]:
    """The latest passages with some spelling of every word. Cheap however common the words are."""
    expression = " AND ".join("(" + " OR ".join(_quoted([term]) for term in word) + ")" for word in words)
    return db.scalars(_matching(expression).order_by(_index.c.rowid.desc()).limit(limit)).all()


def rebuild(db: Connection) -> None:
    """Also the only way to drop the terms of deleted passages, which FTS5 otherwise just marks."""
    db.exec_driver_sql(f"INSERT INTO {_NAME}({_NAME}) VALUES ('rebuild')")
