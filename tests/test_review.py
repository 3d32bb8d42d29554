"""Settling disjuncts, and the signals that tell a host of decisions."""

import pytest

from belief_journal import InvalidEntry, signals
from belief_journal.core.policy import PREFERENCES
from belief_journal.exceptions import AlreadySettled
from belief_journal.models import UnsettledDisjunct
from tests.reading import believed, index_rows

OSLO, LIMA = "Dana in Oslo", "Dana in Lima"


@pytest.fixture(params=["tie", "contest"])
def disjunct(request, journal, judge):
    judge.says("conflict", OSLO, LIMA)
    fields = {"subjects": ["dana"], "claim_type": "trait"}
    if request.param == "tie":
        fields["valid_from"] = "2024-01-01"
    oslo, _ = journal.append_many({"statement": text, **fields} for text in (OSLO, LIMA))
    if request.param == "contest":
        journal.confirm(oslo.id)
    journal.reconcile()
    (found,) = journal.disjuncts()
    return found


@pytest.mark.parametrize(
    ("outcome", "argument", "expected"),
    [
        ("winner", 0, [[OSLO]]),
        ("winner", 1, [[LIMA]]),
        ("same", None, [[OSLO], [LIMA]]),
        ("both", None, [[LIMA, OSLO]]),
        ("neither", None, [[]]),
        ("correction", "Dana in Rome", [["Dana in Rome"]]),
    ],
)
def test_a_settlement_lasts_until_it_is_undone(journal, disjunct, outcome, argument, expected):
    before = believed(journal)
    extra = {"statement": argument} if outcome == "correction" else {}
    if outcome == "winner":
        extra = {"winner": disjunct.entry_ids[argument]}
    settlement = journal.settle(disjunct.id, outcome, by="alice", **extra)
    assert believed(journal) in expected
    journal.reconcile(rejudge=True)
    live = index_rows()
    journal.replay(rebuild=True)
    assert (believed(journal) in expected, journal.disjuncts(), index_rows()) == (True, [], live)
    assert not any(c.uncertain or c.provenance.contested_by for c in journal.sheet().claims)
    assert "by alice" in str(journal.explain(disjunct.entry_ids[0]))
    with pytest.raises(AlreadySettled):
        journal.settle(disjunct.id, "both")

    journal.retract(settlement.id)
    journal.reconcile()
    assert (believed(journal), [d.id for d in journal.disjuncts()]) == (before, [disjunct.id])
    assert UnsettledDisjunct.objects.get().disjunct_id == disjunct.id


def test_a_reviewer_can_be_held_to_what_they_saw(journal, disjunct):
    journal.confirm(disjunct.entry_ids[0])
    with pytest.raises(AlreadySettled, match="changed"):
        journal.settle(disjunct.id, "neither", version=disjunct.version)


def test_a_bad_settlement_changes_nothing(journal, disjunct):
    stranger, count = journal.append("x1"), len(journal.entries())
    for field, arguments, extra in (
        ("outcome", (disjunct.id, "maybe"), {}),
        ("winner", (disjunct.id, "winner"), {}),
        ("winner", (disjunct.id, "winner"), {"winner": stranger.id}),
        ("statement", (disjunct.id, "correction"), {"statement": " "}),
        ("disjunct_id", (stranger.id, "both"), {}),
    ):
        with pytest.raises(InvalidEntry, match=f"^{field}"):
            journal.settle(*arguments, **extra)
    assert len(journal.entries()) == count


def test_signals_follow_the_commit_and_a_failing_receiver_changes_nothing(journal, judge):
    heard = []
    names = ("claim_superseded", "disjunct_opened", "disjunct_settled", "entries_erased")

    def receiver(signal, agent_id, **details):
        heard.append((next(n for n in names if getattr(signals, n) is signal), believed(journal)))
        raise RuntimeError

    for name in names:
        getattr(signals, name).connect(receiver)
    judge.default = "conflict"
    oslo, _ = journal.append(OSLO), journal.append(LIMA)
    journal.reconcile()
    journal.settle(journal.disjuncts()[0].id, "winner", winner=oslo.id)
    journal.erase(oslo.id)
    assert heard == [
        ("disjunct_opened", [LIMA, OSLO]),
        ("disjunct_settled", [OSLO]),
        ("claim_superseded", [OSLO]),
        ("entries_erased", []),
    ]


def test_a_new_keyed_belief_is_pending_nowhere(journal):
    journal.beliefs.upsert("diet", "vegan")
    [claim] = journal.sheet().claims
    assert (claim.pending, journal.explain(claim.entry_id).pending) == (False, False)


@pytest.mark.parametrize("prefer", PREFERENCES)
def test_a_representative_follows_the_sheets_policy(journal, configure, prefer):
    configure(SHEET_POLICY={"prefer": prefer})
    old = journal.append("Dana prefers mornings")
    rivals = [
        journal.supersede(old.id, "Dana prefers noon"),
        journal.supersede(old.id, "Dana prefers evenings", stated=False),
    ]
    speaking = [entry.id for rival in rivals if (entry := journal.representative(rival.id)[0])]
    assert speaking == [claim.entry_id for claim in journal.sheet().claims]
