"""What the sheet shows after the reconciler has run."""

import logging

import pytest

from belief_journal import Journal, Verdict
from belief_journal.models import ClaimClass, ClaimMembership
from tests.reading import annotation, believed, index_rows, only

TEA, COFFEE = "Dana prefers tea", "Dana prefers coffee"
OSLO, LIMA, ROME = (f"Dana lives in {city}" for city in ("Oslo", "Lima", "Rome"))


@pytest.fixture(params=["one by one", "as a backlog"])
def say(request, journal, judge):
    def append(statement, claim_type="preference", subjects=("dana",), **fields):
        entry = journal.append(statement, subjects=subjects, claim_type=claim_type, **fields)
        if request.param == "one by one":
            journal.reconcile()
        return entry

    yield append
    live = index_rows()
    if live["ClaimClass"]:
        journal.replay()
        live = index_rows()
        journal.replay(rebuild=True)
        assert index_rows() == live


def after(journal, **options):
    journal.reconcile()
    return believed(journal, **options)


def test_compatible_claims_both_hold(journal, say):
    say(TEA), say("Dana prefers morning meetings")
    assert len(after(journal)) == 2
    assert not any(claim.pending or claim.uncertain for claim in journal.sheet().claims)


def test_different_deadlines_both_hold(journal, say, judge):
    judge.default = Verdict.unsure
    say("Dana's tax return due 15 April", "deadline"), say("Dana's slides due Friday", "deadline")
    assert len(after(journal)) == 2
    assert journal.disjuncts() == []


def test_a_moved_deadline_needs_no_judge(journal, say, judge):
    say("launch is on 3 March", "deadline", ["launch"])
    say("launch moved to 9 April", "deadline", ["launch"])
    assert after(journal) == ["launch moved to 9 April"]
    assert judge.calls == []


def test_a_deadline_on_the_same_day_is_the_same(journal, say, judge):
    say("report due Friday", "deadline", captured_at="2026-09-01")
    say("the report is due on 4 September", "deadline", captured_at="2026-09-02")
    journal.reconcile()
    assert (only(journal).confirmations, judge.calls) == (1, [])


def test_a_period_is_not_its_first_day(journal, say):
    say("report due in March", "deadline"), say("report due 1 March", "deadline")
    journal.reconcile()
    assert (only(journal).statement, only(journal).confirmations) == ("report due 1 March", 0)


@pytest.mark.parametrize("second", ["report due Friday", "report due Friday at 4pm"])
def test_a_relative_deadline_is_read_from_when_it_was_said(journal, say, second):
    say("report due Friday", "deadline", captured_at="2026-09-01")
    later = say(second, "deadline", captured_at="2026-09-08")
    journal.reconcile()
    assert only(journal).provenance.members == (later.id,)


@pytest.mark.parametrize("second", ["draft report due 9 April", "due 9 April"])
@pytest.mark.parametrize("with_judge", [True, False])
def test_deadlines_that_may_be_one_wait_for_review(
    journal, say, judge, configure, second, with_judge
):
    judge.default = Verdict.unsure
    configure(JUDGE=judge if with_judge else None)
    say("report due 3 March", "deadline"), say(second, "deadline")
    assert len(after(journal)) == 2
    assert [d.reason for d in journal.disjuncts()] == ["unclear-deadline"]


def test_the_same_words_merge_with_no_judge(journal, say, judge):
    first, second = (
        say("Dana prefers café"),
        say("  DANA  prefers cafe\u0301! ", subjects=["Dana "]),
    )
    journal.reconcile()
    assert only(journal).provenance.members == (first.id, second.id)
    assert judge.calls == []


def test_the_same_words_about_others_do_not_merge(journal, say):
    say("prefers tea"), say("prefers tea", subjects=["sam"])
    assert len(after(journal)) == 2


def test_same_both_ways_is_one_claim(journal, say, judge):
    judge.says("same", TEA, "Dana is fond of tea")
    say(TEA), say("Dana is fond of tea")
    journal.reconcile()
    assert only(journal).confirmations == 1
    assert judge.calls == [[("Dana is fond of tea", TEA)], [(TEA, "Dana is fond of tea")]]
    assert (ClaimClass.objects.get().member_count, ClaimMembership.objects.count()) == (2, 2)


@pytest.mark.parametrize(
    ("first", "swapped"),
    [("same", "compatible"), ("same", "unsure"), ("conflict", "same"), ("update", "unsure")],
)
def test_a_split_verdict_is_a_disjunct(journal, say, judge, first, swapped):
    judge.says(first, COFFEE, TEA, swapped=swapped)
    tea, coffee = say(TEA), say(COFFEE)
    assert after(journal) == [COFFEE, TEA]
    assert [d.entry_ids for d in journal.disjuncts()] == [(tea.id, coffee.id)]
    assert all(claim.uncertain for claim in journal.sheet().claims)


def test_conflict_and_update_agree_as_conflict(journal, say, judge):
    judge.says("update", COFFEE, TEA, swapped="conflict")
    journal.confirm(say(TEA).id), say(COFFEE)
    assert after(journal) == [TEA]


def test_unsure_marks_nothing(journal, say, judge):
    judge.default = Verdict.unsure
    say(TEA), say(COFFEE)
    assert (after(journal), journal.disjuncts(), len(judge.calls)) == ([COFFEE, TEA], [], 1)


def test_a_claim_waits_while_the_judge_is_down_and_the_queue_moves_on(journal, say, judge):
    judge.says("conflict", TEA, COFFEE)
    judge.down = True
    say(TEA), say(COFFEE), say("Sam rows", subjects=["sam"])
    assert journal.reconcile().waiting == 1
    assert [claim.statement for claim in journal.sheet().claims if claim.pending] == [COFFEE]
    judge.down = False
    assert after(journal) == [COFFEE, "Sam rows"]


@pytest.mark.parametrize("answer", [None, [], ["maybe"], ["same", "same"], "same"])
def test_nonsense_from_the_judge_is_an_outage(journal, say, judge, answer):
    judge.compare = lambda pairs: answer
    say(TEA), say(COFFEE)
    assert journal.reconcile().waiting == 1
    assert believed(journal) == [COFFEE, TEA]


@pytest.mark.parametrize("types", [("note", "trait"), ("trait", "note"), ("note", "note")])
def test_an_update_closes_with_a_note_on_either_side(journal, say, judge, types):
    judge.says("update", OSLO, LIMA)
    say(OSLO, types[0]), say(LIMA, types[1])
    assert (after(journal), journal.disjuncts()) == ([LIMA], [])


@pytest.mark.parametrize("types", [("note", "trait"), ("trait", "note"), ("note", "note")])
def test_a_bare_conflict_with_a_note_is_a_disjunct(journal, say, judge, types):
    judge.says("conflict", OSLO, LIMA)
    say(OSLO, types[0]), say(LIMA, types[1])
    assert after(journal) == [LIMA, OSLO]
    assert [d.reason for d in journal.disjuncts()] == ["note"]


def test_a_class_loses_in_every_wording(journal, say, judge):
    judge.says("same", TEA, "Dana is fond of tea")
    for old in (TEA, "Dana is fond of tea"):
        judge.says("update", old, "Dana quit tea")
    say(TEA), say("Dana is fond of tea"), say("Dana quit tea")
    assert after(journal) == ["Dana quit tea"]


def test_an_announced_change_beats_confirmations(journal, say, judge):
    judge.says("update", TEA, "Dana no longer drinks tea")
    for _ in range(4):
        say(TEA)
    say("Dana no longer drinks tea")
    assert after(journal) == ["Dana no longer drinks tea"]


@pytest.mark.parametrize("repeat_by", ["saying", "confirming"])
def test_an_outvoted_claim_holds_from_the_repeat_that_draws_level(journal, say, judge, repeat_by):
    judge.says("conflict", TEA, COFFEE)
    tea = say(TEA)
    for _ in range(3):
        journal.confirm(tea.id)
    coffee = say(COFFEE)
    journal.reconcile()
    for _ in range(3):
        assert after(journal) == [TEA]
        assert len(only(journal).provenance.contested_by) == 1
        assert not only(journal).uncertain
        assert [d.reason for d in journal.disjuncts()] == ["outvoted"]
        level = say(COFFEE) if repeat_by == "saying" else journal.confirm(coffee.id)
    assert after(journal) == [COFFEE]
    assert (only(journal).confirmations, only(journal).valid_from) == (3, level.recorded_at)
    assert believed(journal, as_of=coffee.valid_from) == [TEA]
    assert journal.disjuncts() == []


def test_repeating_the_leader_keeps_the_contest_open(journal, say, judge):
    judge.says("same", TEA, "Dana is fond of tea")
    for old in (TEA, "Dana is fond of tea"):
        judge.says("conflict", old, COFFEE)
    say(TEA), say(TEA), say(COFFEE), say("Dana is fond of tea")
    journal.reconcile()
    assert len(only(journal).provenance.contested_by) == 1


def test_an_outvoted_claim_holds_once_its_rival_is_given_up(journal, say, judge):
    judge.says("conflict", TEA, COFFEE), judge.says("update", TEA, "Dana quit tea")
    say(TEA), say(TEA), say(COFFEE), say("Dana quit tea")
    assert after(journal) == [COFFEE, "Dana quit tea"]


def test_an_inferred_repeat_adds_no_confirmation(journal, say):
    stated = say(TEA)
    say(TEA, stated=False)
    journal.reconcile()
    assert (only(journal).confirmations, only(journal).entry_id) == (0, stated.id)


def test_stated_beats_a_later_inference(journal, say, judge):
    judge.says("update", OSLO, LIMA)
    say(OSLO), say(LIMA, stated=False)
    assert after(journal) == [OSLO]


def test_there_and_back_again(journal, say, judge):
    judge.says("conflict", OSLO, LIMA)
    _, lima, back = say(OSLO), say(LIMA), say(OSLO)
    assert after(journal) == [OSLO]
    assert only(journal).provenance.members == (back.id,)
    assert believed(journal, as_of=lima.valid_from) == [LIMA]


def test_a_backdated_claim_takes_its_place_in_time(journal, say, judge):
    judge.default = Verdict.conflict
    say(ROME, valid_from="2015-01-01"), say(LIMA, valid_from="2024-01-01")
    say(OSLO, valid_from="2019-01-01")
    assert after(journal) == [LIMA]
    assert believed(journal, as_of="2020-01-01") == [OSLO]
    assert believed(journal, as_of="2016-01-01") == [ROME]


def test_an_earlier_start_of_a_known_claim_joins_it(journal, say):
    say(LIMA, valid_from="2024-01-01"), say(LIMA, valid_from="2020-01-01")
    journal.reconcile()
    assert only(journal).valid_from.year == 2020


def test_a_backdated_rival_splits_a_class(journal, say, judge):
    judge.says("conflict", OSLO, LIMA)
    say(OSLO, valid_from="2020-01-01")
    again = say(OSLO, valid_from="2024-01-01")
    say(LIMA, valid_from="2022-01-01")
    assert [after(journal, as_of=f"{y}-06-01") for y in (2021, 2023, 2025)] == [
        [OSLO],
        [LIMA],
        [OSLO],
    ]
    assert only(journal).provenance.members == (again.id,)
    assert ClaimClass.objects.count() == 3


def test_precedence_decides_only_the_overlap(journal, say, judge):
    judge.says("conflict", OSLO, LIMA)
    say(OSLO, valid_from="2020-01-01"), say(LIMA, valid_from="2022-01-01", valid_to="2023-01-01")
    assert (after(journal, as_of="2022-06-01"), believed(journal)) == ([LIMA], [OSLO])


def test_claims_that_never_overlap_are_not_compared(journal, say, judge):
    say(OSLO, valid_from="2020-01-01", valid_to="2021-01-01"), say(LIMA, valid_from="2021-01-01")
    assert (after(journal), judge.calls) == ([LIMA], [])


def test_a_future_replacement_waits_for_its_time(journal, say, judge):
    judge.says("conflict", OSLO, LIMA)
    say(OSLO), say(LIMA, valid_from="2100-01-01")
    assert (after(journal), believed(journal, as_of="2100-01-01")) == ([OSLO], [LIMA])


def test_a_retracted_winner_gives_way_to_its_loser(journal, say, judge):
    judge.says("conflict", OSLO, LIMA)
    _, lima = say(OSLO), say(LIMA)
    journal.reconcile()
    journal.retract(lima.id)
    assert (only(journal).statement, only(journal).pending) == (OSLO, True)
    journal.reconcile()
    assert not only(journal).pending


def test_a_revived_claim_meets_what_came_since(journal, say, judge):
    judge.default = Verdict.conflict
    _, lima, _ = say(OSLO), say(LIMA), say(ROME)
    journal.reconcile()
    journal.retract(lima.id)
    assert after(journal) == [ROME]
    assert believed(journal, as_of=lima.valid_from) == [OSLO]


def test_an_erased_winner_revives_nothing(journal, say, judge):
    judge.says("conflict", OSLO, LIMA)
    _, lima = say(OSLO), say(LIMA)
    journal.reconcile()
    journal.erase(lima.id)
    assert after(journal) == []


@pytest.mark.parametrize("ending", ["retract", "supersede"])
def test_a_disjunct_closes_when_a_side_ends(journal, say, judge, ending):
    judge.says("conflict", OSLO, LIMA)
    oslo, _ = (say(city, valid_from="2024-01-01") for city in (OSLO, LIMA))
    journal.reconcile()
    assert [d.reason for d in journal.disjuncts()] == ["tie"]
    if ending == "retract":
        journal.retract(oslo.id)
    else:
        journal.supersede(oslo.id, "Dana visits Oslo")
    assert LIMA in after(journal)
    assert journal.disjuncts() == []
    assert not any(claim.uncertain for claim in journal.sheet().claims)


@pytest.mark.parametrize(("verdict", "kind"), [("same", "merge"), ("conflict", "supersede")])
def test_an_undo_is_never_redone(journal, say, judge, verdict, kind):
    judge.says(verdict, TEA, COFFEE)
    _, coffee = say(TEA), say(COFFEE)
    journal.reconcile()
    journal.retract(annotation(journal, coffee, kind).id)
    assert believed(journal) == [COFFEE, TEA]
    say(COFFEE)
    journal.reconcile(rejudge=True)
    assert believed(journal) == [COFFEE, TEA]
    assert ClaimClass.objects.count() == 2


@pytest.mark.parametrize("verdict", ["compatible", "unsure", None])
def test_one_topic_has_one_answer(journal, say, judge, configure, verdict):
    configure(JUDGE=verdict and judge)
    judge.says(verdict or "same", OSLO, LIMA)
    say(OSLO, topic="home city"), say(LIMA, topic="Home  City")
    assert after(journal) == [LIMA]


def test_the_winner_must_name_all_of_the_losers_subjects(journal, say, judge):
    judge.default = Verdict.update
    say("Dana and Sam live in Lima", subjects=["dana", "sam"]), say("Dana moved")
    assert len(after(journal)) == 2
    assert [d.reason for d in journal.disjuncts()] == ["other-subjects"]


def test_a_claim_that_loses_closes_none(journal, say, judge):
    judge.says("conflict", LIMA, OSLO), judge.says("conflict", LIMA, ROME)
    say(OSLO), say(ROME, stated=False), say(LIMA, stated=False)
    assert after(journal) == [OSLO, ROME]


def test_the_new_claims_type_gives_the_precedence(journal, say, judge):
    judge.default = Verdict.conflict
    journal.confirm(say("Dana wants to ship in May", "goal").id)
    say("Dana ships in June", "deadline")
    assert after(journal) == ["Dana ships in June"]


def test_a_closure_ends_a_restatement_that_was_still_pending(journal, judge):
    first, _ = (journal.append(TEA, subjects=["dana"], claim_type="preference") for _ in range(2))
    journal.supersede(first.id, COFFEE)
    assert after(journal) == [COFFEE]


def test_rival_corrections_are_left_to_the_policy(journal, say, judge):
    judge.default = Verdict.conflict
    old = say(ROME)
    journal.supersede(old.id, OSLO), journal.supersede(old.id, LIMA, stated=False)
    assert after(journal) == [OSLO]
    assert believed(journal, policy={"prefer": "recent"}) == [LIMA]


def test_without_a_judge_the_rules_end_pending(journal, say, configure):
    configure(JUDGE=None)
    say(TEA), say(COFFEE)
    journal.reconcile()
    assert [claim.pending for claim in journal.sheet().claims] == [False, False]


def test_a_new_judge_is_offered_what_was_undecided(journal, say, judge):
    judge.default = Verdict.unsure
    say(TEA), say(COFFEE)
    journal.reconcile()
    judge.default = Verdict.conflict
    assert after(journal) == [COFFEE, TEA]
    journal.reconcile(rejudge=True)
    assert believed(journal) == [COFFEE]


def test_an_outcome_records_its_grounds(journal, say, judge):
    judge.says("update", TEA, COFFEE)
    tea, coffee = say(TEA), say(COFFEE)
    journal.reconcile()
    closure = annotation(journal, tea, "supersede")
    assert (closure.other, closure.rule, closure.valid_from) == (
        coffee.id,
        "update",
        coffee.valid_from,
    )
    assert {
        "judge": "scripted",
        "verdict": "update",
        "swapped": "update",
    }.items() < closure.detail.items()
    assert closure.detail["convention_book"]


@pytest.mark.parametrize("removal", ["retract", "erase"])
def test_a_loser_that_vanished_meanwhile_is_recorded_as_absent(journal, judge, removal):
    tea = journal.append(TEA, subjects=["dana"], claim_type="preference")
    journal.reconcile()
    coffee = journal.append(COFFEE, subjects=["dana"], claim_type="preference")
    calls = []

    def compare(pairs):
        calls.append(pairs)
        if len(calls) == 2:
            getattr(Journal("agent-1"), removal)(tea.id)
        return [Verdict.conflict] * len(pairs)

    judge.compare = compare
    assert after(journal) == [COFFEE]
    assert annotation(journal, coffee, "reconciled").rule == "loser-absent"
    assert (len(calls), only(journal).provenance.supersedes) == (2, ())


def test_a_crowded_slot_still_shortlists_the_rival(journal, judge):
    journal.append(OSLO, subjects=["dana"], claim_type="trait")
    journal.append_many(
        {"statement": f"Dana owns gadget{i}", "subjects": ["dana"], "claim_type": "trait"}
        for i in range(500)
    )
    journal.reconcile()
    judge.says("conflict", OSLO, LIMA)
    judge.calls.clear()
    journal.append(LIMA, subjects=["dana"], claim_type="trait")
    assert OSLO not in after(journal)
    assert [len(call) for call in judge.calls] == [8, 1]


def test_a_fast_growing_class_is_reported_but_not_refused(journal, judge, caplog):
    journal.append_many([{"statement": TEA}] * 30)
    with caplog.at_level(logging.WARNING, "belief_journal"):
        journal.reconcile()
    assert only(journal).confirmations == 29
    assert len(caplog.records) == 1
    assert "tea" not in caplog.text


def test_the_representative_is_the_most_confirmed_member(journal, say, judge):
    judge.default = Verdict.same
    first, second, third = say(TEA), say("Dana likes tea"), say("Dana is fond of tea")
    journal.reconcile()
    assert journal.representative(first.id) == (third, False)
    journal.confirm(second.id)
    journal.reconcile()
    assert journal.representative(first.id) == (second, False)
    assert ClaimClass.objects.get(class_id=first.id).representative_id == second.id
