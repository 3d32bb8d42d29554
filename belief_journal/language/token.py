"""A word as the parser sees it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

Keys = tuple[str, ...]


class Token(NamedTuple):
    word: str
    """As written, in lower case."""
    key: str
    """The spelling that it shares with its inflections and synonyms."""
    sort: str = ""
    """Empty for a word; otherwise "number", "month", "email", "mark" and so on."""
    capital: bool = False
    plural: bool = False
    first: bool = False
    """It opens the statement, so a capital does not show that it is a name."""
    start: int = 0
    end: int = 0


def keys_of(tokens: Iterable[Token]) -> Keys:
    return tuple(token.key for token in tokens)
