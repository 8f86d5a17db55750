"""The vector index: one Chroma collection of passage ids and vectors, in a folder that can be thrown away.

A kill during one of Chroma's flushes leaves files that crash or hang the next open. So the folder is trusted only
if it carries a seal: the checksums of its files, written after a clean close and removed before the next open.
"""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.storage.vectors import Floats

if TYPE_CHECKING:
    from chromadb.api.models.Collection import Collection

_SEAL = "seal.json"


class VectorIndex:
    def __init__(self, folder: Path) -> None:
        """Opens the folder as it is. Call `discard` first unless `is_sealed`."""
        # Imported late: it takes a second, which no call should wait for.
        import chromadb
        from chromadb.config import Settings

        self._folder = folder
        (folder / _SEAL).unlink(missing_ok=True)
        settings = Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
        self._client = chromadb.PersistentClient(folder, settings)
        self._collection: Collection = self._client.get_or_create_collection(
            "memories",
            embedding_function=None,
            configuration={"hnsw": {"space": "cosine", "ef_construction": 200, "ef_search": 200, "num_threads": 1}},
        )

    def add(self, passage_ids: Sequence[int], vectors: Floats) -> None:
        if passage_ids:
            self._collection.upsert([str(passage) for passage in passage_ids], vectors)

    def remove(self, passage_ids: Sequence[int]) -> None:
        if passage_ids:
            self._collection.delete([str(passage) for passage in passage_ids])

    def nearest(self, vector: Floats, count: int) -> list[int]:
        found = self._collection.query(query_embeddings=vector[None], n_results=count, include=[])
        return [int(passage) for passage in found["ids"][0]]

    def count(self) -> int:
        return self._collection.count()

    def close(self, seal: str | None) -> None:
        """With a `seal`, which the database also keeps, the folder can be used again with that same database."""
        self._client.close()  # type: ignore[attr-defined]
        if seal:
            (self._folder / _SEAL).write_text(json.dumps({"seal": seal, "files": _checksums(self._folder)}))


def is_sealed(folder: Path, seal: str) -> bool:
    try:
        return bool(json.loads((folder / _SEAL).read_bytes()) == {"seal": seal, "files": _checksums(folder)})
    except (OSError, ValueError):
        return False


def discard(folder: Path) -> None:
    if folder.is_dir():
        shutil.rmtree(folder)
    folder.unlink(missing_ok=True)


def _checksums(folder: Path) -> dict[str, str]:
    sums = {}
    for path in folder.rglob("*"):
        if path.is_file() and path.name != _SEAL:
            with path.open("rb") as file:
                sums[path.relative_to(folder).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return sums
