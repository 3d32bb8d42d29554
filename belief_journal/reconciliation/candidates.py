"""Orders the documents that a search found, so that the likeliest rivals fill the shortlist."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from belief_journal.core.entries import Entry
from belief_journal.search import documents
from belief_journal.search.documents import Document, needle
from belief_journal.search.ranking import bm25, rarities
from belief_journal.search.terms import words

_MEANING_WEIGHT = 10.0
# A word is rare if no more claims have it than this number, or than this share of all.
_RARE_COUNT, _RARE_SHARE = 24, 0.02


class Tier(IntEnum):
    other = 0
    same_subject = 1
    in_slot = 2
    by_rule = 3
    """A rule may decide it without a judge, so it takes no place."""


class Candidate(NamedTuple):
    """Sorted in reverse, these go by tier and then by score, and the nearest in time first."""

    tier: Tier
    score: float
    nearness: int
    document: Document
    is_related: bool
    """It shares a word, a related word or meaning. The name of a shared subject does not count."""


class Terms(NamedTuple):
    """What a claim's rivals are searched by."""

    wording: list[str]
    key: list[str]
    topics: list[str]
    slots: list[str]
    subjects: list[str]
    names: dict[str, float]
    """The words of its subjects, with their weights."""
    words: dict[str, float]

    @classmethod
    def of(
        cls, entry: Entry, key: str | None, weights: Mapping[str, float], names: Sequence[str]
    ) -> Terms:
        """`names` are those of its subjects, with their aliases."""
        named = set(words(" ".join(entry.subjects)))
        return cls(
            [documents.wording_term(entry.statement)],
            [] if key is None else [documents.key_term(key)],
            documents.topic_terms(entry.subjects, entry.claim_type, entry.topic)
            + [
                term
                for name in names
                if name not in entry.subjects
                for term in documents.topic_terms([name], entry.claim_type, entry.topic)
            ],
            # Claims with no subject fill each other's spare room, even with no word in common.
            [documents.slot_term(subject, entry.claim_type) for subject in names or [""]],
            [documents.subject_term(subject) for subject in names],
            {word: weight for word, weight in weights.items() if word in named},
            {word: weight for word, weight in weights.items() if word not in named},
        )


class Ranking:
    """`counts` says how many of the `total` claims have each word."""

    def __init__(self, terms: Terms, counts: Mapping[str, int], total: int) -> None:
        self._terms = terms
        found = {word: counts[word] for word in terms.names | terms.words}
        self._rarity = rarities(found, total)
        most = max(_RARE_COUNT, total * _RARE_SHARE)
        self._rare = [needle(w) for w in sorted(found, key=found.__getitem__) if found[w] <= most]
        self._names = {needle(word) for word in terms.names}

    def rank(
        self, found: Sequence[Document], start: int, closeness: Mapping[bytes, float]
    ) -> list[Candidate]:
        by_name, by_words = (
            bm25(found, {word: weight * self._rarity[word] for word, weight in weights.items()})
            for weights in (self._terms.names, self._terms.words)
        )
        ranked = []
        for document, tier, name, said in zip(
            found, self._tiers(found), by_name, by_words, strict=True
        ):
            said += _MEANING_WEIGHT * closeness.get(document[documents.SORT_KEY], 0.0)
            nearness = -abs(documents.instant_of(document) - start)
            is_related = bool(said or (name and tier == Tier.other))
            ranked.append(Candidate(tier, name + said, nearness, document, is_related))
        return sorted(ranked, reverse=True)

    def share_out(self, ranked: list[Candidate], size: int) -> list[Candidate]:
        """Gives half of the places to the best matches by words, whatever their type or subject.

        An ending is often filed apart from what it ends. Where more claims than that share the
        best match's rarest word, they get up to three quarters.
        """
        ruled = [c for c in ranked if c.tier == Tier.by_rule]
        rest = ranked[len(ruled) :]
        if len(rest) <= size:
            return ranked
        matches = [c for c in rest if c.is_related and (c.tier or self._rarest(c))]
        matches.sort(key=lambda candidate: candidate.score, reverse=True)
        word = next(filter(None, map(self._rarest, matches[:size])), None)
        sharers = [c for c in matches if word and documents.has(c.document, word)]
        places = max(size // 2, min(len(sharers), size - max(size // 4, 1)))
        return [*ruled, *dict.fromkeys([*_first(rest, sharers + matches, places, size), *rest])]

    def _rarest(self, candidate: Candidate) -> bytes | None:
        for word in self._rare:
            if word in candidate.document and not (candidate.tier and word in self._names):
                return word
        return None

    def _tiers(self, found: Sequence[Document]) -> list[Tier]:
        wording, key, topics, slots, subjects = ([*map(needle, terms)] for terms in self._terms[:5])
        tiers = []
        for document in found:
            shared = any(wanted in document for wanted in subjects)
            ruled = wording + key + topics if shared or not subjects else key
            if any(wanted in document for wanted in ruled):
                tiers.append(Tier.by_rule)
            elif shared:
                in_slot = any(wanted in document for wanted in slots)
                tiers.append(Tier.in_slot if in_slot else Tier.same_subject)
            else:
                tiers.append(Tier.other)
        return tiers


def _first(
    ranked: list[Candidate], matches: list[Candidate], places: int, size: int
) -> list[Candidate]:
    """The top of the ranking, and then the matches that it lacks, in the places kept for them."""
    top = ranked[: size - places]
    return top + [match for match in dict.fromkeys(matches) if match not in top][:places]
