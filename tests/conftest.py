import os
import secrets
from types import SimpleNamespace

import pytest
import redis
from django.conf import settings as django_settings

from belief_journal import Journal
from belief_journal.testing import Clock, ScriptedJudge
from example_project.servers import RedisServer
from tests.engines import MariaDBServer, PostgresServer, redis_cluster
from tests.stand_in import StandIn, judging


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    """The settings that reach the suite's private Redis."""
    folder, clustered = tmp_path_factory.mktemp("redis"), bool(os.environ.get("TEST_CLUSTER"))
    with redis_cluster(folder) if clustered else RedisServer(folder) as server:
        yield {"REDIS_URL": server.url, "REDIS_CLUSTER": clustered}


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    servers = {"TEST_POSTGRES": PostgresServer, "TEST_MARIADB": MariaDBServer}
    start = next((server for name, server in servers.items() if os.environ.get(name)), None)
    if start is None:
        yield
        return
    with start() as server:
        for database in django_settings.DATABASES.values():
            database.update(server.address)
        yield


@pytest.fixture
def configure(shared_redis, db, settings):
    """Isolates the test's journals, and gives a function that changes BELIEF_JOURNAL."""
    settings.BELIEF_JOURNAL = settings.BELIEF_JOURNAL | shared_redis

    def change(**values):
        settings.BELIEF_JOURNAL = django_settings.BELIEF_JOURNAL | values

    change(KEY_PREFIX=f"test-{secrets.token_hex(6)}")
    return change


@pytest.fixture
def journal(configure):
    return Journal("agent-1")


@pytest.fixture
def judge(configure):
    """A scripted judge, in place of the default one."""
    configure(JUDGE=(scripted := ScriptedJudge()))
    return scripted


@pytest.fixture
def clock(configure):
    with Clock("2026-09-01T12:00:00Z") as held:
        yield held


@pytest.fixture
def own_redis(configure, tmp_path):
    """A server for one test alone, which it may fill, stop or reconfigure."""
    with RedisServer(tmp_path / "redis", "--appendonly", "yes", "--rdbcompression", "no") as server:
        configure(REDIS_URL=server.url, REDIS_CLUSTER=False)
        yield server


@pytest.fixture
def round_trips(monkeypatch):
    """A list that grows by one for each packet of commands sent to Redis."""
    sent = []
    send = redis.connection.AbstractConnection.send_packed_command

    def counted(self, command, *args, **kwargs):
        sent.append(command)
        return send(self, command, *args, **kwargs)

    monkeypatch.setattr(redis.connection.AbstractConnection, "send_packed_command", counted)
    return sent


@pytest.fixture(params=["scripted", "remote"])
def either_judge(request, configure):
    """A scripted judge, called directly and then behind the Anthropic SDK."""
    scripted = ScriptedJudge()
    if request.param == "scripted":
        configure(JUDGE=scripted)
        yield scripted
        return

    def decide(*statements):
        return scripted.compare([[SimpleNamespace(statement=text) for text in statements]])[0]

    with StandIn(judging(decide)) as server:
        configure(JUDGE="anthropic", ANTHROPIC_OPTIONS=server.options | {"max_retries": 0})
        yield scripted
