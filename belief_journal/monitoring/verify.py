"""Compares what is derived from a journal's log with the log, and mends it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from belief_journal import index
from belief_journal.core import kinds
from belief_journal.core.fold import Fold
from belief_journal.core.spans import end_of
from belief_journal.core.stored import Head
from belief_journal.index.rows import rows_for
from belief_journal.journal import Journal
from belief_journal.journal.reconciling import Progress
from belief_journal.search import cards
from belief_journal.store import copies, meta, review_queue
from belief_journal.store.copies import Fault
from belief_journal.store.journal import Raced
from belief_journal.store.lease import Lease
from belief_journal.store.snapshot import Snapshot

_PAGE = 200


def verify(journal: Journal, progress: Progress | None = None) -> dict[str, list[str]]:
    """The ids of the entries at fault, by kind of fault. Only the tables are brought up to date."""
    return _pass(journal, progress, mend=False)


def repair(journal: Journal, progress: Progress | None = None) -> None:
    """Mends all but an entry that is itself damaged."""
    # The fold reads the links, so what follows from it is right only once they are.
    if _pass(journal, progress, mend=True).keys() & {"links", "log rows"}:
        _pass(journal, progress, mend=True)
    journal.replay(rebuild=True, progress=progress)


def _pass(journal: Journal, progress: Progress | None, *, mend: bool) -> dict[str, list[str]]:
    store, found = journal._store, defaultdict(list)
    lease = Lease.wait_for(store)
    try:
        indexed = index.follow(lease)
        for name, entry_id, steps in copies.strays(store):
            found[name].append(entry_id)
            if mend:
                store.write([], steps)
        after = 0
        while after < indexed:
            lease.renew()
            snapshot, count = Snapshot(store), min(_PAGE, indexed - after)
            heads = snapshot.log(after, count)
            faults = [*copies.unlinked(snapshot, after, count, heads), *_listing(snapshot, heads)]
            faults += _tables(lease, indexed, heads)
            mending = [step for _, _, steps in faults for step in steps] if mend else []
            watched = [head.id for head in heads]
            try:
                # A write since the snapshot would explain a difference, so the page is read again.
                if faults:
                    store.write([], [meta.unannotated(snapshot.state.position, watched), *mending])
            except Raced:
                continue
            for name, entry_id, _ in faults:
                found[name].append(entry_id)
            after += count
            if progress:
                progress(after, indexed)
    finally:
        lease.hand_back()
    return dict(found)


def _listing(snapshot: Snapshot, heads: Sequence[Head]) -> Iterator[Fault]:
    """Each claim's card and postings, and each disjunct's place in the list of open ones."""
    claims = [head for head in heads if head.kind == kinds.ASSERT]
    snapshot.load(head.id for head in claims)
    fold, now = Fold(snapshot), snapshot.state.now
    wanted: dict[Head, tuple[int, int, bytes] | None] = {}
    disputes: dict[str, Head] = {}
    for head in claims:
        node, body = fold.node(head.id), snapshot.body(head.id)
        if node is None or node.erased:
            wanted[head] = None
        elif body is None:
            yield "damaged entries", head.id, ()
        else:
            folded = fold.class_of(head.id)
            wanted[head] = (*cards.listings(folded)[head.id], cards.terms_of(head, body))
            disputes |= {
                d.head.id: d.head for d in fold.disputes(folded) if end_of(d.overlap) > now
            }
    yield from copies.miscarded(snapshot, wanted)
    for entry_id in review_queue.missing(snapshot.store, list(disputes)):
        yield "unlisted disjuncts", entry_id, [review_queue.add(entry_id, disputes[entry_id].seq)]


def _tables(lease: Lease, indexed: int, heads: Sequence[Head]) -> Iterator[Fault]:
    snapshot = Snapshot(lease.store, indexed)
    ids = [head.id for head in heads if head.kind == kinds.ASSERT]
    snapshot.load(ids)
    for model, rows in rows_for(Fold(snapshot), ids, lease.slot_key).items():
        wrong, lacking = index.differences(model, lease.store.agent_id, rows)
        for name in lacking or map(str, wrong):
            yield f"rows of {model.__name__}", name, ()
