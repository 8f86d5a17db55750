"""What `store` does to the memory that it `updates` or `replaces`."""

from collections.abc import Sequence

import numpy as np

from catalog.errors import InvalidArgumentError
from catalog.values import Reply
from engine.core.context import Context
from engine.core.memory import Memory
from engine.core.replies import present, preview
from engine.memory import writing
from engine.memory.retiring import REPLACED, UPDATED, plain, retire, retired_statements
from engine.memory.same_wording import written_form
from engine.memory.statement_matching import StatementModel, clear_best, fits
from engine.text.facts import fact_spans, fact_texts, facts_in, is_code
from engine.text.passages import Span
from engine.text.statements import statement_spans

_LISTED = 12
_JOINTS = (", ", " and ", " with ")
_QUOTED_CHARS = 200
# The write lock is held meanwhile. Without the model, words alone choose, and the caller is asked more often.
_MODEL_WAIT = 2.0


def update(ctx: Context, old: Memory, new: Memory, quote: str | None, pinned: bool | None, path: str) -> Reply:
    """Retires the statement of `old` that `quote` names, or else the one that `new` is clearly about."""
    if old.superseded_by == new.id and old.reason == REPLACED + new.id and len(fact_spans(old.content)) > 1:
        old = writing.revise(ctx, old, UPDATED + new.id, state="active", superseded_by=None)
    spans = fact_spans(old.content)
    if old.superseded_by:
        return _already_retired(ctx, new, old.superseded_by, _texts(old, spans))
    earlier = retired_statements(ctx, old)
    if quote is not None:
        gone = _quoted(old, spans, quote)
        if not gone and (again := [text for text in earlier if plain(quote) in plain(text)]):
            return _already_retired(ctx, new, earlier[again[0]], again)
        if not gone:
            listed = " | ".join(_shown(_texts(old, spans)))
            message = f"must quote words that only one statement of {old.id} has."
            raise InvalidArgumentError(message, field=path + "statement", hint=f"Its statements: {listed}")
    elif again := [text for text, by in earlier.items() if by == new.id]:
        return _already_retired(ctx, new, new.id, again)
    else:
        # What was retired before competes too, or a second update of one fact would take its neighbour.
        spans = _not_repeated(old, spans, new) or spans
        texts = [*_texts(old, spans), *earlier]
        fit = fits(StatementModel.of(ctx, _MODEL_WAIT) if len(texts) > 1 else None, texts, old, new)
        if (best := clear_best(fit)) is None:
            return _ask(ctx, old, new, [texts[at] for at in np.argsort(-fit, kind="stable") if at < len(spans)])
        if best >= len(spans):
            return _already_retired(ctx, new, earlier[texts[best]], [texts[best]])
        gone = [_with_its_block(old, spans[best], new)]
    left, successor = retire(ctx, old, gone, new, UPDATED + new.id, pinned=pinned)
    retired = _texts(old, gone)
    if any(joint in text for text in retired for joint in _JOINTS):
        ctx.notes.append("Store again any part of the retired text that still holds.")
    sentence = _statement_of(old, gone[0])
    if sentence not in gone and not is_code(old.content, sentence):
        beside = [span for span in facts_in(old.content, sentence) if span not in gone]
        ctx.notes += [f"Kept from the same sentence: “{text}”" for text in _shown(_texts(old, beside))[:3]]
    if new.at < old.at:
        ctx.notes.append(f"{new.id} is the older of the two. If they were swapped, call memory_undo.")
    kept = None if left.superseded_by else len(fact_spans(left.content))
    return present(retired=_shown(retired), kept=kept, pinned=successor.pinned and not pinned)


def _with_its_block(old: Memory, fact: Span, new: Memory) -> Span:
    """New code takes the place of a whole block. Prose outdates only a line of it."""
    statement = _statement_of(old, fact)
    has_code = any(is_code(new.content, span) for span in statement_spans(new.content))
    return statement if has_code and is_code(old.content, statement) else fact


def _statement_of(memory: Memory, fact: Span) -> Span:
    return next(span for span in statement_spans(memory.content) if span[0] <= fact[0] <= span[1])


def replace(ctx: Context, old: Memory, new: Memory, pinned: bool | None) -> Reply:
    """Supersedes the whole of `old`, and names what went with it that `new` is not about."""
    spans = fact_spans(old.content)
    retire(ctx, old, spans, new, REPLACED + new.id, pinned=pinned)
    texts = _texts(old, _not_repeated(old, spans, new))
    if len(texts) < 2:
        return {}
    best = clear_best(fits(StatementModel.of(ctx, _MODEL_WAIT), texts, old, new))
    others = [text for at, text in enumerate(texts) if at != best]
    more = f"{len(others) - _LISTED} more went too. " if len(others) > _LISTED else ""
    ctx.notes.append(f'{more}To keep those that still hold: store(id="{new.id}", updates="{old.id}").')
    return {"also_retired": _shown(others)}


def _ask(ctx: Context, old: Memory, new: Memory, likeliest_first: Sequence[str]) -> Reply:
    more = f"memory_get has all {len(likeliest_first)}. " if len(likeliest_first) > _LISTED else ""
    ctx.notes.append(
        f"Stored, but nothing was retired: it is unclear which statement is outdated. {more}To choose: "
        f'store(id="{new.id}", updates="{old.id}", statement=<a few of its words>).'
    )
    return {"statements": _shown(likeliest_first)}


def _already_retired(ctx: Context, new: Memory, successor_id: str, texts: Sequence[str]) -> Reply:
    if successor_id == new.id:
        return {"retired": _shown(texts)}
    ctx.notes.append(
        f"Stored, but nothing was retired: {successor_id} already took the place of “{_shown(texts)[0]}” "
        f'If that is outdated too: store(id="{new.id}", updates="{successor_id}").'
    )
    return {}


def _quoted(old: Memory, spans: Sequence[Span], quote: str) -> list[Span]:
    """The one statement that has the quoted words, or all that are quoted whole."""
    said = plain(quote)
    worded = dict(zip(spans, map(plain, _texts(old, spans)), strict=True))
    holding = [span for span, text in worded.items() if said and said in text]
    if holding:
        return holding if len(holding) == 1 else [span for span in holding if worded[span] == said]
    return [span for span in spans if f" {plain(old.content[slice(*span)])} " in f" {said} "]


def _not_repeated(old: Memory, spans: Sequence[Span], new: Memory) -> list[Span]:
    repeated = {written_form(text) for text in _texts(new, fact_spans(new.content))}
    return [span for span in spans if written_form(old.content[slice(*span)]) not in repeated]


def _texts(memory: Memory, spans: Sequence[Span]) -> list[str]:
    return fact_texts(memory.content, spans)


def _shown(texts: Sequence[str]) -> list[str]:
    return [preview(text, _QUOTED_CHARS) for text in texts[:_LISTED]]
