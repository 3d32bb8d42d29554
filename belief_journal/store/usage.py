"""Counts provider calls and tokens, and holds them to the daily budgets."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping

from belief_journal.store.journal import Store
from belief_journal.store.server import server, translated

DAY = 86_400
_KEPT_DAYS = 35


def _key(*parts: object) -> str:
    return ":".join(map(str, (server().settings.KEY_PREFIX, "usage", *parts)))


def today(store: Store) -> int:
    """Days since 1970, in UTC."""
    return store.server.second() // DAY


def _record(store: Store, counts: Mapping[str, int]) -> None:
    day = today(store)
    tokens = counts.get("input_tokens", 0) + counts.get("output_tokens", 0)
    with translated():
        pipeline = store.server.client.pipeline(transaction=False)
        for name, count in counts.items():
            pipeline.hincrby(_key(), name, count)
            if name.endswith("_failed_controls"):
                pipeline.hset(_key(), name.replace("_failed_", "_failing_"), str(min(count, 1)))
        if tokens:
            # No agent id is blank, so that field holds the sum.
            for field in ("", store.agent_id):
                pipeline.hincrby(_key(day), field, tokens)
            pipeline.expire(_key(day), _KEPT_DAYS * DAY)
        pipeline.execute()


def totals() -> dict[str, int]:
    """Calls, failures and tokens since the first use."""
    with translated():
        found = server().client.hgetall(_key())
    return {name.decode(): int(count) for name, count in found.items()}


def tokens_today(store: Store) -> tuple[int, int]:
    """What this journal, and all journals together, have spent."""
    own, everyone = store.server.command("HMGET", _key(today(store)), store.agent_id, "")
    return int(own or 0), int(everyone or 0)


def closed_until(store: Store, provider: str) -> int | None:
    """The epoch second before which no call may be made, for a budget or a server's wish."""
    settings = store.server.settings
    limits = (settings.DAILY_TOKENS_PER_JOURNAL, settings.DAILY_TOKENS)
    spent = zip(tokens_today(store), limits, strict=True)
    if any(limit is not None and used >= limit for used, limit in spent):
        return (today(store) + 1) * DAY
    until = int(store.server.command("GET", _key("paused", provider)) or 0)
    return until if until > store.server.second() else None


def pause(store: Store, provider: str, seconds: float) -> None:
    """Keeps every worker from calling a provider that asked to be left alone."""
    if (whole := math.ceil(seconds)) > 0:
        until = store.server.second() + whole
        store.server.command("SET", _key("paused", provider), until, "EX", whole)


class Meter:
    """Counts calls to a provider. Tokens are recorded at once, and the rest on `flush`."""

    def __init__(self, store: Store, provider: str) -> None:
        self.store = store
        self.provider = provider
        self._counts: Counter[str] = Counter()

    def count(self, tokens: Mapping[str, int], *, failed: bool) -> None:
        self._counts.update(tokens)
        self._counts[f"{self.provider}_calls"] += 1
        self._counts[f"{self.provider}_failures"] += failed
        if tokens:
            self.flush()

    def flush(self) -> None:
        counts, self._counts = self._counts, Counter()
        if counts:
            _record(self.store, counts)
