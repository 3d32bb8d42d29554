"""`correct` puts a claim in the place of one that was recorded wrongly."""

import pytest

from belief_journal import InvalidEntry, Journal
from tests.admin.stories import LIMA, OSLO, ROME, one_home, say
from tests.reading import believed, only


@pytest.fixture
def judge(either_judge):
    return one_home(either_judge)


@pytest.mark.parametrize("merged", [True, False])
def test_no_wording_of_the_old_claim_outlives_or_closes_the_correction(journal, judge, merged):
    fields = {"subjects": ["Dana"], "claim_type": "trait"}
    first = journal.append(OSLO, captured_at="2024-01-01", **fields)
    journal.append(OSLO + ".", captured_at="2025-01-01", **fields)
    if merged:
        journal.reconcile()
    journal.correct(first.id, LIMA)
    for _ in range(2):
        assert believed(journal) == believed(journal, as_of="2024-06-01") == [LIMA]
        journal.reconcile(rejudge=True)
    assert (only(journal).uncertain, journal.disjuncts()) == (False, [])


def test_an_unjudged_rewording_is_doubt_and_does_not_close_the_correction(journal, judge):
    judge.says("conflict", "Oslo is Dana's home", LIMA)
    first = say(journal, OSLO, captured_at="2024-01-01")
    journal.append("Oslo is Dana's home", subjects=["Dana"], claim_type="trait")
    lima = journal.correct(first.id, LIMA)
    journal.reconcile()
    assert journal.explain(lima.id).holds
    assert [disjunct.reason for disjunct in journal.disjuncts()] == ["against-correction"]


def test_what_the_old_claim_outvoted_still_waits(journal, judge):
    oslo, _, rome = (say(journal, text) for text in (OSLO, OSLO, ROME))
    journal.correct(oslo.id, LIMA)
    journal.reconcile()
    assert (only(journal).statement, only(journal).provenance.contested_by) == (LIMA, (rome.id,))


def test_a_correction_keeps_the_end_that_the_claim_was_given(journal, judge):
    oslo = say(journal, OSLO, valid_from="2024-01-01", valid_to="2024-08-01")
    lima = journal.correct(oslo.id, LIMA)
    assert (lima.valid_from, lima.valid_to) == (oslo.valid_from, oslo.valid_to)
    assert journal.correct(lima.id, ROME, open_ended=True).valid_to is None


def test_a_correction_ends_where_the_claim_was_replaced_for_as_long_as_that_stands(journal, judge):
    oslo, rome = (
        say(journal, OSLO, valid_from="2024-01-01"),
        say(journal, ROME, valid_from="2024-08-01"),
    )
    journal.correct(oslo.id, LIMA)
    assert (believed(journal), believed(journal, as_of="2024-03-01")) == ([ROME], [LIMA])
    journal.retract(rome.id)
    assert believed(journal) == [LIMA]


def test_a_corrected_start_moves_the_end_of_what_came_before(journal, judge):
    say(journal, OSLO, valid_from="2020-01-01")
    lima = say(journal, LIMA, valid_from="2024-03-01")
    journal.correct(lima.id, LIMA, valid_from="2024-05-01")
    for _ in range(2):
        assert (believed(journal, as_of="2024-04-01"), believed(journal)) == ([OSLO], [LIMA])
        journal.reconcile()


@pytest.mark.parametrize("given", [{}, {"subjects": ["sam"]}])
def test_a_claim_about_someone_else_leaves_the_first_subject(journal, given):
    def job(statement, year):
        return say(journal, statement, subjects=["tom"], topic="job", valid_from=f"{year}-01-01")

    job("Tom works at Delta", 2020)
    sam = journal.correct(job("Tom works at Acme", 2022).id, "Sam works at Acme", **given)
    assert sam.subjects == ("sam",)
    assert believed(journal) == ["Sam works at Acme", "Tom works at Delta"]
    job("Tom works at Birch", 2024)
    assert believed(journal) == ["Sam works at Acme", "Tom works at Birch"]


def test_words_that_name_nobody_keep_the_subject(journal):
    assert journal.correct(say(journal, OSLO).id, "She lives in Lima").subjects == ("Dana",)


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [(True, "false", False), (True, " False ", False), (5, "6", 6), ("a", "false", "false")],
)
def test_a_keyed_value_keeps_its_type(journal, old, typed, new):
    journal.correct(journal.beliefs.upsert("setting", old).record.id, typed)
    assert repr(journal.beliefs.profile("setting").value) == repr(new)
    journal.beliefs.upsert("setting", old, predicate=["other"])
    journal.settle(journal.disjuncts()[0].id, "correction", statement=typed)
    assert repr(journal.beliefs.profile("setting").value) == repr(new)


def test_a_claim_that_is_gone_is_not_corrected(journal):
    oslo, runs = say(journal, OSLO), say(journal, "Dana runs")
    journal.correct(oslo.id, LIMA)
    journal.retract(runs.id)
    for entry in (oslo, runs):
        with pytest.raises(InvalidEntry, match="retracted or corrected already"):
            journal.correct(entry.id, ROME)


def test_a_correction_is_read_by_nobody_who_could_not_read_every_side(journal, judge):
    say(journal, OSLO, valid_from="2024-01-01", tags=["hr", "staff"])
    say(journal, LIMA, valid_from="2024-01-01", tags=["support", "staff"])
    (disjunct,) = journal.disjuncts()
    settlement = journal.settle(disjunct.id, "correction", statement=ROME)
    seen = {tag: believed(Journal("agent-1", tags=[tag])) for tag in ("hr", "support", "staff")}
    assert seen == {"hr": [], "support": [], "staff": [ROME]}

    journal.undo(settlement.id)
    with pytest.raises(InvalidEntry, match=r"^tags"):
        Journal("agent-1", tags=["hr", "support"]).settle(disjunct.id, "correction", statement=ROME)
    journal.settle(disjunct.id, "correction", statement=ROME, tags=["hr"])
    assert only(journal).tags == ("hr",)


def test_a_reviewer_with_many_tags_adds_none_to_a_correction(journal):
    oslo = say(journal, OSLO, tags=["hr"])
    assert Journal("agent-1", tags=["hr", "support"]).correct(oslo.id, LIMA).tags == ("hr",)


def test_correcting_an_outvoted_claim_does_not_close_the_one_that_holds(journal, judge):
    _, _, rome = (say(journal, text) for text in (OSLO, OSLO, ROME))
    journal.correct(rome.id, LIMA)
    journal.reconcile()
    assert (believed(journal), len(journal.disjuncts())) == ([LIMA, OSLO], 1)
