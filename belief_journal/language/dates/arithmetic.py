"""Calendar arithmetic on plain dates. Weeks begin on Monday."""

from __future__ import annotations

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

Lean = Literal["future", "past", "nearest"]
Grain = Literal["day", "weekend", "week", "month", "quarter", "year"]

_DAYS: dict[Grain, int] = {"day": 1, "weekend": 7, "week": 7}
_MONTHS: dict[Grain, int] = {"month": 1, "quarter": 3, "year": 12}


def shift(day: date, count: int, grain: Grain) -> date:
    """So many days, weeks or months on. A month too short for the day gives its last."""
    if grain in _DAYS:
        return day + timedelta(days=count * _DAYS[grain])
    return day + relativedelta(months=count * _MONTHS[grain])


def first_day(day: date, grain: Grain) -> date:
    """The start of the period that holds the day. A weekend is the one that ends its week."""
    if grain in _MONTHS:
        return date(day.year, day.month - (day.month - 1) % _MONTHS[grain], 1)
    return day if grain == "day" else in_week(day, 5 if grain == "weekend" else 0)


def last_day(first: date, grain: Grain) -> date:
    """The end of the period that starts on `first`."""
    return (
        shift(first, 1, "day") if grain == "weekend" else shift(shift(first, 1, grain), -1, "day")
    )


def in_week(day: date, weekday: int) -> date:
    """That weekday in the week of `day`."""
    return day + timedelta(days=weekday - day.weekday())


def on_or_after(day: date, weekday: int) -> date:
    return day + timedelta(days=(weekday - day.weekday()) % 7)


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> date:
    """The month's nth such weekday, or its last for -1. Raises ValueError if it has none."""
    first = on_or_after(date(year, month, 1), weekday).day
    days = range(first, monthrange(year, month)[1] + 1, 7)
    return date(year, month, days[-1] if nth == -1 else first + 7 * (nth - 1))


def existing(triples: Iterable[tuple[int, int, int]]) -> list[date]:
    """The dates among (year, month, day) triples that the calendar has."""
    return [
        date(year, month, day)
        for year, month, day in triples
        if 1 <= year <= 9999 and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
    ]


def by_lean(days: Iterable[date], today: date, lean: Lean) -> tuple[date, ...]:
    """The days from likeliest to least: the side that `lean` names first, then the nearest."""
    side = {"future": 1, "past": -1, "nearest": 0}[lean]
    return tuple(
        sorted(days, key=lambda day: ((day - today).days * side < 0, abs(day - today), day < today))
    )
