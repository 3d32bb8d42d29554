from urllib.parse import urlencode

from django.db import connection
from django.test.utils import CaptureQueriesContext

from belief_journal import Journal
from tests.admin.stories import branch, disjunct, everything
from tests.admin.visiting import QUEUE, journal_urls, list_urls, pages_of, row_urls

MOST_QUERIES, MOST_ROUND_TRIPS = 14, 14


def costs(visitor, urls, round_trips):
    """By page, its SQL queries and its Redis round trips."""
    found = {}
    for name, url in urls.items():
        visitor.open(url)  # Redis learns the scripts.
        round_trips.clear()
        with CaptureQueriesContext(connection) as queries:
            assert visitor.open(url).status == 200
        found[name] = len(queries), len(round_trips)
    return found


def grow(journal, numbers):
    """Adds a replacement, a restatement and a disjunct for each number."""
    for number in numbers:
        about = {"subjects": ["Dana", f"thing {number}"], "claim_type": "trait", "speaker": "Dana"}
        old = journal.append(f"Dana keeps thing {number} at home", **about)
        journal.supersede(old.id, f"Dana keeps thing {number} at work", speaker="Dana")
        journal.append(f"Dana keeps thing {number} at work", **about)
        branch(journal, f"plan {number}")
    journal.reconcile()


def assert_no_dearer(small, large):
    for name, (queries, trips) in large.items():
        assert queries <= min(small[name][0], MOST_QUERIES), (name, small, large)
        assert trips <= min(small[name][1], MOST_ROUND_TRIPS), (name, small, large)


def test_a_page_costs_no_more_for_a_larger_journal(
    alice, journal, judge, configure, round_trips, monkeypatch
):
    # A search reads up to this bound, so the small journal has to reach it too.
    monkeypatch.setattr("belief_journal.reading.browse.history._CLAIMS_PER_PAGE", 60)
    oslo = everything(journal, judge)
    configure(JUDGE=None)
    grow(journal, range(25))
    urls = journal_urls(journal, oslo) | list_urls() | row_urls(journal)
    newest = journal.entries(newest_first=True, limit=20)
    period = {
        "since": newest[-1].recorded_at.isoformat(),
        "until": newest[1].recorded_at.isoformat(),
    }
    urls["changes"] = f"{pages_of(journal).changes()}?{urlencode(period)}"
    small = costs(alice, urls, round_trips)
    grow(journal, range(25, 175))
    assert_no_dearer(small, costs(alice, urls, round_trips))


def test_a_list_costs_no_more_for_more_journals(alice, own_redis, judge, round_trips):
    """On one server: a cluster counts one batch as a packet for each of its nodes."""

    def add(numbers):
        for number in numbers:
            everything(Journal(f"indexed {number}"), judge)
            disjunct(behind := Journal(f"behind {number}"), judge)
            branch(behind)
            branch(Journal(f"new {number}"))

    add(range(2))
    small = costs(alice, list_urls(), round_trips)
    add(range(2, 12))
    assert_no_dearer(small, costs(alice, list_urls(), round_trips))


def test_a_day_of_a_long_log_is_found_in_three_more_round_trips(alice, journal, clock, round_trips):
    for _ in range(5):
        journal.append_many({"statement": "Dana runs"} for _ in range(1000))
        clock.advance(days=1)
    links = pages_of(journal)
    urls = {"all": links.history(), "day": links.history(since="2026-09-02", until="2026-09-03")}
    found = costs(alice, urls, round_trips)
    assert found["day"][1] <= found["all"][1] + 3


def test_the_queue_costs_the_same_after_any_number_of_decisions(alice, journal, round_trips):
    for number in range(50):
        branch(journal, f"plan {number}")
    journal.replay()
    page = alice.open(QUEUE).press("This one")
    small = costs(alice, {"queue": QUEUE}, round_trips)
    page.press("Apply", item=page.all(r'form="bulk" name="item" value="([^"]*)"'), outcome="first")
    assert_no_dearer(small, costs(alice, {"queue": QUEUE}, round_trips))
