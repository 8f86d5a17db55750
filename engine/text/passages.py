"""Cuts a long text into passages that an embedder can read whole."""

import re
from collections.abc import Iterator

# In UTF-8 bytes, which track a tokenizer's count across scripts better than characters do.
_WHOLE = 500
_PASSAGE = 400
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"')\]]*\s+|(?<=[。！？；])|\n\s*")

Span = tuple[int, int]


def sentence_spans(text: str) -> Iterator[Span]:
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if end > start:
            yield start, end
            start = end


def passage_spans(text: str) -> list[Span]:
    """Runs of whole sentences that together cover the text. A new paragraph starts a new passage."""
    if len(text.encode()) <= _WHOLE:
        return [(0, len(text))]
    spans: list[Span] = []
    used = _PASSAGE
    for start, end in (piece for sentence in sentence_spans(text) for piece in _bounded(text, sentence)):
        length = len(text[start:end].encode())
        new_paragraph = used > _PASSAGE // 4 and text[max(0, start - 4) : start].count("\n") > 1
        if used + length > _PASSAGE or new_paragraph:
            spans.append((start, end))
            used = length
        else:
            spans[-1] = (spans[-1][0], end)
            used += length
    return [(start, end) for start, end in spans if text[start:end].strip()]


def _bounded(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while start < end:
        fitting = len(text[start : min(end, start + _PASSAGE)].encode()[:_PASSAGE].decode(errors="ignore"))
        stop = start + fitting
        if stop < end and (space := text.rfind(" ", start + fitting // 2, stop)) > 0:
            stop = space + 1
        yield start, stop
        start = stop
