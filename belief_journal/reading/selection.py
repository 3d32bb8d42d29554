"""Chooses a sheet's claims: Redis proposes, the fold decides, and the gate runs before the cut."""

from __future__ import annotations

import heapq
import logging
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from belief_journal import providers
from belief_journal.core.claim import Claim
from belief_journal.core.decay import weight_of
from belief_journal.core.fold import Fold, Status
from belief_journal.core.spans import FOREVER, to_datetime
from belief_journal.core.view import View
from belief_journal.embeddings import similar
from belief_journal.exceptions import JournalUnavailable
from belief_journal.reading.class_cache import ClassCache
from belief_journal.reading.request import Request, prefilter
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.search.ranking import Scored, rank, rarities
from belief_journal.search.terms import words
from belief_journal.store import search
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

_WHOLE_LISTS = 400
_MOST_WORDS = 64
_NEAREST = 100

_COUNTED_BY_STATE = {
    documents.RETRACTED: "retracted_dropped",
    documents.SUPERSEDED: "superseded_collapsed",
}
_COUNTED_BY_STATUS = {
    Status.retracted: "retracted_dropped",
    Status.superseded: "superseded_collapsed",
    Status.outranked: "superseded_collapsed",
}


class Pick(NamedTuple):
    score: float
    document: Document
    claim: Claim
    weight: float | None


class Selection:
    """One read. `picks` are the best claims, at most `limit`, before their sides are added."""

    def __init__(self, snapshot: Snapshot, request: Request) -> None:
        self.snapshot = snapshot
        self.request = request
        self.counts: Counter[str] = Counter()
        self.warnings: list[str] = []
        self.picks: list[Pick] = []
        self._documents: set[bytes] = set()
        self._classes: set[str] = set()
        self._words = list(dict.fromkeys(words(request.query)))[:_MOST_WORDS]
        self._closeness = self._nearest()
        self._is_search = bool(self._words or self._closeness)
        if request.query.strip() and not self._is_search:
            self.warnings.append("the query has no word to search by; showing the latest claims")

        groups = self._groups()
        few = max(request.limit * request.policy["gate_overfetch_multiplier"], 8)
        if not request.gate and not self._is_search:
            few = request.limit + 8
        instants = [t for t in (request.as_of, request.known_at) if t is not None]
        result = search.propose(
            snapshot,
            groups,
            few=few,
            budget=_WHOLE_LISTS if self._is_search else few,
            pivot=b"" if request.as_of is None else documents.sortable(request.as_of + 1),
            earliest=min(instants, default=None),
            flags="to" if self._is_search else "t",
            extra=list(self._closeness),
        )
        now = snapshot.state.now
        self.view = View.asked(
            Fold(snapshot, FOREVER if request.known_at is None else request.known_at),
            now if request.as_of is None else request.as_of,
            request.policy["prefer"],
            request.gate,
            request.subjects,
            request.claim_types,
        )
        self.now = self.view.at if request.now is None else request.now
        self._class_cache = ClassCache(snapshot, self.view)
        self._filters = [
            [documents.needle(t) for t in groups[name]] for name in "st" if name in groups
        ]
        self._weights = rarities({word: result.counts[word] for word in self._words}, result.total)
        self._fill(
            result, search.older(snapshot, groups, result.frontier, few, min([now, *instants]))
        )

    def _groups(self) -> dict[str, list[str]]:
        request = self.request
        groups = {
            "w": self._words,
            "s": [documents.subject_term(subject) for subject in request.subjects],
            "t": [documents.type_term(name) for name in request.claim_types],
        }
        groups = {name: terms for name, terms in groups.items() if terms}
        groups = groups or {"a": [documents.EVERYTHING]}
        if request.gate:
            groups[search.GATE] = [documents.tag_term(tag) for tag in request.gate[-1].tags]
        return groups

    def _nearest(self) -> dict[bytes, float]:
        request = self.request
        if not request.query.strip() or providers.configured("EMBEDDER") is None:
            return {}
        try:
            count = max(_NEAREST, 4 * request.limit)
            could_show = prefilter(request, self.snapshot.store.now())
            return similar.nearest(self.snapshot, request.query, count, could_show)
        except JournalUnavailable:
            raise
        except Exception as error:
            logger.warning("The embedder failed (%s).", type(error).__name__)
            self.warnings.append("the embedder failed; ranked by words alone")
            return {}

    def _fill(self, result: search.SearchResult, more: Iterator[search.SearchResult]) -> None:
        limit, backfills = self.request.limit, self.request.policy["max_backfill_pulls"]
        while True:
            self.counts["assembles"] += 1
            rejected, found = self.counts["gate_rejected"], len(self.picks)
            self._take(self._ranked(result))
            if len(self.picks) >= limit or not result.frontier:
                break
            # Searches for dead claims are free. Only those that the gate made short are capped.
            if (
                self.counts["gate_rejected"] - rejected >= limit - found
                and (backfills := backfills - 1) < 0
            ):
                self.warnings.append(
                    f"reader gate shortfall: {len(self.picks)} of {limit} claims were found "
                    "within max_backfill_pulls"
                )
                break
            result = next(more)
        self.picks = sorted(self.picks, key=lambda pick: pick[:2], reverse=True)[:limit]

    def _ranked(self, result: search.SearchResult) -> list[Scored]:
        found = [
            document
            for document in result.documents
            if document[documents.SORT_KEY] not in self._documents
        ]
        for wanted in self._filters:
            found = [c for c in found if any([term in c for term in wanted])]  # noqa: C419
        if self._is_search:
            ranked = rank(found, self._weights, self._closeness)
        else:
            # Below the frontier there may be later claims that the next search will find.
            ranked = [
                (0.0, document)
                for document in sorted(found, reverse=True)
                if document >= result.frontier
            ]
        if result.frontier:
            self._documents.update([document[documents.SORT_KEY] for _, document in ranked])
        for rule in self.request.gate:
            tags = [documents.needle(documents.tag_term(tag)) for tag in rule.tags]
            fits = all if rule.match == "all" else any
            visible = [pair for pair in ranked if fits(documents.has(pair[1], tag) for tag in tags)]
            self.counts["gate_rejected"] += len(ranked) - len(visible)
            ranked = visible
        at = documents.sortable(self.view.at)
        known = documents.sortable(min(self.view.fold.known_at, self.snapshot.state.now))
        live = []
        for pair in ranked:
            document = pair[1]
            if document[documents.START] <= at and not documents.is_spent(document, at, known):
                live.append(pair)
            elif document[documents.STATE] != documents.ECHO:
                self.counts[
                    _COUNTED_BY_STATE.get(document[documents.STATE], "validity_excluded")
                ] += 1
        return live

    def _take(self, ranked: list[Scored]) -> None:
        position, stride = 0, 1
        while position < len(ranked) and not self._is_full(ranked[position][0]):
            size = max(self.request.limit - len(self.picks), 1) * stride
            chunk = [
                (score, document, documents.id_of(document))
                for score, document in ranked[position:][:size]
            ]
            self.snapshot.load([i for _, _, i in chunk if not self._class_cache.find(i)])
            self.counts["chain_reads"] += len(chunk)
            for score, document, entry_id in chunk:
                if stride > 1 and self._is_full(score):
                    return
                self._offer(score, document, entry_id)
            position, stride = position + size, stride * 4

    def _is_full(self, best_left: float) -> bool:
        """Decay only lowers a score, so what is left cannot beat a pick above its own raw score."""
        limit = self.request.limit
        if len(self.picks) < limit or not (self.request.decay and self._is_search and limit):
            return len(self.picks) >= limit
        return heapq.nlargest(limit, [pick.score for pick in self.picks])[-1] >= best_left

    def _offer(self, score: float, document: Document, entry_id: str) -> None:
        view, decay = self.view, self.request.decay
        if cached := self._class_cache.find(entry_id):
            if cached.class_id not in self._classes:
                weight = weight_of(decay, cached.evidence, to_datetime(self.now))
                self._admit(cached.class_id, Pick(score, document, cached.claim, weight))
            return
        node, folded = view.fold.node(entry_id), view.fold.class_of(entry_id)
        if node is None or node.erased or folded.id in self._classes:
            return
        # A member that has ended neither finds its class nor ranks it.
        holds = node in view.fold.holding(folded, view.at, view.prefer)
        claim = view.claim(folded) if holds else None
        if claim is None:
            status = view.fold.status(node, view.at, view.prefer)
            self.counts[_COUNTED_BY_STATUS.get(status, "validity_excluded")] += 1
            return
        self._class_cache.keep_if_large(folded, claim)
        self._admit(
            folded.id, Pick(score, document, claim, view.weight(claim.entry_id, decay, self.now))
        )

    def _admit(self, class_id: str, pick: Pick) -> None:
        self._classes.add(class_id)
        if pick.weight == 0:
            self.counts["decayed"] += 1
        else:
            self.counts["admitted"] += 1
            weighed = pick if pick.weight is None else pick._replace(score=pick.score * pick.weight)
            self.picks.append(weighed)
