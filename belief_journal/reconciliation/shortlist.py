"""Finds the few classes that a claim is worth comparing with."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import tzinfo
from typing import Any

from belief_journal import conf, providers
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import audience
from belief_journal.core.spans import around, intersect
from belief_journal.core.stored import KEYED, Header, to_entry
from belief_journal.embeddings import similar
from belief_journal.reconciliation import rules
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.search.ranking import bm25, rarities
from belief_journal.search.terms import words
from belief_journal.store.search import propose
from belief_journal.store.snapshot import Snapshot

_WHOLE_LISTS = 96
_POSTINGS_PER_LONG_LIST = 8
_MOST_WORDS = 48
_RELATED_WEIGHT = 0.6
_MEANING_WEIGHT = 10.0
_ROOM_FOR_OTHER_TYPES = 2
_MOST_AUDIENCES_JUDGED = 4

# A candidate's tier. Rules decide the first without a judge, so it does not count toward the size.
_BY_RULE, _IN_SLOT, _SAME_SUBJECT, _OTHER = 3, 2, 1, 0

_Candidate = tuple[str, Document, bool]
"""An id, its document, and whether a rule may decide it."""


class Shortlister:
    """Ranks candidates once for a snapshot, so that planning again costs no further search."""

    def __init__(self, snapshot: Snapshot, judge: Any, zone: tzinfo) -> None:
        self.snapshot = snapshot
        self.zone = zone
        self.size = conf.settings().SHORTLIST_SIZE
        self._related = getattr(judge, "related", None)
        self._ranked: dict[str, list[list[_Candidate]]] = {}
        self._entries: dict[str, Entry] = {}
        self._frontier = snapshot.state.frontier

    def entry(self, entry_id: str) -> Entry:
        if entry_id not in self._entries:
            header = self.snapshot.headers(entry_id)[0]
            self._entries[entry_id] = to_entry(header, self.snapshot.body(entry_id))
        return self._entries[entry_id]

    def search(self, claim: Header, newest: int) -> Iterable[str]:
        """Ranks the claims up to seq `newest`. Returns the ids that are worth loading ahead."""
        entry, sort_key = self.entry(claim.id), documents.sort_key_of(claim)
        self._frontier = max(self._frontier, sort_key)
        exact = [documents.wording_term(entry.statement)]
        if claim.origin == KEYED:
            exact.append(documents.key_term(entry.detail["key"]))
        # Claims with no subject fill each other's spare room, even with no word in common.
        slots = [
            documents.slot_term(subject, entry.claim_type) for subject in entry.subjects or [""]
        ]
        subjects = [documents.subject_term(subject) for subject in entry.subjects]
        topic = documents.topic_terms(entry.subjects, entry.claim_type, entry.topic)
        readers = [documents.tag_term(tag) for tag in sorted(audience(entry.tags))]
        weights = self._words(entry)
        closeness = self._closeness(entry, newest)
        result = propose(
            self.snapshot,
            {"w": [*exact, *topic, *slots, *subjects, *readers, *weights]},
            budget=_WHOLE_LISTS,
            few=max(_POSTINGS_PER_LONG_LIST, self.size),
            pivot=sort_key,
            ceiling=self._frontier + b"\0",
            earliest=claim.start,
            # With no subject to go by, a rival may share only words that many claims have.
            flags=("u" if self._frontier > sort_key else "") + ("" if subjects else "o"),
            newest=newest,
            extra=list(closeness),
        )
        start, end = documents.sortable(claim.start), documents.sortable(claim.end)
        known = documents.sortable(self.snapshot.state.now)
        found = [
            document
            for document in result.documents
            if document[documents.START] < end
            and not documents.is_spent(document, start, known)
            and document[documents.SORT_KEY] != sort_key
        ]
        rarity = rarities({word: result.counts[word] for word in weights}, result.total)
        scores = bm25(found, {word: weight * rarity[word] for word, weight in weights.items()})
        tiers = _tiers(found, exact, topic, slots, subjects)
        ranked = sorted(
            (
                (
                    tier,
                    score + _MEANING_WEIGHT * closeness.get(document[documents.SORT_KEY], 0.0),
                    -abs(documents.instant_of(document) - claim.start),
                    document,
                )
                for tier, score, document in zip(tiers, scores, found, strict=True)
            ),
            reverse=True,
        )
        # Each set of readers has its own places, or hidden claims would crowd out visible ones.
        by_readers: dict[frozenset[str], list[Any]] = {audience(entry.tags): []}
        for row in ranked:
            by_readers.setdefault(audience(documents.tags_of(row[-1])), []).append(row)
        lists = self._ranked[claim.id] = [
            [
                (documents.id_of(document), document, tier == _BY_RULE)
                for tier, _, _, document in self._with_other_types(rows)
                if tier == _BY_RULE or number < _MOST_AUDIENCES_JUDGED
            ]
            for number, rows in enumerate(by_readers.values())
        ]
        return [entry_id for own in lists for entry_id, _, _ in own[: self.size + 2]]

    def shortlist(self, fold: Fold, claim: Header) -> dict[str, Document]:
        """One member of each of the nearest classes that hold while the claim does, best first."""
        lists = (self._nearest(fold, claim, ranked) for ranked in self._ranked[claim.id])
        return {entry_id: document for chosen in lists for entry_id, document in chosen.items()}

    def _nearest(self, fold: Fold, claim: Header, ranked: list[_Candidate]) -> dict[str, Document]:
        own = fold.class_of(claim.id)
        when = own.held(next(node for node in own.nodes if node.header.id == claim.id))
        passed = {own.id, *fold.kept_apart(own)}
        chosen, room = {}, self.size
        for position, (entry_id, document, by_rule) in enumerate(ranked):
            if not room:
                break
            if position % (self.size + 2) == 0:
                self.snapshot.load(row[0] for row in ranked[position : position + self.size + 2])
            node, folded = fold.node(entry_id), fold.class_of(entry_id)
            if node is None or node.retracted or folded.id in passed:
                continue
            # A later claim that is still waiting will meet this one in its own turn.
            if (node.pending and node.header.seq > claim.seq) or not fold.source.body(entry_id):
                continue
            if around(folded.claimed, claim.start) or intersect(folded.claimed, when):
                passed.add(folded.id)
                chosen[entry_id] = document
                room -= not by_rule
        return chosen

    def _words(self, entry: Entry) -> dict[str, float]:
        own = words(entry.statement)
        if entry.claim_type == "deadline":
            # The date is what differs between two versions of a deadline.
            own = list(rules.deadline(entry, self.zone).obligation) or own
        related = words(" ".join(self._related(entry))) if self._related else []
        weights = dict.fromkeys(related[:_MOST_WORDS], _RELATED_WEIGHT)
        return weights | dict.fromkeys(list(dict.fromkeys(own))[:_MOST_WORDS], 1.0)

    def _closeness(self, entry: Entry, newest: int) -> dict[bytes, float]:
        if providers.configured("EMBEDDER") is None:
            return {}
        return similar.near_claim(self.snapshot, entry.statement, 4 * self.size, newest)

    def _with_other_types(self, ranked: list[tuple[int, float, int, Document]]) -> list[Any]:
        """A full slot makes room for a few better matches that were typed differently."""
        in_slot = [row for row in ranked if row[0] >= _IN_SLOT]
        if len(in_slot) < self.size:
            return ranked
        kept = max(self.size - _ROOM_FOR_OTHER_TYPES, 1)
        weakest = in_slot[self.size - 1][1]
        better = [row for row in ranked if row[0] == _SAME_SUBJECT and row[1] > weakest]
        better = better[: self.size - kept]
        return ranked[:kept] + better + [row for row in ranked[kept:] if row not in better]


def _tiers(found: list[Document], *groups: list[str]) -> list[int]:
    exact, topic, slots, subjects = ([documents.needle(term) for term in terms] for terms in groups)
    tiers = []
    for document in found:
        shared = [wanted for wanted in subjects if wanted in document]
        in_slot = shared and any(wanted in document for wanted in slots)
        ruled = (exact + topic) if in_slot or not subjects else exact if shared else exact[1:]
        if any(wanted in document for wanted in ruled):
            tiers.append(_BY_RULE)
        else:
            tiers.append(_IN_SLOT if in_slot else _SAME_SUBJECT if shared else _OTHER)
    return tiers
