"""Chooses a sheet's claims: Redis proposes, the fold decides, and the gate runs before the cut."""

from __future__ import annotations

import heapq
import logging
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from belief_journal import providers
from belief_journal.core.claim import Claim
from belief_journal.core.decay import weight_of
from belief_journal.core.fold import Fold, Status
from belief_journal.core.gate import admits
from belief_journal.core.spans import DAWN, FOREVER, to_datetime
from belief_journal.core.view import View
from belief_journal.embeddings import similar
from belief_journal.exceptions import JournalUnavailable
from belief_journal.interruptions import pass_on
from belief_journal.providers.errors import describe
from belief_journal.reading import aliases
from belief_journal.reading.class_cache import ClassCache
from belief_journal.reading.request import Request
from belief_journal.reading.screening import Screen, having
from belief_journal.reading.visible import VisibleSearch
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.search.ranking import Scored, rank, rarities
from belief_journal.store import search, turns
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

_WHOLE_LISTS = 400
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
    batch: int
    """Which search found it. A later one never goes before it, so that pages do not overlap."""


def select(snapshot: Snapshot, request: Request) -> Selection:
    """Most reads meet no alias, so the first search only notices whether this one does."""
    selection = Selection(snapshot, request)
    if not selection.links:
        return selection
    known = aliases.find(
        snapshot, selection.links, aliases.for_reader(request.gate), request.known_at
    )
    return Selection(snapshot, request.knowing(known))


class Selection:
    """One read. `picks` are the best claims, before their sides are added."""

    def __init__(self, snapshot: Snapshot, request: Request) -> None:
        self.snapshot, self.request, self.screen = snapshot, request, Screen(request)
        self.counts: Counter[str] = Counter()
        self.warnings: list[str] = []
        self.picks: list[Pick] = []
        self.links: list[str] = []
        """Terms under which there are aliases. If there are any, nothing was picked."""
        self.cut_short = False
        self.query = request.parsed()
        self._documents: set[bytes] = set()
        self._classes: set[str] = set()
        self._terms = self._present = self.query.terms

        cursor = request.cursor
        self._limit = request.limit + (cursor.passed if cursor else 0)
        self._breadth = cursor.breadth if cursor else request.limit
        self._below = cursor.below if cursor else b""
        self.weights = dict(zip(self._terms, cursor.weights if cursor else (), strict=False))
        if request.fixed:
            self.weights = dict.fromkeys(self._terms, 1.0)
        nearest = self._nearest()
        self._closeness = nearest.closeness if nearest else None
        self._alone = nearest.alone if nearest else 1.0
        self.is_search = bool(self._terms or self._closeness)
        if request.query.strip() and not self.is_search:
            self.warnings.append("the query has no word to search by; showing the latest claims")

        few = max(self._breadth * request.policy["gate_overfetch_multiplier"], 8)
        if not request.gate and not self.is_search:
            few = request.limit + 8
        instants = [t for t in (request.as_of, request.known_at) if t is not None]
        earliest = DAWN if self.screen.wants_echoes else min(instants, default=None)
        pivot = b"" if request.as_of is None else documents.sortable(request.as_of + 1)
        fill = self._fill_visible if request.bound else self._fill
        fill(self._groups(), few, self._below or pivot, earliest)
        if request.known_at is None and not request.fixed and (waiting := self._waiting_turns()):
            self.warnings.append(
                f"{waiting} deferred turns wait for a worker, so what they say is not on this sheet"
            )
        self.picks.sort(key=lambda pick: (-pick.batch, *pick[:2]), reverse=True)
        del self.picks[self._limit :]

    def _fix_position(self, counts: Mapping[str, int]) -> None:
        """Follows the first search, whose reply says where the journal stands."""
        request, now = self.request, self.snapshot.state.now
        self.links = [term for term in request.link_terms(self.query) if counts[term]]
        self.view = View.asked(
            Fold(self.snapshot, FOREVER if request.known_at is None else request.known_at),
            now if request.as_of is None else request.as_of,
            request.policy["prefer"],
            request.gate,
            request.subjects,
            request.claim_types,
            request.filters,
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
        groups = ({"w": self._terms} if self._terms else {}) | self.screen.groups
        if self.request.person and self._terms:
            # In a shared journal, the person's claims may be far down the lists of common words.
            groups["w"] = [*self._terms, documents.subject_term(self.request.person)]
        groups = groups or {"a": [documents.EVERYTHING]}
        if gate := self.request.gate:
            groups[search.GATE] = [documents.tag_term(tag) for tag in gate[-1].tags]
        return groups

    def _nearest(self) -> similar.Nearest | None:
        request = self.request
        if not request.query.strip() or providers.configured("EMBEDDER") is None:
            return None
        try:
            count = max(_NEAREST, 4 * self._breadth)
            could_show = self.screen.showable(self.snapshot.store.now())
            return similar.nearest(
                self.snapshot, request.query, count, could_show, gated=bool(request.gate)
            )
        except JournalUnavailable:
            raise
        except Exception as error:
            pass_on(error)
            logger.warning("The embedder failed (%s).", describe(error))
            self.warnings.append("the embedder failed; ranked by words alone")
            return None

    def _fill(self, groups: _Groups, few: int, pivot: bytes, earliest: int | None) -> None:
        request, limit = self.request, self._limit
        backfills = math.inf if request.cursor else request.policy["max_backfill_pulls"]
        result = search.propose(
            self.snapshot,
            groups | {search.PROBE: request.link_terms(self.query)},
            few=few,
            budget=_WHOLE_LISTS if self.is_search else few,
            pivot=pivot,
            ceiling=pivot if request.cursor else b"",
            earliest=earliest,
            flags=f"to{len(self.query.words)}" if self.is_search else "t",
            extra=list(self._closeness or ()),
        )
        self._fix_position(result.counts)
        self._present = [term for term in self._terms if result.counts[term]]
        if not request.gate:
            self._weigh(result.counts, result.total)
        now = self.snapshot.state.now
        since = now if earliest is None else min(now, earliest)
        more = search.older(self.snapshot, groups, result.frontier, few, since)
        while not self.links:
            rejected, found = self.counts["gate_rejected"], len(self.picks)
            self._take(self._ranked(result.documents, result.frontier))
            if len(self.picks) >= limit or not result.frontier:
                break
            # Searches for dead claims are free. Only those that the gate made short are capped.
            if (
                self.counts["gate_rejected"] - rejected >= limit - found
                and (backfills := backfills - 1) < 0
            ):
                self.cut_short = True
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
        probes = self.request.link_terms(self.query)
        found = VisibleSearch(
            snapshot, groups, probes, few=few, pivot=pivot, earliest=earliest, ceiling=self._below
        )
        self._fix_position(found.counts)
        if self.links:
            return
        # The lists of a reader who needs several tags together hold hidden claims too.
        if own.match == "any" or len(own.tags) == 1:
            self._live(self.screen.admitted(self._matching(self.screen.asked_for(found.first))))
        near = search.documents_at(snapshot.store, list(self._closeness)) if self._closeness else []
        for page, more in found.pages(self.screen.showable(snapshot.state.now), near):
            self._take(self._ranked(page, b"\0" if more else b""))
            if len(self.picks) >= self._limit or not more:
                break

    def _weigh(self, counts: Mapping[str, int], total: int) -> None:
        """A term that the first search did not meet counts as one that a single claim has."""
        if total and not self.weights:
            self.weights = rarities({term: counts[term] or 1 for term in self._terms}, total)

    def _matching(self, found: list[Document]) -> list[Document]:
        if not self.is_search:
            return found
        by_words = set(having(found, self._present))
        near = {key for key, close in (self._closeness or {}).items() if close > self._alone}
        return [d for d in found if d in by_words or d[documents.SORT_KEY] in near]

    def _ranked(self, proposed: list[Document], frontier: bytes) -> list[Scored]:
        """Those that were not ranked before. Without a `frontier`, no others will follow."""
        self.counts["assembles"] += 1
        found = [d for d in proposed if d[documents.SORT_KEY] not in self._documents]
        found = self.screen.asked_for(found)
        if not self.is_search:
            # Below the frontier there may be later claims that the next search will find.
            found = [document for document in found if document >= frontier]
        if frontier:
            self._documents.update([document[documents.SORT_KEY] for document in found])
        if self.request.gate:
            visible = self.screen.admitted(found)
            self.counts["gate_rejected"] += len(self._matching(list({*found} - {*visible})))
            found = visible
            # Behind a gate, a word is as rare as it is among the matches that the reader may see.
            found = self._matching(found)
            self._weigh({t: len(having(found, [t])) for t in self._terms}, len(found))
        found = self._live(self._matching(found))
        if not self.is_search:
            return [(0.0, document) for document in sorted(found, reverse=True)]
        return rank(found, self.query, self.weights, self._closeness)

    def _live(self, found: list[Document]) -> list[Document]:
        """Counts those whose documents show that they do not hold, and gives the rest."""
        live = self.screen.unspent(found, self.snapshot.state.now)
        for document in {*found} - {*live} if len(live) < len(found) else ():
            if (state := document[documents.STATE]) != documents.ECHO:
                self.counts[_COUNTED_BY_STATE.get(state, "validity_excluded")] += 1
        return live

    def _take(self, ranked: list[Scored]) -> None:
        position, stride = 0, 1
        while position < len(ranked) and not self._is_full(ranked[position][0]):
            size = max(self._limit - len(self.picks), 1) * stride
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
        limit = self._limit
        if len(self.picks) < limit or not (self.request.decay and self.is_search and limit):
            return len(self.picks) >= limit
        return heapq.nlargest(limit, [pick.score for pick in self.picks])[-1] >= best_left

    def _offer(self, score: float, document: Document, entry_id: str) -> None:
        view, decay, batch = self.view, self.request.decay, self.counts["assembles"]
        if cached := self._class_cache.find(entry_id):
            if cached.class_id not in self._classes:
                weight = weight_of(decay, cached.evidence, to_datetime(self.now))
                self._admit(cached.class_id, Pick(score, document, cached.claim, weight, batch))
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
        if not (self._below and self._was_shown(claim)):
            weight = view.weight(claim.entry_id, decay, self.now)
            self._admit(folded.id, Pick(score, document, claim, weight, batch))

    def _was_shown(self, claim: Claim) -> bool:
        """Whether a later wording of it, or a side that it comes with, was on an earlier page."""
        view = self.view
        return any(
            documents.sort_key_of(node.header) >= self._below and view.fits(node, body)
            for side in view.with_sides(claim)
            for node in view.fold.holding(view.fold.class_of(side.entry_id), view.at, view.prefer)
            if view.sees(node) and (body := self.snapshot.body(node.header.id))
        )

    def _admit(self, class_id: str, pick: Pick) -> None:
        self._classes.add(class_id)
        if pick.weight == 0:
            self.counts["decayed"] += 1
        else:
            self.counts["admitted"] += 1
            weighed = pick if pick.weight is None else pick._replace(score=pick.score * pick.weight)
            self.picks.append(weighed)
