"""What scoring needs to know about a store that is too large to read for each search."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from engine.recall.query import Word
from engine.storage import keywords
from engine.storage.sql import among
from engine.storage.tables.search import passages
from engine.storage.vectors import Floats, read_vectors

_SAMPLE = 2000
# Counts are kept until the store has grown by this share.
_TOLERATED_GROWTH = 0.02


@dataclass(frozen=True)
class Statistics:
    space_id: int
    passages: int
    mean_length: float
    # The mean vector of dialogue turns, if there are any.
    mean_turn: Floats | None
    _counts: dict[str, int] = field(default_factory=dict)

    def count(self, db: Connection, term: str) -> int:
        # A rare term is quick to count, and a stale zero would hide a new memory.
        count = self._counts.get(term) or keywords.passage_count(db, term)
        if count > 100:
            self._counts[term] = count
        return count

    def holders(self, db: Connection, word: Word) -> int:
        """How many passages have the word."""
        return max(self.count(db, term) for term in set(word.stems.values()))


class StatisticsCache:
    def __init__(self) -> None:
        self._latest: Statistics | None = None

    def get(self, db: Connection, space_id: int, total: int) -> Statistics:
        known = self._latest
        if known is None or known.space_id != space_id or total > known.passages * (1 + _TOLERATED_GROWTH):
            # An odd stride, so that the sample does not fall on one of two alternating speakers.
            spread = among(passages.c.id, range(total, 0, -(total // _SAMPLE | 1)))
            sample = db.execute(select(passages.c.id, passages.c.terms, passages.c.speaker).where(spread)).all()
            length = sum(row.terms.count(" ") + 1 for row in sample) / max(len(sample), 1)
            turns, vectors = read_vectors(db, space_id, [row.id for row in sample if row.speaker])
            known = self._latest = Statistics(space_id, total, length or 1, vectors.mean(axis=0) if turns else None)
        return known
