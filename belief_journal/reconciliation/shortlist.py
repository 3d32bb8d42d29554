"""Finds the few classes that a claim is worth comparing with."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import tzinfo
from typing import Any

from belief_journal import conf, providers
from belief_journal.core.aliases import Link
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import audience
from belief_journal.core.spans import around, intersect
from belief_journal.core.stored import KEYED, Header, to_entry
from belief_journal.embeddings import similar
from belief_journal.reconciliation import rules
from belief_journal.reconciliation.candidates import Candidate, Ranking, Terms, Tier
from belief_journal.reconciliation.naming import Naming
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.search.terms import words
from belief_journal.store.search import PROBE, propose
from belief_journal.store.snapshot import Snapshot

_WHOLE_LISTS = 96
_POSTINGS_PER_LONG_LIST = 8
_MOST_WORDS = 48
_RELATED_WEIGHT = 0.6
_MOST_AUDIENCES_JUDGED = 4


class Shortlister:
    """Ranks candidates once for a snapshot, so that planning again costs no further search."""

    def __init__(self, snapshot: Snapshot, judge: Any, zone: tzinfo) -> None:
        self.snapshot = snapshot
        self.zone = zone
        self.size = conf.settings().SHORTLIST_SIZE
        self._related = getattr(judge, "related", None)
        self._is_instant = bool(getattr(judge, "instant", False))
        self._ranked: dict[str, list[list[Candidate]]] = {}
        self._entries: dict[str, Entry] = {}
        self._frontier = snapshot.state.frontier
        self.naming = Naming(snapshot)

    def entry(self, entry_id: str) -> Entry:
        if entry_id not in self._entries:
            header = self.snapshot.headers(entry_id)[0]
            self._entries[entry_id] = self.naming.unified(
                to_entry(header, self.snapshot.body(entry_id))
            )
        return self._entries[entry_id]

    def search(self, claim: Header, newest: int) -> Iterable[str]:
        """Ranks the claims up to seq `newest`. Returns the ids that are worth loading ahead."""
        entry, sort_key = self.entry(claim.id), documents.sort_key_of(claim)
        self._frontier = max(self._frontier, sort_key)
        key = entry.detail["key"] if claim.origin == KEYED else None
        terms = Terms.of(entry, key, self._words(entry), self.naming.every_name(entry))
        readers = [documents.tag_term(tag) for tag in sorted(audience(entry.tags))]
        closeness = self._closeness(entry, newest)
        result = propose(
            self.snapshot,
            {
                "e": [*terms.wording, *terms.key, *terms.topics, *readers, *terms.names],
                "s": [*terms.slots, *terms.subjects],
                "w": list(terms.words),
                PROBE: [] if self.naming.in_use else [documents.ANY_LINK],
            },
            budget=_WHOLE_LISTS,
            few=max(_POSTINGS_PER_LONG_LIST, self.size),
            pivot=sort_key,
            ceiling=self._frontier + b"\0",
            earliest=claim.start,
            # With no subject to go by, a rival may share only words that many claims have.
            flags=("u" if self._frontier > sort_key else "") + ("x" if terms.subjects else "xo"),
            newest=newest,
            extra=list(closeness),
        )
        if result.counts.get(documents.ANY_LINK):
            self.naming.in_use = True
            self._entries.clear()
            return self.search(claim, newest)
        if "alias" in entry.detail and not Link(*entry.detail["alias"]).said:
            result = result._replace(documents=[])  # It is no claim to judge.
        start, end = documents.sortable(claim.start), documents.sortable(claim.end)
        known = documents.sortable(self.snapshot.state.now)
        found = [
            document
            for document in result.documents
            if document[documents.START] < end
            and not documents.is_spent(document, start, known)
            and document[documents.SORT_KEY] != sort_key
            and documents.CALLERS_LINK not in document
        ]
        ranking = Ranking(terms, result.counts, result.total)
        # Each set of readers has its own places, or hidden claims would crowd out visible ones.
        by_readers: dict[frozenset[str], list[Candidate]] = {audience(entry.tags): []}
        for candidate in ranking.rank(found, claim.start, closeness):
            tags = documents.tags_of(candidate.document)
            by_readers.setdefault(audience(tags), []).append(candidate)
        lists = self._ranked[claim.id] = [
            ranking.share_out(self._worth_asking(entry, ranked), self.size)
            if number < _MOST_AUDIENCES_JUDGED
            else [candidate for candidate in ranked if candidate.tier == Tier.by_rule]
            for number, ranked in enumerate(by_readers.values())
        ]
        return [entry_id for ranked in lists for entry_id in self._ids(ranked)]

    def shortlist(self, fold: Fold, claim: Header) -> dict[str, Document]:
        """One member of each of the nearest classes that hold while the claim does, best first."""
        lists = (self._nearest(fold, claim, ranked) for ranked in self._ranked[claim.id])
        return {entry_id: document for chosen in lists for entry_id, document in chosen.items()}

    def _nearest(self, fold: Fold, claim: Header, ranked: list[Candidate]) -> dict[str, Document]:
        own = fold.class_of(claim.id)
        when = own.held(next(node for node in own.nodes if node.header.id == claim.id))
        passed = {own.id, *fold.kept_apart(own)}
        chosen, room = {}, self.size
        for position, candidate in enumerate(ranked):
            if not room:
                break
            if position % (self.size + 2) == 0:
                self.snapshot.load(self._ids(ranked[position:]))
            entry_id = documents.id_of(candidate.document)
            node, folded = fold.node(entry_id), fold.class_of(entry_id)
            if node is None or node.retracted or folded.id in passed:
                continue
            # A later claim that is still waiting will meet this one in its own turn.
            if (node.pending and node.header.seq > claim.seq) or not fold.source.body(entry_id):
                continue
            if around(folded.claimed, claim.start) or intersect(folded.claimed, when):
                passed.add(folded.id)
                chosen[entry_id] = candidate.document
                room -= candidate.tier != Tier.by_rule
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

    def _worth_asking(self, entry: Entry, ranked: list[Candidate]) -> list[Candidate]:
        """An instant judge goes by words, so in a crowd it is spared the claims that share none.

        A deadline that names no obligation may still be any other of its slot.
        """
        if not self._is_instant or len(ranked) <= self.size:
            return ranked
        kept = Tier.in_slot if entry.claim_type == "deadline" else Tier.by_rule
        return [c for c in ranked if c.is_related or c.tier >= kept]

    def _ids(self, ranked: list[Candidate]) -> list[str]:
        """Those of the first few, to load in one round trip."""
        return [documents.id_of(candidate.document) for candidate in ranked[: self.size + 2]]
