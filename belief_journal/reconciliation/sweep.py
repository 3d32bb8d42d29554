"""Finds the journals that need a worker although nothing has woken one."""

from __future__ import annotations

import logging
from itertools import islice

from belief_journal import index
from belief_journal.exceptions import JournalLost
from belief_journal.index import loss
from belief_journal.models import IndexedJournal
from belief_journal.store import shards, sweeps
from belief_journal.store.journal import Store
from belief_journal.store.server import server
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

_AUDITED_PER_SWEEP = 250


def neglected() -> list[str]:
    """Those that are due, and of the next few in turn, those whose index is out of step.

    The audit is what notices that Redis or the database was restored to an earlier state.
    """
    second = server().second()
    last_name, last_row = sweeps.stopped_at()
    journals = IndexedJournal.objects.using(index.database())
    names = list(islice(shards.agent_ids(after=last_name), _AUDITED_PER_SWEEP))
    rows = list(journals.filter(pk__gt=last_row).order_by("pk")[:_AUDITED_PER_SWEEP])

    checkpoints = {name: IndexedJournal(agent_id=name) for name in names}
    checkpoints |= {row.agent_id: row for row in (*journals.filter(agent_id__in=names), *rows)}
    found = [*shards.due(second), *(name for name, row in checkpoints.items() if _is_off(row))]
    next_name = names[-1] if len(names) == _AUDITED_PER_SWEEP else ""
    next_row = rows[-1].pk if len(rows) == _AUDITED_PER_SWEEP else 0
    sweeps.record(next_name, next_row, second)
    return list(dict.fromkeys(found))


def _is_off(checkpoint: IndexedJournal) -> bool:
    store = Store(checkpoint.agent_id)
    try:
        behind = Snapshot(store).state.position != checkpoint.position
    except JournalLost as error:
        logger.error("%s", error)
        loss.mark(checkpoint.agent_id, True)
        return False
    if checkpoint.lost:
        loss.mark(checkpoint.agent_id, False)
    return behind or index.has_diverged(store, checkpoint)
