"""A reader with tags sees only the claims whose tags match, by any way in."""

from functools import partial

import pytest
from django.core.management import call_command

from belief_journal import EntryNotFound, InvalidEntry, Journal, TurnContext, keys
from tests.reading import believed, only


@pytest.fixture
def reader(journal):
    return Journal("agent-1", tags=["Support"])


def everything_seen(reader):
    sheet, entries = reader.sheet(), reader.entries()
    return repr(
        [
            sheet.serialize(),
            sheet.to_prompt(),
            [(e.statement, e.reason, e.detail) for e in entries],
            [(str(x := reader.explain(e.id)), x.steps) for e in entries],
            [reader.annotations(entry.id) for entry in entries],
            reader.disjuncts(),
            reader.changes("2000-01-01"),
            reader.beliefs.history(),
        ]
    )


def test_tags_match_any_or_all_and_a_request_only_narrows(journal, reader):
    for tags in ([], ["support"], ["billing"], ["support", "billing"]):
        journal.append("+".join(tags) or "untagged", tags=tags)
    both = ["support", "billing"]
    assert believed(reader) == ["support", "support+billing"]
    assert believed(reader, tags=["billing"]) == ["support+billing"]
    assert believed(Journal("agent-1", tags=both, tag_match="all")) == ["support+billing"]
    assert len(believed(journal, tags=both)) == 3
    counted = (journal.sheet(tags=["support"]), reader.sheet())
    assert [sheet.metadata["reader_gate"]["gate_rejected"] for sheet in counted] == [2, 0]


@pytest.mark.parametrize("nothing", [[], (), set()])
def test_an_empty_list_of_tags_is_not_taken_for_no_gate(journal, nothing):
    for call in (partial(Journal, "agent-1"), partial(keys.issue, "bot", "a"), journal.sheet):
        with pytest.raises(InvalidEntry, match="tags: is empty"):
            call(tags=nothing)


def test_what_a_reader_writes_carries_its_tags(reader):
    entry = reader.append("x1", tags=["support"])
    assert entry.tags == reader.supersede(entry.id, "y1").tags == ("Support",)


@pytest.mark.parametrize(
    "write",
    [
        lambda writer, own, tags: writer.append("x2", tags=tags),
        lambda writer, own, tags: writer.append_many([{"statement": "x2", "tags": tags}]),
        lambda writer, own, tags: writer.supersede(own, "x2", tags=tags),
        lambda writer, own, tags: writer.correct(own, "x2", tags=tags),
        lambda writer, own, tags: writer.beliefs.upsert("diet", "fish", tags=tags),
        lambda writer, own, tags: writer.capture("I live in Lima.", tags=tags, defer=True),
    ],
)
def test_a_writer_gives_only_tags_that_it_holds(journal, reader, write):
    own = reader.append("x1")
    with pytest.raises(InvalidEntry, match="'hr' is not one of"):
        write(reader, own.id, ["support", "HR"])
    assert journal.entries() == [own]


@pytest.mark.parametrize("stated", [True, False])
def test_a_conflict_with_a_hidden_claim_changes_nothing_for_bound_readers(journal, reader, stated):
    about = {"subjects": ["dana"], "claim_type": "trait", "topic": "salary"}
    journal.append("Dana earns 90,000", tags=["hr"], **about)
    reader.append("Dana earns 10", stated=stated, **about)
    journal.reconcile()
    shown = [only(bound) for bound in (Journal("agent-1", tags=["hr"]), reader)]
    assert [(claim.statement[11:], claim.uncertain) for claim in shown] == [
        ("90,000", False),
        ("10", False),
    ]
    assert [disjunct.reason for disjunct in journal.disjuncts()] == ["hidden"]


def test_a_captured_claim_closes_no_hidden_one_but_an_unbound_writer_closes_any(journal, reader):
    def say(writer, city, **how):
        writer.capture(f"I moved to {city}.", context=TurnContext(speaker="Dana"), **how)
        journal.reconcile()

    say(journal, "Oslo", tags=["hr"]), say(reader, "Lima", defer=True)
    assert len(believed(journal)) == 2
    say(journal, "Rome")
    assert believed(journal) == ["Dana moved to Rome."]


def test_a_replacement_has_no_reader_that_the_old_claims_lacked(journal, judge):
    judge.default = "conflict"
    both = Journal("agent-1", tags=["hr", "support"])
    ill = journal.append("Dana is ill", tags=["hr"])
    assert both.correct(ill.id, "Dana is unwell").tags == ("hr",)
    journal.append("Dana is well", tags=["support"]), journal.reconcile()
    journal.settle(journal.disjuncts()[0].id, "correction", statement="Dana has asthma")
    assert (believed(journal), believed(both)) == (["Dana has asthma"], [])


def test_an_unbound_keyed_write_keeps_only_tags_that_an_unbound_writer_gave(journal, reader):
    reader.beliefs.upsert("salary", "unknown")
    assert journal.beliefs.upsert("salary", 90_000).record.entry.tags == ()
    journal.beliefs.upsert("diet", "fish", tags=["hr"])
    assert journal.beliefs.upsert("diet", "vegan").record.entry.tags == ("hr",)


@pytest.mark.parametrize("method", ["get", "explain", "annotations", "confirm", "retract", "erase"])
def test_a_hidden_claim_is_as_good_as_missing(journal, reader, method):
    with pytest.raises(EntryNotFound):
        getattr(reader, method)(journal.append("secret", tags=["hr"]).id)


def test_a_hidden_replacement_closes_a_visible_claim_and_stays_hidden(journal, reader):
    old = journal.append("visible", tags=["support"])
    journal.supersede(old.id, "secret", tags=["hr"], reason="secret reason")
    assert (believed(reader), reader.explain(old.id).status) == ([], "superseded")
    assert "secret" not in everything_seen(reader)


def test_a_claim_with_a_hidden_rival_shows_alone(journal, reader, judge):
    judge.default = "conflict"
    journal.append("Dana visible", tags=["support"]), journal.append("Dana secret", tags=["hr"])
    journal.reconcile()
    assert (only(reader).uncertain, only(reader).provenance.disjunct_with) == (False, ())
    assert "secret" not in everything_seen(reader)
    with pytest.raises(EntryNotFound):
        reader.settle(journal.disjuncts()[0].id, "neither")


def test_a_hidden_restatement_counts_for_nothing_and_outlives_an_erasure(journal, reader, judge):
    judge.default = "same"
    seen = journal.append("Dana visible", tags=["support"])
    journal.append("Dana secret", tags=["hr"])
    journal.reconcile()
    Journal("agent-1", tags=["hr"]).confirm(journal.entries()[1].id, reason="secret")
    assert (only(reader).provenance.members, only(reader).confirmations) == ((seen.id,), 0)
    assert "secret" not in everything_seen(reader)
    reader.erase(seen.id, whole_class=True), reader.erase_all()
    assert believed(journal) == ["Dana secret"]


def test_a_search_does_not_tell_which_words_are_hidden(journal, reader):
    journal.append("has cancer", tags=["hr"]), journal.append("visible", tags=["support"])
    counts = [reader.sheet(word).metadata["counts"] for word in ("cancer", "nothing")]
    assert counts[0] == counts[1]


def test_a_few_visible_claims_are_found_among_many_hidden(journal, reader):
    journal.append("item visible", tags=["support"])
    journal.append_many({"statement": f"item n{i}", "tags": ["hr"]} for i in range(600))
    assert believed(reader, limit=2) == believed(reader, "item", limit=2) == ["item visible"]


def test_a_shortfall_past_the_caps_is_a_warning(journal):
    journal.append("wanted", tags=["a", "b"])
    journal.append_many({"statement": f"n{i}", "tags": ["ab"[i % 2]]} for i in range(400))
    request = {"tags": ["a", "b"], "tag_match": "all", "limit": 1}
    assert "shortfall" in journal.sheet(**request).warnings[0]
    assert believed(journal, **request, policy={"max_backfill_pulls": 5}) == ["wanted"]


def test_a_gate_that_breaks_fails_closed(reader, monkeypatch):
    reader.append("visible")
    monkeypatch.setattr("belief_journal.core.gate.TagRule.allows", lambda *_: 1 / 0)
    sheet = reader.sheet()
    assert (sheet.claims, "failed closed" in sheet.warnings[0]) == ((), True)


def test_a_reader_cannot_read_or_close_a_hidden_record(journal, reader):
    journal.beliefs.upsert("diet", "secret", subject="secret", tags=["hr"])
    written = reader.beliefs.upsert("diet", "fish")
    assert (written.superseded, written.contradiction) == (None, None)
    assert reader.beliefs.profile("diet").value == "fish"
    assert "secret" not in everything_seen(reader)
    assert (written.resolution, written.record.version) == ("supersede", 1)
    assert (journal.beliefs.profile("diet").value, len(journal.disjuncts())) == ("secret", 1)


def test_a_writers_replacement_does_not_outrank_a_hidden_one(journal, reader):
    shared = journal.append("old", tags=["hr", "support"])
    journal.supersede(shared.id, "secret", tags=["hr"])
    reader.supersede(shared.id, "new", tags=["support"])
    assert (believed(Journal("agent-1", tags=["hr"])), believed(reader)) == (["secret"], ["new"])


def test_an_export_keeps_who_wrote_a_claim(journal, reader, judge, tmp_path):
    judge.default = "update"
    about = {"subjects": ["dana"], "claim_type": "trait"}
    journal.append("Dana secret", tags=["hr"], **about), reader.append("Dana visible", **about)
    call_command("belief_export", "agent-1", "--output", path := tmp_path / "one.jsonl")
    call_command("belief_import", path, "--agent", "copy")
    Journal("copy").reconcile()
    assert [disjunct.reason for disjunct in Journal("copy").disjuncts()] == ["hidden"]
