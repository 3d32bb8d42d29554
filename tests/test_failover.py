"""A primary, a replica and a sentinel."""

from contextlib import suppress

from belief_journal import Entry, JournalUnavailable
from example_project.servers import RedisServer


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
                    LEASE_SECONDS=2,
                )

                found = []

                def attempt(statement):
                    try:
                        return journal.append(statement, idempotency_key=statement)
                    except JournalUnavailable as error:
                        return error

                def reconciled():
                    with suppress(JournalUnavailable):
                        journal.reconcile()
                        found[:] = [(e.seq, e.statement) for e in journal.entries(kinds=["assert"])]
                    return found

                sentinel.wait_until(lambda: sentinel.client.sentinel_slaves("journal"))
                sentinel.wait_until(lambda: isinstance(attempt("before"), Entry))
                primary.kill()
                sentinel.wait_until(
                    lambda: sentinel.client.sentinel_master("journal")["port"] == replica.port
                )
                # Around a failover, the sentinel may for a moment name no primary at all.
                sentinel.wait_until(lambda: "0 of the 1 replicas" in str(attempt("after")))
                configure(WAIT_FOR_REPLICAS=0)
                sentinel.wait_until(lambda: isinstance(attempt("after"), Entry))
                sentinel.wait_until(reconciled)
                assert found == [(1, "before"), (2, "after")]
