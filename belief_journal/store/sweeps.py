"""Where the last sweep stopped, and when it ran."""

from __future__ import annotations

from belief_journal.store.server import server


def stopped_at() -> tuple[str, int]:
    """The last agent id, and the last row of the index, that it audited."""
    agent_id, row = server().command("HMGET", _key(), "agent", "row")
    return (agent_id or b"").decode(), int(row or 0)


def record(agent_id: str, row: int, second: int) -> None:
    server().command("HSET", _key(), "agent", agent_id, "row", row, "at", second)


def retention_at() -> tuple[str, str, int]:
    """The last journal that retention finished, the one that it is in, and its seq there."""
    done, current, seq = server().command("HMGET", _key(), "retained", "retaining", "seq")
    return (done or b"").decode(), (current or b"").decode(), int(seq or 0)


def record_retention(done: str, current: str, seq: int) -> None:
    server().command("HSET", _key(), "retained", done, "retaining", current, "seq", seq)


def last_swept() -> int | None:
    """The epoch second of the last sweep."""
    second = server().command("HGET", _key(), "at")
    return None if second is None else int(second)


def _key() -> str:
    return f"{server().settings.KEY_PREFIX}:sweep"
