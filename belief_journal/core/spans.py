"""Instants as microseconds since 1970, and sets of half-open intervals of them."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

DAWN = -(2**56)
"""Before any datetime."""
FOREVER = 2**62
"""After any datetime."""

Spans = list[tuple[int, int]]
"""Sorted intervals that neither touch nor overlap."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def to_datetime(micros: int) -> datetime:
    return _EPOCH + timedelta(0, 0, micros)


def to_end(micros: int) -> datetime | None:
    """The end of an interval, which is None if it has none."""
    return None if micros >= FOREVER else to_datetime(micros)


def union(intervals: Iterable[tuple[int, int]]) -> Spans:
    joined: Spans = []
    for start, end in sorted(intervals):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return joined


def intersect(first: Spans, second: Spans) -> Spans:
    return [(max(a, c), min(b, d)) for a, b in first for c, d in second if max(a, c) < min(b, d)]


def subtract(spans: Spans, holes: Iterable[tuple[int, int]]) -> Spans:
    for start, end in holes:
        if start < end:
            spans = intersect(spans, [(DAWN, start), (end, FOREVER)])
    return spans


def around(spans: Spans, instant: int) -> tuple[int, int] | None:
    """The interval that holds the instant, if one does."""
    for span in spans:
        if span[0] <= instant < span[1]:
            return span
    return None


def end_of(spans: Spans) -> int:
    return spans[-1][1] if spans else DAWN
