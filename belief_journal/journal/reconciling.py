"""The methods of `Journal` that run the reconciler and bring the index up to date."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import msgspec

from belief_journal import conf, index
from belief_journal.capture.waiting import resolve_waiting
from belief_journal.core import kinds
from belief_journal.erasure.requests import finish_erasures
from belief_journal.exceptions import JournalUnavailable
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reconciliation.reconciler import UNDECIDED, Reconciler
from belief_journal.search import documents
from belief_journal.store import erasures, retries
from belief_journal.store.journal import LeaseLost
from belief_journal.store.lease import Lease
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.draft import Draft
from belief_journal.writing.write import Write

Progress = Callable[[int, int], None]
"""Is told how many entries are done, and how many there are."""

_INDEXED_PER_CLAIM = 16
_REQUEUED_PER_WRITE = 100


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """What reconciling did."""

    reconciled: int = 0
    merged: int = 0
    superseded: int = 0
    disjoined: int = 0
    waiting: int = 0
    """Claims that stay `pending` because the judge gave no answer."""


class Reconciling(JournalBase):
    def reconcile(self, *, rejudge: bool = False, progress: Progress | None = None) -> Report:
        """Drains the backlog here, under the workers' lease. Waiting claims are tried at once.

        With `rejudge`, claims that were left without a verdict are offered to the judge again.
        """
        if rejudge:
            self._requeue_undecided()
        retries.make_due(self._store)
        written, more = Counter[str](), True
        while more:
            more = self._slice(Lease.wait_for(self._store), written)
            if progress:
                state = Snapshot(self._store).state
                progress(state.cursor, state.position)
        return Report(
            reconciled=written[kinds.RECONCILED],
            merged=written[kinds.MERGE],
            superseded=written[kinds.SUPERSEDE],
            disjoined=written[kinds.DISJOIN],
            waiting=retries.count(self._store),
        )

    def drain(self) -> bool:
        """One bounded slice of work, unless a worker has the journal. Returns if more is left."""
        lease = Lease.acquire(self._store)
        return lease is not None and self._slice(lease, Counter())

    def replay(self, *, rebuild: bool = False, progress: Progress | None = None) -> int:
        """Brings the index up to date, or with `rebuild` makes it anew. Returns its position.

        First it applies again any erasure that a restore of Redis has taken back.
        """
        lease = Lease.wait_for(self._store)
        try:
            finish_erasures(self._store)
            return index.follow(lease, rebuild=rebuild, progress=progress)
        except LeaseLost:
            raise JournalUnavailable(
                "A worker took the journal over. It goes on from here."
            ) from None
        finally:
            lease.hand_back()

    areconcile = async_version(reconcile, uses_orm=True)
    adrain = async_version(drain, uses_orm=True)
    areplay = async_version(replay, uses_orm=True)

    def _slice(self, lease: Lease, written: Counter[str]) -> bool:
        size = conf.settings().SLICE_SIZE
        done, retry_at = 0, None
        try:
            finish_erasures(self._store)
            turns_at = resolve_waiting(lease)
            reconciler = Reconciler(lease)
            cursor = reconciler.run(size)
            written += reconciler.written
            indexed = index.follow(lease, room=size * _INDEXED_PER_CLAIM)
            seconds = (
                turns_at,
                retries.next_second(self._store),
                erasures.next_second(self._store),
            )
            retry_at = min((second for second in seconds if second is not None), default=None)
            done = min(cursor, indexed)
        except LeaseLost:
            return True
        finally:
            # After a failure nothing counts as done, so the sweep comes back to it.
            more = lease.release(done, retry_at)
        return more or (retry_at is not None and retry_at <= self._store.server.second())

    def _requeue_undecided(self) -> None:
        snapshot = Snapshot(self._store)
        found = every(snapshot, {"a": [documents.EVERYTHING]}, snapshot.state.now)
        ids = [
            documents.id_of(document)
            for document in found
            if document[documents.STATE] == documents.LIVE
        ][::-1]
        for start in range(0, len(ids), _REQUEUED_PER_WRITE):
            part = ids[start : start + _REQUEUED_PER_WRITE]

            def build(draft: Draft, part: list[str] = part) -> None:
                for headers in map(draft.headers, part):
                    marks = [h for h in headers if h.kind in (kinds.RECONCILED, kinds.REQUEUE)]
                    if marks and marks[-1].rule == UNDECIDED:
                        draft.annotate(kinds.REQUEUE, headers[0], rule="rejudge")

            Write(self._store).transact(part, build)
