"""How close a request is to each tool in meaning. The toolserver has no model, so discovery asks the engine."""

import threading

import numpy as np

from catalog.values import Reply
from engine.core.services import Services
from engine.storage.vectors import Floats


class ToolSimilarity:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._vectors: dict[tuple[str, str], Floats] = {}

    def to(self, services: Services, query: str) -> Reply:
        embedder = services.indexes.space.loading.get(wait=1.0)
        if embedder is None:
            return {"similarity": {}}
        asked = embedder.embed(query.encode(errors="replace").decode()[:2000], query=True)
        similarity = {}
        with self._lock:
            for tool in services.catalog:
                key = (embedder.fingerprint, tool.name)
                if key not in self._vectors:
                    texts = [f"{tool.name.replace('_', ' ')}: {tool.description}", *tool.phrases]
                    self._vectors[key] = np.stack([embedder.embed(text) for text in texts])
                similarity[tool.name] = round(float((self._vectors[key] @ asked).max()), 4)
        return {"similarity": similarity}
