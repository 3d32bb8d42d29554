"""The names of a journal's keys in Redis. docs/reference/storage.md says what each holds."""

from __future__ import annotations

import zlib
from enum import IntEnum

SHARDS = 64


class Key(IntEnum):
    """A key's position in a script's KEYS."""

    meta = 1
    log = 2
    headers = 3
    content = 4
    documents = 5
    postings = 6
    blocks = 7
    schedule = 8
    due = 9
    agents = 10
    disjuncts = 11
    turns = 12
    versions = 13
    retries = 14
    vectors = 15
    erasures = 16
    fingerprints = 17
    # Format 1 alone has these, and they stay last.
    links = 18
    cards = 19
    disputes = 20


_NAMES = [(key.name, key in (Key.due, Key.agents)) for key in Key]


def shard_of(agent_id: str) -> int:
    return zlib.crc32(agent_id.encode()) % SHARDS


def shard_key(prefix: str, shard: int, key: Key) -> str:
    return f"{prefix}:{{{shard}}}:{key.name}"


def journal_keys(prefix: str, agent_id: str) -> list[bytes]:
    """In the order of `Key`. The agent id comes last, so it cannot change the hash tag or name."""
    stem = f"{prefix}:{{{shard_of(agent_id)}}}:"
    return [
        (stem + name if shared else f"{stem}{name}:{agent_id}").encode() for name, shared in _NAMES
    ]
