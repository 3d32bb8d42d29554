"""Splits a turn into the sentences that may become claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from sentencex import get_sentence_boundaries

MEMORY_BLOCK = r"<memory>.*?(?:</memory>|\Z)"
"""What `Sheet.to_prompt` writes, which a host may have put into a message."""
# A key block stays whole, so that the firewall never sees its body without its header.
_BLOCK = r"-----BEGIN .*?(?:-----END [^\n]{0,40}?-----|\Z)|```.*?(?:```|\Z)"
_BLOCK += rf"|{MEMORY_BLOCK}"
_STRETCH = 4_000
_BULLET = r"(?:[-*•]|\d{1,2}[.)])[ \t]+"
# Chat puts one thought on a line. A line that goes on in lower case was only wrapped.
_BREAK = re.compile(
    rf"(?P<block>{_BLOCK})|(?:\A|\n)[ \t]{{0,8}}{_BULLET}|\n(?![ \t]{{0,8}}[a-z])(?<![:=,]\n)",
    re.DOTALL,
)
# The splitter takes these for "Maine", "article", "number" and the like.
_NOT_AN_ABBREVIATION = re.compile(r"\b(?:me|art|no|ok|OK|ill|fed|miss|May|btw)\. +(?=[A-Z])")


def sentence_spans(text: str) -> Sequence[tuple[int, int]]:
    # Each turn of a conversation is split again for the turns whose window it is in.
    return _cached_spans(text) if len(text) <= _STRETCH else _spans(text)


def _spans(text: str) -> Sequence[tuple[int, int]]:
    spans = []
    for start, end in _untrimmed(text):
        piece = text[start:end]
        if trimmed := piece.strip():
            start += len(piece) - len(piece.lstrip())
            spans.append((start, start + len(trimmed)))
    return spans


_cached_spans = lru_cache(maxsize=64)(_spans)


def _untrimmed(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    for match in _BREAK.finditer(text):
        yield from _within(text, position, match.start())
        if match["block"]:
            yield match.span()
        position = match.end()
    yield from _within(text, position, len(text))


def _starts(line: str) -> Iterator[int]:
    """A stretch at a time, since the splitter is quadratic in unclosed quotation marks."""
    position = 0
    while position < len(line):
        stretch = get_sentence_boundaries("en", line[position : position + _STRETCH])
        starts = [position + boundary["start_index"] for boundary in stretch[1:]]
        yield from starts
        more = starts and position + _STRETCH < len(line)
        position = starts[-1] if more else position + _STRETCH


def _within(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    line = text[start:end]
    found = {*_starts(line), *(match.end() for match in _NOT_AN_ABBREVIATION.finditer(line))}
    edges = [
        at
        for at, until in pairwise([*sorted(found), len(line)])
        # A split inside a token ("hunter!Two") could leave half a secret on the other side.
        if at and not re.fullmatch(r"[!-~]{2}", line[at - 1 : at + 1])
        if any(map(str.isalpha, line[at:until]))
    ]
    return pairwise([start, *(start + at for at in edges), end])
