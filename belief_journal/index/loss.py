"""The index as the witness that a journal existed."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.core.exceptions import SynchronousOnlyOperation
from django.db import connections, transaction
from django.db.models import QuerySet

from belief_journal.exceptions import JournalLost
from belief_journal.index.rows import KEYS
from belief_journal.index.writer import database
from belief_journal.interruptions import pass_on
from belief_journal.models import IndexedJournal
from belief_journal.store import loss, shards
from belief_journal.store.journal import Store
from belief_journal.store.server import Outdated
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

T = TypeVar("T")
_LATEST_CHECKED = 10


def was_indexed(agent_id: str) -> bool:
    return bool(if_reachable(lambda: _indexed().filter(agent_id=agent_id).exists()))


def is_lost(agent_id: str) -> bool:
    store = Store(agent_id)
    store.upgrades = False  # A system check must not shut out the release that is still running.
    try:
        return not Snapshot(store).state
    except Outdated:
        return False
    except JournalLost:
        return True


def count() -> int:
    """At least so many are lost. It reads only a few journals, and relies on the sweep for more."""
    indexed = _indexed()
    marked = indexed.filter(lost=True).count()
    latest = indexed.filter(lost=False, last_activity__isnull=False).order_by("-last_activity")
    found = sum(map(is_lost, latest.values_list("agent_id", flat=True)[:_LATEST_CHECKED]))
    return max(marked + found, indexed.count() - shards.count())


def mark(agent_id: str, lost: bool) -> None:
    _indexed().filter(agent_id=agent_id).update(lost=lost)


def every_agent_id() -> Iterator[str]:
    """The journals that Redis lists, and then those that only the index knows."""
    listed = set()
    for agent_id in shards.agent_ids():
        listed.add(agent_id)
        yield agent_id
    known = _indexed().order_by("pk").values_list("agent_id", flat=True)
    yield from (agent_id for agent_id in known if agent_id not in listed)


def accept(agent_id: str) -> None:
    """Deletes what is left of a lost journal, after which it is a new and empty one."""
    loss.delete_remains(Store(agent_id))
    with transaction.atomic(using=database()):
        for model in KEYS:
            model._default_manager.using(database()).filter(agent_id=agent_id).delete()
        _indexed().filter(agent_id=agent_id).delete()
    logger.warning("The loss of journal %r was accepted.", agent_id)


def if_reachable(query: Callable[[], T]) -> T | None:
    """Runs a query for a caller that otherwise needs only Redis, and may be on any thread."""
    connection = connections[database()]
    was_open = connection.connection is not None
    try:
        if not connection.in_atomic_block:
            return query()
        with transaction.atomic(using=connection.alias):  # A failure must not spoil the caller's.
            return query()
    except SynchronousOnlyOperation:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: if_reachable(query)).result()
    except Exception as error:  # Test runners forbid a database with errors of their own.
        pass_on(error)
        logger.info("The index could not be asked about lost journals (%s).", type(error).__name__)
        return None
    finally:
        if not was_open and connection.connection is not None:
            connection.close()


def _indexed() -> QuerySet[IndexedJournal]:
    return IndexedJournal.objects.using(database()).filter(position__gt=0)
