"""Compares what is derived from a journal's log with the log, and mends it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from belief_journal import index
from belief_journal.core import kinds, tangles
from belief_journal.core.fold import Fold, FoldedDisjunct
from belief_journal.core.stored import Header
from belief_journal.exceptions import JournalLost
from belief_journal.index.rows import rows_for
from belief_journal.journal import Journal
from belief_journal.journal.reconciling import Progress
from belief_journal.search import documents
from belief_journal.store import audit, loss, meta, review_queue
from belief_journal.store.audit import Fault
from belief_journal.store.journal import Raced
from belief_journal.store.lease import Lease
from belief_journal.store.snapshot import Snapshot

LOST = "lost journal"
_PAGE = 200


def verify(journal: Journal, progress: Progress | None = None) -> dict[str, list[str]]:
    """The ids of the entries at fault, by kind of fault. Only the tables are brought up to date."""
    try:
        return _pass(journal, progress, mend=False)
    except JournalLost:
        return {
            "lost indexes" if loss.can_be_repaired(journal._store) else LOST: [journal.agent_id]
        }


def repair(journal: Journal, progress: Progress | None = None) -> None:
    """Mends all but an entry that is itself damaged."""
    if loss.can_be_repaired(journal._store):
        loss.allow_repair(journal._store)
    # Each kind is derived from the one before: log rows, then their copies, then the rest.
    faults = _pass(journal, progress, mend=True).keys()
    if faults & {*audit.REBUILT, "log rows"}:
        journal._store.upgrade(progress, anew=True)
        _pass(journal, progress, mend=True)
    journal.replay(rebuild=True, progress=progress)


def _pass(journal: Journal, progress: Progress | None, *, mend: bool) -> dict[str, list[str]]:
    store, found = journal._store, defaultdict(list)
    lease = Lease.wait_for(store)
    try:
        indexed = index.follow(lease)
        for name, entry_id, _ in audit.strays(store):
            found[name].append(entry_id)
        after = Snapshot(store).state.cut
        while after < indexed:
            lease.renew()
            snapshot, count = Snapshot(store), min(_PAGE, indexed - after)
            headers = snapshot.log(after, count)
            faults = [
                *audit.misfiled(snapshot, after, count, headers),
                *_indexes(snapshot, headers),
            ]
            faults += _tables(lease, indexed, headers)
            mending = [step for _, _, steps in faults for step in steps] if mend else []
            watched = [header.id for header in headers]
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


def _indexes(snapshot: Snapshot, headers: Sequence[Header]) -> Iterator[Fault]:
    """Each claim's document and postings, and whether the review queue has each tangle once."""
    claims = [header for header in headers if header.kind == kinds.ASSERT]
    snapshot.load(header.id for header in claims)
    fold, now = Fold(snapshot), snapshot.state.now
    wanted: dict[Header, tuple[int, int, bytes] | None] = {}
    disjuncts: dict[str, FoldedDisjunct] = {}
    for header in claims:
        node, body = fold.node(header.id), snapshot.body(header.id)
        if node is None or node.erased:
            wanted[header] = None
        elif body is None:
            yield "damaged entries", header.id, ()
        else:
            folded = fold.class_of(header.id)
            wanted[header] = (
                *documents.listings(folded)[header.id],
                documents.terms_of(header, body),
            )
            disjuncts |= {d.header.id: d for d in fold.disjuncts(folded) if d.is_open(now)}
    yield from audit.misindexed(snapshot, wanted)
    missing = set(review_queue.missing(snapshot.store, list(disjuncts)))
    for i, disjunct in disjuncts.items():
        leads = tangles.leads(fold, disjunct)
        if leads and i in missing:
            yield "unlisted disjuncts", i, [review_queue.add(i, disjunct.header.seq)]
        elif not leads and i not in missing:
            yield "disjuncts listed apart from their tangle", i, [review_queue.remove(i)]


def _tables(lease: Lease, indexed: int, headers: Sequence[Header]) -> Iterator[Fault]:
    snapshot = Snapshot(lease.store, indexed)
    ids = [header.id for header in headers if header.kind == kinds.ASSERT]
    snapshot.load(ids)
    for model, rows in rows_for(Fold(snapshot), ids, lease.slot_key).items():
        wrong, lacking = index.differences(model, lease.store.agent_id, rows)
        for name in lacking or map(str, wrong):
            yield f"rows of {model.__name__}", name, ()
