"""Counts each caller's requests in fixed windows of time."""

from __future__ import annotations

from belief_journal.store.server import server


def count(caller: str, window: int, seconds: int) -> int:
    """Adds a request to a window of that many seconds, and returns how many it now has."""
    current = server()
    name = f"{current.settings.KEY_PREFIX}:rate:{window}:{caller}"
    used = int(current.command("INCR", name))
    # Not only at 1: a command whose reply is lost is sent, and counted, twice.
    if used <= 2:
        current.command("EXPIRE", name, 2 * seconds)
    return used
