"""Builds a store of any number of passages, 97 in 100 of them the turns of chats, without embedding each one.

The notes, and each chat's first turn, go through the engine's tools. The other turns are written straight to the
database. Each of their passages is a few sentences from a stock that was analysed and embedded once, and a name of its
own. Its terms are theirs, and its vector is the sum of theirs with a little noise. The engine builds both indexes.
"""

import itertools
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import notes
import numpy as np
from in_process import Store
from sqlalchemy import func, insert, select

from engine.core.ids import new_id
from engine.memory.lookup import digest_of
from engine.service.assembly import open_services
from engine.storage.indexing.passages import TO_INDEX, keywords_of
from engine.storage.tables.memories import memories
from engine.storage.tables.search import changes, passages
from engine.storage.vectors import unit, write_vectors
from settings.home import Home
from settings.model import EngineSettings

PROJECTS = 10
NOTES_SHARE = 0.03
_CHAT_PASSAGES = 100
_CHATS_A_SEARCH = 30
_STOCK = 2000
# A chat keeps to the sentences that are closest to one of them.
_TOPIC = 200
_NOISE = 0.3


@dataclass(frozen=True)
class Passage:
    text: str
    terms: str
    vector: np.ndarray


class Filler:
    def __init__(self, store: Store, size: int) -> None:
        embedder = store.services.indexes.space.loading.get(600)
        self._chance, self._noise = random.Random(0), np.random.default_rng(0)
        self.texts = list(itertools.islice(notes.generated(seed=1), size))
        self._terms = [keywords_of(text, "en")["terms"] for text in self.texts]
        self._vectors = np.stack([embedder.embed(text) for text in self.texts])

    def chat(self, length: int) -> tuple[str, list[tuple[str, list[Passage]]]]:
        """The user's opening, and the later turns with their speakers."""
        opening = self._chance.randrange(len(self.texts))
        topic = np.argsort(-(self._vectors @ self._vectors[opening]))[:_TOPIC].tolist()
        turns, left = [], length - 1
        for speaker in itertools.cycle(("assistant", "user")):
            if not left:
                break
            count, sentences = (1, 2) if speaker == "user" else (min(self._chance.randint(1, 9), left), 3)
            turns.append((speaker, [self._passage(self._chance.sample(topic, sentences)) for _ in range(count)]))
            left -= count
        return self.texts[opening], turns

    def _passage(self, chosen: list[int]) -> Passage:
        name = f"ref{self._chance.randrange(200_000)}"
        noise = _NOISE * unit(self._noise.standard_normal(self._vectors.shape[1]))
        return Passage(
            " ".join([*(self.texts[at] for at in chosen), f"{name}."]),
            " ".join([*(self._terms[at] for at in chosen), name]),
            unit(unit(self._vectors[chosen].sum(axis=0)) + noise),
        )


def build(folder: Path, size: int) -> None:
    home = Home(folder)
    home.create()
    saved = max(len(notes.NOTES), int(size * NOTES_SHARE))
    chats = max(PROJECTS, (size - saved) // _CHAT_PASSAGES)
    written = notes.large_store(saved)
    with open_services(home, EngineSettings()) as services:
        store = Store(services)
        filler = Filler(store, min(_STOCK, size))
        for number, (some, length) in enumerate(zip(_parts(saved, chats), _parts(size - saved, chats), strict=True)):
            namespace = f"project{number % PROJECTS}"
            batch = [
                {"content": text, "tags": tags, "at": f"{age:.3f}d"}
                for text, tags, age in itertools.islice(written, some)
            ]
            if number % _CHATS_A_SEARCH == 0:
                # As in real use. It brings the index of notes up to date, which spares a store reading past the turns.
                store.call("recall", query=filler.texts[0], namespace=namespace)
            store.call("store", memories=batch, namespace=namespace)
            _add_chat(store, namespace, number, notes.DAYS * (1 - number / chats), *filler.chat(length))
        while not (health := store.call("health"))["ready"] or health["index"] != "ready" or _waiting(store):
            time.sleep(2)
        services.database.analyse()


def _parts(whole: int, count: int) -> Iterator[int]:
    return (whole * (at + 1) // count - whole * at // count for at in range(count))


def _waiting(store: Store) -> bool:
    with store.services.database.read() as db:
        return db.scalar(select(changes.c.passage_id).limit(1)) is not None


def _add_chat(
    store: Store, namespace: str, number: int, age: float, opening: str, turns: list[tuple[str, list[Passage]]]
) -> None:
    at = datetime.fromtimestamp(time.time() - age * 86400, UTC).isoformat()
    first = [{"key": f"{number}", "role": "user", "text": opening, "at": at}]
    store.call("chat_capture", client="codex", chat=f"chat{number}", turns=first, namespace=namespace)
    with store.services.database.write() as db:
        like = db.execute(select(memories).order_by(memories.c.seq.desc()).limit(1)).one()._asdict()
        ids = itertools.count(db.scalar(select(func.max(passages.c.id))) + 1)
        rows: list[dict[str, Any]] = []
        pieces, made = [], {}
        for place, (speaker, said) in enumerate(turns, 1):
            content = f"{speaker.capitalize()}:"
            for passage in said:
                start, content = len(content) + 1, f"{content} {passage.text}"
                made[id := next(ids)] = passage.vector
                where = {"id": id, "memory_seq": like["seq"] + place, "start": start, "stop": len(content)}
                pieces.append({**where, "revision": 1, "lang": "en", "speaker": speaker, "traits": 0})
                pieces[-1]["terms"] = passage.terms
            later = {name: like[name] + place for name in ("seq", "turn", "at")}
            rows.append(like | later | {"id": new_id(), "content": content, "digest": digest_of(content)})
        db.execute(insert(memories), rows)
        db.execute(insert(passages), pieces)
        write_vectors(db, store.services.indexes.space.id, made)
        db.execute(insert(changes), [{"passage_id": id, "stage": TO_INDEX} for id in made])
    store.services.indexes.wake()
