"""A reader with tags sees only the claims whose tags match, by any way in."""

import pytest

from belief_journal import EntryNotFound, InvalidEntry, Journal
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
    assert reader.sheet().metadata["reader_gate"]["gate_rejected"] == 2


def test_an_empty_list_of_tags_is_not_taken_for_no_gate():
    with pytest.raises(InvalidEntry, match="tags"):
        Journal("agent-1", tags=[])


def test_what_a_reader_writes_carries_its_tags(reader):
    entry = reader.append("x1", tags=["extra"])
    assert entry.tags == ("Support", "extra")
    assert "Support" in reader.supersede(entry.id, "y1", tags=["other"]).tags


@pytest.mark.parametrize("method", ["get", "explain", "annotations", "confirm", "retract", "erase"])
def test_a_hidden_claim_is_as_good_as_missing(journal, reader, method):
    with pytest.raises(EntryNotFound):
        getattr(reader, method)(journal.append("secret", tags=["hr"]).id)


def test_a_hidden_replacement_closes_a_visible_claim_and_stays_hidden(journal, reader):
    old = journal.append("visible", tags=["support"])
    journal.supersede(old.id, "secret", tags=["hr"], reason="secret reason")
    assert (believed(reader), reader.explain(old.id).status) == ([], "superseded")
    assert "secret" not in everything_seen(reader)


def test_a_claim_with_a_hidden_rival_shows_alone_as_uncertain(journal, reader, judge):
    judge.default = "conflict"
    journal.append("Dana visible", tags=["support"]), journal.append("Dana secret", tags=["hr"])
    journal.reconcile()
    assert (only(reader).uncertain, only(reader).provenance.disjunct_with) == (True, ())
    assert "secret" not in everything_seen(reader)
    with pytest.raises(EntryNotFound):
        reader.settle(journal.disjuncts()[0].id, "neither")


def test_a_class_speaks_through_a_member_that_the_reader_may_see(journal, reader, judge):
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
    assert len(journal.beliefs.belief("diet").contradiction.holds) == 2
