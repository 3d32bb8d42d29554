"""The ids of the disjuncts that wait for review. The fold decides whether each is still open."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.store.journal import Store, WriteStep, run_step
from belief_journal.store.keys import Key


def ids(store: Store) -> list[str]:
    """Oldest first."""
    return [entry_id.decode() for entry_id in store.read("ZRANGE", Key.disjuncts, 0, -1)]


def missing(store: Store, entry_ids: Sequence[str]) -> list[str]:
    """Those of the ids that the queue lacks."""
    scores = store.read("ZMSCORE", Key.disjuncts, *entry_ids) if entry_ids else []
    return [i for i, score in zip(entry_ids, scores, strict=True) if score is None]


def add(entry_id: str, seq: int) -> WriteStep:
    return run_step("ZADD", Key.disjuncts, seq, entry_id)


def remove(entry_id: str) -> WriteStep:
    return run_step("ZREM", Key.disjuncts, entry_id)
