"""The version of each keyed belief."""

from __future__ import annotations

from belief_journal.store.journal import Store, WriteStep, expect_step, run_step
from belief_journal.store.keys import Key


def live_version(store: Store, key: str) -> int:
    """How many times a key has changed. 0 if it was never written."""
    return int(store.command("HGET", Key.versions, key) or 0)


def live_versions(store: Store) -> dict[str, int]:
    return {key.decode(): int(n) for key, n in store.command("HGETALL", Key.versions).items()}


def expect(key: str, version: int) -> WriteStep:
    """The write is refused unless this version is still the live one."""
    return expect_step(Key.versions, key, version)


def increment(key: str) -> WriteStep:
    return run_step("HINCRBY", Key.versions, key, 1)


def put(key: str, version: int) -> WriteStep:
    return run_step("HSET", Key.versions, key, version)


def forget(key: str) -> WriteStep:
    return run_step("HDEL", Key.versions, key)
