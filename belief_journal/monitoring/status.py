"""Lag, backlog, open disjuncts and provider use, for one journal or for all."""

from __future__ import annotations

from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from belief_journal import index
from belief_journal.index import loss
from belief_journal.models import ResolutionRecord, UnsettledDisjunct
from belief_journal.store import retries, shards, turns, usage
from belief_journal.store.journal import Store
from belief_journal.store.server import server
from belief_journal.store.snapshot import Snapshot
from belief_journal.store.sweeps import last_swept

_SAMPLED = 200
_COUNTERS = {
    "judge_calls": "Calls to the judge.",
    "judge_failures": "Calls to the judge that gave no usable answer.",
    "judge_failed_controls": "Calls in which the judge's model got a control pair wrong.",
    "resolver_calls": "Calls to the resolver.",
    "resolver_failures": "Calls to the resolver that gave no usable answer.",
    "resolver_failed_controls": "Calls in which the resolver's model got the control wrong.",
    "resolver_rewrites": "Claims that the resolver's model proposed.",
    "resolver_rewrites_set_aside": "Of those, the ones that were not stored, for a failed check.",
    "resolver_facts_restored": "Plain facts that the resolver's model left out, and rules kept.",
    "input_tokens": "Tokens sent to providers.",
    "output_tokens": "Tokens received from providers.",
}
_FLAGS = {
    "judge_failing_controls": "1 if the judge's latest answer failed its controls: claims wait.",
    "resolver_failing_controls": "1 if the resolver's latest answer failed its control.",
}
_GAUGES = {
    "journals": "Journals.",
    "journals_lost": "Journals that the index knows and Redis lacks, at the least.",
    "journals_due": "Journals that wait for a worker now.",
    "journals_retrying": "Journals that wait for a later try at a provider.",
    "backlog_entries": f"Entries not yet reconciled, in up to {_SAMPLED} of the journals due.",
    "lag_seconds": "The age of the oldest of those entries.",
    "open_disjuncts": "Disjuncts, contests and branches that wait for review.",
    "open_questions": "Clarifying questions that wait for an answer.",
    "sweep_age_seconds": "The time since the last sweep, or -1 if there has been none.",
}


def journal_status(agent_id: str) -> dict[str, Any]:
    store = Store(agent_id)
    backlog, lag = _behind(store)
    return {
        "entries": Snapshot(store).state.position,
        "indexed": index.checkpoint_of(agent_id).position,
        "backlog_entries": backlog,
        "lag_seconds": lag,
        "waiting_for_judge": retries.count(store),
        "waiting_turns": turns.count(store),
        "open_disjuncts": _open_disjuncts().filter(agent_id=agent_id).count(),
        "open_questions": _open_questions().filter(agent_id=agent_id).count(),
        "tokens_today": usage.tokens_today(store)[0],
    }


def site_status() -> dict[str, Any]:
    """It reads a bounded number of journals."""
    second, swept, spent = server().second(), last_swept(), usage.totals()
    behind = [_behind(Store(agent_id)) for agent_id in shards.due(second)[:_SAMPLED]]
    return {
        "journals": shards.count(),
        "journals_lost": loss.count(),
        "journals_due": shards.count_due(second),
        "journals_retrying": shards.count_due_after(second),
        "backlog_entries": sum(backlog for backlog, _ in behind),
        "lag_seconds": max((lag for _, lag in behind), default=0.0),
        "open_disjuncts": _open_disjuncts().count(),
        "open_questions": _open_questions().count(),
        "sweep_age_seconds": -1 if swept is None else second - swept,
        **{name: spent.get(name, 0) for name in _FLAGS | _COUNTERS},
    }


def prometheus_text() -> str:
    """`site_status` in Prometheus's text format. It has no labels, so no agent id."""
    lines = []
    for name, value in site_status().items():
        kind, suffix = ("counter", "_total") if name in _COUNTERS else ("gauge", "")
        metric = f"belief_journal_{name}{suffix}"
        about = (_COUNTERS | _FLAGS | _GAUGES)[name]
        lines += [f"# HELP {metric} {about}", f"# TYPE {metric} {kind}", f"{metric} {value}"]
    return "\n".join(lines) + "\n"


def _behind(store: Store) -> tuple[int, float]:
    snapshot = Snapshot(store)
    state = snapshot.state
    oldest = snapshot.log(state.cursor, 1) if state.cursor < state.position else []
    lag = (state.now - oldest[0].recorded) / 1_000_000 if oldest else 0.0
    return max(state.position - state.cursor, 0), round(lag, 3)


def _open_disjuncts() -> QuerySet[UnsettledDisjunct]:
    return UnsettledDisjunct.objects.filter(Q(open_until=None) | Q(open_until__gt=timezone.now()))


def _open_questions() -> QuerySet[ResolutionRecord]:
    return ResolutionRecord.objects.filter(question_open=True)
