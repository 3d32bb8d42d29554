"""What an erasure deletes in Redis, and the erasures that are under way."""

from __future__ import annotations

import secrets
from collections.abc import Sequence

from belief_journal.core.stored import ID_LENGTH
from belief_journal.store.journal import Store, WriteStep, run_step
from belief_journal.store.keys import Key

_DERIVED = (
    Key.documents,
    Key.postings,
    Key.blocks,
    Key.vectors,
    Key.versions,
    Key.disjuncts,
    Key.retries,
)


def begin(store: Store, entry_ids: Sequence[str]) -> str:
    """Records the ids under a new job, and marks the journal as due. Returns the job."""
    job = secrets.token_hex(8)
    steps = [
        run_step("HSET", Key.erasures, job, "".join(entry_ids)),
        run_step("ZADD", Key.due, "LT", store.server.second(), store.agent_id),
    ]
    store.write([], steps, when_full=True)
    return job


def unfinished(store: Store) -> dict[str, list[str]]:
    """Entry ids, by job."""
    return {
        job.decode(): [ids[i : i + ID_LENGTH].decode() for i in range(0, len(ids), ID_LENGTH)]
        for job, ids in store.command("HGETALL", Key.erasures).items()
    }


def finish(store: Store, job: str) -> None:
    store.write([], [run_step("HDEL", Key.erasures, job)], when_full=True)


def remove_from_search(entry_id: str) -> WriteStep:
    """Deletes a claim's document, postings and vector."""
    return ("unlist", entry_id, Key.vectors.value)


def everything() -> list[WriteStep]:
    """UNLINK frees memory in the background, so any size takes the same short time."""
    gone = (Key.content, *_DERIVED, Key.turns, Key.fingerprints, Key.erasures)
    return [("erase all",), *(run_step("UNLINK", key) for key in gone)]


def keep_fingerprints(marks: Sequence[str]) -> WriteStep:
    return run_step("SADD", Key.fingerprints, *marks)


def has_fingerprint(store: Store, marks: Sequence[str]) -> bool:
    return any(store.command("SMISMEMBER", Key.fingerprints, *marks))
