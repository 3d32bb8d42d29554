"""Chooses a sheet's claims: Redis proposes, the fold decides, and the gate runs before the cut."""

from __future__ import annotations

import heapq
import logging
from collections import Counter
from typing import NamedTuple

from belief_journal import providers
from belief_journal.core.claim import Claim
from belief_journal.core.decay import weight_of
from belief_journal.core.fold import Fold, Status
from belief_journal.core.gate import admits
from belief_journal.core.spans import FOREVER, to_datetime
from belief_journal.core.view import View
from belief_journal.embeddings import similar
from belief_journal.exceptions import JournalUnavailable
from belief_journal.interruptions import pass_on
from belief_journal.reading.class_cache import ClassCache
from belief_journal.reading.request import Request, prefilter
from belief_journal.reading.visible import VisibleSearch
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.search.ranking import Scored, rank, rarities
from belief_journal.search.terms import words
from belief_journal.store import search, turns
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

_WHOLE_LISTS = 400
_MOST_WORDS = 64
_NEAREST = 100
_MOST_TURNS = 1000

_COUNTED_BY_STATE = {
    documents.RETRACTED: "retracted_dropped",
    documents.SUPERSEDED: "superseded_collapsed",
}
_COUNTED_BY_STATUS = {
    Status.retracted: "retracted_dropped",
    Status.superseded: "superseded_collapsed",
    Status.outranked: "superseded_collapsed",
}

_Groups = dict[str, list[str]]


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
        self._weights: dict[str, float] = {}
        self._words = list(dict.fromkeys(words(request.query)))[:_MOST_WORDS]
        self._words += [documents.hint_term(word) for word in self._words]
        self._closeness = self._nearest()
        self._is_search = bool(self._words or self._closeness)
        if request.query.strip() and not self._is_search:
            self.warnings.append("the query has no word to search by; showing the latest claims")

        groups = self._groups()
        self._filters = [
            [documents.needle(t) for t in groups[name]] for name in "st" if name in groups
        ]
        few = max(request.limit * request.policy["gate_overfetch_multiplier"], 8)
        if not request.gate and not self._is_search:
            few = request.limit + 8
        earliest = min(
            (t for t in (request.as_of, request.known_at) if t is not None), default=None
        )
        pivot = b"" if request.as_of is None else documents.sortable(request.as_of + 1)
        (self._fill_visible if request.bound else self._fill)(groups, few, pivot, earliest)
        if request.known_at is None and (waiting := self._waiting_turns()):
            self.warnings.append(
                f"{waiting} deferred turns wait for a worker, so what they say is not on this sheet"
            )
        self.picks = sorted(self.picks, key=lambda pick: pick[:2], reverse=True)[: request.limit]

    def _fix_position(self) -> None:
        """Follows the first search, whose reply says where the journal stands."""
        request, now = self.request, self.snapshot.state.now
        self.view = View.asked(
            Fold(self.snapshot, FOREVER if request.known_at is None else request.known_at),
            now if request.as_of is None else request.as_of,
            request.policy["prefer"],
            request.gate,
            request.subjects,
            request.claim_types,
        )
        self.now = self.view.at if request.now is None else request.now
        self._class_cache = ClassCache(self.snapshot, self.view)

    def _waiting_turns(self) -> int:
        snapshot, gate = self.snapshot, self.request.gate
        if not (gate and snapshot.state.turns):
            return snapshot.state.turns
        snapshot.load_bodies(ids := turns.ids(snapshot.store, _MOST_TURNS))
        return sum(admits(gate, snapshot.body(entry_id)) for entry_id in ids)

    def _groups(self) -> _Groups:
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
            return similar.nearest(
                self.snapshot, request.query, count, could_show, gated=bool(request.gate)
            )
        except JournalUnavailable:
            raise
        except Exception as error:
            pass_on(error)
            logger.warning("The embedder failed (%s).", type(error).__name__)
            self.warnings.append("the embedder failed; ranked by words alone")
            return {}

    def _fill(self, groups: _Groups, few: int, pivot: bytes, earliest: int | None) -> None:
        limit, backfills = self.request.limit, self.request.policy["max_backfill_pulls"]
        result = search.propose(
            self.snapshot,
            groups,
            few=few,
            budget=_WHOLE_LISTS if self._is_search else few,
            pivot=pivot,
            earliest=earliest,
            flags="to" if self._is_search else "t",
            extra=list(self._closeness),
        )
        self._fix_position()
        if not self.request.gate:
            self._weights = rarities({w: result.counts[w] for w in self._words}, result.total)
        now = self.snapshot.state.now
        since = now if earliest is None else min(now, earliest)
        more = search.older(self.snapshot, groups, result.frontier, few, since)
        while True:
            rejected, found = self.counts["gate_rejected"], len(self.picks)
            self._take(self._live(self._ranked(result.documents, result.frontier)))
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

    def _fill_visible(self, groups: _Groups, few: int, pivot: bytes, earliest: int | None) -> None:
        """For a bound reader, whose every score, count and warning follows from what it may see."""
        snapshot, own = self.snapshot, self.request.gate[0]
        groups = {"n": groups[search.GATE], **groups}
        groups[search.GATE] = [documents.tag_term(tag) for tag in own.tags]
        found = VisibleSearch(snapshot, groups, few=few, pivot=pivot, earliest=earliest)
        self._fix_position()
        # The lists of a reader who needs several tags together hold hidden claims too.
        if own.match == "any" or len(own.tags) == 1:
            self._live([(0.0, d) for d in self._admitted(self._matching(found.first))])
        could_show, at = (
            prefilter(self.request, snapshot.state.now),
            documents.sortable(self.view.at),
        )
        near = search.documents_at(snapshot.store, list(self._closeness)) if self._closeness else []
        for page, more in found.pages(lambda d: d[documents.START] <= at and could_show(d), near):
            self._take(self._ranked(page, b"\0" if more else b""))
            if len(self.picks) >= self.request.limit or not more:
                break

    def _matching(self, found: list[Document]) -> list[Document]:
        for wanted in (*self._filters, *filter(None, [[*map(documents.needle, self._words)]])):
            found = [d for d in found if any(term in d for term in wanted)]
        return found

    def _admitted(self, found: list[Document]) -> list[Document]:
        for rule in self.request.gate:
            tags = [documents.needle(documents.tag_term(tag)) for tag in rule.tags]
            fits = all if rule.match == "all" else any
            found = [d for d in found if fits(documents.has(d, tag) for tag in tags)]
        return found

    def _ranked(self, proposed: list[Document], frontier: bytes) -> list[Scored]:
        """Those that were not ranked before. Without a `frontier`, no others will follow."""
        self.counts["assembles"] += 1
        found = [d for d in proposed if d[documents.SORT_KEY] not in self._documents]
        for wanted in self._filters:
            found = [c for c in found if any([term in c for term in wanted])]  # noqa: C419
        if not self._is_search:
            # Below the frontier there may be later claims that the next search will find.
            found = [document for document in found if document >= frontier]
        if frontier:
            self._documents.update([document[documents.SORT_KEY] for document in found])
        if self.request.gate:
            visible = self._admitted(found)
            self.counts["gate_rejected"] += len(self._matching(list({*found} - {*visible})))
            found = visible
        if not self._is_search:
            return [(0.0, document) for document in sorted(found, reverse=True)]
        if not self._weights:
            # Behind a gate, a word is as rare as it is among the matches that the reader may see.
            having = {w: sum(documents.needle(w) in d for d in found) for w in self._words}
            self._weights = rarities(having, len(found)) if found else {}
        return rank(found, self._weights, self._closeness, by_position=not self.request.gate)

    def _live(self, ranked: list[Scored]) -> list[Scored]:
        """Counts those whose documents show that they do not hold, and gives the rest."""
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
