"""Finds the journals that need a worker although nothing has woken one."""

from __future__ import annotations

from itertools import islice

from belief_journal.models import IndexedJournal
from belief_journal.reconciliation import index
from belief_journal.store import shards
from belief_journal.store.journal import Store
from belief_journal.store.server import server
from belief_journal.store.snapshot import Snapshot

_AUDITED_A_SWEEP = 250


def neglected() -> list[str]:
    """Those that are due, and of the next few in turn, those whose index is out of step.

    The audit is what notices that Redis or the database was restored to an earlier state.
    """
    current = server()
    notes = f"{current.settings.KEY_PREFIX}:sweep"
    second = current.second()
    last_name, last_row = current.command("HMGET", notes, "agent", "row")
    journals = IndexedJournal.objects.using(index.database())
    names = list(islice(shards.agent_ids(after=(last_name or b"").decode()), _AUDITED_A_SWEEP))
    rows = list(journals.filter(pk__gt=int(last_row or 0)).order_by("pk")[:_AUDITED_A_SWEEP])

    checkpoints = {name: IndexedJournal(agent_id=name) for name in names}
    checkpoints |= {row.agent_id: row for row in (*journals.filter(agent_id__in=names), *rows)}
    found = [*shards.due(second), *(name for name, row in checkpoints.items() if _is_off(row))]
    next_name = names[-1] if len(names) == _AUDITED_A_SWEEP else ""
    next_row = rows[-1].pk if len(rows) == _AUDITED_A_SWEEP else 0
    current.command("HSET", notes, "agent", next_name, "row", next_row, "at", second)
    return list(dict.fromkeys(found))


def last_swept() -> int | None:
    """The epoch second of the last sweep."""
    second = server().command("HGET", f"{server().settings.KEY_PREFIX}:sweep", "at")
    return None if second is None else int(second)


def _is_off(checkpoint: IndexedJournal) -> bool:
    store = Store(checkpoint.agent_id)
    behind = Snapshot(store).state.position != checkpoint.position
    return behind or index.has_diverged(store, checkpoint)
