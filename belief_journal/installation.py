"""What is asked of all journals together, by the layers that never use the store themselves."""

from __future__ import annotations

from collections.abc import Iterator

from belief_journal.core.spans import FOREVER
from belief_journal.store import maintenance, rates, shards
from belief_journal.store.journal import Store
from belief_journal.store.server import server
from belief_journal.store.snapshot import Snapshot


def agent_ids(prefix: str = "", after: str = "") -> Iterator[str]:
    """Every journal whose agent id has the prefix, in byte order, beginning after one."""
    return shards.agent_ids(prefix, after)


def awaiting_worker() -> list[str]:
    """Journals with work outstanding, now or later. The index may not have followed them yet."""
    return shards.due(FOREVER)


def has_entries(agent_id: str) -> bool:
    return bool(Snapshot(Store(agent_id)).state.position)


def now() -> int:
    """The journals' clock, in microseconds."""
    return server().now()


def ping() -> None:
    """Raises `JournalUnavailable` unless Redis answers."""
    maintenance.ping()


def count_request(caller: str, seconds: int) -> tuple[int, int]:
    """Returns the caller's requests in the current window, and the seconds left of it."""
    window, elapsed = divmod(server().second(), seconds)
    return rates.count(caller, window, seconds), seconds - elapsed
