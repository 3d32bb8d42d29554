"""A clock that jumps neither reorders what was said nor takes the journal's time with it."""

from datetime import UTC, datetime, timedelta

import pytest

from belief_journal import TurnContext
from belief_journal.store.server import Server
from tests.reading import believed


def say(journal, text):
    journal.capture(text, context=TurnContext(speaker="Ana"))
    journal.reconcile()


def test_the_later_word_wins_when_every_clock_steps_back(journal, clock):
    say(journal, "Tom works at Acme.")
    clock.set("2026-09-01T11:59:40Z")
    say(journal, "Tom now works at Birch.")
    [said] = believed(journal)
    assert "Birch" in said


@pytest.mark.parametrize("dated", [False, True])
def test_the_later_word_wins_when_only_the_hosts_clock_steps_back(journal, monkeypatch, dated):
    about = {"subjects": ["tom"], "claim_type": "trait", "topic": "employer"}
    journal.append("Tom works at Acme", **about, captured_at=datetime.now(UTC))
    real = Server.now
    monkeypatch.setattr(Server, "now", lambda server: real(server) - 20_000_000)
    now = datetime.now(UTC) - timedelta(seconds=20)
    journal.append(
        "Tom works at Birch", **about, captured_at=now, valid_from=now if dated else None
    )
    journal.reconcile()
    assert believed(journal) == ["Tom works at Birch"]


def test_what_was_said_a_moment_ago_keeps_its_time(journal, clock):
    journal.append("Tom rows")
    entry = journal.append("Tom sails", captured_at="2026-09-01T11:59:40Z")
    assert entry.valid_from == entry.captured_at == journal.get(entry.id).valid_from


def test_a_redis_clock_that_is_a_year_ahead_leaves_no_trace(journal, clock, monkeypatch):
    today = clock()
    with monkeypatch.context() as patch:
        patch.setattr(Server, "now", lambda server: today)
        clock.advance(days=365)
        assert journal.append("Tom rows").recorded_at.year == 2026
    clock.set("2026-09-02")
    journal.append("Tom is in Rome", valid_to="2026-09-09")
    assert set(believed(journal)) == {"Tom rows", "Tom is in Rome"}
