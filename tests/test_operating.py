"""System checks, unsafe servers, status, metrics, and verifying and repairing."""

import json
from io import StringIO

import pytest
from django.core import checks
from django.core.management import CommandError, call_command

from belief_journal import Journal, JournalUnavailable, tasks
from belief_journal.checks import _unsafe
from belief_journal.models import ClaimClass
from belief_journal.monitoring.verify import verify
from belief_journal.monitoring.views import metrics
from belief_journal.search import documents
from belief_journal.store.keys import Key
from belief_journal.store.snapshot import Snapshot
from example_project.site import Site
from tests.reading import believed


def found(deploy=False):
    messages = checks.run_checks(tags=["belief_journal"], include_deployment_checks=deploy)
    assert all(message.hint for message in messages)
    return {message.id.split(".")[1]: message.msg for message in messages}


def output(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


def test_a_sound_site_passes_every_check(own_redis):
    assert found(deploy=True) == {}


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"REDIS_URL": "localhost"}, "REDIS_URL"),
        ({"JUDGE": "no.such.Judge"}, "JUDGE"),
        ({"JUDGE": object}, "compare"),
        ({"JUDGES": "local"}, "Did you mean JUDGE"),
        ({"SHORTLIST_SIZE": 0}, "SHORTLIST_SIZE"),
        ({"API_RATE": "fast"}, "API_RATE"),
        ({"API_PERMISSION_CLASSES": ["no.Such"]}, "'no'"),
        ({"DECAY": 30}, "decay"),
    ],
)
def test_a_bad_setting_is_named(configure, setting, cause):
    configure(**setting)
    assert cause in found()["E001"]


def test_a_server_that_evicts_is_an_error_and_takes_no_write(journal, own_redis):
    own_redis.client.config_set("maxmemory-policy", "allkeys-lru")
    assert "allkeys-lru" in found()["E003"]
    with pytest.raises(JournalUnavailable, match="evict"):
        journal.append("x1")
    own_redis.client.config_set("maxmemory-policy", "volatile-lru")
    assert (journal.append("x1").seq, found()) == (1, {})


def test_a_cache_on_the_same_database_is_an_error_and_takes_no_write(journal, own_redis, settings):
    def cache_at(url):
        backend = "django_redis.cache.RedisCache"
        settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": url}}

    cache_at(own_redis.url.replace("127.0.0.1", "localhost").removesuffix("/0"))
    assert "E002" in found()
    with pytest.raises(JournalUnavailable, match="cache"):
        journal.append("x1")
    cache_at(own_redis.url.removesuffix("/0") + "/1")
    assert (journal.append("x1").seq, found()) == (1, {})


def test_weak_persistence_is_reported(own_redis):
    own_redis.client.config_set("appendonly", "no")
    assert list(found(deploy=True)) == ["E005"]
    own_redis.client.config_set("save", "900 1 60 1000")
    assert "900 seconds" in found(deploy=True)["W003"]


def test_an_old_or_absent_server_is_reported(own_redis):
    assert [
        message.id
        for message in _unsafe({"redis_version": "6.2.14", "maxmemory_policy": "noeviction"})
    ] == ["belief_journal.E004"]
    own_redis.stop()
    assert list(found(deploy=True)) == ["W002"]
    assert own_redis.password not in found()["W002"]


def test_no_celery_app_and_no_sweep_are_reported(own_redis, configure, monkeypatch):
    configure(AUTO_RECONCILE=True)
    assert list(found(deploy=True)) == ["W005"]
    tasks.sweep()
    assert found(deploy=True) == {}
    monkeypatch.setattr("belief_journal.waking.celery_app", lambda: None)
    assert list(found(deploy=True)) == list(found()) == ["W004"]


def test_the_example_project_is_fit_to_deploy(own_redis, tmp_path):
    site = Site(tmp_path, own_redis.url)
    site.manage("migrate")
    site.manage("shell", "-c", "from belief_journal import tasks; tasks.sweep()")
    site.env |= {
        "DJANGO_SETTINGS_MODULE": "example_project.production",
        "SECRET_KEY": "0123456789abcdef" * 4,
        "ALLOWED_HOSTS": "memory.example.com",
    }
    assert "no issues" in site.manage("check", "--deploy", "--fail-level", "WARNING")


def test_a_newer_format_is_refused(journal):
    journal.append("x1")
    journal._store.command("HSET", Key.meta, "format", 3)
    for call in (journal.sheet, lambda: journal.append("y1"), journal.reconcile):
        with pytest.raises(JournalUnavailable, match=r"format 3.*Upgrade"):
            call()


def test_status_and_metrics_show_lag_backlog_and_disjuncts(journal, judge, clock, rf):
    judge.default = "conflict"
    journal.append("Dana in Oslo"), journal.append("Dana in Lima"), journal.reconcile()
    Journal("agent-2").append("x1")
    clock.advance(seconds=7)
    site = json.loads(output("belief_status", "--json"))
    expected = {
        "journals": 2,
        "backlog_entries": 1,
        "lag_seconds": 7,
        "open_disjuncts": 1,
        "judge_calls": 2,
    }
    assert expected.items() <= site.items()
    assert "lag seconds" in output("belief_status", "--agent", "agent-2")
    page = metrics(rf.get("/")).content.decode()
    assert "belief_journal_judge_calls_total 2\n" in page
    assert "# TYPE belief_journal_open_disjuncts gauge\nbelief_journal_open_disjuncts 1\n" in page


@pytest.fixture
def lived_in(journal, judge):
    judge.says("conflict", "Dana in Oslo", "Dana in Lima")
    first, *_ = journal.append_many(
        {"statement": s, "subjects": ["dana"]}
        for s in ("old", "old", "Dana in Oslo", "Dana in Lima", "gone")
    )
    journal.reconcile()
    journal.supersede(first.id, "new"), journal.erase(journal.entries()[4].id), journal.reconcile()
    return journal._store


DAMAGE = {
    "headers": lambda store: store.command("UNLINK", Key.headers),
    "a copy of a header": lambda store: store.command(
        "HSET", Key.headers, Snapshot(store).log(0, 1)[0].id, b"junk"
    ),
    "documents": lambda store: store.command("UNLINK", Key.documents),
    "postings": lambda store: store.command("HDEL", Key.postings, b"dana\0h"),
    "a stray posting": lambda store: store.command("HSET", Key.postings, b"gone\0h", bytes(17)),
    "a stray block": lambda store: store.command("ZADD", Key.blocks, 0, b"gone\0h" + bytes(13)),
    "disjuncts": lambda store: store.command("UNLINK", Key.disjuncts),
    "a log row": lambda store: store.command("LSET", Key.log, 2, b"\xc1junk"),
    "a table": lambda store: ClaimClass.objects.update(member_count=9),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_verify_finds_damage_and_repair_mends_it(journal, lived_in, damage):
    before = journal.sheet().serialize(), journal.disjuncts(), journal.entries()
    assert "all agree" in output("belief_verify")
    DAMAGE[damage](lived_in)
    with pytest.raises(CommandError, match="--repair"):
        output("belief_verify")
    assert "all agree" in output("belief_verify", "--repair")
    assert (journal.sheet().serialize(), journal.disjuncts(), journal.entries()) == before


def test_repair_keeps_ended_claims_out_of_a_search_of_now(journal, lived_in):
    def states():
        return sorted(d[: documents.STATE + 1] for d in lived_in.command("HVALS", Key.documents))

    before = states()
    DAMAGE["documents"](lived_in)
    output("belief_verify", "--repair")
    assert states() == before


def test_a_damaged_entry_is_named_left_out_and_blocks_nothing(journal, caplog):
    bad, _ = journal.append("Dana rows"), journal.append("Dana sails")
    journal._store.command("HSET", Key.content, bad.id, b"\xc1junk")
    journal.reconcile()
    sheet = journal.sheet()
    assert [(claim.statement, claim.pending) for claim in sheet.claims] == [("Dana sails", False)]
    assert "damaged" in sheet.warnings[0] and bad.id in caplog.text
    assert verify(journal) == {"damaged entries": [bad.id]}
    journal.erase(bad.id)
    assert (verify(journal), believed(journal, "rows")) == ({}, [])
    assert not any(
        documents.needle("row") in c for c in journal._store.command("HVALS", Key.documents)
    )


class IndexElsewhere:
    def db_for_write(self, model, **hints):
        return "other" if model._meta.app_label == "belief_journal" else None

    db_for_read = db_for_write


@pytest.mark.django_db(databases=["default", "other"])
def test_the_index_honours_database_routers(journal, settings):
    settings.DATABASE_ROUTERS = [IndexElsewhere()]
    journal.append("x1"), journal.reconcile(), journal.replay(rebuild=True)
    assert [ClaimClass.objects.using(alias).count() for alias in ("default", "other")] == [0, 1]


def test_the_index_works_for_a_host_with_naive_times(journal, judge, settings):
    settings.USE_TZ = False
    judge.default = "conflict"
    journal.append("Dana in Oslo"), journal.append("Dana in Lima"), journal.reconcile()
    assert (len(journal.disjuncts()), verify(journal)) == (1, {})
