"""What goes in a system prompt, in one call."""

import pytest
from asgiref.sync import async_to_sync

from belief_journal import InvalidEntry, Journal, TurnContext, WindowTurn

SAID = (
    "I'm allergic to peanuts.",
    "I work at Acme as a nurse.",
    "Always answer in French.",
    "I love Thai food.",
    "I play the cello.",
    "My colleague Priya lives in Leeds.",
)


@pytest.fixture
def known(journal):
    journal.capture_messages([{"role": "user", "content": text} for text in SAID])
    journal.reconcile()
    return journal


def section(context, name):
    return " ".join(c.statement for c in context.claims if context.sections[c.entry_id] == name)


def test_it_gives_the_standing_facts_and_then_what_bears_on_the_query(known):
    context = known.context("suggest a restaurant for dinner tonight")
    assert "peanuts" in context.claims[0].statement
    assert all(word in section(context, "standing") for word in ("Acme", "French"))
    assert "Thai" in section(context, "relevant")
    assert "Leeds" not in context.text
    assert context.text.index("Standing facts") < context.text.index("Bearing on")
    assert async_to_sync(known.acontext)("hello").text.count("\n- ") == 4


def test_an_allergy_outlasts_any_number_of_later_claims(known):
    known.append_many(
        {"statement": f"Do chore {n} first", "claim_type": "procedure"} for n in range(600)
    )
    assert "peanuts" in known.context("chore", max_tokens=100).text


@pytest.mark.parametrize("budget", [0, 5, 20, 30, 45, 60, 500])
def test_it_keeps_to_the_hosts_count_and_its_receipt_gives_the_same_text(known, budget):
    context = known.context("cello", max_tokens=budget, count_tokens=lambda t: len(t.split()))
    assert len(context.text.split()) <= budget
    assert context.text.count("\n- ") == len(context.claims)
    assert bool(context.claims) == (budget >= 30)
    known.append("The user is allergic to cats", subjects=["user"])
    again = known.sheet_from_receipt(context.receipt)
    assert (again.text, again.claims, again.warnings) == (context.text, context.claims, ())


def test_standing_facts_leave_room_for_the_matches(known):
    known.append_many({"statement": f"Obey rule {n}", "claim_type": "procedure"} for n in range(30))
    assert "cello" in known.context("cello", max_tokens=200).text


def test_a_receipt_does_not_bring_back_what_was_erased(known):
    context = known.context("dinner")
    known.erase(context.claims[0].entry_id)
    again = known.sheet_from_receipt(context.receipt)
    assert ("peanuts" in again.text, "erased" in again.warnings[0]) == (False, True)


def test_in_a_shared_journal_it_is_about_the_subject(journal):
    for name, allergy, firm in (("Ana", "peanuts", "Acme"), ("Bo", "sesame", "Birch")):
        text = f"I'm allergic to {allergy}. I work at {firm}."
        journal.capture(text, context=TurnContext(speaker=name))
    context = journal.context("What is my job?", subject=" ANA ")
    assert section(context, "standing") == "Ana is allergic to peanuts. Ana works at Acme."
    assert "sesame" not in context.text


def test_it_says_what_to_ask(journal, judge):
    window = [WindowTurn("w", "assistant", "I spoke to Carla and to Priya.")]
    journal.capture("She is moving to Lima.", context=TurnContext(speaker="user", window=window))
    for city in ("Oslo", "Rome"):
        journal.append(
            f"The offsite is in {city}", claim_type="trait", topic="place", valid_from="2026-01-01"
        )
    journal.reconcile()
    asked = journal.context("offsite").text.partition("Worth asking")[2]
    assert all(text in asked for text in (journal.questions()[0].question, "Oslo", "Rome"))


def test_an_empty_journal_gives_no_text_and_an_outage_says_so(journal, configure, tmp_path):
    assert journal.context("word " * 10_000).text == ""
    configure(REDIS_URL=f"unix://{tmp_path}/none.sock", REDIS_CLUSTER=False)
    assert "could not be read" in Journal("agent-1").context("hi", on_error="empty").text


@pytest.mark.parametrize(
    "given",
    [{"max_tokens": "800"}, {"subject": ["ana"]}, {"count_tokens": 3}, {"count_tokens": str.split}],
)
def test_bad_arguments_are_named(known, given):
    with pytest.raises(InvalidEntry, match=next(iter(given))):
        known.context("tea", **given)


def test_it_takes_at_most_twice_the_round_trips_of_a_sheet(known, round_trips):
    known.sheet("dinner")
    round_trips.clear()
    known.sheet("dinner")
    sheet = len(round_trips)
    known.context("dinner")
    assert len(round_trips) - sheet <= 2 * sheet
