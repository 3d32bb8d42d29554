import pytest

from belief_journal import EntryNotFound, InvalidEntry, Journal, NeverRecordError
from belief_journal.exceptions import AlreadySettled
from belief_journal.models import ResolutionRecord
from tests.capture.setting import DANA, PASSWORD, REPORTS, TUESDAY, context
from tests.reading import believed, only

SAID = "she wants the report filed by Friday"


@pytest.fixture
def question(journal):
    journal.capture(SAID, turn_id="t-41", context=context(REPORTS, DANA), tags=["hr"])
    (question,) = journal.questions()
    return question


def test_a_gap_is_listed_and_marked_on_the_sheet(journal, question):
    assert question.candidates == ("the Atlas onboarding report", "the Q3 status report")
    assert (question.surface, question.turn_id) == ("the report", "t-41")
    assert only(journal).evidence_gap


def test_an_answer_replaces_the_claim_from_when_it_began(journal, question):
    new = journal.answer(question.id, "THE Q3 STATUS REPORT", by="alice")
    journal.reconcile()
    assert new.statement == "Dana wants the Q3 status report filed by Friday 2026-09-04."
    assert (new.verbatim, new.tags, new.claim_type) == (SAID, ("hr", "res:assumed"), "deadline")
    assert believed(journal) == believed(journal, as_of=TUESDAY) == [new.statement]
    assert journal.questions() == []
    assert not ResolutionRecord.objects.filter(question_open=True).exists()


def test_an_answer_can_be_undone(journal, question):
    journal.retract(journal.answer(question.entry_id, "the budget").id)
    assert journal.questions() == [question]


def test_a_question_is_answered_once(journal, question):
    first = journal.answer(question.id, "the budget", idempotency_key="k")
    assert journal.answer(question.id, "the budget", idempotency_key="k") == first
    with pytest.raises(AlreadySettled):
        journal.answer(question.id, "the audit")


def test_naming_a_person_files_the_claim_under_them(journal):
    journal.capture("Priya lives in Oslo", context=context(at="2026-01-01"))
    journal.capture("She lives in Lima", context=context("Dana met Priya."))
    journal.reconcile()
    assert len(believed(journal)) == 2
    new = journal.answer(journal.questions()[0].id, "Priya")
    journal.reconcile()
    assert (new.subjects, believed(journal)) == (("priya",), ["Priya lives in Lima"])


def test_two_gaps_are_answered_in_turn(journal):
    journal.capture("Her team wrote the report", context=context(REPORTS, "Dana met Priya."))
    who, _ = journal.questions()
    journal.answer(who.id, "Dana")
    (which,) = journal.questions()
    assert journal.answer(which.id, "the memo").statement == "Dana's team wrote the memo"


def test_a_claim_with_a_gap_never_closes_another(journal):
    journal.capture("Dana wants the report filed by Monday", context=context(at="2026-08-30"))
    journal.capture(SAID, context=context(REPORTS, DANA))
    journal.reconcile()
    assert (len(believed(journal)), len(journal.disjuncts())) == (2, 1)


@pytest.mark.parametrize("end", ["retract", "erase"])
def test_a_question_goes_with_its_claim(journal, question, end):
    getattr(journal, end)(question.entry_id)
    assert journal.questions() == []
    with pytest.raises(InvalidEntry):
        journal.answer(question.id, "the budget")


def test_a_reader_sees_and_answers_only_its_own_questions(journal, question):
    assert Journal(journal.agent_id, tags=["hr"]).questions() == [question]
    outsider = Journal(journal.agent_id, tags=["sales"])
    assert outsider.questions() == []
    with pytest.raises(EntryNotFound):
        outsider.answer(question.id, "the budget")


def test_a_bad_answer_writes_nothing(journal, question):
    with pytest.raises(InvalidEntry, match="answer"):
        journal.answer(question.id, " ")
    with pytest.raises(NeverRecordError):
        journal.answer(question.id, f"password: {PASSWORD}")
    with pytest.raises(InvalidEntry, match="question_id"):
        journal.answer(f"{question.entry_id}-9", "the budget")
    assert len(journal.entries()) == 1
