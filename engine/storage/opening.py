"""Opens a home's database: creates, checks or migrates it, and never replaces one that it cannot read."""

import sqlite3
from contextlib import closing
from pathlib import Path

from catalog.errors import StorageError
from engine.storage import schema
from engine.storage.database import DAMAGED_HINT, Database, storage_error
from settings.home import Home


def open_database(home: Home) -> Database:
    if not home.database.exists():
        _create(home.database)
    found, known = _inspect(home.database), schema.format_versions()
    if found not in known:
        raise StorageError(
            f"The database {home.database} has format {found}, and this Recallery reads formats up to {known[-1]}.",
            hint="Upgrade Recallery. The file was not changed.",
        )
    database = Database(home.database)
    if found != known[-1]:
        home.backups.mkdir(mode=0o700, exist_ok=True)
        database.copy_to(home.backups / f"format-{found}.db")
        with database.write() as db:
            schema.upgrade(db)
    return database


def _create(path: Path) -> None:
    """Built under another name, so that a file with the real name and no tables can only be a damaged one."""
    if path.with_name(path.name + "-wal").exists():
        raise StorageError(
            f"The database {path} is missing, but its log is there.",
            hint=f"Put the database back, or delete {path.name}-wal to start an empty store.",
        )
    partial = path.with_name(path.name + ".partial")
    for leftover in path.parent.glob(partial.name + "*"):
        leftover.unlink()
    partial.touch(mode=0o600)
    with closing(Database(partial)) as database, database.write() as db:
        schema.upgrade(db)
    partial.replace(path)


def _inspect(path: Path) -> str:
    """The format version, read without writing to the file."""
    # SQLite would take an empty file for a new database, and delete the log beside it.
    if path.stat().st_size == 0:
        raise StorageError(f"The database {path} is damaged: the file is empty.", hint=DAMAGED_HINT)
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            row = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.Error as error:
        foreign = StorageError(f"{path} is not a Recallery database: {error}.", hint=DAMAGED_HINT)
        raise storage_error(error, path) or foreign from error
    if verdict != "ok" or row is None:
        raise StorageError(f"The database {path} is damaged: it fails SQLite's check.", hint=DAMAGED_HINT)
    return str(row[0])
