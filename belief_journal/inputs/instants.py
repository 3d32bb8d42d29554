"""Reads a time as people send it."""

from __future__ import annotations

import math
import re
from datetime import UTC, date, datetime, time, tzinfo

from dateutil import parser, tz
from django.utils import timezone

from belief_journal.core.spans import to_micros
from belief_journal.exceptions import InvalidEntry

Instant = datetime | date | str | int | float

_EARLIEST = to_micros(datetime(1, 1, 3, tzinfo=UTC))
_LATEST = to_micros(datetime.max.replace(tzinfo=UTC))
_LARGEST_EPOCH = 10**11
_EPOCH_TEXT = re.compile(r"-?\d{9,}(\.\d+)?|-?\d+\.\d+|0")
_OFFSET_WITHOUT_PLUS = re.compile(r"(\d\d:\d\d(?::\d\d(?:\.\d+)?)?) (\d\d:\d\d|\d{4}|\d\d)$")
_ADVICE = "Give ISO 8601 text such as 2027-03-01T09:00:00Z, a datetime, or epoch seconds."


def read_instant(field: str, value: object) -> int:
    """Microseconds since 1970. A time with no zone is read in Django's current time zone."""
    if isinstance(value, str):
        value = _from_text(field, value.strip())
    # As epoch seconds, a date such as 20260301 would be a moment in August 1970.
    if isinstance(value, int | float) and 1900_01_01 <= value <= 2199_12_31 and value % 1 == 0:
        value = _from_text(field, str(int(value)))
    if isinstance(value, int | float) and not isinstance(value, bool):
        if isinstance(value, float) and not math.isfinite(value):
            raise InvalidEntry(field, f"{value} is not a time. {_ADVICE}")
        if abs(value) >= _LARGEST_EPOCH:
            raise InvalidEntry(field, "the number looks like epoch milliseconds. Send seconds.")
        micros = round(value * 1_000_000)
    elif isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        micros = to_micros(moment if timezone.is_aware(moment) else timezone.make_aware(moment))
    else:
        raise InvalidEntry(field, f"a {type(value).__name__} is not a time. {_ADVICE}")
    if not _EARLIEST <= micros <= _LATEST:
        raise InvalidEntry(field, "the time is outside the years 1 to 9999.")
    return micros


def optional_instant(field: str, value: object) -> int | None:
    return None if value is None else read_instant(field, value)


def _from_text(field: str, text: str) -> datetime | float:
    nonsense = InvalidEntry(field, f"{text[:40]!r} is not a full date or time. {_ADVICE}")
    if len(text) > 64:
        raise nonsense
    if _EPOCH_TEXT.fullmatch(text):
        return float(text)
    try:
        # A query string turns the + of an offset into a space.
        return datetime.fromisoformat(_OFFSET_WITHOUT_PLUS.sub(r"\1+\2", text.upper()))
    except ValueError:
        # dateutil would read "UTC+2" as POSIX does, with the sign turned round.
        if not re.search(r"\d{4}", text) or re.search(r"(?i)(UTC|GMT)[+-]", text):
            raise nonsense from None
    # Other spellings count only if no part of them is a guess.
    try:
        first, filled, swapped = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
            for default, day_first in (
                (datetime(2000, 1, 1), False),
                (datetime(2004, 3, 3), False),
                (datetime(2000, 1, 1), not text[:4].isdigit()),
            )
        )
    except (ValueError, ArithmeticError):
        raise nonsense from None
    if first != filled:
        raise nonsense
    if first != swapped:
        raise InvalidEntry(
            field, f"{text!r} could be day/month or month/day. Write it as YYYY-MM-DD."
        )
    return first


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    # An abbreviation such as CST names several zones.
    if offset is None and name:
        raise ValueError(name)
    return None if offset is None else tz.tzoffset(None, offset)
