"""Keyed beliefs."""

import multiprocessing
from datetime import UTC, datetime

import pytest

from belief_journal import (
    ConfidenceFloor,
    HalfLife,
    InvalidEntry,
    Journal,
    MemoryConflictError,
    MemoryContradictionError,
    Resolution,
)
from tests.reading import believed

MARCH, MAY, AUGUST = (datetime(2026, month, 1, tzinfo=UTC) for month in (3, 5, 8))
DIET = {"subject": "user", "predicate": ("diet",)}


@pytest.fixture
def beliefs(journal):
    journal.beliefs.upsert("diet", "vegetarian", valid_from=MARCH, source="intake form", **DIET)
    return journal.beliefs


@pytest.fixture
def branch(beliefs):
    return beliefs.supersede(
        "diet", "no shellfish", subject="user", predicate=("diet", "allergies")
    )


def test_a_new_version_closes_the_old_one_and_overwrites_nothing(beliefs):
    written = beliefs.supersede("diet", "eats fish", valid_from=AUGUST, confidence=0.9, **DIET)
    old, new = beliefs.history("diet")
    assert (written.superseded, written.record) == (old, new)
    assert (written.resolution, written.contradiction) == (Resolution.SUPERSEDE, None)
    assert (old.valid_to, old.superseded_by, old.source) == (AUGUST, new.id, "intake form")
    assert (new.version, new.valid_to, new.confidence) == (2, None, 0.9)
    assert (beliefs.profile("diet"), beliefs.profile("diet", as_of=MAY)) == (new, old)
    assert beliefs.profile("diet", as_of="2020-01-01") is None


def test_the_two_clocks_are_apart(beliefs):
    first = beliefs.profile("diet")
    second = beliefs.upsert("diet", "eats fish", valid_from=MAY).record
    assert second.valid_from < first.recorded_at < second.recorded_at
    assert beliefs.profile("diet", as_of=AUGUST).value == "eats fish"
    assert beliefs.profile("diet", as_of=AUGUST, known_at=first.recorded_at) == first


def test_a_future_record_is_on_the_trail_but_not_recalled_yet(beliefs):
    beliefs.supersede("diet", "vegan", valid_from="2100-01-01", **DIET)
    beliefs.supersede("diet", "eats fish", **DIET)
    assert [r.value for r in beliefs.history("diet")] == ["vegetarian", "eats fish", "vegan"]
    assert beliefs.profile("diet").value == "eats fish"
    assert beliefs.profile("diet", as_of="2100-01-01").value == "vegan"


def test_a_backdated_write_takes_its_place_in_the_chain(beliefs):
    last = beliefs.supersede("diet", "eats fish", valid_from=AUGUST).record
    middle = beliefs.supersede("diet", "vegan", valid_from=MAY).record
    assert (middle.version, middle.valid_to, middle.superseded_by) == (3, AUGUST, last.id)
    values = [beliefs.profile("diet", as_of=at).value for at in (MARCH, MAY, AUGUST)]
    assert values == ["vegetarian", "vegan", "eats fish"]


@pytest.mark.parametrize("value", [None, False, 0, "", [], {}, 2**80, 0.1, {"a": [[], None, "é"]}])
def test_a_value_is_any_json(journal, value):
    journal.beliefs.upsert("k", value)
    stored = journal.beliefs.profile(" K ").value
    assert (stored, type(stored)) == (value, type(value))


@pytest.mark.parametrize(
    "fields",
    [{"value": {1}}, {"key": " "}, {"predicate": "diet"}, {"expected_version": "1"}, {"x": 1}],
)
def test_a_bad_write_names_its_field(journal, fields):
    with pytest.raises(InvalidEntry, match=f"^{next(iter(fields))}"):
        journal.beliefs.upsert(**{"key": "k", "value": 1, **fields})
    assert journal.entries() == []


def test_another_predicate_branches_and_nothing_resolves_it_for_you(journal, beliefs, branch):
    journal.reconcile()
    held = beliefs.belief("diet")
    assert (branch.resolution, branch.superseded, held.record) == (Resolution.BRANCH, None, None)
    assert held.contradiction == branch.contradiction
    assert [r.value for r in held.contradiction.holds] == ["vegetarian", "no shellfish"]
    assert held.contradiction.subject == "user"
    with pytest.raises(MemoryContradictionError) as raised:
        beliefs.profile("diet")
    assert raised.value.contradiction == held.contradiction
    assert [d.reason for d in journal.disjuncts()] == ["branch"]
    assert [claim.uncertain for claim in journal.sheet().claims] == [True, True]


def test_another_subject_branches(beliefs):
    assert beliefs.upsert("diet", "x", subject="spouse").resolution is Resolution.BRANCH


def test_a_writer_ends_a_branch_by_naming_live_records(journal, beliefs, branch):
    ids = [record.id for record in branch.contradiction.holds]
    written = beliefs.supersede("diet", "veg, no shellfish", resolves=ids, **DIET)
    assert (beliefs.profile("diet"), journal.disjuncts()) == (written.record, [])
    with pytest.raises(ValueError, match="resolves"):
        beliefs.supersede("diet", "stale", resolves=ids, **DIET)


@pytest.mark.parametrize("outcome", ["winner", "same", "correction"])
def test_a_reviewer_ends_a_branch(journal, beliefs, branch, outcome):
    extra = {"winner": {"winner": branch.record.id}, "correction": {"statement": "no shellfish"}}
    journal.settle(journal.disjuncts()[0].id, outcome, **extra.get(outcome, {}))
    held = beliefs.belief("diet")
    assert (held.record.value, held.version) == ("no shellfish", 3)


def test_a_policy_can_reject_a_write(beliefs, configure):
    class Frozen:
        def resolve(self, existing, incoming):
            return Resolution.REJECT if existing.value != incoming.value else Resolution.SUPERSEDE

    configure(BELIEF_POLICY=Frozen)
    with pytest.raises(MemoryContradictionError):
        beliefs.supersede("diet", "steak", **DIET)
    assert (beliefs.profile("diet").value, beliefs.belief("diet").version) == ("vegetarian", 1)


def test_a_retraction_is_a_change_to_the_key(journal, beliefs):
    journal.retract(beliefs.upsert("diet", "steak").record.id)
    assert (beliefs.profile("diet").value, beliefs.belief("diet").version) == ("vegetarian", 3)
    assert [record.retracted for record in beliefs.history("diet")] == [False, True]


def race(arguments):
    number, expected = arguments
    try:
        return (
            Journal("agent-1")
            .beliefs.upsert("diet", number, expected_version=expected)
            .record.version
        )
    except MemoryConflictError as error:
        return error.expected_version, error.live_version


@pytest.mark.parametrize("expected", [1, None])
def test_sixteen_processes_race(beliefs, expected):
    with multiprocessing.get_context("fork").Pool(16) as pool:
        results = pool.map(race, [(number, expected) for number in range(16)], chunksize=1)
    if expected:
        assert (results.count(2), results.count((1, 2))) == (1, 15)
    else:
        assert sorted(results) == list(range(2, 18))
    assert [record.valid_to for record in beliefs.history("diet")].count(None) == 1


def test_reading_the_current_value_does_not_walk_the_chain(beliefs, round_trips):
    def cost():
        round_trips.clear()
        beliefs.profile("diet")
        return len(round_trips), sum(len(part) for packet in round_trips for part in packet)

    beliefs.upsert("diet", 0)
    early = cost()
    for number in range(600):
        beliefs.upsert("diet", number)
    assert cost() == early


def test_decay_silences_visibly_and_deletes_nothing(beliefs):
    record, month = beliefs.profile("diet"), 30.5 * 86_400
    assert beliefs.belief("diet").weight == 1.0
    assert beliefs.belief("diet", now=MAY, decay=HalfLife(month)).weight == pytest.approx(0.25)
    held = beliefs.belief("diet", now=MAY, decay=HalfLife(month, floor=0.3))
    assert (held.record, held.decayed, held.weight) == (None, (record,), 0.0)
    assert beliefs.history("diet") == [record]
    beliefs.upsert("diet", "steak", confidence=0.4, valid_from=AUGUST)
    assert beliefs.profile("diet", decay=ConfidenceFloor(0.5)) is None
    assert beliefs.belief("diet", decay=ConfidenceFloor(0.3)).weight == 0.4


def test_all_keys_can_be_read_at_once(beliefs):
    beliefs.upsert("city", "Oslo"), beliefs.upsert("city", "Lima")
    current = {key: (b.record.value, b.version) for key, b in beliefs.current().items()}
    assert current == {"city": ("Lima", 2), "diet": ("vegetarian", 1)}
    assert [record.value for record in beliefs.history()] == ["vegetarian", "Oslo", "Lima"]
    assert (beliefs.belief("none").version, beliefs.profile("none")) == (0, None)


@pytest.mark.parametrize(("verdict", "disjuncts"), [("same", []), ("update", ["keyed"])])
def test_the_reconciler_never_merges_or_closes_a_keyed_belief(
    journal, beliefs, judge, verdict, disjuncts
):
    judge.default = verdict
    journal.append("user eats steak", subjects=["user"], claim_type="preference")
    journal.reconcile()
    assert believed(journal) == ["user eats steak", "user's diet: vegetarian"]
    assert [d.reason for d in journal.disjuncts()] == disjuncts
