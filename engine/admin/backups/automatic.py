"""Makes the daily backup, and keeps erased text out of the automatic backups."""

import logging
import shutil
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection, Table, func, select

from catalog.errors import RecalleryError, StorageError
from catalog.values import Json, Reply
from engine.core.context import Context
from engine.core.services import Services
from engine.storage import erasures, sqlite_files
from engine.storage.backup_files import is_plain
from engine.storage.backup_shelf import AutomaticBackup, Shelf, name_for, surplus
from engine.storage.data_keys import Cipher
from engine.storage.database import DamagedError
from engine.storage.indexing.worker import Later
from engine.storage.properties import read_fact, write_fact
from engine.storage.schema import all_tables
from engine.storage.sql import count_rows
from engine.storage.tables.jobs import jobs
from engine.storage.tables.memories import memories, revisions
from engine.storage.tables.system import audit_log
from settings.disk import once_closed

log = logging.getLogger(__name__)
DAY = 86400
_PURGES = "purges"
# A daily backup must not take the last of a disk that the store may be on too.
_SPARE_BYTES = 200_000_000
# With no call, only time or a disk's return can bring work.
_LOOK_AGAIN_SECONDS = 600
# An engine that is never quiet needs backups too.
_LONGEST_WAIT_SECONDS = 3600


@dataclass
class Keeper:
    # Real seconds, whatever the engine's clock says.
    quiet_seconds: float = 30.0
    # None until the first look, which finishes a purge that a kill cut short.
    looked_at: float | None = None
    failure: str | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


def back_up_when_idle(services: Services) -> Later:
    """Nearly every time it only compares times."""
    keeper, now = services.shared(Keeper), time.monotonic()
    if keeper.looked_at is None:
        keeper.looked_at = services.last_call
        look_after(services, daily=False)
    waited = now - keeper.looked_at
    if services.last_call < keeper.looked_at and waited < _LOOK_AGAIN_SECONDS:
        return Later(_LOOK_AGAIN_SECONDS - waited)
    until_quiet = keeper.quiet_seconds - (now - services.last_call)
    if (until_quiet > 0 or services.busy) and waited < _LONGEST_WAIT_SECONDS:
        return Later(until_quiet if until_quiet > 0 else keeper.quiet_seconds)
    keeper.looked_at = now
    look_after(services)
    return Later(_LOOK_AGAIN_SECONDS)


def look_after(services: Services, *, daily: bool = True) -> None:
    """Does whatever is due. A failure is kept for `health`, and the next look tries again."""
    if services.database.shared:
        return
    keeper = services.shared(Keeper)
    with keeper.lock:
        try:
            _Round(services).run(daily=daily)
        except (RecalleryError, OSError) as error:
            failure = error.message if isinstance(error, RecalleryError) else f"{error.filename}: {error.strerror}."
            if failure != keeper.failure:
                log.warning("Automatic backups: %s", failure)
            keeper.failure = failure
        else:
            keeper.failure = None if daily else keeper.failure


def after_purge(ctx: Context) -> None:
    """The count commits with the purge. From then on every earlier backup is known to be outdated."""
    services = ctx.services
    if not services.database.shared:
        shelf = Shelf.load(services.home)
        write_fact(ctx.db, _PURGES, count_purges(ctx.db, shelf, shelf.backups(services.home, ctx.now)) + 1)
        ctx.after_commit.append(lambda: _replace_after_purge(services, tell_paths=not ctx.caller.is_restricted))


def _replace_after_purge(services: Services, *, tell_paths: bool) -> Reply:
    had_some = Shelf.load(services.home).backups(services.home, services.clock())
    look_after(services, daily=False)
    after = _Round(services)
    remarks = []
    if left := after.outdated():
        why = services.shared(Keeper).failure
        remarks.append(f"{', '.join(str(backup.path) for backup in left)} could not be replaced yet. {why}")
    if away := after.shelf.away():
        remarks.append(f"Those in {', '.join(away)} cannot be reached, and are replaced when they are back.")
    if others := [folder for folder in after.shelf.inherited if Path(folder).exists()]:
        remarks.append(f"Those in {', '.join(others)} are of the home that this one came from, and were left.")
    if remarks:
        return {"automatic_backups": " ".join(["Some may still hold the text.", *(remarks if tell_paths else ())])}
    return {"automatic_backups": "Replaced by one without the text."} if had_some else {}


def count_purges(db: Connection, shelf: Shelf, backups: Sequence[AutomaticBackup]) -> int:
    """A restore takes the database's own count back, and must not make the next purge look like an old one."""
    return max(int(str(read_fact(db, _PURGES) or 0)), shelf.purges, *(backup.purges for backup in backups))


class _Round:
    """One look at the automatic backups."""

    def __init__(self, services: Services) -> None:
        self.services, self.home, self.database = services, services.home, services.database
        self.now = services.clock()
        self.shelf = Shelf.load(self.home)
        with self.database.read() as db:
            self.purges = count_purges(db, self.shelf, self.backups())

    def backups(self) -> list[AutomaticBackup]:
        return self.shelf.backups(self.home, self.now)

    def outdated(self) -> list[AutomaticBackup]:
        """Those from before the last purge, and those that were away when the store was encrypted."""
        encrypted = self.database.cipher is not None
        return [each for each in self.backups() if each.purges < self.purges or (encrypted and is_plain(each.path))]

    def run(self, *, daily: bool) -> None:
        settings = self.services.settings
        for folder in self.shelf.own_folders(self.home):
            for leftover in folder.glob("auto-*.db.partial*"):
                once_closed(leftover.unlink, missing_ok=True)
        if self.purges > self.shelf.purges and (self.shelf.folders or self.backups()):
            self.shelf.purges = self.purges
            self.shelf.save(self.home)
        self._replace_outdated()
        if not daily:
            return
        try:
            if settings.auto_backup and self._is_due():
                self._make_daily()
        finally:
            self._scrub()

    def _replace_outdated(self) -> None:
        outdated = self.outdated()
        if outdated and len(outdated) == len(self.backups()):
            if damage := self.database.damage(look=True):
                raise damage
            # They must go anyway, and the room may be needed. The newest stays until there is another.
            _delete(outdated[1:])
            try:
                made = self._make(self.shelf.open_folder(self.home, self.services.settings.auto_backup_folder))
            except StorageError:
                made = self._make(self.shelf.open_folder(self.home, None))
            outdated = [backup for backup in outdated[:1] if backup.path != made]
        _delete(outdated)

    def _is_due(self) -> bool:
        backups, chosen = self.backups(), self.services.settings.auto_backup_folder
        folders = [Path(folder) for folder in self.shelf.folders if str(Path(folder).parent) == chosen]
        is_in_place = any(backup.path.parent in (folders if chosen else [self.home.backups]) for backup in backups)
        # A folder that was just chosen does not wait for the day to pass, so that a wrong one is soon reported.
        if is_in_place and any(0 <= self.now - backup.at < DAY for backup in backups):
            return False
        mark = self._mark()
        return any(mark) and (mark != self.shelf.mark or not is_in_place)

    def _mark(self) -> list[Json]:
        """Moves with each write tool, job and change to a memory, but not with reads or idle upkeep."""
        writing = [tool.name for tool in self.services.catalog if tool.changes_store]
        logged = select(audit_log.c.seq).where(audit_log.c.outcome == "ok", audit_log.c.event.in_(writing))
        with self.database.read() as db:
            return [
                db.scalar(logged.order_by(audit_log.c.seq.desc()).limit(1)),
                db.scalar(select(func.max(jobs.c.updated_at))),
                db.scalar(select(func.max(memories.c.seq))),
                count_rows(db, revisions),
            ]

    def _make_daily(self) -> None:
        settings = self.services.settings
        folder = self.shelf.open_folder(self.home, settings.auto_backup_folder)
        if damage := self.database.damage(look=True):
            raise damage
        lacking = self.database.size() + _SPARE_BYTES - shutil.disk_usage(folder).free
        older = [backup for backup in self.backups()[1:] if backup.path.parent == folder]
        if lacking > sum(backup.size for backup in older):
            raise StorageError(f"The disk of {folder} has too little room for a backup.")
        while lacking > 0:
            lacking -= older[-1].size
            _delete([older.pop()])
        self._make(folder)
        _delete(surplus(self.backups(), settings.auto_backup_max_mb * 1e6))
        self.shelf.drop_emptied_folders(settings.auto_backup_folder)
        self.shelf.save(self.home)

    def _make(self, folder: Path) -> Path:
        # The purge that has been counted may not have rewritten the file yet.
        self.services.indexes.finish_scrub()
        path, mark, erased = folder / name_for(self.now, self.purges), self._mark(), self._erased_so_far()
        self.database.copy_to(path)
        self.shelf.mark, self.shelf.scrubbed[path.name] = mark, erased
        self.shelf.save(self.home)
        return path

    def _erased_so_far(self) -> int:
        """Under the write lock, since a row is listed before its deletion commits."""
        with self.database.write():
            return erasures.length(self.home)

    def _scrub(self) -> None:
        """Takes the rows that were erased since each backup out of it."""
        backups, done = self.backups(), self.shelf.scrubbed
        if all(done.get(backup.path.name) == erasures.length(self.home) for backup in backups):
            return
        end, failure = self._erased_so_far(), None
        self.shelf.scrubbed = {}
        for backup in backups:
            start = self.shelf.scrubbed[backup.path.name] = done.get(backup.path.name, 0)
            try:
                self._scrub_one(backup.path, start)
                self.shelf.scrubbed[backup.path.name] = end
            except StorageError as error:
                # It cannot be cleaned, and could not be restored either.
                if isinstance(error, DamagedError) and error.path == backup.path and backup != backups[0]:
                    _delete([backup])
                else:
                    failure = error
        self.shelf.save(self.home)
        if failure:
            raise failure

    def _scrub_one(self, backup: Path, start: int) -> None:
        cipher, listed = self.database.cipher, erasures.listed(self.home, start)
        if cipher:
            key = cipher.ring.find(sqlite_files.key_id(backup))
            if key is None:
                raise StorageError(f"The key of {backup} is not in {self.home.data_keys}.")
            cipher = Cipher(cipher.ring, key)
        doomed = {
            table: keys
            for name, table in all_tables().tables.items()
            if name in listed and (keys := self._gone(table, erasures.held_by(backup, cipher, table, listed[name])))
        }
        if doomed:
            erasures.scrub(backup, cipher, doomed)

    def _gone(self, table: Table, keys: Sequence[erasures.Key]) -> list[erasures.Key]:
        """A listed row is still there if its deletion failed, or it was stored again."""
        if not keys:
            return []
        with self.database.read() as db:
            live = set(map(tuple, db.execute(select(*(table.c[name] for name in erasures.identifying(table))))))
        return [key for key in keys if key not in live]


def _delete(backups: Sequence[AutomaticBackup]) -> None:
    for backup in backups:
        for path in (backup.path, *backup.path.parent.glob(f"{backup.path.name}-*")):
            once_closed(path.unlink, missing_ok=True)
