"""What Redis has lost never looks like an empty memory, nor a write that landed like a failure."""

import asyncio
import json

import pytest
from django.core.management import CommandError

from belief_journal import Journal, JournalLost, JournalUnavailable, tasks
from belief_journal.journal.beliefs import Beliefs
from belief_journal.models import ClaimClass
from belief_journal.monitoring import site_status
from belief_journal.store.keys import Key
from belief_journal.store.server import shared_cache
from example_project.servers import RedisServer
from tests.reading import believed
from tests.test_operating import found, output

CALLS = [
    lambda journal: journal.sheet("tea"),
    lambda journal: Journal(journal.agent_id, tags=["support"]).sheet(),
    lambda journal: journal.entries(),
    lambda journal: journal.disjuncts(),
    lambda journal: journal.beliefs.profile("diet"),
    lambda journal: journal.append("Dana likes rain"),
    lambda journal: journal.capture("I live in Lima.", defer=True),
    lambda journal: journal.reconcile(),
    lambda journal: journal.replay(rebuild=True),
]


@pytest.fixture
def known(journal, own_redis):
    for each in (journal, Journal("agent-2")):
        each.append("Dana likes tea"), each.reconcile()
    return journal


def test_a_flush_is_loud_everywhere_until_it_is_accepted(known, own_redis, caplog):
    own_redis.client.flushdb()
    for call in CALLS:
        with pytest.raises(JournalLost, match=r"manage\.py belief_accept_loss agent-1$"):
            call(known)
    assert "lost" in known.sheet(on_error="empty").warnings[0]
    assert (site_status()["journals_lost"], list(found())) == (2, ["W007"])
    with pytest.raises(CommandError, match=r"lost 2 of 2.*belief_accept_loss"):
        output("belief_verify", "--repair")
    tasks.sweep()
    assert ("belief_accept_loss agent-2" in caplog.text, ClaimClass.objects.count()) == (True, 2)
    assert believed(Journal("never-written")) == []

    output("belief_accept_loss", "agent-1")
    assert (believed(known), known.append("Dana likes rain").seq) == ([], 1)
    assert output("belief_accept_loss", "--all") == "1 lost journals start afresh.\n"
    assert (believed(known), site_status()["journals_lost"]) == (["Dana likes rain"], 0)
    assert "all agree" in output("belief_verify")


@pytest.mark.parametrize("key", ["meta", "log", "content", "headers", "documents", "postings"])
def test_the_eviction_of_any_one_key_is_loud(known, key):
    known._store.command("UNLINK", Key[key])
    derived = key in ("headers", "documents", "postings")
    for call in CALLS:
        with pytest.raises(JournalLost, match="--repair" if derived else "belief_accept_loss"):
            call(known)
    assert json.loads(output("belief_status", "--json"))["journals_lost"] == 1
    output("belief_accept_loss", "--all"), output("belief_verify", "--repair")
    assert believed(known, "tea") == (["Dana likes tea"] if derived else [])
    assert believed(Journal("agent-2")) == ["Dana likes tea"]


def test_under_real_eviction_no_journal_reads_as_empty(configure, own_redis):
    journals = [Journal(f"user-{number}") for number in range(60)]
    for journal in journals:
        journal.append("Dana likes tea " * 100), journal.reconcile()
    client = own_redis.client
    client.config_set("appendonly", "no"), client.config_set("maxmemory-policy", "allkeys-random")
    client.config_set("maxmemory", client.info()["used_memory"] - 60_000)
    own_redis.wait_until(lambda: client.info()["evicted_keys"])
    client.config_set("maxmemory", 0)
    sheets = [journal.sheet("tea", on_error="empty") for journal in journals]
    assert any(sheet.warnings for sheet in sheets)
    assert all(sheet.claims or sheet.warnings for sheet in sheets)


def test_an_export_restores_a_lost_journal(known, own_redis, tmp_path):
    output("belief_export", "agent-1", "--output", path := tmp_path / "one.jsonl")
    own_redis.client.flushdb()
    tasks.sweep()
    output("belief_import", path)
    assert (believed(known), site_status()["journals_lost"]) == (["Dana likes tea"], 1)


@pytest.mark.django_db(transaction=True)
def test_a_loss_is_loud_in_async_code_too(known, own_redis):
    async def blocking():
        return known.sheet()

    own_redis.client.flushdb()
    for read in (known.asheet, blocking):
        with pytest.raises(JournalLost):
            asyncio.run(read())


def test_an_ordinary_read_or_write_asks_the_database_nothing(known, django_assert_num_queries):
    with django_assert_num_queries(0):
        known.append("Dana likes rain"), known.sheet("rain")


def test_an_acl_that_hides_the_eviction_policy_is_reported(journal, configure, own_redis, caplog):
    acl = ("ACL", "SETUSER", "app", "on", f">{own_redis.password}", "~*", "+@all", "-@dangerous")
    own_redis.client.execute_command(*acl)
    configure(REDIS_URL=own_redis.url.replace("//:", "//app:"))
    journal.append("x1"), journal.reconcile()
    assert (list(found(deploy=True)), "Allow INFO" in caplog.text) == (["W006"], True)
    own_redis.client.execute_command(*acl, "+info")
    assert found(deploy=True) == {}


@pytest.mark.parametrize(
    ("location", "shared"),
    [
        ("127.0.0.1/01", True),
        ("localhost:6379/2?db=01", True),
        ("127.1/1/", True),
        ("127.0.0.1/10", False),
    ],
)
def test_a_cache_on_the_same_database_is_known_however_it_is_spelt(settings, location, shared):
    backend = "django.core.cache.backends.redis.RedisCache"
    settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": f"redis://{location}"}}
    assert (shared_cache("redis://127.0.0.1:6379/1") == "default") == shared


def test_a_sheet_says_that_a_deferred_turn_is_not_on_it_yet(journal):
    journal.capture("I live in Lima.", defer=True, tags=["hr"])
    readers = [journal, Journal("agent-1", tags=["hr"]), Journal("agent-1", tags=["support"])]
    assert ["deferred" in str(each.sheet().warnings) for each in readers] == [True, True, False]
    journal.reconcile()
    assert (journal.sheet().warnings, len(believed(journal))) == ((), 1)


def test_a_keyed_write_that_is_erased_as_it_lands_still_answers(journal, monkeypatch):
    answer = Beliefs._written
    monkeypatch.setattr(Beliefs, "_written", lambda *a: journal.erase_key("diet") and answer(*a))
    assert journal.beliefs.upsert("diet", "fish").record.value == "fish"
    assert journal.beliefs.profile("diet") is None


def test_a_full_redis_erases_and_waits_for_its_replica(journal, configure, own_redis, tmp_path):
    first, *_ = journal.append_many({"statement": f"n{i}", "subjects": ["dana"]} for i in range(50))
    own_redis.client.config_set("repl-diskless-sync-delay", 0)
    follow = ("--replicaof", "127.0.0.1", own_redis.port, "--masterauth", own_redis.password)
    with RedisServer(tmp_path / "replica", *follow) as replica:
        replica.wait_until(lambda: own_redis.client.wait(1, 100))
        configure(WAIT_FOR_REPLICAS=1)
        own_redis.client.config_set("maxmemory", 1)
        with pytest.raises(JournalUnavailable, match="out of memory"):
            journal.append("more")
        assert journal.erase(first.id).entry_ids == (first.id,)
        assert len(journal.erase_subject("dana").entry_ids) == 49
