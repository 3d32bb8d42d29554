"""Scores documents against words, then weighs in meaning, time, context and subjects."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence

from belief_journal.core.spans import to_datetime
from belief_journal.search.documents import (
    LENGTH,
    SEQ,
    SORT_KEY,
    TERMS,
    Document,
    instant_of,
    needle,
)
from belief_journal.search.terms import words

_K1 = 1.2
_B = 0.75
_MEANING_WEIGHT = 12.0
_HINT_SHARE = 0.5
_MONTH_WEIGHT = 5.0
_CONTEXT_SHARE = 0.3
_SUBJECT_FACTOR = 1.5
# Only the top of a ranking is refined, which keeps the cost of that constant.
_LENDERS = 24
_CONTENDERS = 48

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {word: number for number, word in enumerate(words(_MONTH_NAMES), 1)}
_SUBJECTS = re.compile(rb"\t@(.*)\n")

Scored = tuple[float, Document]
"""Sorted in reverse, these put the best first, and the latest first among equals."""


def rarities(counts: Mapping[str, int], total: int) -> dict[str, float]:
    """Each word's inverse document frequency."""
    return {
        word: math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))
        for word, count in counts.items()
    }


def bm25(documents: Sequence[Document], weights: Mapping[str, float]) -> list[float]:
    """A score for each document, which is 0 if it has none of the words."""
    if not documents:
        return []
    lengths = [document[LENGTH] for document in documents]
    slope = _K1 * _B * len(documents) / (sum(lengths) or 1)
    base = _K1 * (1 - _B)
    scores = [0.0] * len(documents)
    for word, weight in weights.items():
        wanted, ceiling = needle(word), weight * (_K1 + 1)
        if word.startswith("+"):
            ceiling *= _HINT_SHARE
        for i, times in enumerate([document.count(wanted, TERMS) for document in documents]):
            if times:
                scores[i] += ceiling * times / (times + base + slope * lengths[i])
    return scores


def rank(
    documents: Sequence[Document],
    weights: Mapping[str, float],
    closeness: Mapping[bytes, float],
    *,
    by_position: bool = True,
) -> list[Scored]:
    """The documents that match, best first. `closeness` is by sort key; empty with no embedder.

    Without `by_position`, neighbours in the log lend nothing: a hidden claim may stand between.
    """
    scores = bm25(documents, weights)
    if closeness:
        # Models differ in how close they put unrelated texts, so the farthest counts as next to 0.
        lowest = min(closeness.values()) - 0.001
        scores = [
            score + _MEANING_WEIGHT * (closeness.get(document[SORT_KEY], lowest) - lowest)
            for score, document in zip(scores, documents, strict=True)
        ]
    matches = _with_month(
        [pair for pair in zip(scores, documents, strict=True) if pair[0]], weights
    )
    matches.sort(reverse=True)
    if len(matches) > 1:
        if by_position:
            _add_context(matches)
            matches.sort(reverse=True)
        _favour_named_subjects(matches, weights)
        matches.sort(reverse=True)
    return matches


def _with_month(matches: list[Scored], query: Collection[str]) -> list[Scored]:
    """A month that the query names counts as a rare word of each claim that began in it."""
    numbers = [int(word) for word in query if word.isdecimal()]
    months = {_MONTHS[word] for word in query if word in _MONTHS and (numbers or word != "may")}
    if not months:
        return matches
    years = {number for number in numbers if 1000 <= number <= 9999}
    starts = (to_datetime(instant_of(document)) for _, document in matches)
    return [
        (score + _MONTH_WEIGHT * (at.month in months and (not years or at.year in years)), document)
        for (score, document), at in zip(matches, starts, strict=True)
    ]


def _add_context(matches: list[Scored]) -> None:
    """What was said just before or after a good match is often the rest of the answer.

    Only claims that are filed alike lend to each other.
    """
    by_seq = {document[SEQ]: i for i, (_, document) in enumerate(matches)}
    for score, document in matches[:_LENDERS]:
        seq = int.from_bytes(document[SEQ], "big")
        for neighbour in (seq - 1, seq + 1):
            i = by_seq.get(key := neighbour.to_bytes(5, "big"))
            if i is not None and _filing(matches[i][1]) == _filing(document):
                del by_seq[key]  # It borrows once, from the better of its neighbours.
                matches[i] = (matches[i][0] + _CONTEXT_SHARE * score, matches[i][1])


def _favour_named_subjects(matches: list[Scored], query: Mapping[str, float]) -> None:
    """A claim about someone whom the query names beats one that only mentions them."""
    named: dict[bytes, bool] = {}
    for i, (score, document) in enumerate(matches[:_CONTENDERS]):
        if (filing := _filing(document)) not in named:
            names = (words(subject.decode()) for subject in _SUBJECTS.findall(filing))
            named[filing] = any(name and all(word in query for word in name) for name in names)
        if named[filing]:
            matches[i] = (score * _SUBJECT_FACTOR, document)


def _filing(document: Document) -> bytes:
    """The terms after the wording's: subjects, slots, tags and topic."""
    return document[document.index(b"\n", document.index(b"\t!", TERMS)) :]
