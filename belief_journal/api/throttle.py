"""Counts each caller's requests in Redis, so that the limit holds across processes."""

from __future__ import annotations

import re

from django.core.exceptions import ImproperlyConfigured

from belief_journal import conf, installation
from belief_journal.api.errors import Refusal
from belief_journal.exceptions import JournalUnavailable

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_RATE = re.compile(r"([1-9]\d*)/(s|sec|second|m|min|minute|h|hour|d|day)")


@conf.from_settings
def rate() -> tuple[int, int] | None:
    """How many requests, in how many seconds."""
    given = conf.settings().API_RATE
    if given is None:
        return None
    if not (parts := _RATE.fullmatch(given)):
        raise ImproperlyConfigured(
            f"BELIEF_JOURNAL['API_RATE']: {given!r} is not a rate such as '100/min', or None."
        )
    return int(parts[1]), _SECONDS[parts[2][0]]


def count(caller: str) -> None:
    """Raises a 429 once the caller has used up the current window."""
    if (limit := rate()) is None:
        return
    allowed, seconds = limit
    try:
        used, wait = installation.count_request(caller, seconds)
    except JournalUnavailable:
        return  # A full server must still serve reads and erasures. An outage fails by itself.
    if used > allowed:
        detail = f"The limit is {conf.settings().API_RATE}. Try again in {wait} seconds."
        raise Refusal(429, "throttled", detail, headers={"Retry-After": str(wait)})
