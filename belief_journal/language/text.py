"""How two texts are compared."""

from __future__ import annotations

import unicodedata

import regex

_LATIN_MARKS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")


def normalize(text: str) -> str:
    """The text without differences of case, spacing or Unicode form."""
    if not text.isascii():
        folded = unicodedata.normalize("NFKC", text).casefold()
        text = unicodedata.normalize("NFKC", folded).replace("’", "'")
    return " ".join(text.lower().split())


def wording(statement: str) -> str:
    """What two statements share when they are the same words."""
    return normalize(statement).rstrip(".!。 ")


def without_accents(text: str) -> str:
    """The text with plain letters in place of accented Latin ones."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LATIN_MARKS.sub("", unicodedata.normalize("NFD", text)))
