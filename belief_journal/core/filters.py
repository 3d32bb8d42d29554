"""What a read may ask of where a claim came from: who said it, when, and with what metadata."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import NamedTuple

from belief_journal.core.stored import Body, Header, unpack
from belief_journal.language.text import normalize


class Filters(NamedTuple):
    """A claim must pass every one that is given."""

    speakers: tuple[str, ...] = ()
    metadata: tuple[tuple[str, ...], ...] = ()
    """For each key, the results of `pair` of which a claim must have one."""
    since: int | None = None
    until: int | None = None

    @property
    def has_period(self) -> bool:
        return self.since is not None or self.until is not None

    def in_period(self, instant: int) -> bool:
        return (self.since is None or self.since <= instant) and (
            self.until is None or instant < self.until
        )

    def admits(self, header: Header, body: Body) -> bool:
        own = set(pairs_of(body)) if self.metadata else set()
        return (
            (not self.speakers or normalize(body.speaker or "") in map(normalize, self.speakers))
            and not any(map(own.isdisjoint, self.metadata))
            and self.in_period(said_at(header, body))
        )


NO_FILTERS = Filters()


def said_at(header: Header, body: Body) -> int:
    """Unless it was given a start, a claim begins when it is said."""
    if not header.given:
        return header.start
    return header.recorded if body.captured is None else body.captured


def pair(key: str, value: object) -> str:
    """A key and a value as text, which is the same for equal values such as 1 and 1.0."""
    whole = isinstance(value, float) and value.is_integer()
    return json.dumps([key, int(value) if whole else value])  # type: ignore[call-overload]


def pairs_of(body: Body) -> Iterator[str]:
    """Those of the metadata's plain values, and of the plain values in its lists."""
    for key, value in unpack(body.metadata).items():
        for item in value if isinstance(value, list) else [value]:
            if not isinstance(item, list | dict):
                yield pair(key, item)
