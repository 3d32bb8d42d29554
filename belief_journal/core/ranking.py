"""Scores cards against words, and fuses that with closeness of meaning."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from belief_journal.core.cards import LENGTH, PLACE, TERMS, Card, needle

_K1 = 1.2
_B = 0.75
_FUSION_DAMPING = 60

Scored = tuple[float, Card]
"""Sorted in reverse, these put the best first, and the latest first among equals."""


def rarities(counts: Mapping[str, int], total: int) -> dict[str, float]:
    """Each word's inverse document frequency."""
    return {
        word: math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))
        for word, count in counts.items()
    }


def bm25(cards: Sequence[Card], weights: Mapping[str, float]) -> list[float]:
    """A score for each card, which is 0 if it has none of the words."""
    if not cards:
        return []
    lengths = [card[LENGTH] for card in cards]
    slope = _K1 * _B * len(cards) / (sum(lengths) or 1)
    base = _K1 * (1 - _B)
    scores = [0.0] * len(cards)
    for word, weight in weights.items():
        wanted, ceiling = needle(word), weight * (_K1 + 1)
        for i, times in enumerate([card.count(wanted, TERMS) for card in cards]):
            if times:
                scores[i] += ceiling * times / (times + base + slope * lengths[i])
    return scores


def rank(
    cards: Sequence[Card], weights: Mapping[str, float], closeness: Mapping[bytes, float]
) -> list[Scored]:
    """The cards that match, best first. `closeness` is by place, and empty with no embedder."""
    by_words = sorted(
        [pair for pair in zip(bm25(cards, weights), cards, strict=True) if pair[0]], reverse=True
    )
    if not closeness:
        return by_words
    by_meaning = sorted(
        [(closeness[card[PLACE]], card) for card in cards if card[PLACE] in closeness], reverse=True
    )
    fused: dict[Card, float] = {}
    for ranking in (by_words, by_meaning):
        for position, (_, card) in enumerate(ranking):
            fused[card] = fused.get(card, 0.0) + 1 / (_FUSION_DAMPING + position)
    return sorted([(score, card) for card, score in fused.items()], reverse=True)
