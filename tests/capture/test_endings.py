"""What a later message ends, and what it leaves."""

from collections import Counter
from pathlib import Path

import pytest

from belief_journal import Journal, TurnContext
from belief_journal.evaluation.files import read_lines
from belief_journal.evaluation.stories import play
from belief_journal.tools import Toolbox
from tests.capture.setting import chat, told
from tests.reading import believed, only

STORIES = Path(__file__).parents[2] / "benchmarks" / "stories"


@pytest.mark.parametrize(
    ("earlier", "later", "gone"),
    [
        ("I need to renew my passport", "finally renewed my passport", "needs to renew"),
        ("I have a trip to Rome in June", "cancelled the Rome trip", "has a trip"),
        ("I drive a Ford Focus", "sold the Focus", "drives"),
        ("I have a dog called Rex", "Rex died last night", "has a dog"),
        ("My girlfriend is Ana", "Ana and I broke up", "girlfriend"),
        ("I love jazz", "I used to love jazz", "loves"),
        ("I smoke", "i dont smoke any more", "user smokes"),
        ("I take 10mg of lisinopril", "doc upped my lisinopril to 20mg", "10mg"),
        ("The timeout is 5s", "bumped the timeout to 30s", "5s"),
        ("I use Vim", "switched from Vim to Zed", "uses Vim"),
        ("Raj owns billing", "Mei took over billing", "Raj"),
        ("I work at Dell", "joined Figma last week", "Dell"),
        ("Standup is at 9am", "standup is now at 10am", "9am"),
        ("My number is 555-0101", "new number: 555-0199", "0101"),
        ("The release captain is Stefan", "Aisha is the release captain", "Stefan"),
        ("The launch is set for October 12", "launch slips to November 16", "October"),
        ("The wedding is on June 12 2028", "The wedding is now on July 3 2028", "June"),
        ("I'm dating Tyler", "tyler and i are done", "dating"),
        ("I work at Dell", "first week at Figma done", "Dell"),
        ("I have a kayak", "sold it", "has a kayak"),
        ("I like open offices", "cant stand open offices anymore", "likes"),
        ("I'm 42", "wait no sorry, 43", "is 42"),
        ("Daycare costs $310 a week", "it just went up to $345", "$310"),
    ],
)
def test_an_ending_ends_the_claim_that_it_names_and_no_other(journal, earlier, later, gone):
    chat(journal, "I have a sister in Leeds and I need to call the bank", earlier, later)
    assert gone not in told(journal)
    assert "sister in Leeds" in told(journal)
    assert "needs to call the bank" in told(journal)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I need to finish the report", "I still haven't finished it"),
        ("I need to book the dentist", "booked the car service"),
        ("I drive a Ford Focus", "I might sell the Focus"),
        ("I go to the chess club", "my friend left the chess club"),
        ("I go to yoga on Mondays", "yoga was cancelled this week"),
        ("I work at the post office", "so done with work today"),
        ("I drive a Volvo", "sold the roof box off the Volvo"),
        ("I love coffee", "ran out of coffee this morning"),
        ("My work email is a@work.example", "My personal email is a@home.example"),
        ("we use Slack", "was going to cancel slack but the team revolted"),
        ("I live in Oslo", "I was going to move to Lima"),
        ("I mentor Jamal", "started mentoring Ruth too"),
        ("HQ is in Dublin", 'april fools draft: "We are relocating our HQ to Mars"'),
        ("I play tennis every week", "done with tennis for today"),
        ("I work at Lush", "Freya ended it"),
        ("My work laptop is a ThinkPad", "got a MacBook for home"),
        ("I live in Oslo", "I live in Norway"),
        ("I live in Oslo", "I temporarily live in Lima"),
        ("The flight to Paris is on 3 October", "The flight from Paris is on 9 October"),
        ("The payment to Acme is due on 3 May", "The payment from Acme is due on 3 May"),
    ],
)
def test_what_can_both_hold_does(journal, earlier, later):
    first, _ = chat(journal, earlier, later)
    assert first.entries[0].statement in told(journal)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Raj manages the billing team", "The billing team is managed by Raj"),
        ("My rent is $1,200 a month", "My rent is 1200 dollars per month"),
        ("I earn 90k a year", "I earn 90,000 a year"),
        ("I own a Honda Civic", "I have a Honda Civic"),
        ("I bought a piano", "I purchased a piano"),
        ("I live in Oslo", "I reside in Oslo"),
    ],
)
def test_a_restatement_does_not_pile_up(journal, earlier, later):
    for said in (earlier, later):
        journal.capture(said, context=TurnContext(speaker="user"))
    journal.reconcile()
    assert len(believed(journal)) == 1


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I live in Oslo", "just got a flat in Lima"),
        ("Our API runs on Node 18", "we're on Node 22 everywhere"),
        ("We track bugs in Jira", "our migration to Linear is done"),
    ],
)
def test_a_change_that_is_not_sure_puts_the_old_claim_in_doubt(journal, earlier, later):
    first, _ = chat(journal, earlier, later)
    (old,) = (claim for claim in journal.sheet().claims if claim.entry_id == first.entries[0].id)
    assert old.uncertain
    assert len(journal.disjuncts()) == 1


def test_a_new_date_does_not_lose_the_place_that_was_said_with_the_old_one(journal):
    chat(journal, "The gala is on 3 June at Elm Hall", "The gala is now on 9 July")
    assert "Elm Hall" in " ".join(believed(journal))
    assert "3 June" not in told(journal)


def test_the_one_table_of_single_values_reaches_captured_claims(configure):
    configure(SINGLE_VALUED={"employer": None})
    chat(journal := Journal("agent-1"), "Tom works at Acme.", "Tom works at Birch.")
    assert told(journal) == "Tom works at Acme. | Tom works at Birch."


def test_remember_files_a_claim_as_capture_does(journal):
    for said in ("Tom works at Acme.", "Tom now works at Birch."):
        Toolbox(journal).run("remember", {"statement": said})
    journal.reconcile()
    assert (only(journal).statement, only(journal).subjects) == (
        "Tom now works at Birch.",
        ("tom",),
    )


def test_a_working_set_of_stories_keeps_its_score(configure):
    stories = read_lines(STORIES / "set-a.jsonl")
    marks = [mark for n, story in enumerate(stories) for mark in play(story, Journal(f"s-{n}"))]
    missed = Counter(mark.sort for mark in marks if not mark.met)
    assert len(marks) == 165
    assert missed <= Counter(holds=1, ended=1)
