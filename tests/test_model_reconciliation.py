"""A model's judge behind a real reconciler, through the SDK, against the stand-in server."""

from io import StringIO

import pytest
from django.core.management import call_command

from belief_journal import Journal, monitoring
from belief_journal.providers.llm import convention_book
from belief_journal.store import usage
from tests import stand_in
from tests.reading import annotation, believed

OSLO, LIMA = "Dana: home is Oslo", "Dana: home is Lima"


def by_question(a, b):
    """Statements are "question is answer"."""
    if a.split(" is ")[0] != b.split(" is ")[0]:
        return "compatible"
    return "same" if a.lower().split()[-1] == b.lower().split()[-1] else "conflict"


@pytest.fixture
def api(configure):
    with stand_in.StandIn(stand_in.judging(by_question)) as server:
        configure(JUDGE="anthropic", **server.settings("anthropic"))
        yield server


def append(journal, *statements):
    return journal.append_many(
        [{"statement": s, "subjects": [s.split(":")[0]], "claim_type": "trait"} for s in statements]
    )


def pending(journal):
    return [claim.statement for claim in journal.sheet().claims if claim.pending]


def test_a_conflict_costs_two_calls_and_is_recorded_with_its_judge(journal, api):
    oslo, _ = append(journal, OSLO, LIMA)
    journal.reconcile()
    assert believed(journal) == [LIMA]
    assert len(api.requests) == 2
    detail = annotation(journal, oslo, "supersede").detail
    assert detail["judge"] == "anthropic:claude-haiku-5-5"
    assert detail["convention_book"] == convention_book.VERSION
    assert usage.totals()["input_tokens"] == 2 * stand_in.INPUT_TOKENS


def test_a_backlog_of_a_thousand_shares_calls_and_ends_as_one_by_one_would(journal, api):
    said = [f"p{n % 40}: thing{n % 7} is value{n % 3}" for n in range(1000)]
    for start in range(0, 1000, 100):
        append(journal, *said[start : start + 100])
    journal.reconcile()
    assert len(api.requests) <= 250
    assert max(len(data["pairs"]) for data in api.data) <= 100
    assert believed(journal) == sorted({s.split(" is ")[0]: s for s in said}.values())


@pytest.mark.parametrize(
    "failure",
    [
        stand_in.refusal(),
        stand_in.status(401),
        stand_in.status(429),
        stand_in.status(529),
        stand_in.hang(),
        stand_in.answer({"verdicts": []}),
    ],
    ids=["refusal", "401", "429", "529", "hang", "missing pair"],
)
def test_after_a_failure_the_claim_waits_and_is_judged_later(journal, api, configure, failure):
    if failure.hangs:
        configure(ANTHROPIC_OPTIONS=api.options | {"max_retries": 0, "timeout": 0.2})
    append(journal, OSLO, LIMA)
    api.script(failure)
    assert journal.reconcile().waiting == 1
    assert (believed(journal), pending(journal)) == ([LIMA, OSLO], [LIMA])
    configure(ANTHROPIC_OPTIONS=api.options)
    journal.reconcile()
    assert (believed(journal), pending(journal)) == ([LIMA], [])


def test_the_wait_after_a_slow_failure_starts_when_it_ends(journal, api, clock):
    def slowly(data):
        clock.advance(seconds=70)
        return stand_in.refusal()

    api.respond = slowly
    append(journal, OSLO, LIMA)
    assert (journal.reconcile().waiting, len(api.requests)) == (1, 1)


def test_a_retry_after_is_obeyed_by_every_journal_with_no_further_request(journal, api, clock):
    other = Journal("agent-2")
    for each in (journal, other):
        append(each, OSLO, LIMA, "Bo: pet is cat", "Bo: pet is dog")
    api.script(stand_in.status(429, retry_after=60))
    for seconds in (0, 59):
        clock.advance(seconds=seconds)
        assert (journal.reconcile().waiting, other.reconcile().waiting) == (2, 2)
    assert len(api.requests) == 1
    clock.advance(seconds=2)
    journal.drain()
    assert believed(journal) == ["Bo: pet is dog", LIMA]


@pytest.mark.parametrize("verdict", ["same", "conflict", "update"])
def test_a_bad_model_loses_nothing_and_the_status_says_so(journal, api, verdict, caplog):
    good, api.respond = api.respond, stand_in.judging(lambda a, b: verdict, known={})
    append(journal, OSLO, LIMA)
    journal.reconcile()
    assert (believed(journal), pending(journal)) == ([LIMA, OSLO], [LIMA])
    status = monitoring.site_status()
    assert (status["judge_failing_controls"], status["judge_failed_controls"]) == (1, 1)
    assert "control pairs wrong" in caplog.text
    api.respond = good
    journal.reconcile()
    status = monitoring.site_status()
    assert (status["judge_failing_controls"], status["judge_failed_controls"]) == (0, 1)
    assert believed(journal) == [LIMA]


def test_a_pair_that_a_verdict_brings_onto_a_shortlist_shares_the_second_call(
    journal, api, configure
):
    configure(SHORTLIST_SIZE=2)
    append(journal, "Dana: pet is cat", OSLO, LIMA, rome := "Dana: home is Rome")
    journal.reconcile()
    assert believed(journal) == [rome, "Dana: pet is cat"]
    first, second = (stand_in.pairs_in(data).values() for data in api.data)
    assert (rome, "Dana: pet is cat") in set(second) - set(first)


def test_pairs_that_cannot_conflict_are_not_sent(journal, api):
    for said in ("Dana lives in Oslo", "Dana works at Acme", "Bo lives in Lima"):
        journal.append(said, subjects=[said.split()[0]], claim_type="trait")
    assert (journal.reconcile().reconciled, api.requests) == (3, [])


def test_a_claim_that_is_always_refused_stops_costing_and_holds_up_no_other(
    journal, api, configure, clock
):
    configure(MAX_ATTEMPTS=3)
    answer = api.respond
    api.respond = lambda data: stand_in.refusal() if "unspeakable" in str(data) else answer(data)
    append(journal, OSLO, LIMA, "Bo: pet is cat", "Bo: secret is unspeakable")
    calls = []
    for _ in range(6):
        journal.drain()
        calls.append(len(api.requests))
        clock.advance(days=1)
    assert calls[2] == calls[-1]
    assert OSLO not in believed(journal)


@pytest.mark.parametrize("budget", ["DAILY_TOKENS_PER_JOURNAL", "DAILY_TOKENS"])
def test_past_a_budget_claims_wait_for_the_next_day(journal, api, configure, clock, budget):
    configure(**{budget: 2 * (stand_in.INPUT_TOKENS + stand_in.OUTPUT_TOKENS)})
    append(journal, OSLO, LIMA)
    journal.reconcile()
    append(journal, rome := "Dana: home is Rome")
    journal.reconcile()
    assert (pending(journal), len(api.requests)) == ([rome], 2)

    append(other := Journal("agent-2"), OSLO, LIMA)
    assert other.reconcile().waiting == (budget == "DAILY_TOKENS")
    clock.advance(days=1)
    journal.reconcile()
    assert believed(journal) == [rome]


def test_rejudge_offers_what_the_local_judge_left_undecided(journal, api, configure):
    said = ["Dana: Wohnort is Oslo", "Dana: Wohnort is Lima"]
    configure(JUDGE="local")
    append(journal, *said)
    journal.reconcile()
    assert len(believed(journal)) == 2
    configure(JUDGE="anthropic")
    call_command("belief_reconcile", "agent-1", "--rejudge", stdout=StringIO())
    assert believed(journal) == said[1:]
