"""`undo` leaves the sheet and the queue as if a decision had not been made."""

import pytest

from belief_journal import EntryNotFound, Journal, MemoryContradictionError
from belief_journal.exceptions import AlreadySettled, CannotUndo
from belief_journal.monitoring.verify import verify
from tests.admin.stories import LIMA, OSLO, ROME, one_home, question, say
from tests.reading import annotation, believed


@pytest.fixture
def judge(either_judge):
    return one_home(either_judge)


def state(journal):
    journal.reconcile()
    assert verify(journal) == {}
    return journal.sheet().claims, [(d.id, d.entry_ids) for d in journal.disjuncts()]


def tie(journal):
    sides = [say(journal, text, valid_from="2024-01-01") for text in (OSLO, LIMA)]
    return *sides, journal.disjuncts()[0]


def test_a_confirmation_that_tipped_a_contest_is_undone_with_no_judge(journal, judge):
    _, _, lima = (say(journal, text) for text in (OSLO, OSLO, LIMA))
    before, confirmation = state(journal), journal.confirm(lima.id)
    tipped = state(journal)
    assert (believed(journal), journal.disjuncts()) == ([LIMA], [])
    judge.calls.clear()
    undoing = journal.undo(confirmation.id, by="alice")
    assert journal.sheet().claims == before[0]
    assert (state(journal), judge.calls) == (before, [])
    journal.undo(undoing.id)
    assert state(journal) == tipped


def test_after_an_undo_the_contest_can_be_tipped_again(journal, judge):
    _, _, lima = (say(journal, text) for text in (OSLO, OSLO, LIMA))
    confirmation = journal.confirm(lima.id)
    journal.reconcile()
    journal.undo(confirmation.id)
    say(journal, LIMA)
    assert believed(journal) == [LIMA]


@pytest.mark.parametrize("most_newcomers", [32, 0])
def test_what_arrived_since_is_judged_as_if_the_decision_had_not_been_made(
    journal, judge, monkeypatch, most_newcomers
):
    monkeypatch.setattr("belief_journal.writing.undoing._MOST_NEWCOMERS", most_newcomers)
    oslo, _, lima = (say(journal, text) for text in (OSLO, OSLO, LIMA))
    confirmation = journal.confirm(lima.id)
    journal.reconcile()
    for text in ("Dana runs", ROME):
        say(journal, text)
    journal.undo(confirmation.id)
    state(journal)
    assert believed(journal) == [OSLO, "Dana runs"]
    waiting = [[entry.statement for entry in d.entries] for d in journal.disjuncts()]
    assert waiting == [[OSLO, LIMA], [OSLO, ROME]]
    assert journal.explain(oslo.id).holds


def test_undoing_an_old_confirmation_leaves_an_announced_change_alone(journal, judge):
    judge.says("update", "Dana moved to Lima", OSLO)
    confirmation = journal.confirm(say(journal, OSLO).id)
    say(journal, "Dana moved to Lima")
    journal.undo(confirmation.id)
    assert believed(journal) == ["Dana moved to Lima"]


def test_an_answer_that_tipped_a_contest_is_undone(journal, judge):
    leads = "Maria leads the Borealis project."
    judge.says("conflict", leads, "Maria leads Atlas.")
    for text in ("Maria leads Atlas.", "Maria leads Atlas.", leads):
        say(journal, text, subjects=["maria"])
    asked = question(journal)
    before, answer = state(journal), journal.answer(asked.id, "Maria")
    journal.reconcile()
    assert believed(journal) == [leads]
    journal.undo(answer.id)
    assert state(journal) == before
    assert [found.entry_id for found in journal.questions()] == [asked.id]


@pytest.mark.parametrize("method", ["supersede", "correct"])
@pytest.mark.parametrize("named_by", ["the claim", "the closure"])
def test_a_replacement_goes_with_its_new_claim(journal, judge, method, named_by):
    oslo = say(journal, OSLO)
    before, lima = state(journal), getattr(journal, method)(oslo.id, LIMA)
    journal.reconcile()
    journal.undo(lima.id if named_by == "the claim" else annotation(journal, oslo, "supersede").id)
    assert state(journal) == before


def test_a_keyed_replacement_is_undone_to_the_value_before(journal):
    first = journal.beliefs.upsert("diet", "vegan").record
    journal.beliefs.upsert("diet", "omnivore")
    journal.undo(annotation(journal, first, "supersede").id)
    assert (journal.beliefs.profile("diet").value, state(journal)[1]) == ("vegan", [])


def test_retracting_only_a_keyed_closure_opens_a_branch_to_review(journal):
    first = journal.beliefs.upsert("diet", "vegan").record
    journal.beliefs.upsert("diet", "omnivore")
    retraction = journal.retract(annotation(journal, first, "supersede").id)
    assert [claim.uncertain for claim in journal.sheet().claims] == [True, True]
    assert [disjunct.reason for disjunct in journal.disjuncts()] == ["branch"]
    with pytest.raises(MemoryContradictionError):
        journal.beliefs.profile("diet")
    journal.undo(retraction.id)
    assert (journal.beliefs.profile("diet").value, journal.disjuncts()) == ("omnivore", [])


@pytest.mark.parametrize("first", ["undo", "retract"])
@pytest.mark.parametrize("again", ["undo", "retract"])
def test_an_undo_is_not_undone_against_a_later_settlement(journal, judge, first, again):
    oslo, lima, disjunct = tie(journal)
    undoing = getattr(journal, first)(journal.settle(disjunct.id, "winner", winner=oslo.id).id)
    journal.settle(disjunct.id, "winner", winner=lima.id, by="bob")
    before = journal.entries()
    with pytest.raises(CannotUndo, match="later"):
        getattr(journal, again)(undoing.id)
    assert (believed(journal), journal.entries()) == ([LIMA], before)


def test_a_correction_that_was_corrected_since_is_refused_by_name(journal, judge):
    lima = journal.correct(say(journal, OSLO).id, LIMA)
    rome = journal.correct(lima.id, ROME, by="bob")
    with pytest.raises(CannotUndo, match=r"later decision rests on this one .* by bob"):
        journal.undo(lima.id)
    journal.undo(rome.id)
    journal.undo(lima.id)
    assert believed(journal) == [OSLO]
    with pytest.raises(CannotUndo, match="already"):
        journal.undo(lima.id)


@pytest.mark.parametrize("page", [0, 1])
def test_a_retraction_of_restatements_is_undone_whole_from_either(journal, judge, page):
    said = [say(journal, OSLO), say(journal, OSLO)]
    before = state(journal)
    journal.retract(said[0].id, whole_class=True)
    journal.undo(annotation(journal, said[page], "retract").id)
    assert state(journal) == before


def test_a_decision_that_was_partly_erased_is_refused_whole(journal, judge):
    oslo, lima, disjunct = tie(journal)
    journal.settle(disjunct.id, "neither")
    journal.erase(oslo.id)
    with pytest.raises(CannotUndo, match="erased"):
        journal.undo(annotation(journal, lima, "retract").id)
    assert believed(journal) == []


def test_several_decisions_are_undone_all_or_none(journal, judge):
    oslo, runs = say(journal, OSLO), say(journal, "Dana runs")
    before = state(journal)
    lima, retraction = journal.correct(oslo.id, LIMA), journal.retract(runs.id)
    confirmation = journal.confirm(lima.id)
    with pytest.raises(CannotUndo):
        journal.undo([retraction.id, lima.id])
    assert believed(journal) == [LIMA]
    journal.undo([retraction.id, lima.id, confirmation.id])
    assert state(journal) == before


def test_undoing_a_step_of_the_reconciler_keeps_the_claims_apart(journal, judge):
    oslo, _ = say(journal, OSLO), say(journal, LIMA)
    journal.undo(annotation(journal, oslo, "supersede").id)
    journal.reconcile(rejudge=True)
    assert believed(journal) == [LIMA, OSLO]


def test_what_is_no_decision_is_refused(journal, judge):
    oslo, lima, disjunct = tie(journal)
    reconciled = annotation(journal, oslo, "reconciled")
    journal.erase(lima.id)
    for entry in (disjunct, reconciled, journal.entries(kinds=["erase"])[0]):
        with pytest.raises(CannotUndo):
            journal.undo(entry.id)


def test_a_reader_undoes_only_what_it_may_see(journal):
    retraction = journal.retract(journal.append(OSLO, tags=["hr"]).id)
    with pytest.raises(EntryNotFound):
        Journal("agent-1", tags=["support"]).undo(retraction.id)
    Journal("agent-1", tags=["hr"]).undo(retraction.id)
    assert believed(journal) == [OSLO]


def test_an_undo_sent_twice_lands_once(journal):
    retraction = journal.retract(journal.append(OSLO).id)
    assert len({journal.undo(retraction.id, idempotency_key="k").id for _ in range(2)}) == 1


def test_an_answer_that_lands_first_stops_a_dismissal_in_flight(journal, monkeypatch):
    asked, store = question(journal), type(journal._store)
    write = store.write

    def answered_meanwhile(self, *arguments, **options):
        monkeypatch.setattr(store, "write", write)
        journal.answer(asked.id, "Maria")
        return write(self, *arguments, **options)

    monkeypatch.setattr(store, "write", answered_meanwhile)
    with pytest.raises(AlreadySettled):
        journal.dismiss(asked.id)
    assert journal.entries(kinds=["retract"]) == []
