"""Erasure leaves ids, times and edges, and nothing else."""

import json
import sqlite3
import time

import pytest
from django.db import connection

from belief_journal import (
    InvalidEntry,
    Journal,
    JournalError,
    JournalUnavailable,
    TurnContext,
    Verdict,
)
from belief_journal.models import ClaimClass, ClaimMembership
from belief_journal.monitoring.verify import verify
from belief_journal.store.journal import Store
from belief_journal.transfer import import_file
from belief_journal.writing.claims import claim_item, new_ids
from tests.reading import believed, index_rows, only

WORDS = ("zebraword", "quokkaname", "yaktag", "okapitopic", "ibexmeta", "lemurreason", "gnukey")


def plant(journal):
    fields = {"subjects": ["quokkaname"], "tags": ["yaktag"], "claim_type": "trait"}
    entry = journal.append(
        "zebraword one",
        topic="okapitopic",
        metadata={"a": "ibexmeta"},
        speaker="quokkaname",
        **fields,
    )
    journal.append("zebraword one", **fields)
    journal.retract(journal.confirm(entry.id, reason="lemurreason").id, reason="lemurreason")
    journal.reconcile()
    journal.supersede(entry.id, "zebraword two", reason="lemurreason")
    journal.beliefs.upsert("gnukey", "zebraword", subject="quokkaname")
    journal.capture(
        "I think zebraword is tall.", turn_id="t-1", context=TurnContext(speaker="quokkaname")
    )
    journal.reconcile()


@pytest.mark.parametrize("how", ["erase_subject", "erase_all"])
def test_no_byte_is_left_on_disk(journal, own_redis, how):
    plant(journal)
    Journal("agent-2").append("bystander")
    if how == "erase_all":
        journal.erase_all()
    else:
        journal.erase_subject("Quokkaname")
        for entry in journal.entries(kinds=["assert"]):
            if entry.turn_id:
                journal.erase(entry.id)
    journal.reconcile(), journal.replay(rebuild=True)
    client = own_redis.client
    client.save(), client.bgrewriteaof()
    while client.info("persistence")["aof_rewrite_in_progress"]:
        time.sleep(0.01)
    # The server deletes the files of before the rewrite in the background.
    own_redis.wait_until(lambda: len(list(own_redis.folder.glob("appendonlydir/*.rdb"))) == 1)
    own_redis.stop()
    stored = b"".join(path.read_bytes() for path in own_redis.folder.rglob("*") if path.is_file())
    if connection.vendor == "sqlite" and hasattr(sqlite3.Connection, "serialize"):
        stored += connection.connection.serialize()
    assert b"bystander" in stored
    assert [word for word in WORDS if word[:6].encode() in stored.lower()] == []
    assert not ClaimMembership.objects.exists() and not ClaimClass.objects.exists()


def test_an_erased_claim_is_gone_on_both_clocks_but_keeps_its_place(journal):
    entry = journal.append("secret", subjects=["ada"], valid_from="2020-01-01")
    journal.confirm(entry.id, reason="secret")
    receipt = journal.erase(entry.id, by="alice")
    assert (receipt.entries, receipt.annotations, receipt.entry_ids) == (1, 1, (entry.id,))
    assert (
        believed(journal, known_at=entry.recorded_at) == believed(journal, as_of="2021-01-01") == []
    )
    left = journal.get(entry.id)
    assert (left.erased, left.statement, left.subjects) == (True, "", ())
    assert (left.seq, left.recorded_at, left.valid_from) == (1, entry.recorded_at, entry.valid_from)
    erasure = journal.entries()[-1]
    assert (erasure.kind, erasure.target, erasure.by) == ("erase", entry.id, "alice")
    assert (journal.erase(entry.id).entries, len(journal.entries())) == (0, 3)
    for refused in (lambda: journal.retract(erasure.id), lambda: journal.confirm(entry.id)):
        with pytest.raises(InvalidEntry, match="target"):
            refused()


def test_a_class_gets_a_new_representative_and_goes_when_it_is_empty(journal):
    first, second, third = journal.append_many([{"statement": "Ada rows"}] * 3)
    journal.reconcile()
    journal.erase(third.id)
    row = ClaimClass.objects.get()
    assert (row.representative_id, row.member_count) == (second.id, 2)
    assert (only(journal, query="rows").entry_id, only(journal).confirmations) == (second.id, 1)
    assert journal.erase(first.id, whole_class=True).entries == 2
    assert not any(index_rows().values())


@pytest.mark.parametrize("method", ["erase", "erase_key", "erase_subject"])
@pytest.mark.parametrize("nothing", [None, "", " "])
def test_a_missing_argument_never_means_everything(journal, method, nothing):
    journal.append("kept"), journal.beliefs.upsert("k", 1)
    with pytest.raises(JournalError):
        getattr(journal, method)(nothing)
    assert len(believed(journal)) == 2


def test_erasing_a_subject_leaves_the_others(journal):
    journal.append_many({"statement": f"Ada fact{i}", "subjects": ["Ada"]} for i in range(130))
    journal.append("Ben rows", subjects=["ben"])
    journal.retract(journal.entries()[0].id)
    assert journal.erase_subject("ada").entries == 130
    assert (believed(journal), believed(journal, "Ada")) == (["Ben rows"], [])


def test_erasing_a_key_takes_its_history_and_its_name(journal):
    for value in ("a", "b"):
        journal.beliefs.upsert("diet", value), journal.beliefs.upsert("city", value)
    assert journal.erase_key("Diet").entries == 2
    assert (journal.beliefs.history("diet"), journal.beliefs.belief("diet").version) == ([], 0)
    assert list(journal.beliefs.current()) == ["city"]


def test_a_journal_can_be_used_again_after_it_was_erased(journal):
    old = journal.append("Ada rows")
    journal.reconcile()
    sheet = journal.sheet()
    assert (journal.erase_all().entries, any(index_rows().values())) == (1, False)
    assert journal.erase_all().entries == 0
    new = journal.append("Ada rows")
    journal.reconcile()
    assert (only(journal).provenance.members, journal.get_many([old.id])) == ((new.id,), {})
    assert [(entry.seq, entry.kind) for entry in journal.entries(limit=2)] == [
        (4, "erase"),
        (5, "assert"),
    ]
    assert "erased" in journal.sheet_from_receipt(sheet.receipt).warnings[0]
    assert ClaimMembership.objects.get().entry_id == new.id


def test_an_erased_journal_is_small_whatever_its_size_was(journal, own_redis):
    claims = journal.append_many({"statement": f"Ada owns item{i}"} for i in range(1000))
    journal.append("Ada is away", valid_to="2999-01-01")
    for entry in claims[:200]:
        journal.erase(entry.id)
    journal.erase_all()
    client = own_redis.client
    assert sum(client.memory_usage(key, samples=0) for key in client.scan_iter()) < 10_000
    journal.append("Ben rows")
    journal._store.upgrade(anew=True)
    assert (believed(journal, "rows"), verify(journal)) == (["Ben rows"], {})


def test_a_turn_id_is_free_for_new_words_after_the_journal_was_erased(journal):
    journal.capture("Ada lives in Bath.", turn_id="t-1")
    journal.erase_all()
    journal.capture("Ben lives in York.", turn_id="t-1")
    assert believed(journal) == ["Ben lives in York."]


def test_a_whole_class_takes_a_twin_that_is_not_reconciled_yet(journal):
    first = journal.append("Has a cold", subjects=["ada"])
    journal.append("has a cold.", subjects=["Ada"]), journal.append("Has a cold", subjects=["ben"])
    assert journal.erase(first.id, whole_class=True).entries == 2
    assert only(journal).subjects == ("ben",)


def test_a_file_that_is_imported_in_another_zone_brings_nothing_back(journal, tmp_path):
    path = tmp_path / "claims.csv"
    path.write_text("statement,valid_from\nAda has gout,2026-03-01 09:00\nBen rows,2026-03-01\n")
    import_file(path, "agent-1", timezone="Europe/Paris")
    journal.erase(journal.entries()[0].id)
    for zone in ("Asia/Tokyo", "UTC"):
        assert import_file(path, "agent-1", timezone=zone).added == 0
    assert only(journal).valid_from.isoformat() == "2026-02-28T23:00:00+00:00"


def test_a_row_that_the_first_release_imported_is_still_known(journal, tmp_path):
    row = {"statement": "Ada has gout", "valid_from": "2026-03-01 09:00"}
    item = claim_item("", row, now=journal._store.now())
    former = next(new_ids(("agent-1", "", "import"), f"{item.digest('agent-1')}:1"))
    journal._store.write([claim_item(former, row, now=journal._store.now())])
    journal.erase(former)
    (path := tmp_path / "claims.jsonl").write_text(json.dumps(row))
    assert import_file(path, "agent-1", timezone="Asia/Tokyo").added == 0


def test_a_worker_finishes_an_erasure_that_crashed_half_way(journal, monkeypatch):
    journal.append_many({"statement": f"fact{i}", "subjects": ["ada"]} for i in range(100))
    write, writes = Store.write, []

    def crash_on_the_third(*args, **kwargs):
        writes.append(args)
        if len(writes) == 3:
            raise SystemExit
        return write(*args, **kwargs)

    monkeypatch.setattr(Store, "write", crash_on_the_third)
    with pytest.raises(SystemExit):
        journal.erase_subject("ada")
    assert 0 < len(believed(journal)) < 100
    journal.drain()
    assert believed(journal) == []


def test_erasure_works_on_a_full_redis(journal, own_redis):
    entry, _ = journal.append("secret"), journal.append("other", subjects=["ada"])
    journal.reconcile()
    own_redis.client.config_set("maxmemory", 1)
    with pytest.raises(JournalUnavailable, match="out of memory"):
        journal.append("more")
    assert journal.erase(entry.id).index_cleared
    assert believed(journal) == ["other"]
    assert (journal.erase_subject("ada").entries, journal.erase_all().entries) == (1, 0)


@pytest.mark.parametrize("how", ["erase", "erase_all"])
def test_a_reconciler_in_flight_brings_nothing_back(journal, judge, how):
    _, second = journal.append("Ada rows"), journal.append("Ada sculls")

    def compare(pairs):
        getattr(Journal("agent-1"), how)(*[second.id][: how == "erase"])
        return [Verdict.same] * len(pairs)

    judge.compare = compare
    journal.reconcile()
    assert {e.kind for e in journal.entries() if e.target == second.id} <= {"erase"}
    assert not ClaimMembership.objects.filter(entry_id=second.id).exists()
