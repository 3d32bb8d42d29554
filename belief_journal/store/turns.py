"""The queue of turns that wait for the worker, and how long the resolver has been down."""

from __future__ import annotations

from belief_journal.store.journal import Store, WriteStep, run_step
from belief_journal.store.keys import Key
from belief_journal.store.lease import Lease

_DOWN_SINCE = "resolver_down_since"


def count(store: Store) -> int:
    return int(store.command("ZCARD", Key.turns))


def ids(store: Store, limit: int | None = None) -> list[str]:
    """Oldest first."""
    last = -1 if limit is None else limit - 1
    return [entry_id.decode() for entry_id in store.command("ZRANGE", Key.turns, 0, last)]


def add(entry_id: str, order: int) -> WriteStep:
    return run_step("ZADD", Key.turns, order, entry_id)


def remove(entry_id: str) -> WriteStep:
    return run_step("ZREM", Key.turns, entry_id)


def record_outage(lease: Lease, second: int) -> int:
    """Notes that the resolver failed. Returns the epoch second of its first failure in a row."""
    lease.store.write([], [lease.step, run_step("HSETNX", Key.meta, _DOWN_SINCE, second)])
    return int(lease.store.command("HGET", Key.meta, _DOWN_SINCE))


def end_outage() -> WriteStep:
    return run_step("HDEL", Key.meta, _DOWN_SINCE)
