"""Receipts are kept in SQL, and what they record is erased again after a restore."""

from contextlib import suppress

import pytest
from django.db import OperationalError, transaction

from belief_journal import Journal, JournalUnavailable, TurnContext, tasks, waking
from belief_journal.erasure import ledger
from belief_journal.exceptions import IdempotencyConflict
from belief_journal.store.journal import Store
from belief_journal.store.keys import Key
from belief_journal.transfer import export_lines, import_file
from tests.people import everything, say
from tests.reading import believed


def backup(journal):
    """Gives a function that puts the journal's keys back as they are now."""
    store = journal._store
    saved = {key: store.command("DUMP", key) for key in Key}

    def restore():
        for key, value in saved.items():
            store.command("DEL", key)
            if value:
                store.command("RESTORE", key, 0, value)

    return restore


def test_receipts_say_what_who_and_when_and_outlive_the_journal(journal, clock):
    journal.append("Ada rows", subjects=["ada"]), journal.append("Ben rows")
    first = journal.erase_subject("ada", by="alice")
    journal.erase_all(by="bob")
    listed = journal.erasures()
    assert [(r.kind, r.by, r.entries, r.finished) for r in listed] == [
        ("subject", "alice", 1, True),
        ("journal", "bob", 1, True),
    ]
    assert listed[0] == first == journal.erasure(first.id)
    assert first.erased_at.isoformat().startswith("2026-09-01T12:00:00")
    assert "ada " not in everything(journal) and "'ada'" not in everything(journal)


@pytest.mark.parametrize("method", ["erase_subject", "erase_person"])
def test_a_request_that_is_sent_again_with_its_key_gives_the_first_receipt(journal, method):
    journal.append("Ada rows", subjects=["ada"])
    erase = getattr(journal, method)
    first = erase("ada", idempotency_key="k")
    assert (erase("ada", idempotency_key="k"), first.entries) == (first, 1)
    journal.reconcile()
    assert [erase("ada", idempotency_key="k")] == journal.erasures() == [first]
    with pytest.raises(IdempotencyConflict):
        erase("ben", idempotency_key="k")


def test_an_interrupted_erasure_has_a_receipt_that_says_when_it_is_finished(journal, monkeypatch):
    journal.append_many({"statement": f"fact{i}", "subjects": ["ada"]} for i in range(100))
    write, writes = Store.write, []

    def lose_the_second_reply(*args, **kwargs):
        writes.append(write(*args, **kwargs))
        if len(writes) == 2:
            raise JournalUnavailable("Redis is unavailable.")
        return writes[-1]

    monkeypatch.setattr(Store, "write", lose_the_second_reply)
    with pytest.raises(JournalUnavailable):
        journal.erase_subject("ada", by="alice")
    assert [(r.entries, r.finished) for r in journal.erasures()] == [(100, False)]
    assert ledger.neglected() == ["agent-1"]
    journal.drain()
    assert [(r.by, r.finished) for r in journal.erasures()] == [("alice", True)]
    assert (believed(journal), ledger.neglected()) == ([], [])


@pytest.mark.parametrize("fault", ["rollback", "outage"])
def test_a_worker_files_a_receipt_that_the_database_did_not_keep(journal, monkeypatch, fault):
    def fail(*_, **__):
        raise OperationalError

    entry = journal.append("Ada rows")
    with monkeypatch.context() as patched, suppress(KeyError), transaction.atomic():
        if fault == "outage":
            patched.setattr(ledger, "rows", fail)
        journal.erase(entry.id, by="alice")
        raise KeyError
    assert (believed(journal), journal.erasures()) == ([], [])
    journal.drain()
    assert [(r.by, r.entry_ids, r.finished) for r in journal.erasures()] == [
        ("alice", (entry.id,), True)
    ]


@pytest.mark.parametrize("notice", ["drain", "replay", "erase_key"])
def test_a_restored_backup_is_erased_again(journal, notice):
    say(journal, "Priya", "I have asthma. The router drops the connection.")
    journal.append("Ben rows", metadata={"from": "Priya"})
    journal.reconcile()
    journal.capture("I have gout.", context=TurnContext(speaker="Priya"), defer=True)
    restore = backup(journal)
    journal.reconcile()
    journal.erase_person("Priya")
    restore()
    assert ("asthma" in everything(journal), journal.erasures()[0].finished) == (True, False)
    assert ledger.neglected() == ["agent-1"]
    getattr(journal, notice)(*["diet"][: notice == "erase_key"])
    journal.reconcile()
    assert [w for w in ("priya", "asthma", "gout") if w in everything(journal)] == []
    assert believed(journal) == ["Ben rows", "The router drops the connection."]
    assert (journal.erasures()[0].finished, ledger.neglected()) == (True, [])


@pytest.mark.parametrize("written_since", [[], ["Ben rows"]])
def test_a_journal_is_erased_again_without_what_was_written_after_the_restore(
    journal, written_since
):
    journal.append("Ada has gout")
    restore = backup(journal)
    journal.erase_all()
    restore()
    for statement in written_since:
        journal.append(statement)
    journal.reconcile()
    assert (believed(journal), "gout" in everything(journal)) == (written_since, False)


def test_an_erasure_is_not_applied_to_new_words_under_an_old_id(journal):
    [old] = journal.capture("Ada lives in Bath.", turn_id="t-1").entries
    journal.erase(old.id), journal.erase_all()
    journal.capture("Ben lives in York.", turn_id="t-1")
    journal._store.command("HDEL", Key.meta, "erasure")
    journal.reconcile()
    assert believed(journal) == ["Ben lives in York."]


def test_an_older_export_is_erased_again_as_it_is_restored(journal, configure, tmp_path):
    journal.append("Ada has gout"), journal.append("Ben rows")
    (path := tmp_path / "old.jsonl").write_bytes(b"".join(export_lines(journal)))
    journal.erase_person("Ada")
    configure(KEY_PREFIX=journal._store.server.settings.KEY_PREFIX + "-new")
    import_file(path)
    assert believed(journal) == ["Ben rows"]


def test_one_sweep_erases_again_every_journal_that_a_restore_took_back(configure, monkeypatch):
    monkeypatch.setattr("belief_journal.reconciliation.sweep._AUDITED_PER_SWEEP", 1)
    monkeypatch.setattr(waking, "send", lambda _, agent_id: tasks.drain(agent_id))
    journals = [Journal(f"agent-{i}") for i in range(45)]
    entries = [journal.append("Ada rows") for journal in journals]
    restores = [backup(journal) for journal in journals[2:]]
    for journal, entry in zip(journals, entries, strict=True):
        journal.erase(entry.id)
    for restore in restores:
        restore()
    assert set(ledger.neglected()) == {journal.agent_id for journal in journals[2:]}
    tasks.sweep()
    assert not any(map(believed, journals))


def test_an_erasure_that_the_first_release_left_unfinished_is_finished(journal):
    entry = journal.append("Ada rows")
    journal._store.command("HSET", Key.erasures, "0123456789abcdef", entry.id)
    journal.reconcile(), journal.replay()
    assert (believed(journal), [r.finished for r in journal.erasures()]) == ([], [True])
