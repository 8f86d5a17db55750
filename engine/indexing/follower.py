"""Keeps the vector index in step with the change log, and rebuilds it whenever it is in doubt."""

import logging
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection, delete, select

from engine.indexing.passages import TO_INDEX, waiting
from engine.indexing.worker import Worker
from engine.storage import vector_index
from engine.storage.database import Database
from engine.storage.facts import read_fact, write_fact
from engine.storage.sql import among
from engine.storage.tables.search import changes, vectors
from engine.storage.vector_index import VectorIndex
from engine.storage.vectors import Floats, read_vectors, scan_vectors, vectors_after

log = logging.getLogger(__name__)
_BATCH = 256
_SEAL = "index_seal"
# What is still in the log reaches the index by that way, so a copy or a comparison leaves it out.
_SETTLED = ~select(changes).where(changes.c.passage_id == vectors.c.passage_id).exists()


class IndexFollower:
    def __init__(self, database: Database, folder: Path, model_id: Callable[[], int]) -> None:
        self._database = database
        self._folder = folder
        self._model_id = model_id
        # Chroma cannot encrypt its files, and much of a text can be recovered from its vector.
        self._on_disk = database.cipher is None
        # `_writing` is held for a whole step. `_using` only keeps a search and a close apart.
        self._writing = threading.RLock()
        self._using = threading.Lock()
        self._index: VectorIndex | None = None
        self._indexed_model = 0
        # The last passage copied by a rebuild, or None when no rebuild is under way.
        self._copied: int | None = None
        self._failed = False
        self.worker = Worker("vector-index", self.step, linger=1.0)

    @property
    def state(self) -> str:
        if self._index is None:
            return "closed"
        return "ready" if self._copied is None and not self._failed else "rebuilding"

    def nearest(self, model_id: int, vector: Floats, count: int) -> list[int] | None:
        """None when the index cannot answer, and the caller must search exactly."""
        with self._using:
            if self._index is None or self.state != "ready" or model_id != self._indexed_model:
                return None
            try:
                return self._index.nearest(vector, count)
            except Exception:
                log.exception("The vector index failed, and will be rebuilt")
                self._failed = True
                return None

    def count(self) -> int | None:
        with self._using:
            return self._index.count() if self._index and self.state == "ready" else None

    def disagreements(self) -> int | None:
        """How many vectors the index lacks, has wrong or should not have. None while it is being rebuilt."""
        with self._writing:
            self.step()
            if self._index is None:
                return 0
            if self.state != "ready":
                return None
            wrong, strays = 0, self._index.ids()
            with self._database.read() as db:
                strays -= set(db.scalars(select(changes.c.passage_id)))
                for ids, block in scan_vectors(db, self._indexed_model, _SETTLED):
                    wrong += len(ids) - self._index.count_matching(ids, block)
                    strays -= set(ids)
            return wrong + len(strays)

    def discard(self) -> None:
        """Deletes the index's files. The next step starts a rebuild."""
        with self._writing:
            self._close(seal=None)
            vector_index.discard(self._folder)
        self.worker.wake()

    def close(self) -> None:
        self.worker.stop()
        with self._writing:
            seal = secrets.token_hex(8) if self._on_disk and self.state == "ready" else None
            try:
                if seal:
                    with self._database.write() as db:
                        write_fact(db, _SEAL, f"{self._indexed_model}:{seal}")
            finally:
                self._close(seal and f"{self._indexed_model}:{seal}")

    def step(self) -> bool:
        with self._writing:
            if self._failed or (self._index and self._indexed_model != self._model_id()):
                self.discard()
            try:
                index = self._index or self._open()
                if index is None:
                    return False
                return self._follow(index) if self._copied is None else self._copy(index, self._copied)
            except Exception:
                self._failed = True
                raise

    def _open(self) -> VectorIndex | None:
        model_id = self._model_id()
        with self._database.read() as db:
            if db.scalar(select(vectors.c.passage_id).limit(1)) is None and db.scalar(waiting(TO_INDEX)) is None:
                return None
            seal = str(read_fact(db, _SEAL))
        self._indexed_model, self._copied = model_id, None
        if not (self._on_disk and seal.startswith(f"{model_id}:") and vector_index.is_sealed(self._folder, seal)):
            vector_index.discard(self._folder)
            self._copied = 0
        # From here the log moves on, so a copy of the folder as it is now must not pass for current later.
        with self._database.write() as db:
            break_seal(db)
        self._index = VectorIndex(self._folder if self._on_disk else None)
        return self._index

    def _copy(self, index: VectorIndex, after: int) -> bool:
        with self._database.read() as db:
            ids, block = vectors_after(db, self._indexed_model, after, 4 * _BATCH, _SETTLED)
        index.add(ids, block)
        self._copied = ids[-1] if ids else None
        return True

    def _follow(self, index: VectorIndex) -> bool:
        with self._database.read() as db:
            logged = db.scalars(waiting(TO_INDEX).order_by(changes.c.passage_id).limit(_BATCH)).all()
            ids, block = read_vectors(db, self._indexed_model, logged)
        if not logged:
            return False
        index.add(ids, block)
        with self._database.write() as db:
            # Checked under the write lock, or a removal logged meanwhile would be struck off unapplied.
            kept = db.scalars(select(vectors.c.passage_id).where(among(vectors.c.passage_id, ids)))
            index.remove(sorted(set(logged) - set(kept)))
            db.execute(delete(changes).where(among(changes.c.passage_id, logged)))
        return len(logged) == _BATCH

    def _close(self, seal: str | None) -> None:
        with self._using:
            index, self._index, self._failed = self._index, None, False
            if index:
                index.close(seal)


def break_seal(db: Connection) -> None:
    write_fact(db, _SEAL, "")
