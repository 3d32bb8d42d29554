import pytest

from belief_journal import Journal
from belief_journal.admin import queue
from belief_journal.models import UnsettledDisjunct
from tests.admin.stories import believed, branch, contest, disjunct, notes, question, say
from tests.admin.visiting import QUEUE, ROOT, pages_of

MARCO, PRIYA = "Dana reports to Marco on Atlas", "Dana reports to Priya on Atlas"
EMPTY = "Nothing waits for review."


@pytest.fixture
def judge(either_judge):
    return either_judge


def items(page):
    return page.all(r'id="item-(\w+)"')


def boxes(page):
    return page.all(r'form="bulk" name="item" value="([^"]*)"')


def test_the_sides_show_their_differing_words_sources_and_why_no_rule_decided(
    alice, journal, judge
):
    disjunct(journal, judge)
    page = alice.open(QUEUE)
    assert page.all(r'<mark class="bj-differs">([^<]*)<') == ["Marco", "Priya"]
    for words in ("stated by Dana", "stated by Sam", "said once", "answered differently"):
        assert words in page.text
    assert "Verdict they cannot both hold Asked again, swapped both can hold" in page.text


def test_each_kind_is_counted_and_listed_across_journals_oldest_first(alice, journal, judge):
    disjunct(journal, judge)
    contest(Journal("agent-2"), judge)
    branch(Journal("agent-3"))
    question(Journal("agent-4"))
    page = alice.open(QUEUE)
    assert "All 4 Disjuncts 1 Contests 1 Keyed branches 1 Questions 1" in page.text
    assert page.all(r"<bdi>(agent-\d)<") == ["agent-1", "agent-2", "agent-3", "agent-4"]
    for number, tab in enumerate(("Disjuncts", "Contests", "Keyed branches", "Questions"), 1):
        assert page.follow(f"{tab} 1").all(r"<bdi>(agent-\d)<") == [f"agent-{number}"]
    assert "said 3 times" in alice.open(pages_of(Journal("agent-2")).review()).text


@pytest.mark.parametrize(
    ("button", "typed", "left"),
    [
        ("This one", {}, [MARCO]),
        ("This one", {"nth": 1}, [PRIYA]),
        ("Same thing", {}, [PRIYA]),
        ("Both true", {}, [MARCO, PRIYA]),
        ("Neither", {}, []),
        ("Correct", {"text": "Dana reports to Lee"}, ["Dana reports to Lee"]),
    ],
)
def test_a_decision_takes_effect_names_its_reviewer_and_can_be_undone(
    alice, journal, judge, button, typed, left
):
    disjunct(journal, judge)
    page = alice.open(QUEUE).press(button, **typed)
    assert believed(journal) == left
    assert [entry.by for entry in journal.entries(kinds=["settle"])] == ["alice"]
    assert "All 0" in page.text
    assert EMPTY in page.text

    journal.replay()
    page = page.press("Undo")
    assert believed(journal) == [MARCO, PRIYA]
    assert items(page) == [journal.disjuncts()[0].id]
    assert page.url.endswith(f"#item-{items(page)[0]}")
    assert not page.has_button("Undo")


def test_the_queue_says_which_way_the_last_decision_went(alice, journal, judge):
    disjunct(journal, judge)
    page = alice.open(QUEUE).press("This one", 1)
    assert f"Settled for {PRIYA}, against {MARCO}" in page.text
    page = page.press("Undo").press("Correct", text="Dana left")
    assert "they are corrected to Dana left" in page.text


def test_a_decision_leads_straight_to_the_next_item(alice, journal, judge):
    for team in ("Atlas", "Borealis", "Cirrus"):
        disjunct(journal, judge, team)
    first, _, third = items(page := alice.open(QUEUE))
    page = page.press("Both true", 1)
    assert page.url.endswith(f"#item-{third}")
    assert items(page) == [first, third]


def test_an_outvoted_claim_can_be_made_the_winner(alice, journal, judge):
    contest(journal, judge)
    alice.open(QUEUE).press("This one", 1)
    assert believed(journal) == ["Dana prefers coffee"]


def test_a_keyed_branch_is_settled_with_no_worker_and_offers_no_both(alice, journal):
    branch(journal)
    page = alice.open(QUEUE)
    assert not page.has_button("Both true")
    assert EMPTY in page.press("Correct", text="weekly").text
    assert journal.beliefs.profile("plan").value == "weekly"


@pytest.mark.parametrize("indexed", [True, False])
@pytest.mark.parametrize(
    ("button", "typed", "left"),
    [
        ("Maria", {}, ["Maria leads the Borealis project."]),
        ("Answer", {"text": "Ines"}, ["Ines leads the Borealis project."]),
        ("Retract the claim", {}, []),
    ],
)
def test_a_question_is_answered_and_the_answer_undone(alice, journal, indexed, button, typed, left):
    asked = question(journal)
    if indexed:
        journal.reconcile()
    page = alice.open(QUEUE).press(button, **typed)
    assert (believed(journal), journal.questions()) == (left, [])
    assert journal.entries()[-1].by == "alice"
    assert "All 0" in page.text
    assert items(page.press("Undo")) == [asked.id]
    assert believed(journal) == [asked.statement]


def test_undoing_an_answer_that_was_merged_since_opens_its_question_again(alice, journal):
    asked = question(journal)
    page = alice.open(QUEUE).press("Maria")
    answer = journal.entries(kinds=["assert"])[-1]
    say(journal, answer.statement, answer.claim_type, subjects=answer.subjects)
    assert len(journal.explain(answer.id).members) == 2
    assert items(page.press("Undo")) == [asked.id]


@pytest.mark.parametrize("indexed", [True, False])
def test_a_question_beside_a_reference_that_is_past_asking_about_is_listed(alice, journal, indexed):
    asked = question(journal, "She sent it to them.")
    assert "res:indeterminate" in asked.tags
    if indexed:
        journal.reconcile()
    assert items(page := alice.open(QUEUE)) == [asked.id]
    assert "All 0" in page.press("Retract the claim").text


def test_the_second_reviewer_is_told_and_changes_nothing(alice, staff, journal, judge):
    disjunct(journal, judge)
    late = alice.open(QUEUE)
    staff("bob", "review_journal").open(QUEUE).press("This one")
    before = journal.entries()
    assert "got there first" in late.press("This one", 1).text
    assert journal.entries() == before


def test_a_side_that_changed_after_it_was_shown_is_shown_again(alice, journal, judge):
    marco, _ = disjunct(journal, judge)
    late = alice.open(QUEUE)
    journal.confirm(marco.id)
    page = late.press("This one", 1)
    assert "got there first" in page.text
    assert "said 2 times" in page.text
    assert believed(journal) == [MARCO, PRIYA]


@pytest.mark.parametrize("button", ["Priya", "Retract the claim"])
def test_a_question_that_was_answered_meanwhile_is_left_alone(alice, journal, button):
    asked = question(journal)
    late = alice.open(QUEUE)
    journal.answer(asked.id, "Maria")
    before = journal.entries()
    assert "got there first" in late.press(button).text
    assert journal.entries() == before


def test_what_the_index_still_lists_but_the_journal_has_settled_is_not_shown(alice, journal, judge):
    disjunct(journal, judge)
    journal.settle(journal.disjuncts()[0].id, "both")
    assert UnsettledDisjunct.objects.count() == 1
    page = alice.open(QUEUE)
    assert "All 0" in page.text
    assert items(page) == []


def test_a_disjunct_leaves_the_queue_when_a_side_runs_out(alice, journal, judge, clock):
    judge.says("conflict", "Dana is in Rome", "Dana is in Paris", swapped="unsure")
    say(journal, "Dana is in Paris", valid_to="2026-09-03")
    say(journal, "Dana is in Rome")
    assert len(items(alice.open(QUEUE))) == 1
    clock.advance(days=5)
    assert "All 0" in alice.open(QUEUE).text


def test_many_are_decided_at_once_and_undone_at_once(alice, journal, judge):
    journals = [Journal(f"agent-{number}") for number in range(3)]
    for each in journals:
        disjunct(each, judge)
    question(journal)
    page = alice.open(QUEUE)
    journals[2].settle(journals[2].disjuncts()[0].id, "both")
    page = page.press("Apply", item=boxes(page), outcome="first")
    assert "You decided 2 items." in page.text
    assert "in agent-2 was not recorded" in page.text
    assert "1 item was left: A question needs an answer of its own." in page.text
    assert believed(journals[0]) == [MARCO]
    assert "2 decisions were undone." in page.press("Undo").text
    assert [len(each.disjuncts()) for each in journals] == [1, 1, 0]


def test_applying_to_nothing_says_so(alice, journal, judge):
    disjunct(journal, judge)
    assert "Select some items" in alice.open(QUEUE).press("Apply", outcome="both").text


def test_an_undo_that_comes_twice_lands_once(alice, journal, judge):
    disjunct(journal, judge)
    page = alice.open(QUEUE).press("Neither")
    page.press("Undo")
    before = journal.entries()
    assert "undone already" in page.press("Undo").text
    assert journal.entries() == before


def test_undo_is_not_offered_an_hour_later(alice, journal, judge, clock):
    disjunct(journal, judge)
    assert alice.open(QUEUE).press("Neither").has_button("Undo")
    clock.advance(minutes=61)
    assert not alice.open(QUEUE).has_button("Undo")


def test_a_refused_correction_is_kept_for_editing(alice, journal, judge):
    disjunct(journal, judge)
    typed = "Her card is 4111 1111 1111 1111"
    page = alice.open(QUEUE).press("Correct", text=typed)
    assert page.status == 400
    assert "This looks like a secret" in page.text
    assert f'value="{typed}"' in page.html
    assert len(journal.disjuncts()) == 1


def test_the_pages_of_a_long_queue_hold_each_item_once(alice, journal):
    for number in range(45):
        branch(journal, f"plan {number}")
        if number == 30:
            journal.replay()
    seen = items(page := alice.open(QUEUE))
    while page.has_link("Next page"):
        seen += items(page := page.follow("Next page"))
    assert seen == [found.id for found in journal.disjuncts()]


def test_a_link_to_an_item_puts_it_first(alice, journal, judge):
    disjunct(journal, judge)
    _, priya = disjunct(journal, judge, "Borealis")
    first, second = (found.id for found in journal.disjuncts())
    assert items(alice.open(pages_of(journal).entry(priya.id)).follow("Review it"))[0] == second
    assert items(alice.open(pages_of(journal).review(item=second))) == [second, first]
    row = UnsettledDisjunct.objects.get(disjunct_id=second)
    assert items(alice.open(f"{ROOT}unsettleddisjunct/{row.pk}/change/")) == [second, first]


def test_the_queue_says_when_the_index_is_too_far_behind_to_be_made_up_for(
    alice, journal, monkeypatch
):
    monkeypatch.setattr(queue, "_MOST_CHECKED", 1)
    branch(journal)
    assert "far behind" not in alice.open(QUEUE).text
    branch(journal, "seat")
    assert "far behind" in alice.open(QUEUE).text


@pytest.mark.parametrize(
    "query", ["kind=x", "after=x", f"after=-{'9' * 17}.{'a' * 20}", "journal="]
)
def test_a_damaged_link_is_not_found(alice, query):
    assert alice.open(f"{QUEUE}?{query}").status == 404


@pytest.mark.parametrize("item", ["nonsense", "agent-1/abc", "agent-1/abc/x/y/z"])
def test_a_damaged_form_is_a_bad_request(alice, journal, item):
    branch(journal)
    assert alice.open(QUEUE).press("Neither", item=item).status == 400


def test_a_three_way_tie_is_one_item_and_none_of_them_leaves_none(alice, journal, judge):
    judge.default = "conflict"
    notes(journal, 3, claim_type="trait", valid_from="2024-01-01")
    page = alice.open(QUEUE)
    assert (len(items(page)), "All 1" in page.text, "3 sides" in page.text) == (1, True, True)
    page = page.press("Apply", item=boxes(page), outcome="neither")
    assert (believed(journal), "got there first" in page.text) == ([], False)
    assert "and others were settled: none is true" in page.text
    page.press("Undo").press("This one", 1)
    assert believed(journal) == ["Dana's locker is number 1"]


def test_a_contest_marks_the_side_that_is_served(alice, journal, judge):
    contest(journal, judge)
    text = alice.open(QUEUE).text
    assert text.index("tea") < text.index("Served until you decide") < text.index("coffee")


def test_the_second_reviewer_learns_what_happened_and_has_nothing_to_undo(
    alice, staff, journal, judge
):
    disjunct(journal, judge, "Borealis")
    disjunct(journal, judge)
    late = alice.open(QUEUE).press("Both true")
    staff("bob", "review_journal").open(QUEUE).press("This one")
    page = late.press("Correct", text="Dana reports to Lee")
    assert f"Your decision on {MARCO} / {PRIYA} in agent-1 was not recorded" in page.text
    assert f"Settled for {MARCO}, against {PRIYA} · bob" in page.text
    assert "You had typed: Dana reports to Lee" in page.text
    assert not page.has_button("Undo")


def test_a_correction_is_kept_if_a_side_was_said_again_meanwhile(alice, journal, judge):
    disjunct(journal, judge)
    late = alice.open(QUEUE)
    say(journal, MARCO)
    late.press("Correct", text="Dana reports to Lee").press("Correct")
    assert believed(journal) == ["Dana reports to Lee"]


def test_a_keyed_false_is_corrected_as_a_boolean(alice, journal):
    for predicate in ("email", "post"):
        journal.beliefs.upsert("newsletter", True, predicate=[predicate])
    alice.open(QUEUE).press("Correct", text="false")
    assert journal.beliefs.profile("newsletter").value is False


def test_sides_with_different_readers_ask_who_may_read_the_correction(alice, journal, judge):
    judge.default = "conflict"
    for tag in ("hr", "support"):
        say(journal, f"Dana is known to {tag}", "note", tags=[tag])
    page = alice.open(QUEUE).press("Correct", text="Dana left")
    assert journal.sheet().claims[0].tags == ()
    page.press("Undo").press("Correct", text="Dana left", tags="hr")
    assert journal.sheet().claims[0].tags == ("hr",)


def test_the_last_item_of_a_page_leads_to_the_first_of_the_next(alice, journal):
    for number in range(22):
        branch(journal, f"plan {number}")
    following = journal.disjuncts()[20].id
    assert alice.open(QUEUE).press("Neither", 19).url.endswith(f"#item-{following}")


@pytest.mark.parametrize(("outcome", "left"), [("neither", []), ("first", ["Dana prefers tea"])])
def test_a_batch_is_not_stopped_by_its_own_decisions(alice, journal, judge, outcome, left):
    contest(journal, judge)
    judge.says("conflict", "Dana prefers juice", "Dana prefers tea")
    say(journal, "Dana prefers juice", "preference")
    page = alice.open(QUEUE)
    page = page.press("Apply", item=boxes(page), outcome=outcome)
    assert (believed(journal), items(page), "got there first" in page.text) == (left, [], False)
    assert len(items(page.press("Undo"))) == 2
