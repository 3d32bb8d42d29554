"""Each change of belief in a period, also those that a later one cancelled out."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass, by_rank
from belief_journal.core.fold import Fold
from belief_journal.core.spans import Spans, intersect, subtract, union
from belief_journal.core.stored import Header
from belief_journal.reading.changes import BELIEVED, DISPUTED, ENDED, compare
from belief_journal.store.search import scheduled
from belief_journal.store.snapshot import Snapshot

ERASED, SETTLED = "erased", "settled"
_BY_KIND = {kinds.DISJOIN: DISPUTED, kinds.ERASE: ERASED, kinds.SETTLE: SETTLED}
_LOG_PAGE = 250


class Event(NamedTuple):
    at: int
    kind: str
    claim_id: str | None
    """None where the cause tells it all."""
    cause: Header | None
    """None if time alone did it."""
    spans: Spans
    """The time that it came to be believed for, or no longer is."""


def events(snapshot: Snapshot, since: int, until: int, seqs: Sequence[int]) -> Iterator[Event]:
    """Those after `since` and up to `until`, latest first. It reads only as far as is asked.

    `seqs` are the journal's positions at the two instants.
    """
    until = min(until, snapshot.state.now)
    written = (e for write in _writes(snapshot, *seqs) for e in _of_write(snapshot, write))
    return heapq.merge(written, _of_time(snapshot, since, until), key=lambda event: -event.at)


def _writes(snapshot: Snapshot, low: int, high: int) -> Iterator[list[Header]]:
    write: list[Header] = []
    for top in range(high, low, -_LOG_PAGE):
        page = snapshot.log(max(top - _LOG_PAGE, low), min(_LOG_PAGE, top - low))
        snapshot.load(end for header in page for end in header.under or (header.id,))
        for header in reversed(page):
            if write and header.seq < write[-1].written_at:
                yield write
                write = []
            write.insert(0, header)
    if write:
        yield write


def _of_write(snapshot: Snapshot, write: Sequence[Header]) -> Iterator[Event]:
    steps, at = [h for h in write if h.kind not in kinds.BOOKKEEPING], write[0].recorded
    told: set[object] = set()
    for step in steps:
        # A claim that joins a tangle, or the settlement of one, is one change however many links.
        key = (step.kind, None if step.kind == kinds.SETTLE else step.target)
        if step.kind in _BY_KIND and key not in told:
            told.add(key)
            yield Event(at, _BY_KIND[step.kind], None, step, [])
    before, after = Fold(snapshot, at - 1), Fold(snapshot, write[-1].recorded)
    touched = [end for step in steps for end in step.under or (step.id,)]
    for folded in after.classes_of(sorted(before.dependents(touched) | after.dependents(touched))):
        nodes = folded.members or [node for node in folded.nodes if not node.erased]
        if not nodes:
            continue
        own = {node.header.id for node in folded.nodes}
        about = (step for step in steps if own.intersection(step.under or (step.id,)))
        cause = min(about, key=lambda step: step.kind in (kinds.MERGE, *_BY_KIND), default=steps[0])
        was, now = _held(before, folded), _held(after, folded)
        for kind, spans in ((BELIEVED, subtract(now, was)), (ENDED, subtract(was, now))):
            if spans:
                yield Event(at, kind, by_rank(nodes)[0].header.id, cause, spans)


def _held(fold: Fold, folded: FoldedClass) -> Spans:
    """When the entries of a class held in some fold, whichever classes they were in there."""
    own = {node.header.id for node in folded.nodes}
    return union(
        span
        for then in fold.classes_of(own)
        for span in intersect(
            fold.spans(then), then.cover(node for node in then.members if node.header.id in own)
        )
    )


def _of_time(snapshot: Snapshot, since: int, until: int) -> Iterator[Event]:
    snapshot.load(ids := scheduled(snapshot.store, since, until))
    due = defaultdict(list)
    for header in (found[0] for i in ids if (found := snapshot.headers(i))):
        for at in (header.start, header.end):
            if max(since, header.recorded) < at <= until:
                due[at].append(header.id)
    for at in sorted(due, reverse=True):
        for change in compare(snapshot, (), at - 1, at, due[at]):
            yield Event(at, change.kind, change.entry.id, None, [])
