"""Runs writers and four Celery workers, injects faults, and checks what is left after each round.

python -m tests.chaos.rig FOLDER FAULTS
"""

import json
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import django

from example_project.servers import Process, RedisServer
from example_project.site import Site, await_worker
from tests.chaos.relay import Relay
from tests.engines import PostgresServer

WRITERS = ("w0", "w1", "w2")


class Rig:
    lease = 1.0
    restarts = 0

    def __init__(self, folder, running):
        self.folder, self.given_up, self.corrupted = folder, [], []
        start = running.enter_context
        durable = (
            "--appendonly",
            "yes",
            "--appendfsync",
            "always",
            "--auto-aof-rewrite-percentage",
            0,
        )
        self.redis = start(RedisServer(folder / "redis", *durable))
        self.broker = start(RedisServer(folder / "broker"))
        self.database = start(PostgresServer())
        self.relay = Relay(self.redis.port)
        site = Site(folder, self.redis.url, self.broker.url, LEASE_SECONDS=self.lease)
        site.env |= {
            "DJANGO_SETTINGS_MODULE": "tests.chaos.settings",
            "SECRET_KEY": "chaos",
            "ALLOWED_HOSTS": "localhost",
            "ANTHROPIC_API_KEY": "",
            "PGHOST": str(self.database.folder),
            "PGUSER": "postgres",
            "PGDATABASE": "postgres",
        }
        os.environ.update(site.env)
        django.setup()
        site.manage("migrate")
        self.begin("")
        relayed = {
            "REDIS_URL": self.redis.url.replace(f":{self.redis.port}/", f":{self.relay.port}/")
        }
        for name in WRITERS:
            start(
                Process(
                    [sys.executable, "-m", "tests.chaos.writer", name],
                    folder / "writers.log",
                    relayed,
                )
            )
        self.workers = [
            start(site.worker("--concurrency", "1", *["--beat"][: n == 0], name=f"worker{n}"))
            for n in range(4)
        ]
        for worker in self.workers:
            await_worker(worker)

    def supervise(self):
        """Celery can exit when its broker dies. In production, a supervisor starts it again."""
        for worker in self.workers:
            if worker.child.poll() is not None:
                self.restarts += 1
                with suppress(ProcessLookupError):  # Its pool may have outlived it.
                    os.killpg(worker.child.pid, signal.SIGKILL)
                worker.start()

    def begin(self, round_name):
        self.round = round_name or getattr(self, "round", "")
        (self.folder / "round.next").write_text(round_name)
        (self.folder / "round.next").rename(self.folder / "round")

    def agent_ids(self):
        return [f"{self.round}-{number}" for number in range(4)]

    def pause(self):
        from tests.chaos.faults import within

        self.begin("")
        for path in [self.folder / f"idle-{name}" for name in WRITERS]:
            path.unlink(missing_ok=True)
            assert within(60, path.exists), "A writer is stuck."

    def acknowledged(self, agent_id):
        """The writes that must be there: all but those that a restore knowingly gave up."""
        lines = [line for name in WRITERS for line in (self.folder / f"acknowledged-{name}").open()]
        return {
            mark
            for agent, mark, began, ended in map(json.loads, lines)
            if agent == agent_id and not any(began <= b and ended >= a for a, b in self.given_up)
        }


def check(rig, agent_id):
    from belief_journal import Journal
    from belief_journal.monitoring import journal_status
    from belief_journal.monitoring.verify import verify
    from tests.chaos.faults import within

    def recovered():
        rig.supervise()
        status = journal_status(agent_id)
        idle = not status["backlog_entries"] and not status["waiting_for_judge"]
        return idle and status["indexed"] == status["entries"]

    journal = Journal(agent_id)
    assert within(120, recovered), (
        f"{agent_id} did not recover by itself: {journal_status(agent_id)}"
    )
    claims = [entry for entry in journal.entries(kinds=["assert"]) if entry.id not in rig.corrupted]
    marks = Counter(entry.turn_id for entry in claims)
    assert not rig.acknowledged(agent_id) - marks.keys(), "An acknowledged write was lost."
    assert set(marks.values()) <= {1}, "A write was doubled."
    assert set(verify(journal)) <= {"damaged entries"}, verify(journal)

    calm = Journal(f"calm-{agent_id}")
    for entry in claims:
        if "key" in entry.detail:
            calm.beliefs.upsert("counter", entry.detail["value"])
        else:
            calm.append(entry.statement, subjects=entry.subjects, claim_type=entry.claim_type)
    calm.reconcile()
    ours, theirs = (
        [
            (c.statement, c.confirmations, c.uncertain, c.pending)
            for c in each.sheet(limit=999).claims
        ]
        for each in (journal, calm)
    )
    assert ours == theirs, f"{agent_id} differs from an undisturbed run: {set(ours) ^ set(theirs)}"
    return len(claims)


def main(folder, wanted):
    with ExitStack() as running:
        rig = Rig(Path(folder), running)
        from tests.chaos.faults import FAULTS

        injected, writes, draw = Counter(), 0, random.Random(1)
        for number in range(10_000):
            rig.begin(f"round{number}")
            time.sleep(0.5)
            for name in draw.sample(list(FAULTS), len(FAULTS)):
                injected[name] += bool(FAULTS[name](rig))
                rig.supervise()
            rig.pause()
            writes += sum(check(rig, agent_id) for agent_id in rig.agent_ids())
            print(
                f"{injected.total()} faults, {writes} writes checked", file=sys.stderr, flush=True
            )
            if injected.total() >= wanted and all(injected.values()):
                break
        print(
            json.dumps({"faults": injected, "writes": writes, "restarts": rig.restarts}, indent=1)
        )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
