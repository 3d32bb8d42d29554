"""Which journals have a wake-up message on its way to a worker."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.store.server import server

_PER_CALL = 1000


def note(agent_id: str) -> None:
    current = server()
    first = sent([agent_id]).get(agent_id, (current.second(),))[0]
    current.command("HSET", _key(), agent_id, f"{first} {current.second()}")


def forget(agent_id: str) -> None:
    server().command("HDEL", _key(), agent_id)


def sent(agent_ids: Sequence[str]) -> dict[str, tuple[int, int]]:
    """The epoch seconds of the first and the last message that no worker has taken since."""
    found = {}
    for start in range(0, len(agent_ids), _PER_CALL):
        part = agent_ids[start : start + _PER_CALL]
        for agent_id, value in zip(part, server().command("HMGET", _key(), *part), strict=True):
            if value:
                first, last = map(int, value.split())
                found[agent_id] = first, last
    return found


def _key() -> str:
    return f"{server().settings.KEY_PREFIX}:wakeups"
