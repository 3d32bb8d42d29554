"""Lets a provider report the tokens that it spent to whoever called it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_meter: ContextVar[Counter[str]] = ContextVar("belief_journal_meter")


@contextmanager
def metered() -> Iterator[Counter[str]]:
    """Collects the tokens and other counts of the provider calls made inside it."""
    spent: Counter[str] = Counter()
    token = _meter.set(spent)
    try:
        yield spent
    finally:
        _meter.reset(token)


def report_tokens(input_tokens: int, output_tokens: int) -> None:
    """Counts a call's tokens towards the daily budgets."""
    report(input_tokens=input_tokens, output_tokens=output_tokens)


def report(**counts: int) -> None:
    """Adds to the counters that the status page shows."""
    _meter.get(Counter()).update(counts)
