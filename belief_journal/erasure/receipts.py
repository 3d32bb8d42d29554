"""What a caller is told of an erasure, at the time and at any time later."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

import msgspec

from belief_journal import index
from belief_journal.core.spans import to_datetime
from belief_journal.erasure import ledger
from belief_journal.erasure.jobs import Job
from belief_journal.models import Erasure
from belief_journal.store import erasures
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot


class ErasureReceipt(msgspec.Struct, frozen=True, kw_only=True):
    """What one request erased. It holds no content. A repeated request counts nothing."""

    id: str
    agent_id: str
    kind: str
    """person, conversation, entry, class, key, subject, journal or retention."""
    by: str | None
    erased_at: datetime
    entries: int
    annotations: int
    redacted: int
    """How many entries stay without an erased person's name."""
    entry_ids: tuple[str, ...] | None
    """None if the whole journal was erased."""
    matched: bool
    """False if there was nothing to erase."""
    index_cleared: bool
    """False if a worker holds the journal or the database is down. A worker then finishes it."""
    finished: bool
    """False until it is all gone, and again while a restore of Redis has taken it back."""


def receipt_of(agent_id: str, job: Job, *, cleared: bool, in_force: bool = True) -> ErasureReceipt:
    return ErasureReceipt(
        id=job.id,
        agent_id=agent_id,
        kind=job.kind,
        by=job.by,
        erased_at=to_datetime(job.stamp),
        entries=job.entries,
        annotations=job.annotations,
        redacted=len(job.redactions),
        entry_ids=job.entry_ids,
        matched=bool(job.entries or job.annotations or job.redactions),
        index_cleared=cleared,
        finished=cleared and in_force,
    )


def as_they_stand(store: Store, rows: Iterable[Erasure]) -> list[ErasureReceipt]:
    state, stamp = Snapshot(store).state, erasures.last_stamp(store)
    indexed, found = index.checkpoint_of(store.agent_id).position, []
    for row in rows:
        job = ledger.job_of(row)
        gone = job.epoch != state.epoch  # That journal is no more, or never began.
        cleared = gone or (row.position is not None and row.position <= indexed)
        in_force = gone or job.stamp <= stamp
        found.append(receipt_of(store.agent_id, job, cleared=cleared, in_force=in_force))
    return found
