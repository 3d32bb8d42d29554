"""Filters run before the limit, and a sheet can be paged to its end."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from belief_journal import InvalidEntry, Journal
from belief_journal.monitoring.verify import verify

START = datetime(2025, 1, 1, tzinfo=UTC)


def paged(journal, query=None, limit=7, between=lambda: None, **asked):
    found, after = [], None
    while True:
        sheet = journal.sheet(query, limit=limit, after=after, **asked)
        found += sheet.claims
        if (after := sheet.next) is None:
            return found
        between()


def ids(claims):
    return sorted(getattr(claim, "entry_id", None) or claim.id for claim in claims)


@pytest.mark.parametrize("seed", range(6))
def test_the_pages_of_a_filtered_sheet_hold_each_fitting_claim_once(journal, seed):
    dice = random.Random(seed)

    def day():
        return START + timedelta(hours=dice.randrange(24 * 300))

    entries = journal.append_many(
        {
            "statement": f"{dice.choice(['tea', 'rain', 'tea rain'])} {n}",
            "speaker": dice.choice(["Ana", "Bo", None]),
            "metadata": {"project": dice.choice(["atlas", "birch", 7]), "at": [n % 2, "x"]},
            "captured_at": dice.choice([day(), day(), None]),
            "valid_from": dice.choice([day(), None]),
            "tags": [dice.choice(["support", "support", "hr"])],
        }
        for n in range(900)
    )
    reader = Journal("agent-1", tags=["support"]) if seed % 2 else journal
    since, until = sorted([day(), day()])
    for asked, fits in (
        ({"speakers": [" ana"]}, lambda e: e.speaker == "Ana"),
        (
            {"metadata": {"project": ["atlas", 7.0], "at": 1}},
            lambda e: e.metadata["project"] != "birch" and 1 in e.metadata["at"],
        ),
        ({"since": since, "until": until}, lambda e: since <= e.captured_at < until),
        ({"since": until}, lambda e: e.captured_at >= until),
        (
            {"until": since, "speakers": ["bo"]},
            lambda e: e.captured_at < since and e.speaker == "Bo",
        ),
    ):
        query = dice.choice([None, "tea rain"])
        wanted = [e for e in entries if fits(e) and (reader is journal or "support" in e.tags)]
        assert ids(paged(reader, query, limit=90, **asked)) == ids(wanted), (query, asked)
    assert verify(journal) == {}


@pytest.mark.parametrize("query", [None, "tea"])
@pytest.mark.parametrize("tags", [None, ["support"]])
def test_pages_keep_classes_and_disjuncts_whole_while_others_write(journal, judge, query, tags):
    for n in range(40):
        rival = {"topic": f"t{n % 5}", "claim_type": "trait", "valid_from": START} if n < 10 else {}
        journal.append(f"tea {n % 25}" if n > 9 else f"tea? {n}", tags=["support"], **rival)
        journal.append(f"tea, hidden {n}", tags=["hr"])
    journal.reconcile()
    whole = journal.sheet(query, limit=1000, tags=tags).claims
    assert any(claim.uncertain for claim in whole)
    assert any(claim.confirmations for claim in whole)
    doomed = iter(whole[::-1] * 3)

    def write():
        journal.append("tea", tags=["support"])
        journal.retract(next(doomed).entry_id)

    assert ids(paged(journal, query, limit=3, tags=tags, between=write)) == ids(whole)


def test_a_claim_that_was_said_again_is_found_by_either_saying_and_shown_as_that(journal):
    for speaker, day in (("Ana", "2026-01-01"), ("Bo", "2026-02-01")):
        origin = {"speaker": speaker, "turn_id": day, "metadata": {"by": speaker}}
        journal.append("Deploys are on Fridays", captured_at=day, **origin)
    journal.reconcile()
    for asked in ({"speakers": ["ana"]}, {"metadata": {"by": "Ana"}}, {"until": "2026-01-15"}):
        sheet = journal.sheet("deploys", **asked)
        [claim] = sheet.claims
        assert (claim.speaker, claim.turn_id, claim.metadata) == (
            "Ana",
            "2026-01-01",
            {"by": "Ana"},
        )
        assert (claim.captured_at.month, claim.confirmations) == (1, 1)
        assert journal.sheet_from_receipt(sheet.receipt).claims == sheet.claims


@pytest.mark.parametrize("query", [None, "tea"])
def test_a_selective_filter_reads_only_its_own_claims(journal, round_trips, query):
    rare = journal.append("tea", speaker="Ana", metadata={"n": -1}, captured_at=START)
    for _ in range(3):
        journal.append_many({"statement": "tea", "metadata": {"n": n}} for n in range(1000))
    journal.sheet()
    for asked in ({"speakers": ["Ana"]}, {"metadata": {"n": -1}}, {"until": "2025-02-01"}):
        round_trips.clear()
        assert (ids(journal.sheet(query, **asked).claims), len(round_trips)) == ([rare.id], 2)


@pytest.mark.parametrize(
    "asked",
    [
        {"metadata": "atlas"},
        {"metadata": {"project": {"name": "atlas"}}},
        {"metadata": {"project": []}},
        {"metadata": {str(n): n for n in range(17)}},
        {"speakers": "ana"},
        {"since": "soon"},
        {"until": "2026-01-01", "since": "2026-02-01"},
        {"after": "page-2"},
    ],
)
def test_a_bad_filter_is_named(journal, asked):
    with pytest.raises(InvalidEntry, match=next(iter(asked))):
        journal.sheet(**asked)


def test_a_cursor_serves_only_the_sheet_that_gave_it(journal):
    journal.append("tea")
    with pytest.raises(InvalidEntry, match="another journal, query or filters"):
        journal.sheet("rain", after=journal.sheet("tea", limit=1).next)
