"""Disjuncts that share sides are one thing to review."""

import pytest

from belief_journal import Journal
from belief_journal.core import tangles
from belief_journal.models import UnsettledDisjunct
from belief_journal.monitoring.verify import repair, verify
from belief_journal.store import review_queue
from tests.admin.stories import notes, say
from tests.reading import believed, index_rows


@pytest.fixture
def judge(judge):
    judge.default = "conflict"
    return judge


def listed(journal):
    journal.reconcile()
    assert verify(journal) == {}
    found = journal.disjuncts()
    waiting = UnsettledDisjunct.objects.filter(open_until=None)
    assert sorted(row.disjunct_id for row in waiting) == sorted(d.id for d in found)
    return found


@pytest.mark.parametrize("topic", [None, "locker"])
def test_fifty_conflicting_notes_are_one_disjunct_of_a_few_entries_each(journal, judge, topic):
    said = notes(journal, 50, topic=topic)
    (tangle,) = listed(journal)
    assert tangle.entry_ids == tuple(entry.id for entry in said)
    assert len(journal.entries(kinds=["disjoin"])) <= 3 * 50
    assert [claim.uncertain for claim in journal.sheet(limit=1).claims] == [True] * 50
    live = index_rows()
    journal.replay(rebuild=True)
    assert index_rows() == live


@pytest.mark.parametrize("count", [3, 12])
@pytest.mark.parametrize(
    ("outcome", "left"),
    [("winner", 1), ("same", 1), ("both", None), ("neither", 0), ("correction", 1)],
)
def test_one_decision_settles_all_and_is_undone(journal, judge, count, outcome, left):
    said = notes(journal, count, topic="locker")
    (tangle,) = listed(journal)
    extra = {"winner": {"winner": said[1].id}, "correction": {"statement": "No locker"}}
    settlement = journal.settle(tangle.id, outcome, **extra.get(outcome, {}))
    journal.reconcile(rejudge=True)
    assert (len(believed(journal)), listed(journal)) == (count if left is None else left, [])
    journal.undo(settlement.id)
    assert [(d.id, d.entry_ids) for d in listed(journal)] == [(tangle.id, tangle.entry_ids)]


def test_all_true_holds_when_a_side_is_judged_again(journal, judge):
    said = notes(journal, 12, topic="locker")
    journal.settle(journal.disjuncts()[0].id, "both")
    journal.retract(journal.retract(said[0].id).id)
    assert listed(journal) == []


def test_a_tangle_stays_whole_as_sides_leave_it(journal, judge):
    said = notes(journal, 12, topic="locker")
    for entry in said[1:-1]:
        journal.retract(entry.id)
    assert [d.entry_ids for d in listed(journal)] == [(said[0].id, said[-1].id)]


def test_a_tangle_stays_whole_as_sides_run_out(journal, judge, clock):
    first = say(journal, "Dana's locker is A", "note")
    notes(journal, 6, valid_to="2026-09-02")
    last = say(journal, "Dana's locker is Z", "note")
    assert len(listed(journal)) == 1
    clock.advance(days=2)
    assert [d.entry_ids for d in journal.disjuncts()] == [(first.id, last.id)]


def test_a_winner_leaves_a_side_that_it_can_hold_beside(journal, judge):
    judge.says("compatible", "Dana lives with Sam", "Dana lives in Lima")
    texts = ("Dana lives in Lima", "Dana lives alone in Oslo", "Dana lives with Sam")
    lima, _, _ = (say(journal, text, "note") for text in texts)
    (tangle,) = listed(journal)
    journal.settle(tangle.id, "winner", winner=lima.id)
    assert (believed(journal), listed(journal)) == ([texts[0], texts[2]], [])


def test_a_reader_sees_and_settles_only_its_own_sides(journal, judge):
    say(journal, "Dana's locker is secret", "note", tags=["hr"])
    own = notes(journal, 2, tags=["support"])
    support = Journal("agent-1", tags=["support"])
    (tangle,) = support.disjuncts()
    assert tangle.entry_ids == tuple(entry.id for entry in own)
    support.settle(tangle.id, "neither")
    assert believed(journal) == ["Dana's locker is secret"]


def test_hidden_sides_take_no_link_from_those_that_a_reader_sees(journal, judge):
    first = say(journal, "Dana's locker is A", "note", tags=["support"], topic="locker")
    notes(journal, 5, tags=["hr"], topic="locker")
    last = say(journal, "Dana's locker is Z", "note", tags=["support"], topic="locker")
    (tangle,) = Journal("agent-1", tags=["support"]).disjuncts()
    assert tangle.entry_ids == (first.id, last.id)


def test_a_winner_of_a_large_tangle_leaves_a_side_that_hangs_on_another(journal, judge):
    said = notes(journal, 12, topic="locker")
    judge.default = "compatible"
    judge.says("conflict", "Dana avoids number 11", said[11].statement)
    say(journal, "Dana avoids number 11", "note")
    (tangle,) = listed(journal)
    journal.settle(tangle.id, "winner", winner=said[0].id)
    assert (listed(journal), believed(journal)) == (
        [],
        ["Dana avoids number 11", said[0].statement],
    )


@pytest.mark.parametrize("index", [0, 2, 24, 49])
def test_any_side_can_win_a_tangle_that_only_the_judge_found(journal, judge, index):
    said = notes(journal, 50)
    journal.settle(journal.disjuncts()[0].id, "winner", winner=said[index].id)
    assert believed(journal) == [said[index].statement]


def test_a_tangle_with_every_pair_listed_is_one_disjunct_and_can_be_repaired(
    journal, judge, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(tangles, "LINKS", 100)
        patch.setattr(tangles, "leads", lambda fold, disjunct: bool(disjunct.overlap))
        said = notes(journal, 8, topic="locker")
    assert UnsettledDisjunct.objects.count() == 28
    assert [d.entry_ids for d in journal.disjuncts()] == [tuple(entry.id for entry in said)]
    repair(journal)
    assert len(listed(journal)) == len(review_queue.ids(journal._store)) == 1
