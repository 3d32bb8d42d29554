"""Claims that begin or end on a date, and how the prompt shows their dates."""

import pytest

from belief_journal import TurnContext
from tests.capture.setting import chat, resolve, told


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("starting at Figma on monday", "2026-09-07"),
        ("I have booked it for Friday", "2026-09-04"),
        ("I saw the vet on Friday", "2026-08-28"),
        ("Need the deck by EOD Fri.", "2026-09-04"),
        ("I quit a week ago yesterday", "2026-08-24"),
        ("The scan is a fortnight today", "2026-09-15"),
        ("The sofa is coming Thursday week", "2026-09-10"),
        ("The party is two Sundays from now", "2026-09-13"),
    ],
)
def test_a_relative_date_follows_the_sense_of_the_sentence(said, day):
    assert [str(found.day) for found in resolve(said).references if found.day] == [day]


@pytest.mark.parametrize(
    "said", ["I'm in Rome until Friday", "I have a cold", "working from a cafe today"]
)
def test_a_passing_state_ends_by_itself(journal, said):
    chat(journal, said)
    assert told(journal, as_of="2026-03-02T13:00Z")
    assert not told(journal, as_of="2026-04-01T00:00Z")


def test_a_change_that_is_ahead_takes_effect_on_its_day(journal):
    chat(journal, "I work at Dell", "starting at Figma on monday")
    assert "works at Dell" in told(journal, as_of="2026-03-05T00:00Z")
    later = told(journal, as_of="2026-03-10T00:00Z")
    assert "works at Figma" in later
    assert "Dell" not in later


def test_the_prompt_gives_dates_in_the_speakers_zone(journal):
    context = TurnContext(
        speaker="user", captured_at="2026-03-10T00:00Z", timezone="Pacific/Auckland"
    )
    journal.capture("I have worked at Birch since 2 March", context=context)
    assert "since 2026-03-02" in journal.sheet().to_prompt()


def test_the_prompt_says_when_a_deadline_has_passed(journal):
    chat(journal, "The report is due on 20 March")
    assert "has passed" not in journal.sheet(as_of="2026-03-20T18:00Z").to_prompt()
    assert "has passed" in journal.sheet(as_of="2026-03-22T00:00Z").to_prompt()


def test_a_waiting_turn_still_comes_later_when_the_clock_steps_back(journal, clock):
    journal.capture("Tom works at Acme.", defer=True)
    clock.advance(seconds=-20)
    journal.capture("Tom now works at Birch.", defer=True)
    journal.reconcile()
    clock.advance(minutes=1)
    assert told(journal) == "Tom now works at Birch."
