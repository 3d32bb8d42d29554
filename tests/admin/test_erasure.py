import re

import pytest

from belief_journal.models import ClaimMembership
from tests.admin.stories import believed, move, say
from tests.admin.visiting import pages_of
from tests.people import crowd, everything

ERASE = "Erase for good"


@pytest.mark.parametrize(
    ("button", "typed", "going", "left"),
    [
        ("Everything about this subject…", {"subject": "DANA"}, 2, ["Sam swims", "diet: fish"]),
        ("Every version of this key…", {"key": "Diet"}, 2, ["Dana moved to Lima", "Sam swims"]),
        ("The whole journal…", None, 5, []),
    ],
)
def test_erasure_shows_what_will_go_then_erases_it_and_gives_a_receipt(
    alice, journal, judge, button, typed, going, left
):
    move(journal, judge)
    journal.beliefs.upsert("diet", "vegan")
    journal.beliefs.upsert("diet", "fish")
    say(journal, "Sam swims", subjects=["Sam"])
    page = alice.open(pages_of(journal).erase())
    page = page.press(button, **typed) if typed else page.follow(button)
    assert f"{going} entries will go" in page.text
    assert len(page.statements) == going
    assert len(believed(journal)) == 3

    receipt = page.press(ERASE, sure="on")
    assert f"By alice Entries {going}" in receipt.text
    assert "State Finished" in receipt.text
    assert believed(journal) == left
    assert ClaimMembership.objects.count() == 5 - going
    assert journal.entries()[-1].by == "alice"
    assert alice.open(receipt.url).text == receipt.text
    assert alice.open(receipt.url[:-3]).status == 404


def test_a_person_is_the_first_choice_and_the_preview_is_grouped(alice, journal):
    crowd(journal)
    journal.append("Pryia skis")
    page = alice.open(pages_of(journal).erase())
    assert page.text.index("This person") < page.text.index("this subject")
    assert (
        "Nothing in this journal matches"
        in page.press("This person, and every mention…", person="Zoltan").text
    )
    page = page.press("This person, and every mention…", person="priya")
    for group in (
        "About them",
        "Also someone else’s",
        "Only said by them",
        "wait to be resolved (1)",
    ):
        assert group in page.text
    page = page.press("Include the ticked names", also="Pryia")
    assert "Request A person" in page.press(ERASE, sure="on").text
    assert [name for name in ("priya", "pryia") if name in everything(journal)] == []
    assert "A person alice" in page.follow("Erasures").text


def test_a_subjects_preview_shows_what_goes_under_its_aliases(alice, journal):
    journal.append("Robert rows", subjects=["robert"]), journal.alias("bob", "robert")
    assert "Robert rows" in alice.open(pages_of(journal).erase(subject="bob")).statements


def test_a_form_that_is_sent_twice_leads_to_the_same_receipt(alice, journal):
    journal.append("Dana runs", conversation_id="c-7")
    page = alice.open(pages_of(journal).erase(conversation="c-7"))
    first, again = page.press(ERASE, sure="on"), page.press(ERASE, sure="on")
    assert (again.text, len(journal.erasures())) == (first.text, 1)
    assert re.search(r"\d\d:\d\d:\d\d \w+ \([-+]\d{4}\) By alice Entries 1", again.text)


def test_erasing_a_claim_warns_of_restatements_that_would_stay(alice, journal, judge):
    first = say(journal, "Dana runs")
    say(journal, "Dana runs.")
    page = alice.open(pages_of(journal).entry(first.id)).follow("Erase…")
    assert "1 other claim says the same, and would stay." in page.text
    page.follow("Include the restatements").press(ERASE, sure="on")
    assert believed(journal) == []
    assert "Dana" not in alice.open(pages_of(journal).entry(first.id)).text


def test_nothing_is_erased_without_the_tick_or_if_more_would_go_than_was_shown(
    alice, journal, judge
):
    say(journal, "Dana runs")
    page = alice.open(pages_of(journal).erase(subject="dana"))
    assert "Tick the box" in page.press(ERASE).text
    say(journal, "Dana swims")
    page = page.press(ERASE, sure="on")
    assert "has changed, so nothing was erased" in page.text
    assert sorted(page.statements) == believed(journal) == ["Dana runs", "Dana swims"]


@pytest.mark.parametrize("query", ["subject=", "subject=dana&everything=on", "whole_class=on"])
def test_an_unclear_scope_erases_nothing(alice, journal, judge, query):
    say(journal, "Dana runs")
    page = alice.open(pages_of(journal).erase(subject="dana"))
    page.url = f"{pages_of(journal).erase()}?{query}"
    assert "Name one person, conversation" in page.press(ERASE, sure="on").text
    assert believed(journal) == ["Dana runs"]
