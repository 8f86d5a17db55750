"""The checks that the database can make of itself."""

from collections import Counter

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError

from engine.storage.files import faults


def structural_faults(db: Connection) -> list[str]:
    return faults(db.exec_driver_sql("PRAGMA integrity_check").scalars())


def orphans(db: Connection) -> Counter[str]:
    """For each table, how many rows refer to one that is not there."""
    return Counter(db.exec_driver_sql("PRAGMA foreign_key_check").scalars())


def keyword_index_agrees(db: Connection) -> bool:
    """Compares every term of every passage. It changes nothing, but FTS5 takes it for a write."""
    try:
        db.exec_driver_sql("INSERT INTO keyword_index(keyword_index, rank) VALUES ('integrity-check', 1)")
    except DatabaseError as error:
        if getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            return False
        raise
    return True
