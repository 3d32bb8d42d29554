"""A primary, a replica and a sentinel."""

from contextlib import suppress

import pytest

from belief_journal import JournalUnavailable
from example_project.servers import RedisServer
from tests.reading import believed


def test_a_write_that_waited_for_a_replica_survives_a_failover(journal, configure, tmp_path):
    def server(name, *options, config=""):
        return RedisServer(tmp_path / name, *options, password=False, config=config)

    with server("primary", "--repl-diskless-sync-delay", 0) as primary:
        watch = (
            f"sentinel monitor journal 127.0.0.1 {primary.port} 1\n"
            "sentinel down-after-milliseconds journal 1000\n"
            "sentinel failover-timeout journal 3000\n"
        )
        with server("replica", "--replicaof", "127.0.0.1", primary.port) as replica:
            replica.wait_until(lambda: replica.client.info()["master_link_status"] == "up")
            with server("sentinel", "--sentinel", config=watch) as sentinel:
                configure(
                    REDIS_URL="redis://journal/0",
                    REDIS_CLUSTER=False,
                    REDIS_OPTIONS={
                        "CONNECTION_FACTORY": "django_redis.pool.SentinelConnectionFactory",
                        "SENTINELS": [("127.0.0.1", sentinel.port)],
                    },
                    WAIT_FOR_REPLICAS=1,
                )

                def lands(statement):
                    with suppress(JournalUnavailable):
                        return journal.append(statement, idempotency_key=statement)

                sentinel.wait_until(lambda: sentinel.client.sentinel_slaves("journal"))
                sentinel.wait_until(lambda: lands("before"))
                primary.kill()
                sentinel.wait_until(
                    lambda: sentinel.client.sentinel_master("journal")["port"] == replica.port
                )
                with pytest.raises(JournalUnavailable, match="0 of the 1 replicas"):
                    journal.append("after", idempotency_key="after")
                configure(WAIT_FOR_REPLICAS=0)
                assert lands("after").seq == 2
                journal.reconcile()
                assert believed(journal) == ["after", "before"]
