"""What has gone wrong in other memory systems, through capture and with default settings."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from belief_journal import TurnContext
from tests.reading import believed, only


def say(journal, *texts, **header):
    entries = [
        e for text in texts for e in journal.capture(text, context=TurnContext(**header)).entries
    ]
    journal.reconcile()
    return entries


@pytest.mark.parametrize(
    "texts",
    [
        ("Ines uses Atlas", "Atlas uses Redis"),
        ("I like tea", "I like morning meetings"),
        ("I live in Lima", "My sister lives in Oslo"),
        ("Tom works at Acme", "Tom also works at Birch"),
        ("The tax return is due 15 April", "The slides are due Friday"),
    ],
)
def test_facts_that_can_both_hold_do(journal, texts):
    say(journal, *texts, speaker="user")
    assert len(believed(journal)) == 2


@pytest.mark.parametrize(
    "texts",
    [
        ("Omar loves curry", "Omar hates curry"),
        ("Tom works at Acme", "Tom now works at Birch"),
        ("I live in Lima", "I moved to Oslo"),
        ("I live in Lima", "Actually, I moved to Oslo last week"),
        ("I work at Acme", "As of today I work at Birch"),
        ("I drink coffee", "I don't drink coffee anymore"),
        ("My favorite color is blue", "My favorite color is green"),
        ("Dana's manager is Sam", "Dana's manager is Priya"),
        ("The launch is on 3 March", "The launch moved to 9 April"),
    ],
)
def test_a_change_replaces_what_was_true_until_then(journal, texts):
    old, new = say(journal, *texts, speaker="user")
    assert believed(journal) == [new.statement]
    assert believed(journal, as_of=old.valid_from) == [old.statement]


def test_a_repeat_is_one_claim_with_two_sources(journal):
    say(journal, "Pia has a dog", "Pia has a dog")
    assert len(only(journal).provenance.members) == 2


def test_the_same_words_from_two_writers_at_once_are_one_claim(journal):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(journal.capture, ["Kai likes tea"] * 2))
    journal.reconcile()
    assert believed(journal) == ["Kai likes tea"]


def test_yesterday_counts_from_when_it_was_said(journal):
    (entry,) = say(journal, "Lee ran a race yesterday", captured_at="2023-05-24T12:00:00Z")
    assert "2023-05-23" in entry.statement


def test_erasing_one_person_leaves_another(journal):
    say(journal, "Ada likes tea. She lives in Lima. Ben likes gin.", "Ada's dog is called Rex")
    say(journal, "I had lunch with Ada", speaker="Kai")
    say(journal, "I play chess. It was a long day.", speaker="Ada")
    journal.erase_subject("ada")
    assert (believed(journal), believed(journal, "ada")) == (["Ben likes gin."], [])


def test_text_in_another_script_is_kept_and_found(journal):
    say(journal, "小林住在杭州")
    assert believed(journal, "杭州") == ["小林住在杭州"]


def test_each_version_keeps_its_own_speaker(journal):
    say(journal, "Tom works at Acme", speaker="Ann")
    say(journal, "No, Tom works at Birch", speaker="Bo")
    assert believed(journal) == ["Tom works at Birch."]
    assert [entry.speaker for entry in journal.entries(kinds=["assert"])] == ["Ann", "Bo"]
