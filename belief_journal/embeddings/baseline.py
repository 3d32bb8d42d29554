"""How close a model puts a query to texts that have nothing to do with it.

Models differ widely in that, and so do queries. It is measured against fixed texts and never
against a journal's claims, so it means the same in every journal and for every reader.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

_PLAIN = (
    "The kettle is on the second shelf.",
    "Marta repainted the fence last spring.",
    "The invoice was sent twice.",
    "He forgot his umbrella.",
    "Glaciers move slowly.",
    "The committee postponed its vote.",
    "Noor collects old maps.",
    "The printer is out of toner.",
    "They argued about the rules of chess.",
)
_GIBBERISH = (
    "kjhsd",
    "vrk plonz",
    "wqpzx mnbt ghrl",
    "snorble frang",
    "aaaa",
    "xkcq 7731",
    "oiuyt",
)
TEXTS = _PLAIN + _GIBBERISH

_LEAST_ALONE = 0.2


class Baseline(NamedTuple):
    unrelated: float
    """The cosine that counts as no closeness at all."""
    alone: float
    """The closeness that a claim needs if it has none of the query's words."""

    @classmethod
    def of(cls, cosines: Sequence[float]) -> Baseline:
        """Takes the query's cosine with each of `TEXTS`. A match must be closer than gibberish."""
        plain = cls(min(max(median(cosines[: len(_PLAIN)]), 0.0), 0.99), 0.0)
        return plain._replace(alone=max(plain.closeness(max(cosines[len(_PLAIN) :])), _LEAST_ALONE))

    def closeness(self, cosine: float) -> float:
        return min((cosine - self.unrelated) / (1 - self.unrelated), 1.0)
