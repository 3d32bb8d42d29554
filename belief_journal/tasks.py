"""The Celery tasks. Their messages carry an agent id and nothing else."""

from __future__ import annotations

from celery import current_app, shared_task

from belief_journal import waking
from belief_journal.journal import Journal
from belief_journal.reconciliation import sweep as sweeping

SWEEP = "belief_journal.sweep"
SWEEP_SECONDS = 30


@shared_task(name=waking.DRAIN, ignore_result=True)
def drain(agent_id: str) -> None:
    """One slice of an agent's work. The rest goes to the back of the queue, behind other agents."""
    while Journal(agent_id).drain():
        if not current_app.conf.task_always_eager:
            waking.send(current_app, agent_id)
            return


@shared_task(name=SWEEP, ignore_result=True)
def sweep() -> None:
    """Wakes the journals whose wake-up was lost, whose retry is due, or whose index is wrong."""
    for agent_id in sweeping.neglected():
        waking.send(current_app, agent_id)


if SWEEP not in current_app.conf.beat_schedule:
    current_app.add_periodic_task(SWEEP_SECONDS, sweep.s(), name=SWEEP, expires=SWEEP_SECONDS)
