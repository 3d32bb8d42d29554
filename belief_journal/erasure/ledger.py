"""The record of every erasure, in SQL, where restoring Redis does not reach it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from django.db import transaction
from django.db.models import QuerySet
from msgspec.structs import replace

from belief_journal import index
from belief_journal.erasure import jobs
from belief_journal.erasure.jobs import Job
from belief_journal.erasure.redaction import ERASED
from belief_journal.exceptions import JournalLost
from belief_journal.models import Erasure
from belief_journal.store import erasures
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

_CHECKED_PER_SWEEP = 20


def rows(agent_id: str = "", readers: str = "") -> QuerySet[Erasure]:
    given = {"agent_id": agent_id, "readers": readers}
    return Erasure.objects.using(index.database()).filter(**{k: v for k, v in given.items() if v})


def record(agent_id: str, job: Job, position: int | None = None) -> None:
    """`position` is the journal's once the job's writes are done."""
    fields = {"stamp": job.stamp, "by": job.by or "", "readers": job.readers, "position": position}
    fields["job"] = jobs.encode(replace(job, by=None)).decode()
    # A failure must not spoil the caller's transaction.
    with transaction.atomic(using=index.database()):
        own = rows(agent_id).filter(receipt_id=job.id)
        if position is None or not own.update(position=position):
            rows().get_or_create(agent_id=agent_id, receipt_id=job.id, defaults=fields)


def job_of(row: Erasure) -> Job:
    return replace(jobs.decode(row.receipt_id, row.job.encode()), by=row.by or None)


def after(agent_id: str, stamp: int) -> Iterator[Job]:
    """Oldest first, and one at a time, since a job may be large."""
    own = rows(agent_id)
    for pk in list(own.filter(stamp__gt=stamp).order_by("stamp").values_list("pk", flat=True)):
        yield job_of(own.get(pk=pk))


def remove_requester(agent_id: str, readers: str, is_erased: Callable[[str], bool]) -> None:
    """For a person who made earlier erasures, and is now erased."""
    own = rows(agent_id, readers)
    named = [by for by in set(own.values_list("by", flat=True)) if is_erased(by)]
    with transaction.atomic(using=index.database()):
        index.overwrite_deleted_rows()
        own.filter(by__in=named).update(by=ERASED)


def neglected() -> list[str]:
    """The journals with an erasure that was cut short, or that a restore of Redis took back.

    A restore takes back the latest ones, so it reads on only for as long as it finds any.
    """
    cut_short = rows().filter(position=None).order_by("-pk").values_list("agent_id", flat=True)
    found = dict.fromkeys(cut_short[:_CHECKED_PER_SWEEP])
    latest = rest = rows().order_by("-pk").values_list("pk", "agent_id", "stamp")
    while page := list(rest[:_CHECKED_PER_SWEEP]):
        behind = [name for _, name, stamp in page if _is_taken_back(Store(name), stamp)]
        if not behind:
            break
        found |= dict.fromkeys(behind)
        rest = latest.filter(pk__lt=page[-1][0])
    return list(found)


def _is_taken_back(store: Store, stamp: int) -> bool:
    try:
        return erasures.last_stamp(store) < stamp and Snapshot(store).state.position > 0
    except JournalLost:
        return False
