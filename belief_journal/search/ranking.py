"""Scores documents from 0 to 1: by a query's words, then by context, subjects, time and meaning."""

from __future__ import annotations

import math
import re
from bisect import bisect, bisect_left
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate

from belief_journal.core.spans import DAWN, to_datetime
from belief_journal.search import themes
from belief_journal.search.documents import (
    LENGTH,
    SORT_KEY,
    TERMS,
    Document,
    has,
    instant_of,
    needle,
    sortable,
    theme_term,
)
from belief_journal.search.query import Query
from belief_journal.search.terms import words

_K1 = 1.2
_B = 0.75

# Shares of a score. What is left of each goes to how rare the matching words are.
_ALL_WORDS = 0.4
_MEANING = 0.3

# What a claim borrows of the words, and of the closeness, of a claim that was said beside it.
_LENT_IN_TURN = 0.5
_LENT_BY_DISTANCE = (0.5, 0.35, 0.2, 0.2)
_LENT_MEANING = 0.5
_ONE_SITTING = 3600 * 1_000_000

# What is left of a score for a claim that fits the query less well.
_OTHER_SUBJECT = 0.65
_NAMED_SPEAKER = 0.9
_OTHER_TYPE = 0.7
_UNDATED = 0.7
_OVER = 0.6
_OLDEST = 0.8
_SAME_TURN = 0.7
_LENGTH_COST, _LONGEST = 0.015, 20

_MONTH_WEIGHT = 6.0
# Only the top of a ranking is refined, which keeps the cost of that constant.
_LENDERS = 24
_CONTENDERS = 64

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {word: number for number, word in enumerate(words(_MONTH_NAMES), 1)}
_SUBJECTS = re.compile(rb"\t@(.*)\n")
_TURN = re.compile(rb"\t\^.*\n")
_BYGONE, _DATED = (needle(theme_term(name)) for name in (themes.BYGONE, themes.DATED))

Scored = tuple[float, Document]
"""Sorted in reverse, these put the best first, and the latest first among equals."""

_Hits = dict[int, float]
"""What one facet of a query is worth in each document that has it, by the document's index."""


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
        for i, times in enumerate([document.count(wanted, TERMS) for document in documents]):
            if times:
                scores[i] += ceiling * times / (times + base + slope * lengths[i])
    return scores


def rank(
    documents: Sequence[Document],
    query: Query,
    weights: Mapping[str, float],
    closeness: Mapping[bytes, float] | None,
) -> list[Scored]:
    """Best first. Give only documents that hold and that the reader may see: they lend words.

    `weights` has the rarity of each term. `closeness` is by sort key, from 0
    to 1, and None with no embedder.
    """
    if not (found := sorted(documents)):
        return []
    every, ends = b"".join(found), list(accumulate(map(len, found)))
    facets = [_hits(every, ends, facet, weights) for facet in query.facets]
    scores, matched = [0.0] * len(found), [0] * len(found)
    for hits in facets:
        for i, worth in hits.items():
            scores[i] += worth
            matched[i] += 1
    if len(facets) > 1:
        _lend(found, facets, scores)
    most = (
        sum(
            max(hits.values(), default=weights[next(iter(facet))])
            for facet, hits in zip(query.facets, facets, strict=True)
        )
        or 1.0
    )
    if dated := _in_named_month(found, query.words):
        scores = [score + _MONTH_WEIGHT * (i in dated) for i, score in enumerate(scores)]
        most += _MONTH_WEIGHT
    # A claim with every word goes before any that lacks one, however rare the others are.
    whole = 0.0 if len(facets) < 2 else _ALL_WORDS
    scores = [
        (1 - whole) * score / most * fit + whole * (count == len(facets))
        for score, count, fit in zip(scores, matched, _fits(found, query), strict=True)
    ]
    if closeness is not None:
        near = _with_neighbours(found, [closeness.get(d[SORT_KEY], 0.0) for d in found])
        scores = [(1 - _MEANING) * a + _MEANING * b for a, b in zip(scores, near, strict=True)]
    if query.kinds and not query.is_past:
        scores = [s * (_OVER if has(d, _BYGONE) else 1) for s, d in zip(scores, found, strict=True)]
    ranked = sorted(zip(scores, found, strict=True), reverse=True)
    _refine(ranked, query)
    return sorted(ranked, reverse=True)


def _fits(found: Sequence[Document], query: Query) -> list[float]:
    """How far each is the sort of claim that answers the query, whichever words it has."""
    fits = [1 - _LENGTH_COST * min(document[LENGTH], _LONGEST) for document in found]
    if query.is_when:
        fits = [f * (1 if has(d, _DATED) else _UNDATED) for f, d in zip(fits, found, strict=True)]
    if query.kinds and not query.is_past:
        typed = {
            i for term in map(needle, query.kinds) for i, d in enumerate(found) if has(d, term)
        }
        fits = [
            fit
            * (1 if i in typed else _OTHER_TYPE)
            * (_OLDEST + (1 - _OLDEST) * (i + 1) / len(found))
            for i, fit in enumerate(fits)
        ]
    return fits


def _with_neighbours(found: Sequence[Document], near: list[float]) -> list[float]:
    raised = list(near)
    for i in sorted(range(len(found)), key=near.__getitem__)[-_LENDERS:]:
        for j, share in _beside(found, i):
            raised[j] = max(raised[j], min(near[j] + _LENT_MEANING * share * near[i], 1.0))
    return raised


def _hits(
    every: bytes, ends: Sequence[int], facet: Mapping[str, float], weights: Mapping[str, float]
) -> _Hits:
    """`every` is the documents, joined, and `ends` says where each ends.

    A stand-in for a word is never worth more than its share of the word itself.
    """
    exact = weights[next(iter(facet))]
    worths = [(share * min(weights[term], exact), needle(term)) for term, share in facet.items()]
    hits: _Hits = {}
    for worth, wanted in sorted(worths):
        at = every.find(wanted)
        while at >= 0:
            hits[i := bisect(ends, at)] = worth
            at = every.find(wanted, ends[i])
    return hits


def _lend(found: Sequence[Document], facets: Sequence[_Hits], scores: list[float]) -> None:
    """A claim borrows the words that it lacks from a good match that was said beside it.

    Nearness is by when claims began, so no entry of the reconciler's comes between two of them.
    """
    lenders = sorted(range(len(found)), key=scores.__getitem__)[-_LENDERS:]
    shares = [(i, j, share) for i in lenders for j, share in _beside(found, i)]
    for hits in facets:
        offers = [(share * hits[i], j) for i, j, share in shares if i in hits and j not in hits]
        lent = {j: worth for worth, j in sorted(offers)}
        for j, worth in lent.items():
            scores[j] += worth


def _beside(found: Sequence[Document], i: int) -> list[tuple[int, float]]:
    at, turn, beside = instant_of(found[i]), _turn_of(found[i]), []
    first = max(bisect_left(found, sortable(max(at - _ONE_SITTING, DAWN))), i - _LENDERS)
    last = min(bisect_left(found, sortable(at + _ONE_SITTING)), i + _LENDERS + 1)
    for step in (-1, 1):
        shares, j = iter(_LENT_BY_DISTANCE), i + step
        while first <= j < last:
            share = _LENT_IN_TURN if turn and has(found[j], turn) else next(shares, None)
            if share is None:
                break
            beside.append((j, share))
            j += step
    return beside


def _turn_of(document: Document) -> bytes:
    return turn[0] if (turn := _TURN.search(document, TERMS)) else b""


def _in_named_month(found: Sequence[Document], query: Collection[str]) -> set[int]:
    """A month that the query names counts as a rare word of each claim that began in it."""
    numbers = [int(word) for word in query if word.isdecimal()]
    months = {_MONTHS[word] for word in query if word in _MONTHS and (numbers or word != "may")}
    years = {number for number in numbers if 1000 <= number <= 9999}
    starts = (to_datetime(instant_of(document)) for document in found if months)
    return {
        i for i, at in enumerate(starts) if at.month in months and (not years or at.year in years)
    }


def _refine(ranked: list[Scored], query: Query) -> None:
    """A claim about someone whom the query names beats one that only mentions them.

    And the claims of one turn give way to those of others, so that it cannot fill a sheet.
    """
    top = ranked[:_CONTENDERS]
    filed = [_SUBJECTS.findall(document, TERMS) for _, document in top]
    named = {
        subject
        for subject in {subject for subjects in filed for subject in subjects}
        if (parts := words(subject.decode())) and all(word in query.names for word in parts)
    }
    turns, speakers = set[bytes](), [*map(needle, query.speakers)]
    for i, (score, document) in enumerate(ranked):
        if named and (i >= _CONTENDERS or named.isdisjoint(filed[i])):
            said = i < _CONTENDERS and any(has(document, term) for term in speakers)
            score *= _NAMED_SPEAKER if said else _OTHER_SUBJECT
        if i < _CONTENDERS and (turn := _turn_of(document)):
            score *= _SAME_TURN if turn in turns else 1
            turns.add(turn)
        ranked[i] = (score, document)
