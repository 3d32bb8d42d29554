import pytest

from belief_journal import Journal
from belief_journal.models import IndexedJournal
from belief_journal.store import usage
from belief_journal.store.journal import Store
from belief_journal.store.lease import Lease
from tests.admin.stories import branch, disjunct, question, say
from tests.admin.visiting import JOURNALS, QUEUE, pages_of


def listed(page):
    return page.all(r'<th scope="row"><a [^>]*><bdi>([^<]*)<')


def test_a_row_has_its_claims_open_items_lag_and_last_activity(alice, journal, judge, clock):
    disjunct(journal, judge)
    question(journal)
    journal.reconcile()
    assert "agent-1 3 1 1 None 1 Sep 2026, 12:00" in alice.open(JOURNALS).text
    clock.advance(days=1)
    journal.settle(journal.disjuncts()[0].id, "both")
    journal.append("Dana runs")
    assert "agent-1 4 0 1 2 entries 2 Sep 2026, 12:00" in alice.open(JOURNALS).text


def test_journals_are_searched_and_ordered(alice, judge):
    for agent_id, count in (("shop:bo", 1), ("help:Bob", 3), ("shop:al", 2)):
        for number in range(count):
            say(Journal(agent_id), f"Fact {number}")
    assert listed(alice.open(JOURNALS)) == ["shop:al", "help:Bob", "shop:bo"]
    assert listed(alice.open(JOURNALS, order="claims")) == ["help:Bob", "shop:al", "shop:bo"]
    assert listed(alice.open(JOURNALS, q="bo")) == ["help:Bob", "shop:bo"]
    assert listed(alice.open(JOURNALS, q="shop:", order="id")) == ["shop:al", "shop:bo"]
    assert "No journal matches." in alice.open(JOURNALS, q="zebra").text


def test_a_journal_that_no_worker_has_seen_is_listed_beside_the_others(alice, journal, judge):
    say(journal, "Dana runs")
    branch(Journal("help:new"))
    assert "help:new Not indexed yet 2 1 0" in alice.open(JOURNALS).text
    assert listed(alice.open(JOURNALS, q="new")) == ["help:new"]


@pytest.mark.parametrize("indexed", [True, False])
def test_every_journal_is_on_some_page(alice, judge, indexed):
    agent_ids = [f"agent {number:02}" for number in range(60)]
    for journal in map(Journal, agent_ids):
        journal.append("Dana runs")
        if indexed:
            journal.replay()
    page = alice.open(JOURNALS)
    assert sorted(listed(page) + listed(page.follow("Next"))) == agent_ids


@pytest.mark.parametrize(
    "agent_id",
    ["..", ".", "a/b/../c", "a_2Fb", "50%?#&+ x", " é\n中\\", "receipt", "<b>'\"", "x" * 255],
)
def test_any_agent_id_can_be_opened_and_reviewed(alice, agent_id):
    branch(journal := Journal(agent_id))
    page = alice.open(JOURNALS).follow(agent_id.strip())
    assert len(page.follow("Sheet").statements) == 2
    assert "Nothing waits" in page.follow("Review").press("This one").text
    assert journal.beliefs.profile("plan").value == "yearly"
    assert len(alice.open(QUEUE).press("Undo").all('id="item-')) == 1


def test_the_usual_address_of_a_row_leads_to_its_journal(alice, journal, judge):
    say(journal, "Dana runs")
    page = alice.open(f"{JOURNALS}{IndexedJournal.objects.get().pk}/change/")
    assert page.statements == ["Dana runs"]


def test_a_journal_shows_its_tokens_and_the_claims_that_wait_for_the_judge(
    alice, journal, judge, configure
):
    configure(DAILY_TOKENS_PER_JOURNAL=50_000)
    tokens = {"input_tokens": 1200, "output_tokens": 34}
    usage.Meter(Store(journal.agent_id), "judge").count(tokens, failed=False)
    say(journal, "Dana runs")
    judge.down = True
    say(journal, "Dana swims")
    text = alice.open(pages_of(journal).history()).text
    assert "Waiting for the judge 1 Tokens today (UTC) 1,234 of 50,000" in text


def test_a_reviewer_can_reconcile_where_no_worker_runs(alice, journal, judge):
    journal.append("Dana runs")
    page = alice.open(pages_of(journal).history())
    assert "Pending" in page.text
    lease = Lease.acquire(Store(journal.agent_id))
    assert "A worker is reconciling" in page.press("Reconcile now").text
    lease.hand_back()
    page = page.press("Reconcile now")
    assert "Pending" not in page.text
    assert "Reconciler lag None" in page.text
