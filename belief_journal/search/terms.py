"""How text becomes the words that it is searched by."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

import regex
import Stemmer

from belief_journal.language.text import normalize

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_TOKEN = regex.compile(
    rf"([{_UNSPACED}]+)|([[\w]--[{_UNSPACED}]]+(?:'[a-z]+)?|\p{{Extended_Pictographic}})", regex.V1
)
_LATIN_MARKS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_LONGEST_WORD = 40

STOP_WORDS = frozenset(
    """a about am an and are as at be been being by did do does for from had has have he her hers
    him his how i i'm if in into is it it's its me my of on or our she so than that the their them
    there these they this those to was we were what when where which who whom whose why with would
    you your""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """The searchable words of a text, stemmed, in order."""
    return [word for chunk in normalize(text).split() for word in _chunk_words(chunk)]


def _split(chunk: str) -> tuple[str, ...]:
    if not chunk.isascii():
        bare = _LATIN_MARKS.sub("", unicodedata.normalize("NFD", chunk))
        chunk = unicodedata.normalize("NFC", bare)
    found: list[str] = []
    for run, word in _TOKEN.findall(chunk):
        if run:
            # These scripts do not mark where words end, so characters and pairs stand in for them.
            found += run
            found += (run[i : i + 2] for i in range(len(run) - 1))
        elif word not in STOP_WORDS:
            # A stemmer keeps state, so threads cannot share one.
            found.append(Stemmer.Stemmer("english", 0).stemWord(word[:_LONGEST_WORD]))
    return tuple(found)


_split_cached = lru_cache(maxsize=50_000)(_split)


def _chunk_words(chunk: str) -> tuple[str, ...]:
    return _split_cached(chunk) if len(chunk) <= _LONGEST_WORD else _split(chunk)
