"""What puts one matching claim above another."""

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
