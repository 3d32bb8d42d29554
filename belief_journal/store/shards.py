"""What each shard knows across its journals: which exist, and which need a worker."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import Any

from belief_journal.store.keys import SHARDS, Key, shard_key
from belief_journal.store.server import server, translated

_PAGE = 500


def agent_ids(prefix: str = "", after: str = "") -> Iterator[str]:
    """Every journal whose agent id has the prefix, in byte order, beginning after one."""
    start = b"(" + after.encode() if after >= prefix else b"[" + prefix.encode()
    stop = b"(" + prefix.encode() + b"\xff"
    while True:
        pages = _each_shard("ZRANGEBYLEX", Key.agents, start, stop, "LIMIT", 0, _PAGE // 8)
        # Past the end of the shortest full page, some shard has names that were not read.
        reach = min((page[-1] for page in pages if len(page) == _PAGE // 8), default=None)
        for name in heapq.merge(*pages):
            if reach is not None and name > reach:
                break
            yield name.decode()
        if reach is None:
            return
        start = b"(" + reach


def due(by: int) -> list[str]:
    """The journals that have waited longest for a worker, up to an epoch second."""
    pages = _each_shard("ZRANGEBYSCORE", Key.due, "-inf", by, "LIMIT", 0, _PAGE)
    return [name.decode() for page in pages for name in page]


def count() -> int:
    return sum(_each_shard("ZCOUNT", Key.agents, "-inf", "+inf"))


def count_due(by: int) -> int:
    return sum(_each_shard("ZCOUNT", Key.due, "-inf", by))


def count_due_after(second: int) -> int:
    return sum(_each_shard("ZCOUNT", Key.due, f"({second}", "+inf"))


def _each_shard(command: str, key: Key, *arguments: object) -> list[Any]:
    current = server()
    with translated():
        pipeline = current.client.pipeline(transaction=False)
        for shard in range(SHARDS):
            name = shard_key(current.settings.KEY_PREFIX, shard, key)
            pipeline.execute_command(command, name, *arguments)
        return list(pipeline.execute())
