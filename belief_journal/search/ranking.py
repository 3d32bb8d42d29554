"""Scores documents from 0 to 1: by a query's words, then by context, subjects, time and meaning."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence

from belief_journal.core.spans import to_datetime
from belief_journal.search.documents import LENGTH, SORT_KEY, TERMS, Document, instant_of, needle
from belief_journal.search.query import Query
from belief_journal.search.terms import words

_K1 = 1.2
_B = 0.75

_LENGTH_COST = 0.02
_LONGEST = 30
_LENT_IN_TURN = 0.6
_LENT_BY_DISTANCE = (0.4, 0.25)
_ONE_SITTING = 3600 * 1_000_000
_MONTH_WEIGHT = 5.0
_OTHER_SUBJECT = 0.67
_ALL_WORDS = 0.4
_MEANING = 0.5
_SAME_TURN = 0.8
# Only the top of a ranking is refined, which keeps the cost of that constant.
_LENDERS = 24
_CONTENDERS = 64

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {word: number for number, word in enumerate(words(_MONTH_NAMES), 1)}
_SUBJECTS = re.compile(rb"\t@(.*)\n")
_TURN = re.compile(rb"\t\^.*\n")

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
    every = b"".join(found)
    facets = [_hits(found, every, facet, weights) for facet in query.facets]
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
    whole = {i for i, count in enumerate(matched) if count == len(facets) > 0}
    if len(facets) == 1:
        whole = set()
    ranked = []
    for i, document in enumerate(found):
        length = 1 - _LENGTH_COST * min(document[LENGTH], _LONGEST) / (1 + _LENGTH_COST * _LONGEST)
        score = (1 - _ALL_WORDS) * scores[i] / most * length + _ALL_WORDS * (i in whole)
        if closeness is not None:
            score = (1 - _MEANING) * score + _MEANING * closeness.get(document[SORT_KEY], 0.0)
        ranked.append((score, document))
    ranked.sort(reverse=True)
    _refine(ranked, query.names)
    return sorted(ranked, reverse=True)


def _hits(
    found: Sequence[Document],
    every: bytes,
    facet: Mapping[str, float],
    weights: Mapping[str, float],
) -> _Hits:
    """A stand-in for a word is never worth more than its share of the word itself."""
    exact = weights[next(iter(facet))]
    worths = [(share * min(weights[term], exact), needle(term)) for term, share in facet.items()]
    hits: _Hits = {}
    for worth, wanted in sorted(worths):
        if wanted in every:
            hits |= {i: worth for i, document in enumerate(found) if wanted in document}
    return hits


def _lend(found: Sequence[Document], facets: Sequence[_Hits], scores: list[float]) -> None:
    """A claim borrows the words that it lacks from a good match that was said beside it.

    Nearness is by when claims began, so no entry of the reconciler's comes between two of them.
    """
    lenders = sorted(range(len(found)), key=scores.__getitem__)[-_LENDERS:]
    shares = [(i, j, share) for i in lenders for j, share in _beside(found, i)]
    for hits in facets:
        lent: _Hits = {}
        for i, j, share in shares:
            if i in hits and j not in hits:
                lent[j] = max(lent.get(j, 0.0), share * hits[i])
        for j, worth in lent.items():
            scores[j] += worth


def _beside(found: Sequence[Document], i: int) -> list[tuple[int, float]]:
    at, turn, beside = instant_of(found[i]), _turn_of(found[i]), []
    for step in (-1, 1):
        shares, j = iter(_LENT_BY_DISTANCE), i + step
        while 0 <= j < len(found) and abs(instant_of(found[j]) - at) < _ONE_SITTING:
            share = _LENT_IN_TURN if turn and turn in found[j] else next(shares, None)
            if share is None or abs(j - i) > _LENDERS:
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


def _refine(ranked: list[Scored], names: Collection[str]) -> None:
    """A claim about someone whom the query names beats one that only mentions them.

    And the claims of one turn give way to those of others, so that it cannot fill a sheet.
    """
    top = ranked[:_CONTENDERS]
    filed = [_SUBJECTS.findall(document, TERMS) for _, document in top]
    named = {
        subject
        for subject in {subject for subjects in filed for subject in subjects}
        if (parts := words(subject.decode())) and all(word in names for word in parts)
    }
    turns: set[bytes] = set()
    for i, (score, document) in enumerate(ranked):
        if named and (i >= _CONTENDERS or named.isdisjoint(filed[i])):
            score *= _OTHER_SUBJECT
        if i < _CONTENDERS and (turn := _turn_of(document)):
            score *= _SAME_TURN if turn in turns else 1
            turns.add(turn)
        ranked[i] = (score, document)
