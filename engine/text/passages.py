"""Cuts a long text into passages that an embedder can read whole."""

import re
from collections.abc import Iterator

# In UTF-8 bytes, which track a tokenizer's count across scripts better than characters do.
_WHOLE = 500
_PASSAGE = 400
_SHORTEST = 30
# The first five letters of a longer word stand in for its stem.
_TELLING = re.compile(r"\b[^\W\d]{5}")
_REFERS_BACK = re.compile(r"(?:it|its|this|that|these|those|they|he|she|his|her|their|so|but|and|then)\b", re.I)
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"')\]]*\s+|(?<=[。！？；])|\n\s*")

Span = tuple[int, int]


def sentence_spans(text: str) -> Iterator[Span]:
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if end > start:
            yield start, end
            start = end


def passage_spans(text: str) -> list[Span]:
    """Runs of whole sentences that together cover the text.

    A fact is lost in the vector of a passage that is mostly about something else. So a passage also ends at a new
    paragraph, and before a sentence that has no word in common with it.
    """
    if len(text.encode()) <= _WHOLE:
        return [(0, len(text))]
    spans: list[Span] = []
    used, topic = _PASSAGE, set[str]()
    for start, end in (piece for sentence in sentence_spans(text) for piece in _bounded(text, sentence)):
        sentence = text[start:end]
        length, words = len(sentence.encode()), set(_TELLING.findall(sentence.lower()))
        new_paragraph = text[max(0, start - 4) : start].count("\n") > 1
        new_topic = length >= _SHORTEST and topic.isdisjoint(words) and not _REFERS_BACK.match(sentence)
        if used + length > _PASSAGE or (used >= _SHORTEST and (new_paragraph or new_topic)):
            spans.append((start, end))
            used, topic = length, words
        else:
            spans[-1] = (spans[-1][0], end)
            used, topic = used + length, topic | words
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
