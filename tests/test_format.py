"""A journal in each released format still opens whole.

A file of formats/ holds the Redis commands that restore one journal, with their values in base64,
and what that journal answered. The release of that format wrote it, and it is never regenerated.
"""

import base64
import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core import serializers
from django.core.management import call_command
from django.utils.timezone import now

from belief_journal import Journal, JournalUnavailable
from belief_journal.models import IndexedJournal
from belief_journal.monitoring.verify import verify
from belief_journal.search import documents
from belief_journal.store.keys import Key
from belief_journal.store.server import server
from belief_journal.store.upgrade import Upgrade
from tests.reading import believed

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture
def restore(clock, settings):
    def put_back(name):
        [path] = FORMATS.glob(f"{name}.json*")
        content = json.loads(
            (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())
        )
        settings.SECRET_KEY = name
        clock.set(content["now"])
        for command, key, *values in content["commands"]:
            own_key = key.replace("belief", settings.BELIEF_JOURNAL["KEY_PREFIX"], 1)
            server().command(command, own_key, *map(base64.b64decode, values))
        return Journal(content["agent_id"]), content

    return put_back


def run(*arguments, **options):
    call_command(*arguments, **options, stdout=(out := io.StringIO()))
    return out.getvalue()


def assert_same_sheets(journal, content):
    for sheet in content["sheets"]:
        claims = json.loads(journal.sheet(**sheet["request"]).serialize())["claims"]
        by_id = {claim["entry_id"]: claim for claim in claims}
        assert by_id.keys() == {claim["entry_id"] for claim in sheet["claims"]}
        assert all(old.items() <= by_id[old["entry_id"]].items() for old in sheet["claims"])


def stop_after(steps, journal, monkeypatch):
    """The process dies as the reply to one of the upgrade's scripts is on its way."""
    real, left = Upgrade._run, [steps]

    def dying(self, *arguments):
        real(self, *arguments)
        left[0] -= 1
        if not left[0]:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Upgrade, "_run", dying)
        journal.sheet()


@pytest.mark.parametrize("name", ["format-1", "format-1-long"])
def test_it_gives_the_sheets_and_receipts_that_it_gave(restore, name):
    journal, content = restore(name)
    assert_same_sheets(journal, content)
    replayed = journal.sheet_from_receipt(content["receipt"])
    assert [claim.entry_id for claim in replayed.claims] == content["receipt_claims"]
    assert (replayed.warnings, verify(journal)) == ((), {})
    assert not any(
        journal._store.command("EXISTS", k) for k in (Key.links, Key.cards, Key.disputes)
    )


def test_it_can_be_carried_on(restore):
    journal, _ = restore("format-1")
    assert [disjunct.reason for disjunct in journal.disjuncts()] == ["outvoted", "tie"]
    written = journal.beliefs.upsert("diet", "vegan", expected_version=2)
    assert written.superseded.value == {"eats": ["fish"]}
    journal.append("Sam plays chess", subjects=["sam"], claim_type="trait")
    assert journal.reconcile().merged == 1
    assert believed(journal, "kayak") == ["Omar owns a kayak."]
    assert journal.erase_subject("dana").entries == 9
    assert verify(journal) == {}


def test_a_call_that_is_sent_again_lands_once(restore, tmp_path):
    journal, content = restore("format-1-long")
    for name, arguments, options, entry_id in content["calls"]:
        assert getattr(journal, name)(*arguments, **options).id == entry_id
    (file := tmp_path / "rows.jsonl").write_text(content["imported"])
    run("belief_import", str(file), agent="long")
    assert len(journal.entries()) == json.loads(content["export"].splitlines()[-1])["entries"]


def test_what_was_waiting_still_waits(restore):
    journal, content = restore("format-1-long")
    assert [disjunct.id for disjunct in journal.disjuncts()] == content["disjuncts"] != []
    assert [question.id for question in journal.questions()] == content["questions"] != []
    assert len(journal.changes("2026-09-30", "2026-10-03")) == content["changes"] == 1
    journal.reconcile()
    assert believed(journal, "kayak") == ["Omar owns a red kayak."]


def test_old_claims_have_the_new_terms(restore):
    journal, _ = restore("format-1-long")
    assert [entry.statement for entry in journal.entries(turn_id="t-1")] == ["Dana prefers tea"]
    journal.append("Ana keeps her things in 40", subjects=["ana"], topic="locker")
    assert journal.reconcile().superseded + len(journal.disjuncts()) == 2


def test_its_api_key_opens_it(restore, client):
    _, content = restore("format-1-long")
    for row in serializers.deserialize("json", content["api_key_rows"]):
        row.save()
    headers = {"Authorization": f"Bearer {content['api_key']}"}
    assert client.get("/api/agents/long/beliefs/diet/", headers=headers).json()["version"] == 2


def test_its_export_is_restored(restore, tmp_path):
    _, content = restore("format-1-long")
    (file := tmp_path / "export.jsonl").write_text(content["export"])
    run("belief_import", str(file), agent="copy")
    assert_same_sheets(Journal("copy"), content)
    assert verify(Journal("copy")) == {}


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_an_upgrade_that_dies_is_finished_before_an_erasure(restore, monkeypatch, steps):
    journal, content = restore("format-1-long")
    stop_after(steps, journal, monkeypatch)
    assert int(journal._store.command("HGET", Key.meta, "upgraded")) == (steps - 1) * 100
    assert len(journal.erasure_preview(subject="dana")) == 7
    assert_same_sheets(journal, content)
    assert (journal.erase_subject("dana").entries, verify(journal)) == (7, {})


def test_writers_and_readers_may_all_meet_it_at_once(restore):
    journal, content = restore("format-1-long")

    def work(number):
        own = Journal("long")
        own.append(f"Visitor{number} hoards fossils", subjects=[f"visitor{number}"])
        return sum("collects" in said for said in believed(own, "fossils", limit=50))

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(6))) == {len(content["sheets"][1]["claims"])}
    assert (len(believed(journal, "hoards")), verify(journal)) == (6, {})


def test_the_command_upgrades_every_journal_once(restore):
    restore("format-1"), restore("format-1-long"), Journal("new").append("Dana rows")
    assert run("belief_upgrade").startswith("2 of 3 journals")
    assert run("belief_upgrade").startswith("0 of 3 journals")


def test_a_system_check_upgrades_nothing(restore):
    restore("format-1")
    IndexedJournal.objects.create(agent_id="support:ünï 42", position=38, last_activity=now())
    assert "W007" not in run("check")
    assert run("belief_upgrade").startswith("1 of 1 journals")


def test_a_full_server_still_upgrades_and_erases(own_redis, restore):
    journal, _ = restore("format-1-long")
    own_redis.client.config_set("maxmemory", 1)
    assert journal.erase_subject("dana").entries == 7


def test_a_damaged_log_row_is_read_from_its_old_copy(restore):
    journal, content = restore("format-1-long")
    journal._store.command("LSET", Key.log, 2, b"\xc1junk")
    assert_same_sheets(journal, content)


def test_terms_of_another_stemmer_are_made_again(journal, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(documents, "words", lambda text: text.upper().split())
        journal.supersede(journal.append("Dana was rowing").id, "Dana is sailing")
    journal._store.command("HSET", Key.meta, "terms", "1, PyStemmer 2.2.0")
    assert (believed(journal, "sails"), believed(journal, "rows")) == (["Dana is sailing"], [])
    assert verify(journal) == {}


def test_later_terms_are_refused_until_an_operator_goes_back(journal):
    journal.append("Dana is sailing")
    journal._store.command("HSET", Key.meta, "terms", "99, PyStemmer 3.0.0")
    with pytest.raises(JournalUnavailable, match="belief_upgrade --rebuild"):
        journal.sheet()
    run("belief_upgrade", rebuild=True)
    assert believed(journal, "sails") == ["Dana is sailing"]
