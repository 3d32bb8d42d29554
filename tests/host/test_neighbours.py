"""Installing the app does no harm to the project around it, nor the project's settings to it."""

import subprocess
import sys

import pytest
from celery import Celery, current_app
from celery.exceptions import SoftTimeLimitExceeded
from django.urls import include, path
from drf_spectacular.generators import SchemaGenerator as SpectacularGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.settings import patched_settings
from drf_spectacular.validation import validate_schema
from rest_framework import generics, serializers
from rest_framework.schemas.openapi import SchemaGenerator

from belief_journal import InvalidEntry, Journal, JournalUnavailable, keys, tasks
from belief_journal.api.schema import SchemaView
from belief_journal.models import ClaimClass, IndexedJournal
from belief_journal.monitoring.views import metrics
from belief_journal.store.keys import shard_of
from belief_journal.tools import Toolbox
from example_project.servers import ROOT, RedisServer, free_port
from tests.reading import believed

urlpatterns = [
    path("api/", include("belief_journal.api.urls")),
    path("schema/", SchemaView.as_view()),
    path("metrics", metrics),
]


def test_importing_the_tasks_leaves_later_apps_their_periodic_tasks():
    script = """
import django
from celery import Celery, signature
django.setup()
app = Celery()
import belief_journal.tasks
def later(sender, **_):
    sender.add_periodic_task(5, signature("shop.tidy"), name="tidy")
app.on_after_finalize.connect(later)
app.finalize()
print(sorted(entry["task"] for entry in app.conf.beat_schedule.values()))
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ran.stdout == "['belief_journal.sweep', 'shop.tidy']\n", ran.stderr


@pytest.fixture
def broker(own_redis):
    """A Celery app whose queue no worker takes from."""
    original = current_app._get_current_object()
    with Celery(fixups=[], broker=own_redis.url.removesuffix("/0") + "/1") as app:
        yield app.connection_for_write().default_channel.client
    original.set_current()


def test_sweeps_queue_no_journal_whose_message_still_waits(broker, clock):
    for number in range(50):
        Journal(f"agent-{number}").append("x1")
    lengths = []
    for seconds in (30, 30, 30, 30, 300, 30):
        clock.advance(seconds=seconds)
        tasks.sweep()
        lengths.append(broker.llen("celery"))
    assert lengths == [50, 50, 50, 50, 100, 100]
    broker.delete("celery")
    tasks.sweep()
    assert broker.llen("celery") == 50


def test_drfs_own_schema_generator_works_beside_the_api():
    described = SchemaGenerator(patterns=urlpatterns).get_schema(public=True)
    validate_schema(described)
    assert "/api/health/" in described["paths"]


def test_the_hosts_components_keep_their_names():
    class EntrySerializer(serializers.Serializer):
        headline = serializers.CharField()

    class Blog(generics.CreateAPIView):
        schema, serializer_class = AutoSchema(), EntrySerializer

    with patched_settings({"OAS_VERSION": "3.1.0"}):
        patterns = [*urlpatterns, path("blog/", Blog.as_view())]
        described = SpectacularGenerator(patterns=patterns).get_schema(public=True)
    components = described["components"]["schemas"]
    assert list(components.pop("Entry")["properties"]) == ["headline"]
    assert [name for name in components if not name.startswith("BeliefJournal")] == []
    assert "BeliefJournalEntry" in components


def test_login_required_middleware_redirects_none_of_our_views(configure, client, settings):
    settings.ROOT_URLCONF = __name__
    settings.MIDDLEWARE = [
        *settings.MIDDLEWARE,
        "django.contrib.auth.middleware.LoginRequiredMiddleware",
    ]
    headers = {"Authorization": f"Bearer {keys.issue('probe', 'a')[1]}"}
    pages = ("/metrics", "/api/health/", "/schema/", "/api/agents/a/nothing/")
    assert [client.get(page, headers=headers).status_code for page in pages] == [200, 200, 200, 404]


@pytest.mark.parametrize("where", ["url", "options"])
def test_decode_responses_is_ignored_wherever_it_is_set(journal, configure, shared_redis, where):
    if where == "url":
        configure(REDIS_URL=shared_redis["REDIS_URL"] + "?decode_responses=True&socket_timeout=9")
    else:
        configure(REDIS_OPTIONS={"CONNECTION_POOL_KWARGS": {"decode_responses": True}})
    journal.append("x1")
    assert believed(journal) == ["x1"]


def test_a_slot_on_its_way_to_a_new_node_is_an_outage_at_worst(journal, configure, tmp_path):
    def node(name, bus):
        options = ("--cluster-enabled", "yes", "--cluster-port", bus)
        return RedisServer(tmp_path / name, *options, password=False)

    with node("old", free_port()) as old, node("new", bus := free_port()) as new:
        ask_old, ask_new = old.client.execute_command, new.client.execute_command
        ask_old("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        ask_old("CLUSTER", "MEET", "127.0.0.1", new.port, bus)
        for server in (old, new):
            server.wait_until(lambda s=server: s.client.cluster("info")["cluster_state"] == "ok")
        ids = [ask("CLUSTER", "MYID") for ask in (ask_old, ask_new)]
        old.wait_until(lambda: ids[1] in ask_old("CLUSTER", "NODES"))
        configure(REDIS_URL=old.url, REDIS_CLUSTER=True)
        assert believed(journal) == []
        slot = ask_old("CLUSTER", "KEYSLOT", str(shard_of(journal.agent_id)))
        ask_new("CLUSTER", "SETSLOT", slot, "IMPORTING", ids[0])
        ask_old("CLUSTER", "SETSLOT", slot, "MIGRATING", ids[1])
        with pytest.raises(JournalUnavailable):
            journal.append("x1")
        for ask in (ask_new, ask_old):
            ask("CLUSTER", "SETSLOT", slot, "NODE", ids[1])
        journal.append("x1")
        assert believed(journal) == ["x1"]


def test_agent_ids_that_a_database_might_take_for_one_stay_apart(configure):
    names = ["user:aB3x", "user:Ab3x", "user:aB3x ", "user:áB3x", "user:😀", "user:😎"]
    for count, name in enumerate(names, 1):
        Journal(name).append_many({"statement": f"n{i}"} for i in range(count))
        Journal(name).reconcile()
    assert IndexedJournal.objects.count() == len(names)
    assert [ClaimClass.objects.filter(agent_id=name).count() for name in names] == [*range(1, 7)]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("remember", {"statement": "\ud83d"}),
        ("remember", {"\ud83d": "x"}),
        ("remember", {"statement": "x", "claim_type": "\ud83d"}),
        ("explain", {"entry_id": "\ud83d"}),
        ("recall", {"query": "\ud83d"}),
        (["recall"], {}),
    ],
)
def test_a_tool_answers_nonsense_with_an_error_that_can_be_sent(journal, name, arguments):
    text, failed = Toolbox(journal).run(name, arguments)
    assert failed and text.encode()


@pytest.mark.parametrize(
    ("field", "call"),
    [
        ("entry_ids", lambda journal: journal.get_many(None)),
        ("entry_ids", lambda journal: journal.get_many(5)),
        ("ids", lambda journal: journal.disjuncts(ids=5)),
        ("policy", lambda journal: journal.beliefs.upsert("diet", "fish", policy=5)),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(journal, field, call):
    with pytest.raises(InvalidEntry, match=f"^{field}: "):
        call(journal)


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_soft_time_limit_ends_the_task_with_its_work_committed(journal, configure, wrapped):
    class Slow:
        instant, calls = True, 0

        def compare(self, pairs):
            self.calls += 1
            if self.calls == 3:
                limit = SoftTimeLimitExceeded()
                raise (ConnectionError() if wrapped else limit) from (limit if wrapped else None)
            return ["compatible"] * len(pairs)

    configure(JUDGE=(judge := Slow()))
    journal.append_many({"statement": f"Dana likes n{i}", "subjects": ["dana"]} for i in range(40))
    with pytest.raises(SoftTimeLimitExceeded):
        tasks.drain("agent-1")
    assert (judge.calls, sum(not c.pending for c in journal.sheet(limit=40).claims)) == (3, 3)
    journal.reconcile()
    assert not any(claim.pending for claim in journal.sheet(limit=40).claims)


def test_no_request_has_more_arguments_than_a_managed_service_takes(journal, round_trips):
    said = [f"Dana $3\r\n n{i} 小" for i in range(1000)]
    journal.append_many({"statement": s, "subjects": ["dana"]} for s in said)
    assert [entry.statement for entry in journal.entries()] == said
    assert len(journal.erase_subject("dana").entry_ids) == 1000
    packets = [b"".join(packet) if isinstance(packet, list) else packet for packet in round_trips]
    assert max(int(packet[1:].partition(b"\r")[0]) for packet in packets) < 3999
