"""What an erasure deletes in Redis, and the erasures that are under way."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.store.journal import Store, WriteStep, expect_step, run_step
from belief_journal.store.keys import Key

_STAMP = "erasure"
_PATIENCE = 30
_ALL_BUT_THE_LOG = (
    Key.content,
    Key.documents,
    Key.postings,
    Key.blocks,
    Key.vectors,
    Key.versions,
    Key.disjuncts,
    Key.retries,
    Key.turns,
    Key.fingerprints,
)


def last_stamp(store: Store) -> int:
    """That of the latest erasure to begin. A backup has an earlier one than the ledger."""
    return int(store.command("HGET", Key.meta, _STAMP) or 0)


def move_stamp(old: int, new: int) -> list[WriteStep]:
    return [expect_step(Key.meta, _STAMP, old), run_step("HSET", Key.meta, _STAMP, new)]


def note(store: Store, job_id: str, job: bytes) -> list[WriteStep]:
    """Records a job, and marks the journal as due so that a worker would finish it."""
    return [
        run_step("HSET", Key.erasures, job_id, job),
        run_step("ZADD", Key.due, "LT", store.server.second(), store.agent_id),
    ]


def unfinished(store: Store) -> dict[str, bytes]:
    return {i.decode(): job for i, job in store.command("HGETALL", Key.erasures).items()}


def next_second(store: Store) -> int | None:
    """When a worker should come back for a job that is still noted, if there is one."""
    return store.server.second() + _PATIENCE if store.command("EXISTS", Key.erasures) else None


def noted(store: Store, job_id: str) -> bytes | None:
    job: bytes | None = store.command("HGET", Key.erasures, job_id)
    return job


def finish(store: Store, job_id: str) -> None:
    store.command("HDEL", Key.erasures, job_id)


def remove_from_search(entry_id: str) -> WriteStep:
    """Deletes a claim's document, postings and vector."""
    return ("unlist", entry_id, Key.vectors.value)


def replace_terms(entry_id: str, terms: bytes) -> WriteStep:
    return ("relist", entry_id, terms)


def remove_vector(sort_key: bytes) -> WriteStep:
    return run_step("HDEL", Key.vectors, sort_key)


def everything() -> list[WriteStep]:
    """UNLINK frees memory in the background, so any size takes the same short time."""
    return [("erase all",), *(run_step("UNLINK", key) for key in _ALL_BUT_THE_LOG)]


def keep_fingerprints(marks: Sequence[str]) -> WriteStep:
    return run_step("SADD", Key.fingerprints, *marks)


def has_fingerprint(store: Store, marks: Sequence[str]) -> bool:
    return any(store.command("SMISMEMBER", Key.fingerprints, *marks))
