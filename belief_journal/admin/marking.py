"""Cuts text into plain and marked pieces. Templates escape each piece."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

import regex

from belief_journal.core.turns import Reference
from belief_journal.language.text import normalize

_TOKEN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+(?:['’]\w+)*|\s+|\X")
_MOST_WORDS = 400
"""Comparing takes quadratic time, so the rest of a very long statement is left unmarked."""


class Piece(NamedTuple):
    text: str
    mark: str = ""


def differences(first: str, second: str) -> tuple[list[Piece], list[Piece]]:
    """Each text, with the words marked that the other does not have in that place."""
    tokens = [_TOKEN.findall(text) for text in (first, second)]
    indexes = [
        [i for i, t in enumerate(side) if t.strip(" \t\n.,")][:_MOST_WORDS] for side in tokens
    ]
    left, right = ([normalize(t[i]) for i in p] for t, p in zip(tokens, indexes, strict=True))
    marked: tuple[set[int], set[int]] = (set(), set())
    for change, *ends in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        for side, (start, stop) in enumerate((ends[:2], ends[2:])):
            if change != "equal" and start < stop:
                marked[side].update(range(indexes[side][start], indexes[side][stop - 1] + 1))
    return _pieces(tokens[0], marked[0]), _pieces(tokens[1], marked[1])


def _pieces(tokens: list[str], marked: set[int]) -> list[Piece]:
    runs = groupby(enumerate(tokens), key=lambda pair: pair[0] in marked)
    return [Piece("".join(t for _, t in run), "differs" if on else "") for on, run in runs]


def referring(verbatim: str, references: Iterable[Reference]) -> list[Piece]:
    """The words said, with each reference marked by how firmly it was resolved."""
    pieces, done = [], 0
    for reference in sorted(references, key=lambda reference: reference.start):
        if reference.start >= done:
            pieces.append(Piece(verbatim[done : reference.start]))
            pieces.append(Piece(verbatim[reference.start : reference.end], reference.status.value))
            done = reference.end
    return [piece for piece in (*pieces, Piece(verbatim[done:])) if piece.text]
