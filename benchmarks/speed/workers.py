"""From append to reconciled through real Celery workers, with the default judge."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack

from django.conf import settings
from django.test import override_settings

from belief_journal import Journal, dispatch
from belief_journal.store.snapshot import Snapshot
from benchmarks.speed.interfaces import claims
from benchmarks.speed.ours import fill
from benchmarks.speed.workload import milliseconds, rows
from example_project.site import Site, await_worker

_AGENTS, _EACH = 8, 1000


def measure(site: Site) -> Iterator[tuple[str, str]]:
    config = settings.BELIEF_JOURNAL | {"JUDGE": "local", "AUTO_RECONCILE": True}
    site = Site(site.data, config["REDIS_URL"])
    site.env |= {"BELIEF_JOURNAL": json.dumps(config), "ANTHROPIC_API_KEY": ""}
    with ExitStack() as running:
        for count in (1, 2):
            journals = [Journal(f"load-{count}-{number}") for number in range(_AGENTS)]
            for journal in journals:
                fill(journal, rows(_EACH))
            busy = Journal(f"busy-{count}")
            fill(busy, rows(20_000))
            await_worker(running.enter_context(site.worker("--concurrency", "1", name=f"w{count}")))
            with override_settings(BELIEF_JOURNAL=config):
                label = f"{count} worker{'s' * (count > 1)}"
                yield f"append to reconciled, idle, {label}", _latency(f"idle-{count}", 200)
                rate = _AGENTS * _EACH / milliseconds(lambda j=journals: _drain(j)) * 1000
                yield f"throughput over {_AGENTS} journals, {label}", f"{rate:,.0f} claims a second"
                dispatch.wake(agent_id=busy.agent_id)
                beside = _latency(f"beside-{count}", 100, while_behind=busy)
                yield f"append to reconciled, beside a backlog of 20,000, {label}", beside
                _drain([busy])


def _await(journal: Journal, pause: float = 0.001) -> None:
    goal = Snapshot(journal._store).state.position
    while Snapshot(journal._store).state.cursor < goal:
        time.sleep(pause)


def _drain(journals: list[Journal]) -> None:
    for journal in journals:
        dispatch.wake(agent_id=journal.agent_id)
    for journal in journals:
        _await(journal, pause=0.05)


def _latency(agent_id: str, count: int, while_behind: Journal | None = None) -> str:
    journal, times = Journal(agent_id), []
    for claim in claims(count, seed=7):
        times.append(milliseconds(lambda c=claim: (journal.append(**c), _await(journal))))
        if while_behind and not while_behind.sheet(limit=1).claims[0].pending:
            break
        time.sleep(0.03)
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return f"p50 {statistics.median(times):.0f} ms, p99 {p99:.0f} ms, of {len(times)}"
