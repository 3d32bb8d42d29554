"""An erasure from start to end: noted in Redis, filed in the ledger, carried out, and closed.

Redis has the job before anything is erased and until the ledger says that it is done. So a crash
or an outage of the database at any step leaves work that a worker finishes.
"""

from __future__ import annotations

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import msgspec
from django.db import Error as DatabaseError
from django.db import transaction
from django.utils.crypto import salted_hmac
from msgspec.structs import replace

from belief_journal import index
from belief_journal.core.gate import Gate, audience, can_see
from belief_journal.core.stored import ID_LENGTH, Body
from belief_journal.erasure import erasing, jobs, ledger, turns
from belief_journal.erasure.jobs import Job, Kind
from belief_journal.erasure.receipts import ErasureReceipt, as_they_stand, receipt_of
from belief_journal.erasure.redaction import Redaction
from belief_journal.exceptions import IdempotencyConflict
from belief_journal.store import bodies, erasures, meta
from belief_journal.store.journal import LeaseLost, Raced, Store
from belief_journal.store.lease import Lease
from belief_journal.store.search import propose
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.draft import Draft
from belief_journal.writing.write import Write

logger = logging.getLogger("belief_journal")

_COUNTED_AT_ONCE = 1000


class Request:
    """Making one applies the ledger again if Redis was restored, so that it sees what is left."""

    def __init__(
        self, store: Store, kind: Kind, note: Body, gate: Gate = (), key: Sequence[str] = ()
    ) -> None:
        """`key` is an idempotency key and what was asked with it."""
        self.store, self.note, self.gate = store, note, gate
        readers = readers_of(store, note.tags)
        job_id = id_for(store, readers, key[0]) if key else secrets.token_hex(ID_LENGTH // 2)
        asked = _keyed(store, kind, *key)[:8] if key else ""
        self.job = Job(id=job_id, kind=kind, by=note.by, readers=readers, asked=asked)
        with _if_the_database_answers(store):
            apply_ledger(store)

    def earlier(self) -> ErasureReceipt | None:
        """The receipt of the same request with the same key, which is finished if it was not."""
        if not self.job.asked:
            return None
        if noted := erasures.noted(self.store, self.job.id):
            return self._see_through(self._same(jobs.decode(self.job.id, noted)))
        with _if_the_database_answers(self.store):
            for row in ledger.rows(self.store.agent_id).filter(receipt_id=self.job.id):
                self._same(ledger.job_of(row))
                return as_they_stand(self.store, [row])[0]
        return None

    def _same(self, job: Job) -> Job:
        if job.asked != self.job.asked:
            raise IdempotencyConflict("idempotency_key", "was already used for another erasure.")
        return job

    def erase(self, ids: Sequence[str], redactions: Sequence[Redaction] = ()) -> ErasureReceipt:
        doomed, annotations = self._count(list(dict.fromkeys(ids)))
        job = replace(
            self.job,
            entry_ids=tuple(doomed),
            redactions=tuple(redactions),
            entries=len(doomed),
            annotations=annotations,
        )

        def build(draft: Draft) -> None:
            self._begin(draft, job, draft.snapshot.state.last)

        Write(self.store).transact([], build, when_full=True)
        return self._see_through(self.job)

    def erase_everything(self, position: int | None = None) -> ErasureReceipt | None:
        """With a `position`, it does nothing unless the journal is still at it."""
        finish_erasures(self.store)
        blank = replace(self.job, entry_ids=None)

        def build(draft: Draft) -> None:
            state, self.job = draft.snapshot.state, blank
            if position not in (None, state.position):
                return
            entries = propose(draft.snapshot, {}, few=1).total
            repeat = state.position <= draft.erased_through + 1 and not entries
            annotations = 0 if repeat else max(bodies.count(self.store) - entries, 0)
            self._begin(draft, replace(blank, entries=entries, annotations=annotations), state.last)
            if position is not None:
                draft.steps.append(meta.expect_position(position))
            if state.position:
                erasing.erase_everything(draft, self.note)

        if Write(self.store).transact([], build, when_full=True):
            erasing.announce(self.store, None)
        return self._see_through(self.job) if self.job.stamp else None

    def _count(self, ids: Sequence[str]) -> tuple[list[str], int]:
        """Those that are not erased yet, and how many of their annotations the gate shows."""
        doomed, annotations = list[str](), set[str]()
        for start in range(0, len(ids), _COUNTED_AT_ONCE):
            snapshot, part = Snapshot(self.store), ids[start : start + _COUNTED_AT_ONCE]
            snapshot.load(part)
            headers = list(erasing.unerased(snapshot, snapshot, part))
            snapshot.load_bodies(filed := erasing.annotations_of(snapshot, headers))
            doomed += (header.id for header in headers)
            annotations.update(
                i for i, h in filed.items() if snapshot.body(i) and can_see(self.gate, snapshot, h)
            )
        return doomed, len(annotations)

    def _begin(self, draft: Draft, job: Job, through: int) -> None:
        state, last = draft.snapshot.state, erasures.last_stamp(self.store)
        self.job = job = replace(
            job, stamp=max(state.now, last + 1), epoch=state.epoch, through=through
        )
        if state.position:
            draft.steps += erasures.move_stamp(last, job.stamp)
            draft.steps += erasures.note(self.store, job.id, jobs.encode(job))

    def _see_through(self, job: Job) -> ErasureReceipt:
        store, cleared = self.store, False
        with _if_the_database_answers(store):
            ledger.record(store.agent_id, job)
        if job.epoch:
            erasing.carry_out(store, job, self.note)
        with _if_the_database_answers(store):
            ledger.record(store.agent_id, job, Snapshot(store).state.position)
            # If the host's transaction is rolled back, a worker files the receipt again.
            close = partial(erasures.finish, store, job.id)
            transaction.on_commit(close, using=index.database(), robust=True)
            cleared = _clear_index(store)
        return receipt_of(store.agent_id, job, cleared=cleared)


def readers_of(store: Store, tags: Sequence[str]) -> str:
    """Tags may hold a name, so the ledger keeps a keyed hash of them."""
    return _keyed(store, *sorted(audience(tags))) if tags else ""


def id_for(store: Store, readers: str, idempotency_key: str) -> str:
    return _keyed(store, readers, idempotency_key)


def finish_erasures(store: Store) -> None:
    """Completes those that were cut short, and those that a restore of Redis took back."""
    with _if_the_database_answers(store):
        apply_ledger(store)
    noted = (jobs.decode(*item) for item in erasures.unfinished(store).items())
    for job in sorted(noted, key=lambda job: job.stamp):
        erasing.carry_out(store, job, Body(by=job.by))
        state = Snapshot(store).state
        with _if_the_database_answers(store):
            dated = replace(job, stamp=job.stamp or state.now, epoch=state.epoch)
            ledger.record(store.agent_id, dated, state.position)
            erasures.finish(store, job.id)


def apply_ledger(store: Store) -> None:
    """Makes again the erasures that the ledger has and the journal does not."""
    last = erasures.last_stamp(store)
    for job in ledger.after(store.agent_id, last):
        state = Snapshot(store).state
        if not state.position or meta.restoring(store):
            return
        if job.epoch == state.epoch:
            logger.warning("Erasure %s is applied again to journal %r.", job.id, store.agent_id)
            erasing.carry_out(store, _with_its_turns(store, job), Body(by=job.by))
        ledger.record(store.agent_id, job, Snapshot(store).state.position)
        with suppress(Raced):
            store.write([], erasures.move_stamp(last, job.stamp), when_full=True)
        last = job.stamp


def _with_its_turns(store: Store, job: Job) -> Job:
    """In a backup, an erased claim may still be a turn that waits."""
    if job.entry_ids is None:
        return job
    claims = {*job.entry_ids, *(cuts.entry_id for cuts in job.redactions)}
    return replace(job, entry_ids=(*job.entry_ids, *turns.leading_to(store, claims)))


def _keyed(store: Store, *parts: object) -> str:
    said = msgspec.json.encode([store.agent_id, *parts])
    return salted_hmac("belief_journal.erasure", said, algorithm="sha256").hexdigest()[:ID_LENGTH]


@contextmanager
def _if_the_database_answers(store: Store) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        logger.warning("The tables of %r await an erasure (%s).", store.agent_id, type(error))


def _clear_index(store: Store) -> bool:
    lease = Lease.acquire(store)
    if lease is None:
        return False
    try:
        index.follow(lease)
    except LeaseLost:
        return False
    finally:
        lease.hand_back()
    return True
