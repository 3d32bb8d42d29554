"""When each of some beliefs held, and how they bear on each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from belief_journal.core.classes import FoldedClass, by_rank
from belief_journal.core.fold import Status
from belief_journal.core.spans import Spans, intersect, subtract, union
from belief_journal.core.stored import Header
from belief_journal.reading.browse.browser import Browser
from belief_journal.search import documents
from belief_journal.store.search import every


class Lane(NamedTuple):
    """One class over valid time."""

    class_id: str
    claim: Header
    """The entry that speaks for it."""
    start: int
    status: Status
    pending: bool
    """The reconciler has yet to see any of it, so it may still close others or be closed."""
    held: Spans
    disputed: Spans
    outvoted: Spans
    retracted: Spans
    said: list[int]
    """Each time that it was said or confirmed."""
    replaced: list[tuple[int, str]]
    """When, and by which class."""
    opposed: list[str]


def holding(browser: Browser, terms: Sequence[str], at: int, most: int) -> list[Header]:
    """The latest claims that have every term and may hold at an instant, however old they are."""
    known = min(browser.fold.known_at, browser.snapshot.state.now)
    instants = documents.sortable(at), documents.sortable(known)
    groups = {str(index): [term] for index, term in enumerate(terms)}
    found = (
        documents.id_of(document)
        for document in every(browser.snapshot, groups, min(at, known))
        if document[documents.START] <= instants[0] and not documents.is_spent(document, *instants)
    )
    browser.open(ids := list(islice(found, most)))
    return [header for i in ids if (header := browser.header(i))]


def lanes(browser: Browser, claims: Sequence[Header]) -> list[Lane]:
    """A lane for each class. Those that replace or oppose each other stand together."""
    classes = browser.fold.classes_of(header.id for header in claims)
    found = [lane for folded in classes if (lane := _lane(browser, folded))]
    browser.snapshot.load_bodies(lane.claim.id for lane in found)
    return list(_grouped(sorted(found, key=lambda lane: (lane.start, lane.claim.seq))))


def _lane(browser: Browser, folded: FoldedClass) -> Lane | None:
    fold, view = browser.fold, browser.view
    nodes = folded.members or [node for node in folded.nodes if not node.erased]
    if not folded.id or not nodes:
        return None
    best = by_rank(fold.holding(folded, view.at, view.prefer) or nodes)[0]
    status = fold.status(best, view.at, view.prefer)
    held = [] if status is Status.outranked else fold.spans(folded)
    disjuncts = [disjunct for disjunct in fold.disjuncts(folded) if disjunct.overlap]
    closures = (c for node in folded.members for c in folded.closures.get(node.header.id, ()))
    return Lane(
        class_id=folded.id,
        claim=best.header,
        start=nodes[0].header.start,
        status=status,
        pending=any(node.shown_as_pending for node in nodes),
        held=held,
        disputed=intersect(held, union(span for d in disjuncts for span in d.overlap)),
        outvoted=subtract(folded.claimed, held),
        retracted=[] if folded.members else union((n.header.start, n.header.end) for n in nodes),
        said=sorted(header.start for node in nodes for header in (node.header, *node.confirms)),
        replaced=sorted({(c.at, fold.class_of(c.winner).id) for c in closures}),
        opposed=[side.id for d in disjuncts for side in d.sides if side is not folded],
    )


def _grouped(ordered: list[Lane]) -> Iterator[Lane]:
    neighbours: dict[str, set[str]] = {lane.class_id: set() for lane in ordered}
    for lane in ordered:
        for other in (*lane.opposed, *(winner for _, winner in lane.replaced)):
            if other in neighbours:
                neighbours[lane.class_id].add(other)
                neighbours[other].add(lane.class_id)
    done: set[str] = set()
    for first in ordered:
        if first.class_id not in done:
            group = [first.class_id]
            for class_id in group:
                group += neighbours[class_id].difference(group)
            done.update(group)
            yield from (lane for lane in ordered if lane.class_id in group)
