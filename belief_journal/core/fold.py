"""The one fold: whether an entry holds at an instant, as known at another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from belief_journal.core import kinds
from belief_journal.core.classes import Closure, FoldedClass, Node, divide, standing
from belief_journal.core.spans import FOREVER, Spans, around, end_of, intersect, subtract
from belief_journal.core.stored import (
    CALLER,
    KEYED,
    MISRECORDED,
    OUTVOTED,
    RECONCILER,
    Body,
    Header,
)

PREFERENCES = ("self-stated", "recent", "confirmed")


class EntrySource(Protocol):
    """A journal at one position. It always gives the same answers."""

    erased_through: int

    def headers(self, entry_id: str) -> Sequence[Header]:
        """The entry and the annotations filed under it, in order. Empty if there is none."""
        ...

    def body(self, entry_id: str) -> Body | None: ...


class Status(StrEnum):
    holds = "holds"
    erased = "erased"
    retracted = "retracted"
    superseded = "superseded"
    outranked = "outranked"  # Another correction of the same claim is preferred.
    outvoted = "outvoted"
    not_yet = "not-yet"
    expired = "expired"


class FoldedDisjunct(NamedTuple):
    """A `disjoin`, or the `supersede` of an outvoted class, and when both sides are in play."""

    header: Header
    sides: tuple[FoldedClass, FoldedClass]
    overlap: Spans

    def is_open(self, now: int) -> bool:
        """It waits for review for as long as both sides are, or will be, in play."""
        return end_of(self.overlap) > now


class Fold:
    """A journal as it was known at one instant. It reads only what a question touches."""

    def __init__(self, source: EntrySource, known_at: int = FOREVER) -> None:
        self.source = source
        self.known_at = known_at
        self._nodes: dict[str | None, Node | None] = {}
        self._families: dict[str, list[Node]] = {}
        self._classes: dict[str | None, FoldedClass] = {}
        self._leaders: dict[tuple[FoldedClass, int, str], list[FoldedClass]] = {}

    def forget(self, header: Header) -> None:
        """Drops what a new annotation in the source has made stale."""
        self._leaders.clear()
        for entry_id in (header.id, *header.under):
            self._nodes.pop(entry_id, None)
            for node in self._families.get(entry_id, ()):
                self._families.pop(node.header.id, None)
                self._classes.pop(node.header.id, None)
        # Only a person's annotation can void a winner or extend a chain, which reaches further.
        if header.target and header.origin != RECONCILER:
            self._classes.clear()

    def node(self, entry_id: str | None) -> Node | None:
        if entry_id not in self._nodes:
            headers = self.source.headers(entry_id) if entry_id else ()
            if self.known_at < FOREVER and headers:
                known = headers[0].recorded <= self.known_at
                headers = [header for header in headers if known and self.is_known(header)]
            self._nodes[entry_id] = Node(headers, self.source.erased_through) if headers else None
        return self._nodes[entry_id]

    def consulted(self) -> frozenset[str]:
        """The entries that the answers so far rest on."""
        return frozenset(filter(None, self._nodes))

    def is_known(self, header: Header) -> bool:
        return header.recorded - header.lag <= self.known_at or header.kind == kinds.ERASE

    def family(self, entry_id: str | None) -> list[Node]:
        """The entries that standing merges join to this one, itself included."""
        if entry_id is None or (first := self.node(entry_id)) is None:
            return []
        if entry_id not in self._families:
            family = self._families[entry_id] = [first]
            for node in family:
                for edge in node.edges:
                    if edge.kind == kinds.MERGE:
                        for end in edge.under:
                            if end not in self._families and (joined := self.node(end)):
                                self._families[end] = family
                                family.append(joined)
        return self._families[entry_id]

    def class_of(self, entry_id: str | None) -> FoldedClass:
        """The class of a claim. That of an entry which is not known has no members."""
        if entry_id not in self._classes:
            family = self.family(entry_id)
            if not family:
                return _NOTHING
            closures = [c for header in _closing(family) for c in self._in_force(header)]
            plain = len(family) == 1 and not closures
            for folded in [FoldedClass(family, {})] if plain else divide(family, closures):
                for node in folded.nodes:
                    self._classes[node.header.id] = folded
        return self._classes[entry_id]

    def classes_of(self, entry_ids: Iterable[str]) -> list[FoldedClass]:
        """The classes of some claims, each once."""
        return list({(folded := self.class_of(i)).id: folded for i in entry_ids}.values())

    def is_void(self, entry_id: str | None) -> bool:
        """Whether every entry that says this was retracted. Erasure voids nothing."""
        node = self.node(entry_id)
        return node is None or (node.retracted and all(n.retracted for n in self.family(entry_id)))

    def is_undone(self, header: Header) -> bool:
        """Whether an entry was retracted or, if it is a disjunct, settled."""
        node = self.node(header.under[0] if header.under else header.id)
        return node is not None and (header in node.undone if header.under else node.retracted)

    def _in_force(self, header: Header) -> Iterator[Closure]:
        """A closure whose winner stands. A caller's passes to what replaced a retracted winner."""
        links, seen = [(header.start, header)], {header.id}
        for at, link in links:
            if link.other and not self.is_void(link.other):
                yield Closure(at, link.end, link.other, header)
            elif link.origin in (CALLER, KEYED):
                for onward in _closing(self.family(link.other)):
                    if onward.id not in seen and onward.origin in (CALLER, KEYED):
                        seen.add(onward.id)
                        links.append((max(at, onward.start), onward))

    def outvotes(self, folded: FoldedClass) -> list[tuple[Header, Spans]]:
        """The contests that this class is losing, and for how long each winner holds."""
        found = []
        for edge in folded.edges:
            if edge.rule == OUTVOTED and self.class_of(edge.target) is folded:
                winner = self.class_of(edge.other)
                reach = winner.cover(node for node in winner.nodes if not node.retracted)
                if winner is not folded:
                    found.append((edge, intersect(reach, [(edge.start, FOREVER)])))
        return found

    def spans(self, folded: FoldedClass) -> Spans:
        """When a class holds."""
        if not folded.edges:
            return folded.claimed
        return subtract(folded.claimed, (s for _, spans in self.outvotes(folded) for s in spans))

    def rivals(self, folded: FoldedClass) -> list[FoldedClass]:
        """Other corrections that callers made to a claim which this class corrects."""
        everyone = (
            rival for loser in self._corrected(folded) for rival in self._corrections(loser)
        )
        return [rival for rival in everyone if rival is not folded]

    def against_rivals(
        self, folded: FoldedClass, at: int, prefer: str
    ) -> tuple[FoldedClass | None, list[FoldedClass]]:
        """The rival that is preferred to this class at an instant, and those that tie with it."""
        tied = []
        for loser in self._corrected(folded):
            if (key := (loser, at, prefer)) not in self._leaders:
                scored = [(_preference(c, at, prefer), c) for c in self._corrections(loser)]
                best = max(score for score, _ in scored)
                self._leaders[key] = [rival for score, rival in scored if score == best]
            if folded not in self._leaders[key]:
                return self._leaders[key][0], []
            tied += [rival for rival in self._leaders[key] if rival is not folded]
        return None, tied

    def _corrected(self, folded: FoldedClass) -> list[FoldedClass]:
        own = (e for e in folded.edges if _is_correction(e) and self.class_of(e.other) is folded)
        return [loser for edge in own if (loser := self.class_of(edge.target)) is not folded]

    def _corrections(self, loser: FoldedClass) -> list[FoldedClass]:
        own = (e for e in loser.edges if _is_correction(e) and self.class_of(e.target) is loser)
        return [c for c in dict.fromkeys(self.class_of(e.other) for e in own) if c is not loser]

    def holding(self, folded: FoldedClass, at: int, prefer: str) -> list[Node]:
        """The members by which a class holds at an instant. Empty if it does not."""
        if not around(self.spans(folded), at):
            return []
        if folded.edges and self.against_rivals(folded, at, prefer)[0]:
            return []
        if len(folded.members) == 1:
            return folded.members
        return [node for node in folded.members if around(folded.held(node), at)]

    def status(self, node: Node, at: int, prefer: str) -> Status:
        """Whether a claim holds at an instant, and if not, the first reason why."""
        folded = self.class_of(node.header.id)
        if node.erased:
            return Status.erased
        if node.retracted:
            return Status.retracted
        if any(c.at <= at < c.until for c in folded.closures.get(node.header.id, ())):
            return Status.superseded
        if not node.header.start <= at < node.header.end:
            return Status.not_yet if at < node.header.start else Status.expired
        if not around(self.spans(folded), at):
            return Status.outvoted
        return Status.holds if self.holding(folded, at, prefer) else Status.outranked

    def disjuncts(self, folded: FoldedClass) -> list[FoldedDisjunct]:
        """The unsettled disjuncts and contests that a class is a side of."""
        found = []
        for edge in folded.edges:
            if edge.kind == kinds.DISJOIN or edge.rule == OUTVOTED:
                first, second = self.class_of(edge.target), self.class_of(edge.other)
                own = self.spans(first)
                if edge.rule == OUTVOTED:
                    own = intersect(first.claimed, [(edge.start, FOREVER)])
                overlap = [] if first is second else intersect(own, self.spans(second))
                found.append(FoldedDisjunct(edge, (first, second), overlap))
        return found

    def kept_apart(self, folded: FoldedClass) -> set[str]:
        """The classes that a person has decided about, by retracting or settling an edge."""
        found, queue = {folded.id}, [folded]
        for side in queue:
            for edge in (edge for node in side.nodes for edge in node.overruled):
                # A large tangle has no edge for every pair, and was settled as a whole.
                onward = edge.kind == kinds.DISJOIN and self._in_large_tangle(edge)
                for other in map(self.class_of, edge.under if onward or side is folded else ()):
                    if other.id not in found:
                        found.add(other.id)
                        queue += [other] if onward else []
        return found - {folded.id}

    def _in_large_tangle(self, edge: Header) -> bool:
        ends = filter(None, map(self.node, edge.under))
        return any(h.kind == kinds.DISJOIN and h.covers for end in ends for h in end.overruled)

    def dependents(self, entry_ids: Iterable[str]) -> set[str]:
        """The claims that may hold differently after these ones were annotated."""
        found: set[str] = set()
        expanded: set[str] = set()
        queue = [(entry_id, True) for entry_id in entry_ids]
        for entry_id, annotated in queue:
            if entry_id in expanded or (entry_id in found and not annotated):
                continue
            family = [node for node in self.family(entry_id) if node.header.kind == kinds.ASSERT]
            found.update(node.header.id for node in family)
            # A loser passes a change on only to those that wait for it, or through a void link.
            onward = annotated or self.is_void(entry_id)
            if onward:
                expanded.update(node.header.id for node in family)
            queue += [
                (edge.target, False)
                for node in family
                for edge in node.edges
                if edge.kind == kinds.SUPERSEDE and edge.other == node.header.id and edge.target
                if onward or edge.rule == OUTVOTED
            ]
        return found


def _closing(family: list[Node]) -> list[Header]:
    return [
        edge
        for node in family
        for edge in node.edges
        if edge.kind == kinds.SUPERSEDE and edge.target == node.header.id and edge.rule != OUTVOTED
    ]


def _is_correction(edge: Header) -> bool:
    return edge.kind == kinds.SUPERSEDE and edge.origin == CALLER and edge.rule != MISRECORDED


def _preference(folded: FoldedClass, at: int, prefer: str) -> tuple[int, ...]:
    # A rival that was replaced or erased since still counts: what it beat does not come back.
    begun = [n for n in folded.nodes if not n.retracted and n.header.start <= at < n.header.end]
    if not begun:
        return ()
    own = standing(begun, at)
    first = {"self-stated": own.stated, "confirmed": own.confirmations}.get(prefer, 0)
    return first, own.latest


_NOTHING = FoldedClass([Node([Header(0, 0, 0, "", kinds.ASSERT)], erased_through=0)], {})
