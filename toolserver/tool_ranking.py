"""Ranks tools against a plain-language request: by keywords, and by meaning too when the engine can say."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

import Stemmer

from catalog.tool import Tool

_STEMMER = Stemmer.Stemmer("english")
_MEANING_WEIGHT = 2.0
# Below this, with no word in common, a tool has nothing to do with the request.
_LEAST_SIMILARITY = 0.3


def _terms(text: str) -> list[str]:
    terms: list[str] = _STEMMER.stemWords(re.findall(r"[^\W_]{2,}", text.lower()))
    return terms


@cache
def _document(tool: Tool) -> Counter[str]:
    return Counter(_terms(" ".join([tool.name, tool.name, tool.domain, tool.description, *tool.phrases])))


def rank_tools(query: str, tools: Sequence[Tool], similarity: Mapping[str, float]) -> list[Tool]:
    terms = set(_terms(query))
    holders = {term: sum(term in _document(tool) for tool in tools) for term in terms}
    rarity = {term: math.log(1 + (len(tools) - count + 0.5) / (count + 0.5)) for term, count in holders.items()}
    whole = sum(rarity[term] for term in terms if holders[term]) + 1
    scores = {}
    for tool in tools:
        counts = _document(tool)
        words = sum(rarity[term] * counts[term] / (counts[term] + 0.5) for term in terms) / whole
        meaning = similarity.get(tool.name, 0.0)
        if words or meaning >= _LEAST_SIMILARITY:
            named = query.strip().lower() == tool.name
            scores[tool] = words + _MEANING_WEIGHT * meaning + 10 * named
    return sorted(scores, key=scores.__getitem__, reverse=True)
