import re

import pytest

from belief_journal.admin import sheets
from tests.admin.stories import contest, disjunct, move, say
from tests.admin.visiting import RECEIPT, pages_of


def test_the_sheet_is_the_agents_in_its_order_with_its_marks_and_prompt(alice, journal, judge):
    move(journal, judge)
    disjunct(journal, judge)
    contest(journal, judge)
    page = alice.open(pages_of(journal).sheet()).press("Show", query="dana reports")
    sheet = journal.sheet("dana reports")
    assert page.statements == [claim.statement for claim in sheet.claims]
    for words in ("Uncertain", "Replaced Dana lives in Oslo", "Contested by Dana prefers coffee"):
        assert words in page.text
    assert " ".join(sheet.to_prompt().split()) in page.text


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"as_of": "2022-01-01"}, ["Dana lives in Oslo"]),
        ({"known_at": "2026-09-01 18:00"}, ["Dana moved to Lima"]),
        ({"tags": "health, billing"}, ["Sam swims"]),
        ({"tags": "health, billing", "tag_match": "all"}, []),
        ({"subject": "sam"}, ["Sam swims"]),
        ({"claim_type": "goal"}, []),
        ({"limit": 1}, ["Sam swims"]),
    ],
)
def test_the_controls_ask_what_an_agent_could(alice, journal, judge, clock, query, shown):
    move(journal, judge)
    clock.advance(days=1)
    say(journal, "Sam swims", subjects=["Sam"], tags=["health"])
    assert alice.open(pages_of(journal).sheet(**query)).statements == shown


def test_a_link_from_a_past_sheet_stays_at_that_instant(alice, journal, judge):
    move(journal, judge)
    page = alice.open(pages_of(journal).sheet(as_of="2022-01-01"))
    assert "It holds." in page.follow("Dana lives in Oslo").text


def test_an_entry_leads_to_the_sheet_just_as_it_was_recorded(alice, journal, judge):
    oslo, _ = move(journal, judge)
    page = alice.open(pages_of(journal).entry(oslo.id)).follow("The sheet just then")
    assert page.statements == ["Dana lives in Oslo"]


def test_a_receipt_shows_what_was_served_whatever_has_changed(staff, journal, judge):
    runs = say(journal, "Dana runs")
    receipt = journal.sheet("running", purpose="triage").receipt
    journal.retract(runs.id)
    form = staff("vic", "view_indexedjournal").open(RECEIPT)
    page = form.press("Show the sheet", receipt=f"{receipt[:40]}\r\n{receipt[40:]}")
    assert page.statements == ["Dana runs"]
    assert "Journal agent-1 Query running Purpose triage" in page.text

    journal.erase(runs.id)
    page = form.press("Show the sheet", receipt=receipt)
    assert page.statements == []
    assert "were erased since" in page.text
    assert "not a whole receipt" in form.press("Show the sheet", receipt=receipt[:-2]).text


def test_a_receipt_shows_its_filters_and_only_what_fitted_its_budget(alice, journal):
    journal.append_many({"statement": f"Fact {n}", "subjects": ["Dana"]} for n in range(9))
    sheet = journal.sheet(subjects=["Dana"], claim_types=["note"], limit=7).within(300)
    page = alice.open(RECEIPT).press("Show the sheet", receipt=sheet.receipt)
    assert page.statements == re.findall(r"Fact \d", sheet.to_prompt()) != []
    assert f"{7 - len(page.statements)} more claims did not fit" in page.text
    assert "Subjects Dana Types note Limit 7 Prompt At most 300 characters" in page.text


def test_the_sheet_says_how_many_hold_and_can_show_them_all(alice, journal, monkeypatch):
    journal.append_many({"statement": f"Fact {number}"} for number in range(230))
    page = alice.open(pages_of(journal).sheet())
    assert "The first 20 of 230 claims" in page.text
    page = page.follow("Show them all")
    assert "230 claims" in page.text
    assert len({*page.statements, *page.follow("Next").statements}) == 230
    monkeypatch.setattr(sheets, "MOST_COUNTED", 100)
    assert "of more than 100 claims" in alice.open(pages_of(journal).sheet()).text


@pytest.mark.parametrize("clock_name", ["as_of", "known_at"])
def test_a_day_means_all_of_it(alice, journal, clock, clock_name):
    journal.append("Dana runs")
    for _ in ("today", "yesterday"):
        page = alice.open(pages_of(journal).sheet(**{clock_name: "2026-09-01"}))
        assert "It holds." in page.follow("Dana runs").text
        clock.advance(days=1)
    assert alice.open(pages_of(journal).sheet(**{clock_name: "2026-09-01 00:00"})).statements == []


def test_the_context_is_shown_by_section_and_filters_apply(alice, journal):
    journal.append("Dana is allergic to peanuts", speaker="Dana")
    journal.append("Dana plays the cello", speaker="Sam", metadata={"project": "atlas"})
    page = alice.open(pages_of(journal).sheet()).press("Show", query="cello", max_tokens="800")
    assert "Standing facts and instructions 1 Dana is allergic" in page.text
    assert "Bearing on the query 2 Dana plays" in page.text
    for asked in ({"speakers": "sam"}, {"metadata": '{"project": "atlas"}'}):
        page = alice.open(pages_of(journal).sheet()).press("Show", **asked)
        assert page.statements == ["Dana plays the cello"]
    assert "Must be JSON" in page.press("Show", metadata="atlas").text
