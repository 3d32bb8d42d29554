"""The Celery tasks. Their messages carry an agent id and nothing else."""

from __future__ import annotations

from celery import current_app, shared_task, signature

from belief_journal import waking
from belief_journal.erasure import ledger, retention
from belief_journal.journal import Journal
from belief_journal.reconciliation import sweep as sweeping
from belief_journal.store import wakeups

SWEEP = "belief_journal.sweep"
SWEEP_SECONDS = 30


@shared_task(name=waking.DRAIN, ignore_result=True)
def drain(agent_id: str) -> None:
    """One slice of an agent's work. The rest goes to the back of the queue, behind other agents."""
    wakeups.forget(agent_id)
    while Journal(agent_id).drain():
        if not current_app.conf.task_always_eager:
            waking.send(current_app, agent_id)
            return


@shared_task(name=SWEEP, ignore_result=True)
def sweep() -> None:
    """Wakes the journals whose wake-up was lost, whose retry is due, or whose index is wrong.

    Those with an erasure to make again come first. Then it applies a part of the retention.
    """
    neglected = list(dict.fromkeys([*ledger.neglected(), *sweeping.neglected()]))
    for agent_id in waking.not_queued(current_app, neglected):
        waking.send(current_app, agent_id)
    retention.sweep()


if SWEEP not in current_app.conf.beat_schedule:
    # By name: `sweep.s()` would finalize the app before the host's other tasks are imported.
    current_app.add_periodic_task(
        SWEEP_SECONDS, signature(SWEEP), name=SWEEP, expires=SWEEP_SECONDS
    )
