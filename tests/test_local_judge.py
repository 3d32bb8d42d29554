import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given, settings
from hypothesis import strategies as st

from belief_journal.evaluation.files import read_lines
from belief_journal.evaluation.pairs import claim, effects, is_harmful
from belief_journal.providers.local.judge import LocalJudge
from belief_journal.testing import JudgeContract
from benchmarks.evaluation.pairs import OWN_PAIRS
from tests.reading import believed

HOLD = ("compatible", "unsure")
WORKING = read_lines(OWN_PAIRS / "working.jsonl")


@pytest.fixture(scope="module")
def local():
    return LocalJudge()


def verdict(local, earlier, later, **fields):
    a, b = (
        claim(said, seq, **fields) if isinstance(said, str) else said
        for seq, said in enumerate((earlier, later), 1)
    )
    forward, swapped = local.compare([(a, b), (b, a)])
    assert forward == swapped
    return forward


def test_the_working_pairs_meet_the_targets(local):
    results = [(r["label"], e) for r, e in zip(WORKING, effects(local, WORKING), strict=True)]
    assert [result for result in results if is_harmful(*result)] == []
    for label, target in (("same", 0.6), ("conflict", 0.7)):
        found = [effect == label for wanted, effect in results if wanted == label]
        assert sum(found) >= target * len(found)


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("prefers tea", "prefers morning meetings", "compatible"),
        ("prefers tea", "Dana prefers coffee", "conflict"),
        ("prefers tea", "no longer drinks tea", "update"),
        ("drinks tea", "Dana quit tea", "update"),
        ("I live in Oslo", "lives in Lima", "conflict"),
        ("She lives in Oslo", "The user moved to Lima", "update"),
        ("lives in Oslo", "Her brother lives in Lima", "unsure"),
        ("based in Oslo", "Dana resides in Oslo.", "same"),
        ("vegetarian", "eats steak", "conflict"),
        ("favourite colour is red", "Dana's favorite color is green", "conflict"),
        ("Dana moved to Oslo", "Dana lives in Lima", "conflict"),
        ("dana works at acme", "dana works at birch", "conflict"),
        ("Dana works at Acme", "Dana has worked at Birch since March 2026-03-01", "conflict"),
        ("Dana lives in Oslo", "Dana moved to Lima last week 2025-12-22", "update"),
        ("Dana lives in Oslo", "Dana moved to Lima yesterday (2026-01-02)", "update"),
        ("The exam is on Friday 2026-01-09", "The exam is on 9 January 2026", "same"),
        ("The exam is in June 2026-06-01", "The exam is on 12 June", "unsure"),
        ("The exam is tomorrow", "the exam is tomorrow!", "unsure"),
        ("Dana lives in Oslo", "Dana moved to Lima ten years ago", "unsure"),
        ("Dana lives in Oslo and has a dog", "Dana moved to Lima", "unsure"),
        ("Dana lives in Oslo and has a dog", "Dana moved to Lima and has a dog", "update"),
        ("Dana wohnt in Oslo", "Dana wohnt in Lima", "unsure"),
    ],
)
def test_verdicts_on_one_subject(local, earlier, later, expected):
    assert verdict(local, earlier, later, subjects=("dana",)) == expected


def test_later_means_valid_from_not_arrival(local):
    plain, moved = claim("Dana lives in Oslo", 5), claim("Dana moved to Lima", 9)
    backdated = claim(moved.statement, 9, valid_from=claim("", 1).valid_from)
    assert verdict(local, plain, moved) == "update"
    assert verdict(local, plain, backdated) == "conflict"


@pytest.mark.parametrize("later", ["lives in Oslo", "lives in Lima"])
@pytest.mark.parametrize("opening", ["", "Dana ", "The user ", "The tenant "])
def test_claims_with_different_subjects_both_hold(local, opening, later):
    one = claim(opening + "lives in Oslo", 1, subjects=("user-1",))
    other = claim(opening + later, 2, subjects=("user-2",))
    assert verdict(local, one, other) == "compatible"


def test_i_is_the_speaker(local):
    ann = claim("I live in Oslo", 1, speaker="ann")
    assert verdict(local, ann, claim("I live in Lima", 2, speaker="bo")) in HOLD
    assert verdict(local, ann, claim("Ann lives in Lima", 2, speaker="bo")) == "conflict"


def test_converse_phrasings_are_the_same_across_subjects(local):
    one = claim("Ravi manages Tess", 1, subjects=("ravi",))
    assert verdict(local, one, claim("Tess reports to Ravi", 2, subjects=("tess",))) == "same"


def test_long_text_is_not_judged(local):
    assert verdict(local, "Dana lives in Oslo", "Dana lives in Lima. " * 50_000) == "unsure"


WORDS = sorted({word for row in WORKING for word in f"{row['a']} {row['b']}".split()})
WORDS += ["2026-02-30", "(2026-03-01)", "'s", ",", "25:99", "1e9", "0.10", "٣", "²", "not", "no"]
SALAD = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=30)


@given(SALAD, SALAD, st.sampled_from([(), ("dana",), ("?",)]))
@settings(max_examples=500, deadline=None, database=None, derandomize=True)
def test_any_text_gets_one_verdict_in_either_order(local, a, b, subjects):
    verdict(local, a, b, subjects=subjects)
    assert verdict(local, a, a, subjects=subjects) not in ("conflict", "update")
    local.related(claim(a, subjects=subjects))


def test_the_shortlist_finds_a_rival_that_shares_no_word(journal):
    hobbies = [f"Dana collects item{n}" for n in range(150)]
    said = ["Dana lives in Oslo", *hobbies, "Dana moved to Lima"]
    for text in said:
        journal.append(text, subjects=["dana"], claim_type="trait")
    journal.reconcile()
    assert believed(journal) == sorted(said[1:])


def test_a_host_adds_an_attribute(configure):
    pair = ("Dana parks in Bay North", "Dana's parking spot is Bay South")
    assert verdict(LocalJudge(), *pair) in HOLD
    configure(
        SINGLE_VALUED={
            "parking spot": {"verbs": ["park in"], "changes": ["be reallocated to"]},
            "insurer": {},
        }
    )
    assert verdict(LocalJudge(), *pair) == "conflict"
    assert verdict(LocalJudge(), pair[0], "Dana was reallocated to Bay East") == "update"
    assert verdict(LocalJudge(), "Dana's insurer is Axa", "Dana's insurer is Zurich") == "conflict"


def test_a_host_removes_an_attribute(configure):
    configure(SINGLE_VALUED={"employer": None})
    assert verdict(LocalJudge(), "Tom works at Acme", "Tom works at Birch") in HOLD
    assert verdict(LocalJudge(), "Tom works at Acme", "Tom no longer works at Acme") == "update"


@pytest.mark.parametrize(
    "given",
    [{"desk": {"verb": ["sit at"]}}, {"desk": {"values": ["nam"]}}, {"desk": 1}, {"hom": None}],
)
def test_a_bad_row_is_named(configure, given):
    configure(SINGLE_VALUED=given)
    with pytest.raises(ImproperlyConfigured, match=rf"SINGLE_VALUED'\]\['{next(iter(given))}'"):
        LocalJudge()


class TestTheContract(JudgeContract):
    def make_judge(self):
        return LocalJudge()
