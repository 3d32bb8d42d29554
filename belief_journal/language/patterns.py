"""Regular expressions for English as people type it."""

from __future__ import annotations

import re
from collections.abc import Iterable


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


def whole_word(text: str) -> str:
    """Matches the text as it is written, but not inside a longer word."""
    return rf"(?<!\w){re.escape(text)}(?!\w)"


def pattern(text: str) -> re.Pattern[str]:
    """Ignores case. A line end and its indent only lay it out."""
    return re.compile(re.sub(r"\n {4}", "", text), re.IGNORECASE)
