"""Lets a provider report the tokens that it spent to whoever called it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_meter: ContextVar[Counter[str]] = ContextVar("belief_journal_meter")


@contextmanager
def metered() -> Iterator[Counter[str]]:
    """Collects `input_tokens` and `output_tokens` from the provider calls made inside it."""
    spent: Counter[str] = Counter()
    token = _meter.set(spent)
    try:
        yield spent
    finally:
        _meter.reset(token)


def report_tokens(input_tokens: int, output_tokens: int) -> None:
    """Counts a call's tokens towards the daily budgets."""
    _meter.get(Counter()).update(input_tokens=input_tokens, output_tokens=output_tokens)
