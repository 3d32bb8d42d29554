"""Leases, slices, retries, budgets, wake-ups and the sweep."""

import itertools
import json
import random
import socket
import threading

import pytest
from celery import Celery, current_app
from django.core.management import call_command

from belief_journal import Journal, Verdict, dispatch, index, signals, tasks, waking
from belief_journal.models import ClaimClass, ClaimMembership, IndexedJournal
from belief_journal.providers.usage import report_tokens
from belief_journal.reconciliation import sweep
from belief_journal.store import usage
from belief_journal.store.journal import LeaseLost
from belief_journal.store.lease import Lease
from example_project.servers import free_port
from example_project.site import Site, await_worker
from tests.reading import believed, index_rows, only


def about_dana(*statements):
    return [{"statement": s, "subjects": ["dana"], "claim_type": "trait"} for s in statements]


def pending(journal):
    return sorted(claim.statement for claim in journal.sheet(limit=2000).claims if claim.pending)


def test_a_real_worker_reconciles_what_another_process_appends(
    journal, own_redis, settings, tmp_path
):
    site = Site(tmp_path, own_redis.url, KEY_PREFIX=settings.BELIEF_JOURNAL["KEY_PREFIX"], QUEUES=1)
    site.manage("migrate")
    script = (
        "from belief_journal import Journal\n"
        "for text in ('Tom works at Acme', 'Tom now works at Birch'):\n"
        "    Journal('agent-1').append(text, subjects=['tom'], claim_type='trait')"
    )
    site.manage("shell", "-c", script)
    (message,) = own_redis.client.lrange("belief.0", 0, -1)
    assert json.loads(message)["headers"]["argsrepr"] == "('agent-1',)"
    with site.worker("--concurrency", "1", "--queues", "belief.0") as worker:
        await_worker(worker)
        assert (only(journal, wait=60).statement, pending(journal)) == (
            "Tom now works at Birch",
            [],
        )
    assert "Birch" not in worker.log.read_text()


def test_the_sweep_is_scheduled_without_any_set_up():
    assert current_app.conf.beat_schedule[tasks.SWEEP]["task"] == tasks.SWEEP


def test_one_lease_at_a_time_and_a_stale_holder_can_write_nowhere(journal, clock):
    journal.append("x1")
    stale = Lease.acquire(journal._store)
    assert (Lease.acquire(journal._store), journal.drain(), pending(journal)) == (
        None,
        False,
        ["x1"],
    )
    clock.advance(seconds=121)
    journal.reconcile()
    journal.append("y1")
    for write in (
        stale.renew,
        lambda: journal._store.write([], [stale.step]),
        lambda: index.follow(stale),
    ):
        with pytest.raises(LeaseLost):
            write()
    assert ClaimMembership.objects.count() == 1


def test_a_drain_does_one_slice_and_says_if_more_is_left(journal, configure):
    configure(SLICE_SIZE=10)
    journal.append_many({"statement": f"n{i}"} for i in range(25))
    assert (journal.drain(), len(pending(journal))) == (True, 15)
    while journal.drain():
        pass
    assert (pending(journal), sweep.neglected()) == ([], [])


def test_wake_ups_are_debounced(journal):
    woken = []

    def note(agent_id, **_):
        woken.append(agent_id)

    signals.work_waiting.connect(note)
    for _ in range(2):
        journal.append("x1"), journal.append("y1"), journal.reconcile()
    assert woken == ["agent-1"] * 2


def test_agents_are_routed_to_their_own_or_to_shared_queues(configure):
    agents = [f"user:{i} 小" for i in range(50)]
    assert waking.queue_for("a") is None
    configure(QUEUES=3)
    assert {waking.queue_for(agent) for agent in agents} == {"belief.0", "belief.1", "belief.2"}
    configure(QUEUES="per-agent")
    assert len({waking.queue_for(agent) for agent in agents}) == 50


@pytest.fixture
def celery_app(configure):
    """Makes another Celery app the current one."""
    original = current_app._get_current_object()
    configure(AUTO_RECONCILE=True)
    yield lambda **config: Celery(fixups=[], changes=config)
    original.set_current()
    dispatch._courier.reset()


def test_an_eager_celery_reconciles_during_the_write(journal, celery_app):
    celery_app(task_always_eager=True)
    journal.append("x1"), journal.append("x1")
    assert (only(journal).confirmations, pending(journal)) == (1, [])


@pytest.mark.parametrize("broker", ["missing", "down", "silent"])
def test_a_bad_broker_neither_fails_nor_stalls_a_write(journal, celery_app, monkeypatch, broker):
    senders, send = [], waking.send
    monkeypatch.setattr(
        waking, "send", lambda *a: senders.append(threading.current_thread()) or send(*a)
    )
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = silent.getsockname()[1] if broker == "silent" else free_port()
        celery_app(broker_url=None if broker == "missing" else f"redis://127.0.0.1:{port}")
        journal.append("x1")
        assert threading.current_thread() not in senders
        assert (believed(journal), sweep.neglected()) == (["x1"], ["agent-1"])


def test_the_sweep_retries_with_back_off_and_gives_up_at_the_cap(journal, judge, clock, configure):
    configure(MAX_ATTEMPTS=3)
    judge.down = True
    journal.append_many(about_dana("one", "two"))
    tried = []
    for second in range(0, 400, 10):
        calls = len(judge.calls)
        for agent_id in sweep.neglected():
            Journal(agent_id).drain()
        tried += [second] * (len(judge.calls) - calls)
        clock.advance(seconds=10)
    assert (tried, pending(journal)) == ([0, 30, 90], ["two"])
    judge.down = False
    call_command("belief_reconcile", verbosity=0)
    assert pending(journal) == []


def test_one_refused_claim_does_not_hold_up_its_batch(journal, judge):
    def compare(pairs):
        return [Verdict("poison" in new.statement or "compatible") for new, _ in pairs]

    judge.compare = compare
    journal.append_many(about_dana("one", "two", "poison", "three"))
    journal.reconcile()
    assert pending(journal) == ["poison"]


def test_a_run_of_refused_claims_does_not_starve_those_behind_it(journal, judge):
    judge.compare = lambda pairs: [
        Verdict("poison" in new.statement or "compatible") for new, _ in pairs
    ]
    poison = [f"poison{number}" for number in range(4)]
    journal.append_many(about_dana("one", *poison, "two"))
    journal.reconcile(), journal.reconcile()
    assert pending(journal) == poison


def test_claims_that_waited_are_judged_in_the_journals_order(journal, judge):
    judge.default, judge.down = Verdict.conflict, True
    entries = journal.append_many(about_dana(*(f"city{number}" for number in range(50))))
    journal.reconcile()
    judge.down = False
    journal.reconcile()
    closures = [(note.target, note.other) for note in journal.entries(kinds=["supersede"])]
    assert closures == list(itertools.pairwise(entry.id for entry in entries))


def test_an_outage_costs_a_few_calls_a_slice(journal, judge):
    judge.down = True
    journal.append_many(about_dana(*(f"n{i}" for i in range(200))))
    journal.drain()
    assert len(judge.calls) == 4
    assert journal.reconcile().waiting == 199


def test_a_fault_with_one_claim_does_not_block_the_queue(journal, judge, caplog):
    judge.related = lambda entry: [str(1 / len(entry.statement.replace("secret", "")))]
    journal.append_many(about_dana("one", "secret", "two"))
    journal.reconcile()
    assert pending(journal) == ["secret"]
    assert "ZeroDivisionError" in caplog.text


def test_a_backlog_shares_calls_and_ends_as_one_by_one_would(configure):
    class ByNumber:
        calls = 0

        def compare(self, pairs):
            self.calls += 1
            words = [(a.statement.split(), b.statement.split()) for a, b in pairs]
            return [
                "compatible" if a[0] != b[0] else "same" if a[1] == b[1] else "conflict"
                for a, b in words
            ]

    claims = [
        {
            "statement": f"fact{i * 7 % 190} value{i * i % 3} wording{i % 4}",
            "subjects": [f"person{i * 7 % 190 % 11}"],
            "claim_type": "trait",
        }
        for i in range(1000)
    ]
    configure(JUDGE=(judge := ByNumber()))
    together, apart = Journal("together"), Journal("apart")
    together.append_many(claims)
    together.reconcile()
    assert judge.calls <= 250
    for claim in claims:
        before = judge.calls
        apart.append(**claim), apart.drain()
        assert judge.calls - before <= 2

    def outcome(journal):
        return [(c.statement, c.confirmations) for c in journal.sheet(limit=1000).claims]

    assert outcome(together) == outcome(apart)
    assert len(outcome(apart)) == 190


def test_contests_in_a_backlog_end_as_they_would_one_by_one(journal, judge):
    drinks = ["tea", "coffee", "juice", "milk"]
    for first, second in itertools.combinations(drinks, 2):
        judge.says("conflict", first, second)
    judge.says("update", "tea", "quit tea")
    claims = about_dana(*random.Random(1).choices([*drinks, "tea", "tea", "quit tea"], k=120))
    apart = Journal("apart")
    journal.append_many(claims), journal.reconcile()
    for claim in claims:
        apart.append(**claim), apart.reconcile()

    def decisions(each):
        numbers = {entry.id: n for n, entry in enumerate(each.entries(kinds=["assert"]))}
        notes = each.entries(kinds=["merge", "supersede", "disjoin", "requeue"])
        return [(e.kind, e.rule, numbers[e.target], numbers.get(e.other)) for e in notes]

    assert decisions(journal) == decisions(apart)
    assert {"outvoted", "holds-again"} <= {rule for _, rule, _, _ in decisions(journal)}


@pytest.mark.parametrize("budget", ["DAILY_TOKENS_PER_JOURNAL", "DAILY_TOKENS"])
def test_past_the_budget_claims_wait_for_the_next_day(journal, judge, clock, configure, budget):
    configure(**{budget: 100})
    judge.compare = lambda pairs: report_tokens(90, 20) or ["compatible"] * len(pairs)
    for statement in ("one", "two", "three"):
        journal.append_many(about_dana(statement)), journal.drain()
    assert (pending(journal), sweep.neglected()) == (["three"], [])
    assert usage.totals()["input_tokens"] == 90
    clock.advance(days=1)
    assert sweep.neglected() == ["agent-1"]
    journal.drain()
    assert pending(journal) == []


def test_replay_in_steps_equals_a_rebuild_and_asks_no_judge(journal, judge):
    judge.says("same", "one", "two")
    for statement in ("one", "two", "three"):
        journal.append_many(about_dana(statement)), journal.reconcile()
    journal.retract(journal.entries(kinds=["merge"])[0].id)
    calls = len(judge.calls)
    call_command("belief_replay", "agent-1", verbosity=0)
    stepwise = index_rows()
    call_command("belief_replay", "--rebuild", verbosity=0)
    assert (index_rows(), len(judge.calls), ClaimClass.objects.count()) == (stepwise, calls, 3)
    assert not any(word in repr(stepwise) for word in ("dana", "trait", "three"))


def test_slots_are_keyed_by_journal(configure):
    for agent_id in ("a", "b"):
        Journal(agent_id).append_many(about_dana("one", "two")), Journal(agent_id).reconcile()
    assert ClaimMembership.objects.values("slots").distinct().count() == 2


def test_the_sweep_notices_a_database_that_lost_its_rows(journal):
    journal.append("x1"), journal.reconcile()
    before = index_rows()
    for model in (IndexedJournal, ClaimClass, ClaimMembership):
        model.objects.all().delete()
    assert sweep.neglected() == ["agent-1"]
    journal.drain()
    assert index_rows() == before
