"""What puts one matching claim above another."""

import itertools

import pytest

from belief_journal import Journal


def ranked(journal, query):
    return [claim.statement for claim in journal.sheet(query).claims]


def test_a_claim_about_the_named_subject_beats_one_that_mentions_it(journal):
    journal.append("Ann Lee paints birds and boats", subjects=["ann lee"])
    journal.append("Ann Lee paints Bo", subjects=["bo"])
    assert ranked(journal, "what Ann Lee paints")[0] == "Ann Lee paints birds and boats"


def test_a_named_month_favours_what_began_in_it(journal):
    for place, day in (("Oslo", "2022-05-10"), ("Lima", "2023-05-10"), ("Rome", "2023-08-10")):
        journal.append(f"Ann visited {place}", valid_from=day)
    assert ranked(journal, "Ann visited in May 2022")[0] == "Ann visited Oslo"
    assert ranked(journal, "Ann visited in May 2023")[0] == "Ann visited Lima"
    assert ranked(journal, "where Ann may visit")[0] == "Ann visited Rome"


def test_what_was_said_beside_a_good_match_comes_next(journal):
    said = ["Ann joined a pottery class", "Ann made bowls", "Ann runs daily", "Ann reads poems"]
    journal.append_many([{"statement": text, "subjects": ["ann"]} for text in said])
    assert ranked(journal, "Ann pottery")[:2] == said[:2]


def test_a_hidden_neighbour_lends_nothing(journal):
    journal.append("Ann joined a pottery class", tags=["private"])
    for text in ("Ann made bowls", "Ann runs daily", "Ann reads poems"):
        journal.append(text, tags=["support"])
    reader = Journal("agent-1", tags=["support"])
    assert ranked(reader, "Ann pottery") == ranked(reader, "Ann")


def tell(journal, *messages):
    roles = itertools.cycle(["user", "assistant"] if len(messages) % 2 else ["assistant", "user"])
    journal.capture_messages([{"role": next(roles), "content": text} for text in messages])
    journal.reconcile()


def test_no_rank_or_score_depends_on_when_the_reconciler_ran(configure):
    said = ["Ann joined a pottery class", "Ann made bowls", *(f"Ann saw {n}" for n in range(9))]
    sheets = []
    for name in ("behind", "keeping-up"):
        for statement in said:
            Journal(name).append(statement, subjects=["ann"])
            if name == "keeping-up":
                Journal(name).reconcile()
        sheets.append([(c.statement, c.score) for c in Journal(name).sheet("Ann pottery").claims])
    assert sheets[0] == sheets[1]
    assert [statement for statement, _ in sheets[1][:2]] == said[:2]


def test_a_claim_that_has_ended_lends_nothing(journal):
    ended = journal.append("Ann joined a pottery class")
    for text in ("Ann made bowls", "Ann runs daily"):
        journal.append(text)
    journal.retract(ended.id)
    assert (ranked(journal, "pottery"), ranked(journal, "Ann pottery")[0]) == ([], "Ann runs daily")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is my job?", "The user works at Acme"),
        ("where do I live", "The user lives in Oslo"),
        ("What's on my to-do list?", "renew"),
        ("what do I need to do", "renew"),
        ("any plans?", "renew"),
        ("Do I have allergies?", "peanuts"),
        ("suggest a restaurant for dinner tonight", "peanuts"),
        ("my taste in film", "Mark Wahlberg"),
        ("movie", "Mark Wahlberg"),
        ("what did I buy?", "bought"),
    ],
)
def test_a_question_finds_a_claim_with_none_of_its_words(journal, question, answer):
    tell(journal, "I work at Acme. I live in Oslo. I need to renew my passport.")
    tell(journal, "Seen any good films lately?", "I really like Mark Wahlberg.")
    tell(journal, "I'm allergic to peanuts. I bought a kayak. I like rainy days.")
    tell(journal, "Priya works at Birch. Priya lives in Lima.")
    assert answer in ranked(journal, question)[0]


def test_a_question_about_me_alone_finds_all_that_is_about_the_user(journal):
    tell(journal, "I play the cello. Priya lives in Lima.")
    assert ranked(journal, "What do you know about me?") == ["The user plays the cello."]


def test_a_claim_keeps_no_word_of_a_neighbour_that_was_erased(journal):
    tell(journal, "I like rainy days. Priya makes films in Leeds. I work at Acme.")
    journal.erase(journal.sheet("Priya").claims[0].entry_id)
    assert ranked(journal, "Priya Leeds") == []
    assert "The user works at Acme." not in ranked(journal, "movie")


def test_a_topic_is_searched(journal):
    journal.append("Dana: 42", topic="shoe size")
    assert ranked(journal, "shoes") == ["Dana: 42"]


@pytest.mark.parametrize("crowd", [25, 1000])
def test_a_claim_with_every_word_goes_before_those_with_one(journal, crowd):
    both = journal.append("The red kayak " + " ".join(f"part{n}" for n in range(60))).statement
    for word, count in (("red", crowd), ("red", crowd), ("kayak", crowd)):
        journal.append_many({"statement": f"{word} {n}"} for n in range(count))
    assert ranked(journal, "red kayak")[0] == both


def test_a_score_says_how_much_of_the_query_a_claim_answers(journal):
    for text in ("Ann drinks green tea", "Bo rides a red bike", "Cy has green eyes"):
        journal.append(text, captured_at=f"2026-01-0{len(text) % 9 + 1}")
    whole = [journal.sheet(query).claims[0].score for query in ("green tea", "red bike", "eyes")]
    part = [journal.sheet(query).claims[0].score for query in ("green boots", "bike lock key")]
    assert 0 < min(part) <= max(part) < 0.5 < 0.9 < min(whole) <= max(whole) <= 1
    assert journal.sheet().claims[0].score is None
