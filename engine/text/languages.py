"""The languages that have stemming, and a guess at which one a text is in."""

import threading
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import regex
import Stemmer

from catalog.loader import read_yaml

_DATA = read_yaml(Path(__file__).with_name("languages.yaml"))
DEFAULT_LANGUAGE = "en"
LANGUAGES: Mapping[str, str] = {code: spec["name"] for code, spec in _DATA.items()}
STOP_WORDS: Mapping[str, frozenset[str]] = {code: frozenset(spec["stop"].split()) for code, spec in _DATA.items()}

_STEMMERS = {code: Stemmer.Stemmer(spec["stemmer"]) for code, spec in _DATA.items()}
_FORMS = [forms.split("/") for forms in _DATA[DEFAULT_LANGUAGE]["irregular"].split()]
_BASE_FORMS = {form: base for base, *forms in _FORMS for form in forms}
_STEMMER_LOCK = threading.Lock()
# In other scripts a mark is a vowel or a voicing, and part of the word.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{Mn}+")
_UNDECOMPOSED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "ß": "ss"})


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSED)


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """The index term of a lower-case word."""
    if not word.isalpha():
        return unaccented(word)
    # The English stemmer treats an accented vowel as a consonant; the others need their accents.
    spelling = _BASE_FORMS.get(word) or unaccented(word) if language == DEFAULT_LANGUAGE else word
    with _STEMMER_LOCK:
        return unaccented(_STEMMERS[language].stemWord(spelling))


def detect_language(words: Sequence[str]) -> str:
    """English, unless at least two different function words say otherwise."""
    distinct = {unaccented(word) for word in words if len(word) > 1 or not word.isascii()}
    votes = {code: len(distinct & stop) for code, stop in STOP_WORDS.items()}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= 2 else DEFAULT_LANGUAGE
