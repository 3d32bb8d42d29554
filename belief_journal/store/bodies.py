"""Entries' bodies, by id. `Snapshot` reads them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from belief_journal.core.stored import Body
from belief_journal.store.journal import Store, WriteStep, encode, expect_step, run_step
from belief_journal.store.keys import Key

_IDS_PER_STEP = 1000


def count(store: Store) -> int:
    return int(store.command("HLEN", Key.content))


def exists(store: Store, entry_id: str) -> bool:
    return bool(store.command("HEXISTS", Key.content, entry_id))


def expect(entry_id: str, body: Body) -> WriteStep:
    """The write is refused unless the entry still has this body."""
    return expect_step(Key.content, entry_id, encode(body))


def put(entry_id: str, body: Body) -> WriteStep:
    return run_step("HSET", Key.content, entry_id, encode(body))


def delete(entry_ids: Sequence[str]) -> Iterator[WriteStep]:
    for start in range(0, len(entry_ids), _IDS_PER_STEP):
        yield run_step("HDEL", Key.content, *entry_ids[start : start + _IDS_PER_STEP])
