"""Transactions on the SQLite database, which holds the truth."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import QueuePool

from catalog.errors import RecalleryError, StorageError, UnavailableError

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "journal_size_limit=16777216",
)
DAMAGED_HINT = "Nothing was changed. Move the file aside and put a backup in its place."


class _WriteTurn:
    """A lock that is handed to a waiting thread, where a plain one lets a busy writer take it straight back."""

    def __init__(self) -> None:
        self._queue = threading.Lock()
        self._held = threading.Lock()

    def __enter__(self) -> None:
        with self._queue:
            self._held.acquire()

    def __exit__(self, *_: object) -> None:
        self._held.release()


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._turn = _WriteTurn()
        # Parameters are memory text, which must not reach a log through an exception.
        self._pool = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, pool_size=8, max_overflow=-1, hide_parameters=True
        )
        event.listen(self._pool, "begin", _begin)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=20, isolation_level=None, check_same_thread=False)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        # SQLite's own lower() knows only ASCII.
        connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)
        return connection

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._translated(), self._pool.connect() as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One writer at a time. The commit is on disk when the block ends."""
        with self._translated(), self._turn, self._pool.connect() as db:
            yield db.execution_options(writing=True)
            db.commit()

    def let_others_write(self, db: Connection) -> None:
        """Inside `write`: commits what is done so far, and goes on after any writer that is waiting."""
        db.commit()
        self._turn.__exit__()
        self._turn.__enter__()

    def scrub(self) -> None:
        """Rewrites the file and empties its log, so that no deleted text lingers in either."""
        with self._translated(), self._turn, closing(self._connect()) as connection:
            connection.execute("VACUUM")
            blocked, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if blocked:
            raise UnavailableError("Another program is reading the database, so its log could not be emptied.")

    def analyse(self) -> None:
        """Measures the tables, so that the query planner prefers a filter's narrowest index."""
        with self.write() as db:
            db.exec_driver_sql("ANALYZE")
        # A connection reads the measurements only when it opens.
        self._pool.dispose()

    def copy_to(self, target: Path) -> None:
        partial = target.with_name(target.name + ".partial")
        with self._translated(), closing(self._connect()) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
        partial.replace(target)

    def size(self) -> int:
        return self.path.stat().st_size

    def close(self) -> None:
        self._pool.dispose()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if translated := storage_error(cause, self.path):
                raise translated from error
            raise


def _begin(db: Connection) -> None:
    db.exec_driver_sql("BEGIN IMMEDIATE" if db.get_execution_options().get("writing") else "BEGIN")


def storage_error(cause: BaseException | None, path: Path) -> RecalleryError | None:
    match getattr(cause, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return StorageError(f"The database {path} is damaged: {cause}.", hint=DAMAGED_HINT)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return StorageError(f"The database {path} cannot be written: {cause}. Earlier memories are intact.")
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return UnavailableError(f"Another program has locked the database {path}.", hint="Close that program.")
    return None
