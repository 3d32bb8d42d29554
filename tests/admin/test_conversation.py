import pytest

from belief_journal.admin import conversation
from tests.admin.stories import say
from tests.admin.visiting import pages_of

BOTH = "i live in Oslo and work at Acme"


@pytest.fixture
def talk(journal):
    def said(statement, words, turn, day, conversation_id="c/7 &"):
        origin = {"verbatim": words, "turn_id": turn, "conversation_id": conversation_id}
        return say(journal, statement, speaker="Dana", captured_at=f"2026-03-{day:02}", **origin)

    return said


def test_turns_come_as_they_were_said_with_what_became_of_their_claims(alice, journal, judge, talk):
    judge.says("update", "Dana moved to Lima", "Dana lives in Oslo")
    talk("Dana moved to Lima", "<b>moved</b> to Lima", "t-2", 2)
    talk("Dana lives in Oslo", BOTH, "t-1", 1)
    journal.retract(talk("Dana works at Acme", BOTH, "t-1", 1).id, by="bob")
    journal.erase(talk("Dana has asthma", "i have asthma", "t-3", 3).id)
    talk("Dana runs", "i run", "t-1", 4, "another")
    page = alice.open(pages_of(journal).history()).follow("Conversation")
    assert page.text.index("another") < page.text.index("c/7 &")
    page = page.follow("c/7 &")
    assert page.statements == ["Dana lives in Oslo", "Dana works at Acme", "Dana moved to Lima"]
    assert (page.text.count(BOTH), "asthma" in page.text) == (1, False)
    for words in ("2 turns", "Replaced by Dana moved", "Retracted · bob", "<b>moved</b> to Lima"):
        assert words in page.text
    assert page.follow("Dana works at Acme").follow("c/7 &").statements == page.statements


def test_a_long_conversation_has_pages(alice, journal, talk, monkeypatch):
    monkeypatch.setattr(conversation, "TURNS_PER_PAGE", 2)
    for day in (1, 2, 3):
        talk(f"Fact {day}", None, None, day)
    page = alice.open(pages_of(journal).conversation(id=" c/7 & "))
    assert page.statements + page.follow("Next").statements == ["Fact 1", "Fact 2", "Fact 3"]


def test_an_unknown_conversation_says_so(alice, journal):
    journal.append("Dana runs")
    page = alice.open(pages_of(journal).conversation())
    assert "None of the latest claims" in page.text
    assert "No stored claim" in page.press("Open", id="c-9").text
