"""Gaps: questions that recall keeps answering weakly."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cachetools import LRUCache
from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update

from catalog.secrets import certain_credentials
from catalog.tool import Scope
from catalog.values import Reply
from engine.assistant.decay.curves import DAY
from engine.core.clock_leaps import surely_now
from engine.core.context import EVERY_NAMESPACE, Context
from engine.core.hooks import Results
from engine.core.ids import new_id
from engine.core.receipts import blank_receipts
from engine.core.replies import Page, present
from engine.recall.search import Search, search
from engine.storage import keywords
from engine.storage.indexing.passages import TO_EMBED, waiting
from engine.storage.models.embedder import Embedder, Vector
from engine.storage.sql import among
from engine.storage.tables.insight import gaps
from engine.storage.tables.memories import memories
from engine.storage.tables.search import passages
from engine.text.cues import latin_share
from engine.text.languages import DEFAULT_LANGUAGE, LANGUAGES, STOP_WORDS, detect_language, stem, unaccented
from engine.text.terms import split_words

MOST_GAPS = 200
_LONGEST_QUESTION = 300
# With the namespace, the terms must fit one entry of a PostgreSQL index.
_MOST_TERM_BYTES = 2000
_KEPT_DAYS = 60
_OFTEN = 2
# The cosine of two paraphrases, on a scale where unrelated texts have 0.
_PARAPHRASE = 0.7
_GROUPED_PER_CYCLE = 25
_CHECKED_PER_CYCLE = 5
# A weak answer to a narrowed search does not show that the store lacks one.
_WHOLE_SEARCH = frozenset({"query", "limit", "namespace", "lang", "explain", "max_tokens", "preview_chars"})
_g = gaps.c
_SAME = select(_g.id, _g.group_id).where(_g.namespace == bindparam("place"), _g.terms == bindparam("wording"))
_ASKED_AGAIN = update(gaps).where(_g.id == bindparam("gap")).values(asked=_g.asked + 1, asked_at=bindparam("now"))
_SURPLUS = select(_g.id).where(_g.namespace == bindparam("place"))
_TRIM = delete(gaps).where(_g.id.in_(_SURPLUS.order_by((_g.asked > 1).desc(), _g.asked_at.desc()).offset(MOST_GAPS)))


@dataclass(frozen=True)
class Gap:
    id: str
    namespace: str
    question: str
    terms: str
    asked: int
    asked_at: float
    group_id: str | None
    checked_up_to: int | None


# The wordings of one question, the most asked first.
Group = Sequence[Gap]


class _Vectors:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.known: LRUCache[tuple[str, str], Vector] = LRUCache(10 * MOST_GAPS)


def _telling_words(text: str) -> list[str]:
    split = split_words(text)
    stop = STOP_WORDS[detect_language(text)]
    return [word for word in (*split.in_order, *split.compounds) if unaccented(word) not in stop]


def _terms(text: str) -> set[str]:
    return {stem(word, DEFAULT_LANGUAGE) for word in _telling_words(text)}


def _codes(text: str) -> set[str]:
    return {word for word in _telling_words(text) if any(map(str.isdigit, word))}


def note_recall(ctx: Context, results: Results) -> None:
    """Only a caller who may write leaves a question, since others will read it in their briefing."""
    namespace = ctx.own_namespace
    whole = ctx.tool_has("notes_gaps") and ctx.arguments.keys() <= _WHOLE_SEARCH
    may_write = ctx.caller.scope > Scope.READ and ctx.caller.permits(namespace)
    # A key that searches its private namespace together with a shared one must not leave its question in either.
    has_a_place = ctx.asked_namespace != EVERY_NAMESPACE or not ctx.caller.is_restricted
    if not (whole and may_write and has_a_place) or len(results.query) > _LONGEST_QUESTION:
        return
    wording = {"place": namespace, "wording": " ".join(sorted(_terms(results.query)))}
    if (
        results.weak
        and 0 < len(wording["wording"].encode()) <= _MOST_TERM_BYTES
        and ctx.services.indexes.space.loading.model
    ):
        if any(certain_credentials(results.query)):
            return
        ctx.defer(lambda later: _record(later, wording, results.query))
    elif not results.weak and (gap := ctx.db.execute(_SAME, wording).first()):
        answered = (_g.id == gap.id) | (_g.group_id == (gap.group_id or gap.id))
        ctx.defer(lambda later: _remove(later, answered))


def _record(ctx: Context, wording: dict[str, str], question: str) -> None:
    if same := ctx.db.execute(_SAME, wording).first():
        ctx.db.execute(_ASKED_AGAIN, {"gap": same.id, "now": ctx.now})
        return
    ctx.db.execute(
        insert(gaps), vars(Gap(new_id(), wording["place"], question, wording["wording"], 1, ctx.now, None, None))
    )
    ctx.db.execute(_TRIM, {"place": wording["place"]})


def _remove(ctx: Context, which: ColumnElement[bool]) -> None:
    ctx.db.execute(delete(gaps).where(which))


def _load(ctx: Context) -> list[Gap]:
    current = select(gaps).where(ctx.searched(_g.namespace), _g.asked_at > ctx.now - _KEPT_DAYS * DAY)
    return [Gap(*row) for row in ctx.db.execute(current.order_by(_g.asked.desc(), _g.asked_at.desc(), _g.id))]


def _times(group: Group) -> int:
    return sum(gap.asked for gap in group)


def _groups(found: Sequence[Gap], least: int) -> list[Group]:
    groups = defaultdict(list)
    for gap in found:
        groups[gap.group_id or gap.id].append(gap)
    return sorted((group for group in groups.values() if _times(group) >= least), key=_times, reverse=True)


def _vector(ctx: Context, embedder: Embedder, gap: Gap) -> Vector:
    cache, key = ctx.services.shared(_Vectors), (embedder.fingerprint, gap.id)
    with cache.lock:
        if key not in cache.known:
            cache.known[key] = embedder.embed(gap.question, query=True)
        return cache.known[key]


def _group_of(ctx: Context, gap: Gap, others: Sequence[Gap]) -> str:
    """That of its closest paraphrase, or else one of its own. Questions about different numbers stay apart."""
    space = ctx.services.indexes.space
    embedder = space.loading.model

    def likeness(other: Gap) -> float:
        if not embedder or (embedder.english_only and min(map(latin_share, (gap.question, other.question))) < 0.5):
            mine, theirs = set(gap.terms.split()), set(other.terms.split())
            return len(mine & theirs) / len(mine | theirs)
        cosine = float(_vector(ctx, embedder, gap) @ _vector(ctx, embedder, other))
        return (cosine - space.unrelated) / (1 - space.unrelated)

    close = [
        (score, other.group_id)
        for other in others
        if other.group_id and other.namespace == gap.namespace
        if (score := likeness(other)) >= _PARAPHRASE and _codes(gap.question) == _codes(other.question)
    ]
    return max(close)[1] if close else gap.id


def _is_answered(ctx: Context, group: Group) -> bool:
    return not search(replace(ctx, notes=[]), Search(group[0].question)).weak


def _has_every_word(ctx: Context, group: Group) -> bool:
    """Whether a memory written since it was asked has all its words: an answer that shows without the model."""
    spellings = [{stem(word, code) for code in LANGUAGES} for word in _telling_words(group[0].question)]
    holding = among(passages.c.id, keywords.latest_with_all(ctx.db, spellings, 50))
    newer = (memories.c.updated_at >= group[0].asked_at, passages.c.retired_at.is_(None))
    return (
        ctx.db.scalar(select(passages.c.id).join(memories).where(holding, *newer, ctx.active_memories()).limit(1))
        is not None
    )


def review(ctx: Context, dry_run: bool) -> int:
    """Groups new wordings, closes the gaps that a memory now answers, and says how many those were."""
    if not dry_run:
        _remove(ctx, ctx.searched(_g.namespace) & (_g.asked_at <= surely_now(ctx) - _KEPT_DAYS * DAY))
    found = _load(ctx)
    # A search would wait for the model and embed the queue, while this holds the turn to write.
    queued = ctx.db.scalar(waiting(TO_EMBED).offset(20).limit(1)) is not None
    embedder = ctx.services.indexes.space.loading.model
    if not found or queued or not embedder:
        return 0
    ungrouped = [at for at, gap in enumerate(found) if gap.group_id is None][:_GROUPED_PER_CYCLE]
    for gap in found if ungrouped else ():
        _vector(ctx, embedder, gap)
        ctx.let_others_write()
    for at in ungrouped:
        found[at] = replace(found[at], group_id=_group_of(ctx, found[at], found))
        if not dry_run:
            ctx.db.execute(update(gaps).where(_g.id == found[at].id).values(group_id=found[at].group_id))
        ctx.let_others_write()
    newest = ctx.db.scalar(select(func.max(passages.c.id)))
    unchecked = [group for group in _groups(found, _OFTEN) if group[0].checked_up_to != newest]
    closed = 0
    for group in sorted(unchecked, key=lambda group: group[0].checked_up_to or 0)[:_CHECKED_PER_CYCLE]:
        answered, members = _is_answered(ctx, group), among(_g.id, [gap.id for gap in group])
        closed += answered
        if not dry_run:
            ctx.db.execute((delete(gaps) if answered else update(gaps).values(checked_up_to=newest)).where(members))
        ctx.let_others_write()
    return closed


def most_asked(ctx: Context) -> list[Reply]:
    """For the briefing, so without the model."""
    return [
        present(question=group[0].question, asked=_times(group), namespace=ctx.foreign(group[0].namespace))
        for group in _groups(_load(ctx), _OFTEN)[:3]
        if not _has_every_word(ctx, group)
    ]


def browse(ctx: Context, *, page: Page, min_asked: int = _OFTEN, limit: int = 10) -> Reply:
    found = _load(ctx)
    if found:
        ctx.services.indexes.space.loading.get()
    for at, gap in enumerate(found):
        found[at] = gap if gap.group_id else replace(gap, group_id=_group_of(ctx, gap, found))
    groups = _groups(found, min_asked)
    items: list[Reply] = []
    ends: list[int] = []
    for position, group in enumerate(groups[page.offset :], page.offset + 1):
        if len(items) < limit and not _is_answered(ctx, group):
            ends.append(position)
            items.append(
                present(
                    question=group[0].question,
                    asked=_times(group),
                    last_asked=ctx.brief_time(max(gap.asked_at for gap in group)),
                    also=[gap.question for gap in group[1:4]],
                    namespace=ctx.foreign(group[0].namespace),
                )
            )
    more = len(items) == limit and ends[-1] < len(groups)
    return page.fill("gaps", items, more=more, cursor_after=lambda shown: str(ends[shown - 1]))


def forget_quotes(ctx: Context, texts: Sequence[str]) -> None:
    """Deletes the questions that hold a purged text, or share a code or most of their words with one."""
    questions = ctx.db.execute(select(_g.id, _g.question, _g.terms).where(ctx.caller.permitted(_g.namespace))).all()
    asked = [(id, question.casefold(), set(terms.split())) for id, question, terms in questions]
    doomed: set[str] = set()
    for text in texts if asked else ():
        folded, words = text.casefold(), set(_telling_words(text))
        terms = {stem(word, DEFAULT_LANGUAGE) for word in words}
        codes = {word for word in words if len(word) > 3 and any(map(str.isdigit, word))}
        doomed.update(
            id
            for id, question, used in asked
            if folded in question or 2 * len(used & terms) > len(used) or used & codes
        )
    _remove(ctx, among(_g.id, doomed))


def on_purge(ctx: Context, texts: Sequence[str]) -> None:
    forget_quotes(ctx, texts)
    # A briefing kept for retries can quote a text in a gap, trigger or conflict without naming its memory.
    blank_receipts(ctx.db, {"briefing"})
