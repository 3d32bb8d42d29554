import pytest

from belief_journal import TurnContext, WindowTurn
from tests.admin.stories import believed, contest, disjunct, move, question, say
from tests.admin.visiting import pages_of


@pytest.fixture
def page_of(alice, journal):
    return lambda entry, **clocks: alice.open(pages_of(journal).entry(entry.id, **clocks))


def test_the_trail_has_the_verdict_the_probe_and_the_precedence_step(page_of, journal, judge):
    oslo, _ = move(journal, judge)
    text = page_of(oslo).text
    steps = [
        "Recorded: stated by Dana",
        "Replaced by Dana moved to Lima from 1 Mar 2024",
        "Verdict the later one reports a change",
        "Asked again, swapped the later one reports a change",
        "Judge scripted",
        "Precedence The later one says that things changed.",
        "It does not hold: it was replaced.",
    ]
    places = [text.rindex(step) for step in steps]
    assert places == sorted(places)
    assert "True 1 Jan 2020 to 1 Mar 2024" in text


def test_the_trail_begins_with_the_words_said_and_what_was_assumed(page_of, journal):
    context = TurnContext("Sam", "2026-05-09", window=[WindowTurn("t-1", "Sam", "Marco called.")])
    [entry] = journal.capture("He joined Acme last Friday.", context=context).entries
    page = page_of(entry)
    assert "Sam said: He joined Acme last Friday." in page.text
    assert page.all(r'<mark class="bj-\w+">([^<]*)<') == ["He", "last Friday"]
    assert "He → Marco" in page.text
    assumptions = [
        r["assumption"] for r in entry.detail["resolution"]["references"] if "assumption" in r
    ]
    assert assumptions
    assert all(assumption in page.text for assumption in assumptions)


def test_the_trail_says_who_settled_it_and_why(page_of, journal, judge):
    marco, priya = disjunct(journal, judge)
    journal.settle(journal.disjuncts()[0].id, "winner", winner=priya.id, by="bob", reason="HR says")
    text = page_of(marco).text
    assert "Settled against Dana reports to Priya on Atlas: " in text
    assert "Dana reports to Priya on Atlas is right · bob" in text
    assert "Reason HR says" in text


def test_a_claim_is_shown_at_either_clock_with_no_actions(page_of, journal, judge):
    oslo, lima = move(journal, judge)
    for clocks in ({"as_of": "2022-01-01"}, {"known_at": oslo.recorded_at.isoformat()}):
        page = page_of(oslo, **clocks)
        assert "It holds." in page.text
        assert not page.has_button("Undo")
        assert not page.has_button("Retract")
    assert "had not recorded it by then" in page_of(lima, known_at="2001-01-01").text
    assert "is not a full date" in page_of(lima, as_of="soon").text


def test_a_claim_leads_to_its_contest_or_question(page_of, journal, judge):
    tea, coffee = contest(journal, judge)
    assert "Holds Contested" in page_of(tea).text
    assert "it is outvoted" in page_of(coffee).text
    assert page_of(question(journal)).follow("Answer").has_button("Maria")


def test_confirming_counts_once_however_often_it_is_sent(page_of, journal, judge):
    page = page_of(say(journal, "Dana runs"))
    assert "Confirmed · alice" in page.press("Confirm", confirm__reason="She said so").text
    assert "nothing was changed" in page.press("Confirm").text
    assert journal.sheet().claims[0].confirmations == 1


@pytest.mark.parametrize(
    ("button", "typed", "in_2021"),
    [
        ("Replace", {}, "Dana lives in Olso"),
        ("Replace", {"replace__since": "2020-06-01"}, "Dana lives in Oslo"),
        ("Correct", {}, "Dana lives in Oslo"),
    ],
)
def test_a_claim_is_replaced_or_corrected_and_that_undone(
    page_of, journal, judge, button, typed, in_2021
):
    old = say(journal, "Dana lives in Olso", valid_from="2020-01-01")
    typed = {f"{button.lower()}__statement": "Dana lives in Oslo", **typed}
    page = page_of(old).press(button, **typed)
    assert believed(journal) == ["Dana lives in Oslo"]
    assert believed(journal, as_of="2021-01-01") == [in_2021]
    assert {entry.by for entry in journal.entries()[-2:]} == {"alice"}
    page.press("Undo")
    assert believed(journal) == ["Dana lives in Olso"]


def test_the_form_keeps_or_changes_the_subjects_and_both_dates(page_of, journal, judge):
    old = say(journal, "Dana runs", valid_from="2020-01-01 10:00:30", valid_to="2020-08-01")
    page = page_of(old).press("Correct", correct__statement="Dana swims")
    new = journal.entries(kinds=["assert"])[-1]
    assert (new.valid_from, new.valid_to) == (old.valid_from, old.valid_to)
    typed = {"statement": "They swim", "subjects": "Sam, Lee", "valid_from": "2021-02-03"}
    page.press("Correct", correct__valid_to="", **{f"correct__{n}": v for n, v in typed.items()})
    (claim,) = journal.sheet().claims
    assert (claim.subjects, claim.valid_from.year, claim.valid_to) == (("Sam", "Lee"), 2021, None)


def test_a_repeat_meanwhile_does_not_stop_a_correction(page_of, journal, judge):
    page = page_of(say(journal, "Dana runs"))
    say(journal, "Dana runs")
    page.press("Correct", correct__statement="Dana swims")
    assert believed(journal) == ["Dana swims"]


def test_undoing_an_answer_takes_its_claim_too(page_of, journal):
    asked = question(journal)
    journal.answer(asked.id, "Maria")
    page_of(asked).press("Undo")
    assert believed(journal) == [asked.statement]


def test_an_undo_that_a_later_correction_rests_on_says_so(page_of, journal, judge):
    runs = say(journal, "Dana runs")
    journal.correct(journal.correct(runs.id, "Dana swims").id, "Dana walks", by="bob")
    assert "A later decision rests on this one" in page_of(runs).press("Undo").text
    assert believed(journal) == ["Dana walks"]


def test_a_confirmation_is_credited_to_its_speaker(page_of, journal, judge):
    journal.confirm((runs := say(journal, "Dana runs")).id, speaker="Dana", by="chat key")
    assert "Confirmed · Dana" in page_of(runs).text


@pytest.mark.parametrize("button", ["Correct", "Replace"])
def test_a_keyed_belief_gets_its_next_version_with_the_same_type(page_of, journal, button):
    page = page_of(journal.beliefs.upsert("seats", 5, subject="Lee").record)
    field = f"{button.lower()}__statement"
    assert "This key holds JSON" in page.press(button, **{field: "six"}).text
    page.press(button, **{field: "6"})
    record = journal.beliefs.profile("seats")
    assert (record.value, record.version, record.entry.by) == (6, 2, "alice")


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"statement": " "}, "This field is required"),
        ({"statement": "Her card is 4111 1111 1111 1111"}, "This looks like a secret"),
        ({"statement": "Dana swims", "valid_from": "3/4/2026"}, "could be day/month"),
        ({"statement": "Dana swims", "valid_to": "2001-01-01"}, "Must be after"),
    ],
)
def test_a_refused_correction_says_why(page_of, journal, judge, typed, problem):
    page = page_of(say(journal, "Dana runs"))
    page = page.press("Correct", **{f"correct__{name}": text for name, text in typed.items()})
    assert (page.status, believed(journal)) == (400, ["Dana runs"])
    assert problem in page.text
    assert "Nothing was changed." in page.text


@pytest.mark.parametrize(("whole_class", "left"), [("on", []), ("", ["Dana runs."])])
def test_retracting_takes_the_restatements_unless_told_not_to(
    page_of, journal, judge, whole_class, left
):
    first = say(journal, "Dana runs")
    say(journal, "Dana runs.")
    page = page_of(first).press("Retract", retract__whole_class=whole_class)
    assert believed(journal) == left
    page.press("Undo", -1)
    assert len(journal.explain(first.id).members) == 2


def test_a_merge_is_undone(page_of, journal, judge):
    judge.says("same", "Dana jogs", "Dana runs")
    say(journal, "Dana runs")
    page = page_of(say(journal, "Dana jogs")).press("Undo")
    assert "Undone: Says the same as Dana runs · alice" in page.text
    journal.reconcile()
    assert believed(journal) == ["Dana jogs", "Dana runs"]


def test_a_replacement_is_undone(page_of, journal, judge):
    oslo, _ = move(journal, judge)
    assert "It holds." in page_of(oslo).press("Undo").text
    assert believed(journal) == ["Dana lives in Oslo", "Dana moved to Lima"]


def test_undoing_one_effect_of_a_settlement_undoes_all_of_it(page_of, journal, judge):
    marco, priya = disjunct(journal, judge)
    journal.settle(journal.disjuncts()[0].id, "correction", statement="Dana reports to Lee")
    page_of(journal.entries(kinds=["assert"])[-1]).press("Undo", 1)
    assert believed(journal) == [marco.statement, priya.statement]
    assert len(journal.disjuncts()) == 1


def test_undoing_one_effect_of_an_undo_restores_the_whole_settlement(page_of, journal, judge):
    marco, priya = disjunct(journal, judge)
    journal.retract(journal.settle(journal.disjuncts()[0].id, "neither").id)
    page_of(marco).press("Undo", -1)
    assert [journal.explain(entry.id).status for entry in (marco, priya)] == ["retracted"] * 2


def test_an_action_on_a_claim_that_changed_meanwhile_changes_nothing(page_of, journal, judge):
    page = page_of(runs := say(journal, "Dana runs"))
    journal.supersede(runs.id, "Dana swims")
    page = page.press("Correct", correct__statement="Dana walks")
    assert ("nothing was changed" in page.text, "Dana walks</textarea>" in page.html) == (
        True,
        True,
    )
    assert believed(journal) == ["Dana swims"]


def test_a_very_long_trail_keeps_its_two_ends(page_of, journal, judge):
    runs = say(journal, "Dana runs")
    for number in range(80):
        journal.confirm(runs.id, by=f"user-{number}.")
    text = page_of(runs).text
    assert "12 steps are not shown here" in text
    assert ["user-0." in text, "user-15." in text, "user-79." in text] == [True, False, True]
