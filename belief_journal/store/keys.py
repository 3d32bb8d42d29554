"""The names of a journal's keys in Redis. docs/reference/storage.md says what each holds."""

from __future__ import annotations

import zlib
from enum import IntEnum

SHARDS = 64


class Key(IntEnum):
    """A key's position in a script's KEYS."""

    meta = 1
    log = 2
    links = 3
    content = 4
    documents = 5
    postings = 6
    due = 7
    agents = 8
    versions = 9
    disjuncts = 10
    retries = 11
    vectors = 12
    turns = 13
    erasures = 14


_STORED_AS = {Key.documents: "cards", Key.disjuncts: "disputes"}
_NAMES = [(_STORED_AS.get(key, key.name), key in (Key.due, Key.agents)) for key in Key]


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
