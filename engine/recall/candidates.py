"""Stage two: gather the passages to score. All that are in reach if they are few, else the best of several lanes."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import func, select

from engine.core.context import Context
from engine.indexing.passages import TO_EMBED, TO_INDEX, waiting
from engine.indexing.spaces import Space
from engine.recall.pool import PassageCache, Pool
from engine.recall.query import Query
from engine.recall.reach import Reach
from engine.recall.statistics import Statistics, StatisticsCache
from engine.storage import keywords
from engine.storage.sql import among
from engine.storage.tables.memories import memories
from engine.storage.tables.search import passages, vectors
from engine.storage.vectors import Floats, scan_vectors

# Up to this many passages in reach, every one is scored.
SCORE_ALL = 2000
# Up to this many, an exact search of cached vectors is quicker than over-fetching from the index.
_SEARCH_EXACTLY = 12_000
_LANE = 100
_MOST_FETCHED = 6000
# Ranking by the keyword index costs a step for every passage that has one of the terms.
_POSTINGS = 2500
_WITH_NEIGHBOURS = 30
_LAST_PASSAGE = select(func.max(passages.c.id))


class Candidates:
    def __init__(self, ctx: Context, space: Space, width: int, reach: Reach, wanted: int) -> None:
        self._ctx = ctx
        self._space = space
        self._width = width
        self._reach = reach
        self._lane = max(_LANE, 2 * wanted)
        self._lanes: list[Sequence[int]] = []
        # None when everything in reach is gathered, and the pool speaks for itself.
        self.statistics: Statistics | None = None
        total = ctx.db.scalar(_LAST_PASSAGE) or 0
        if total <= SCORE_ALL or self._count_up_to(SCORE_ALL + 1) <= SCORE_ALL:
            self._lanes.append(ctx.db.scalars(reach.everything()).all())
        else:
            self.statistics = ctx.services.shared(StatisticsCache).get(ctx.db, space.id, total)

    def pool(self) -> Pool:
        return self._pool(sorted({passage for lane in self._lanes for passage in lane}))

    def add_by_meaning(self, vector: Floats) -> None:
        self._lanes.append(self.nearest(vector))

    def add_by_words(self, query: Query) -> None:
        if not self.statistics:
            return
        db = self._ctx.db
        counts = [{term: self.statistics.count(db, term) for term in set(word.stems.values())} for word in query.words]
        # Each word's spellings that the store has, the rarest word first.
        words = sorted(({t: n for t, n in c.items() if n} for c in counts if any(c.values())), key=_postings)
        rare = [word for at, word in enumerate(words) if sum(map(_postings, words[: at + 1])) <= _POSTINGS]
        if rare:
            terms = [term for word in rare for term in word]
            found = keywords.best_with_any(db, terms, _POSTINGS)
            self._lanes.append(self._first_in_reach(found))
        common = words[len(rare) :][:4]
        # Words too common to rank by still narrow the search together; the commonest is dropped until some match.
        while common:
            found = self._first_in_reach(keywords.latest_with_all(db, common, 10 * self._lane))
            if not found and len(common) == 1:
                holding = self._reach.within(keywords.has_phrase([term] for term in common[0]))
                found = list(db.scalars(holding.limit(self._lane)))
            self._lanes.append(found)
            if rare or len(found) >= self._lane // 4:
                break
            common.pop()

    def add_by_time(self, query: Query) -> None:
        for period in query.periods if self.statistics else ():
            within = self._reach.within(memories.c.at.between(period.start, period.end))
            self._lanes.append(self._ctx.db.scalars(within.limit(4 * self._lane)).all())

    def add_neighbours(self, turns: Sequence[int]) -> None:
        """`turns` are those of the best dialogue candidates so far, best first."""
        if self.statistics and turns:
            around = {turn + step for turn in turns[:_WITH_NEIGHBOURS] for step in (-2, -1, 1, 2, 3)}
            self._lanes.append(self._ctx.db.scalars(self._reach.within(among(memories.c.turn, around))).all())

    def nearest(self, vector: Floats) -> list[int]:
        """The passages in reach that are closest in meaning, and those that the index does not have yet."""
        ctx, fetch = self._ctx, self._lane * 3 // 2
        while (found := ctx.services.indexes.follower.nearest(self._space.id, vector, fetch)) is not None:
            kept = self._reach.kept(ctx, found)
            if len(kept) >= self._lane // 2 or len(found) < fetch:
                return [*kept[: self._lane], *self._nearest_unindexed(vector)]
            if fetch == _MOST_FETCHED or self._count_up_to(_SEARCH_EXACTLY + 1) <= _SEARCH_EXACTLY:
                break
            fetch = min(fetch * self._lane * 3 // (4 * max(len(kept), 4)), _MOST_FETCHED)
        ids = ctx.db.scalars(self._reach.everything().limit(_SEARCH_EXACTLY + 1)).all()
        if len(ids) <= _SEARCH_EXACTLY:
            return self._nearest_among(ids, vector)
        best: list[tuple[float, int]] = []
        in_reach = self._reach.within(passages.c.id == vectors.c.passage_id).exists()
        for block_ids, block in scan_vectors(ctx.db, self._space.id, in_reach):
            best = sorted([*best, *zip((block @ vector).tolist(), block_ids, strict=True)], reverse=True)[: self._lane]
        return [*(passage for _, passage in best), *self._nearest_unindexed(vector)]

    def _nearest_unindexed(self, vector: Floats) -> list[int]:
        tail = self._ctx.db.scalars(waiting(TO_INDEX).limit(_SEARCH_EXACTLY)).all()
        fresh = self._ctx.db.scalars(waiting(TO_EMBED).limit(1000)).all()
        return self._nearest_among(self._reach.kept(self._ctx, [*tail, *fresh]), vector) if tail or fresh else []

    def _nearest_among(self, ids: Sequence[int], vector: Floats) -> list[int]:
        pool = self._pool(ids)
        nearest: list[int] = pool["id"][np.argsort(-(pool.vectors @ vector))[: self._lane]].tolist()
        return nearest

    def _first_in_reach(self, ranked: Sequence[int]) -> list[int]:
        kept = self._reach.kept(self._ctx, ranked[: self._lane])
        if len(kept) < self._lane // 2 and len(ranked) > self._lane:
            kept += self._reach.kept(self._ctx, ranked[self._lane :])
        return kept[: self._lane]

    def _count_up_to(self, most: int) -> int:
        return (
            self._ctx.db.scalar(select(func.count()).select_from(self._reach.everything().limit(most).subquery())) or 0
        )

    def _pool(self, ids: Sequence[int]) -> Pool:
        return self._ctx.services.shared(PassageCache).pool(self._ctx.db, self._space, self._width, ids)


def _postings(spellings: dict[str, int]) -> int:
    return sum(spellings.values())
