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


def test_changes_say_what_became_believed_and_what_ended(alice, journal, judge, clock):
    runs = say(journal, "Dana runs")
    clock.advance(days=3)
    journal.supersede(runs.id, "Dana swims")
    page = alice.open(pages_of(journal).changes())
    text = page.follow("The last day").text
    assert "2 changes" in text
    assert "Believed Dana swims" in text
    assert "Ended Dana runs It does not hold: it was replaced." in text
    assert page.press("Compare", since="2026-08-01", until="2026-09-02").statements == ["Dana runs"]
    assert "not be before" in page.press("Compare", since="2026-08-02", until="2026-08-01").text


def test_a_period_with_too_much_in_it_is_refused(alice, journal, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ENTRIES_COMPARED", 2)
    journal.append_many({"statement": f"Fact {number}"} for number in range(3))
    page = alice.open(pages_of(journal).changes(), since="2001-01-01")
    assert "3 entries were recorded in this period" in page.text
