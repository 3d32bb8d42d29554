"""How two texts are compared."""

from __future__ import annotations

import unicodedata


def normalize(text: str) -> str:
    """The text without differences of case, spacing or Unicode form."""
    if not text.isascii():
        folded = unicodedata.normalize("NFKC", text).casefold()
        text = unicodedata.normalize("NFKC", folded).replace("’", "'")
    return " ".join(text.lower().split())


def wording(statement: str) -> str:
    """What two statements share when they are the same words."""
    return normalize(statement).rstrip(".!。 ")
