"""The claims that wait for the judge, and when each is tried again.

A score is the epoch second of the next try, times 100, plus the tries made so far.
"""

from __future__ import annotations

from belief_journal.store.journal import Store, WriteStep, run_step
from belief_journal.store.keys import Key

_PARKED = 10**13
"""The second of a claim that is out of tries. Only a person sends it on."""
_FIRST_DELAY = 30
_LONGEST_DELAY = 6 * 3600
_PAGE = 1000


def due(store: Store, second: int, limit: int) -> dict[str, int]:
    """Entry ids, with the tries that each has had."""
    return _scores(store, "-inf", second * 100 + 99, limit, remainder=True)


def next_second(store: Store) -> int | None:
    return min(_scores(store, "-inf", _PARKED * 100 - 1, 1, remainder=False).values(), default=None)


def count(store: Store) -> int:
    return int(store.command("ZCARD", Key.retries))


def ids(store: Store) -> list[str]:
    return [entry_id.decode() for entry_id in store.command("ZRANGE", Key.retries, 0, -1)]


def later(store: Store, entry_id: str, tries: int, second: int) -> WriteStep:
    """After a failed try: each wait is twice the last, and the tries are capped."""
    wait = min(_FIRST_DELAY * 2**tries, _LONGEST_DELAY)
    spent = tries + 1 >= store.server.settings.MAX_ATTEMPTS
    return at(entry_id, tries + 1, _PARKED if spent else second + wait)


def at(entry_id: str, tries: int, second: int) -> WriteStep:
    return run_step("ZADD", Key.retries, second * 100 + min(tries, 99), entry_id)


def done(entry_id: str) -> WriteStep:
    return run_step("ZREM", Key.retries, entry_id)


def make_due(store: Store) -> None:
    """Brings every waiting claim forward to now."""
    while waiting := _scores(store, 100, "+inf", _PAGE, remainder=True):
        pairs = [part for entry_id, tries in waiting.items() for part in (tries, entry_id)]
        store.command("ZADD", Key.retries, "XX", *pairs)


def _scores(store: Store, low: object, high: object, limit: int, remainder: bool) -> dict[str, int]:
    found = store.command("ZRANGEBYSCORE", Key.retries, low, high, "LIMIT", 0, limit)
    scores = store.command("ZMSCORE", Key.retries, *found) if found else []
    return {
        entry_id.decode(): divmod(int(float(score)), 100)[remainder]
        for entry_id, score in zip(found, scores, strict=True)
        if score is not None
    }
