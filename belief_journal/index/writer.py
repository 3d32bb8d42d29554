"""The index's only writer. It follows the log by sequence number and never calls a provider."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.conf import settings as django_settings
from django.db import connections, router, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from belief_journal.core import kinds
from belief_journal.core.fold import Fold
from belief_journal.core.spans import to_datetime
from belief_journal.index.rows import KEYS, Row, rows_for
from belief_journal.models import IndexedJournal
from belief_journal.store.journal import LeaseLost, Store
from belief_journal.store.lease import Lease
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

_LOG_PAGE = 1000
_KEYS_PER_QUERY = 900


def database() -> str:
    return router.db_for_write(IndexedJournal)


def checkpoint_of(agent_id: str) -> IndexedJournal:
    found = IndexedJournal.objects.using(database()).filter(agent_id=agent_id).first()
    return found or IndexedJournal(agent_id=agent_id)


def has_diverged(store: Store, checkpoint: IndexedJournal) -> bool:
    """Whether the journal no longer holds what the index has followed, as after a restore."""
    if not checkpoint.position:
        return False
    snapshot = Snapshot(store)
    headers = snapshot.log(checkpoint.position - 1, 1)
    if snapshot.state.epoch != checkpoint.epoch or snapshot.state.position < checkpoint.position:
        return True
    return bool(headers and checkpoint.last_entry_id) and headers[0].id != checkpoint.last_entry_id


def follow(
    lease: Lease,
    *,
    rebuild: bool = False,
    room: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Brings the index up to date, by about `room` entries at most. Returns its position."""
    store = lease.store
    checkpoint = checkpoint_of(store.agent_id)
    state = Snapshot(store).state
    if checkpoint.lost:  # It has been restored, or that read would have raised.
        checkpoint.lost = False
        checkpoint.save(update_fields=["lost"])
    erased = 0 < state.erased_through >= checkpoint.position
    if diverged := has_diverged(store, checkpoint):
        logger.warning(
            "Journal %r no longer has the %d entries that were indexed, as after Redis is restored "
            "from a backup. Its index is rebuilt from the %d that it has.",
            store.agent_id,
            checkpoint.position,
            state.position,
        )
    if rebuild or erased or diverged:
        with _fenced(lease, checkpoint):
            for model in KEYS:
                _rows(model, store.agent_id).delete()
            checkpoint.position, checkpoint.claims = state.erased_through, 0
            checkpoint.epoch, checkpoint.last_entry_id = state.epoch, ""
            checkpoint.last_activity = None

    known = checkpoint.position
    stop = state.position if room is None else min(state.position, known + room)
    while checkpoint.position < stop:
        # A snapshot a page keeps memory bounded, and one position keeps the pages consistent.
        snapshot = Snapshot(store, state.position)
        through = min(checkpoint.position + _LOG_PAGE, stop)
        headers = snapshot.log(checkpoint.position, through - checkpoint.position)
        fresh = [header.id for header in headers if header.kind == kinds.ASSERT]
        # A claim that this run meets is folded with all of its annotations, once.
        annotated = [i for h in headers if known and h.kind not in _UNINDEXED for i in h.under]
        snapshot.load([*fresh, *annotated])
        fold = Fold(snapshot)
        affected = fold.dependents([*fresh, *annotated])
        snapshot.load_bodies(affected)
        wanted = rows_for(fold, affected, lease.slot_key)
        with _fenced(lease, checkpoint):
            for model, rows in wanted.items():
                _make_equal(model, store.agent_id, rows)
            checkpoint.position, checkpoint.epoch = through, state.epoch
            checkpoint.last_entry_id = (
                headers[-1].id if headers and headers[-1].seq == through else ""
            )
            checkpoint.claims += len(fresh)
            if headers:
                checkpoint.last_activity = stored_value(to_datetime(headers[-1].recorded))
        if through < stop:
            lease.renew()
        if progress:
            progress(through, state.position)
    return checkpoint.position


_UNINDEXED = (kinds.RECONCILED, kinds.REQUEUE)


@contextmanager
def _fenced(lease: Lease, checkpoint: IndexedJournal) -> Iterator[None]:
    """A transaction that moves the checkpoint, unless a later holder of the lease has been here."""
    alias = database()
    journals = IndexedJournal.objects.using(alias)
    if checkpoint.pk is None:
        checkpoint.pk = journals.get_or_create(agent_id=checkpoint.agent_id)[0].pk
    with transaction.atomic(using=alias):
        # This takes the row's lock before anything is read, so two writers cannot interleave.
        own = journals.filter(pk=checkpoint.pk)
        if not own.filter(fence__lte=lease.token, position=checkpoint.position).update(
            fence=lease.token
        ):
            raise LeaseLost
        overwrite_deleted_rows()
        yield
        moved = ("epoch", "position", "last_entry_id", "claims", "last_activity")
        own.update(**{name: getattr(checkpoint, name) for name in moved})


def overwrite_deleted_rows() -> None:
    """SQLite would otherwise leave them in its file."""
    if (connection := connections[database()]).vendor == "sqlite":
        connection.cursor().execute("PRAGMA secure_delete = ON")


def _rows(model: type[Model], agent_id: str) -> QuerySet[Any]:
    return model._default_manager.using(database()).filter(agent_id=agent_id)


def differences(
    model: type[Model], agent_id: str, wanted: Mapping[str, Row | None]
) -> tuple[list[int], dict[str, Row]]:
    """The primary keys of the rows that are wrong, and the rows that are lacking, by key."""
    key, keys = KEYS[model], list(wanted)
    lacking = {
        name: row if django_settings.USE_TZ else {f: stored_value(v) for f, v in row.items()}
        for name, row in wanted.items()
        if row
    }
    wrong = []
    for start in range(0, len(keys), _KEYS_PER_QUERY):
        chosen = {f"{key}__in": keys[start : start + _KEYS_PER_QUERY]}
        for stored in _rows(model, agent_id).filter(**chosen).values():
            row = lacking.get(stored[key])
            if row and row.items() <= stored.items():
                del lacking[stored[key]]
            else:
                wrong.append(stored["id"])
    return wrong, lacking


def _make_equal(model: type[Model], agent_id: str, wanted: Mapping[str, Row | None]) -> None:
    wrong, lacking = differences(model, agent_id, wanted)
    manager = model._default_manager.using(database())
    for start in range(0, len(wrong), _KEYS_PER_QUERY):
        manager.filter(pk__in=wrong[start : start + _KEYS_PER_QUERY]).delete()
    manager.bulk_create(
        model(agent_id=agent_id, **{KEYS[model]: name}, **row) for name, row in lacking.items()
    )


def stored_value(value: Any) -> Any:
    """A host with `USE_TZ = False` stores naive times."""
    if isinstance(value, datetime) and not django_settings.USE_TZ:
        return timezone.make_naive(value, timezone.get_default_timezone())
    return value
