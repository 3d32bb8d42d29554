"""Reads the longest date phrase at a position, including those built on another date."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from belief_journal.language.dates import calendar_forms, relative_forms
from belief_journal.language.dates.arithmetic import (
    existing,
    first_day,
    in_week,
    last_day,
    nth_weekday,
    on_or_after,
    shift,
)
from belief_journal.language.dates.reading import Reading, Utterance
from belief_journal.language.dates.vocabulary import (
    DAY,
    DURATION,
    ORDINAL,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
    WHICH,
    compiled,
    direction,
    number,
)

_DEEPEST = 3
_SIMPLE = [*calendar_forms.forms, *relative_forms.forms]
_THE_PERIOD = compiled(r"(?:the )?(?P<unit>week|month|quarter|year)\b")
_WEEKDAY_AFTER = compiled(
    rf"(?:,? (?:on )?|\. on |(?P<open> ?\())(?P<weekday>{WEEKDAY})(?(open)\))"
)
_PERIOD_END = compiled(r"eo(?P<letter>[wmqy])\b|(?P<unit>week(?=-)|month|quarter|year)(?:-| )end\b")


def read(said: Utterance, position: int, depth: int = 0) -> Reading | None:
    """The longest date phrase that starts at the position."""
    best = max(_readings(said, position, depth), key=lambda found: found.end, default=None)
    if best and (match := _WEEKDAY_AFTER.match(said.text, best.end)):
        narrows = best.grain == "week" or best.names_a_week
        agrees = best.grain == "day" and _may_fall_on(best, match["weekday"])
        if (narrows or agrees) and not _may_be_another_word(match, said):
            return replace(_on_weekday(best, match["weekday"]), end=match.end())
    return best


def _readings(said: Utterance, position: int, depth: int) -> Iterator[Reading]:
    # Arithmetic that leaves the calendar ("9999 years ago") makes the phrase no date.
    for pattern, reader in _SIMPLE:
        if match := pattern.match(said.text, position):
            with suppress(ValueError, OverflowError):
                if found := reader(match, said):
                    yield replace(found, end=match.end())
    if match := _PERIOD_END.match(said.text, position):
        unit = match["unit"] or next(u for u in UNITS if u[0] == match["letter"])
        yield replace(_edge("end", _current(said, unit)), end=match.end())
    for pattern, build in _BUILT_ON_ANOTHER if depth < _DEEPEST else ():
        if match := pattern.match(said.text, position):
            inner = read(said, match.end(), depth + 1)
            period = _THE_PERIOD.match(said.text, match.end())
            if not inner and period and build in (_edge_of, _nth_of, _day_of):
                inner = replace(_current(said, period["unit"]), end=period.end())
            if depth and build is _weekday_before and inner and inner.absolute:
                continue  # In "a week on Friday 2026-09-11", the gloss is the whole phrase's.
            with suppress(ValueError, OverflowError):
                if inner and (found := build(match, inner, said)):
                    closed = "(" in match[0] and said.text.startswith(")", inner.end)
                    yield replace(found, end=inner.end + closed)


def _current(said: Utterance, unit: str) -> Reading:
    grain = UNITS[unit][1]
    return Reading((first_day(said.today, grain),), grain)


def _mapped(period: Reading, pick: Callable[[date], date]) -> Reading:
    return replace(period, days=tuple(map(pick, period.days)), grain="day", names_a_week=False)


def _may_fall_on(found: Reading, weekday: str) -> bool:
    return any(day.weekday() == WEEKDAYS[weekday] for day in found.days[:2])


def _may_be_another_word(match: re.Match[str], said: Utterance) -> bool:
    capital = said.capitalised(match.start("weekday"))
    return match["weekday"] in ("sat", "sun", "wed") and not capital


def _on_weekday(inner: Reading, name: str) -> Reading:
    weekday = WEEKDAYS[name]
    if inner.grain in ("week", "weekend") or inner.names_a_week:
        found = _mapped(inner, lambda day: in_week(day, weekday))
        # "The Monday two months from now" may be the one before that day or the one after.
        return Reading() if inner.approximate and found.days < inner.days else found
    if agreeing := tuple(day for day in inner.days if day.weekday() == weekday):
        return replace(inner, days=agreeing)
    return replace(inner, assumption="the date is right, though it falls on another weekday")


def _weekday_before(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    if inner.grain not in ("day", "week", "weekend"):
        return None
    if _may_be_another_word(match, said):
        if not _may_fall_on(inner, match["weekday"]):
            return None
        if not said.follows(match.start(), "on|by|due|until|till|back"):
            return None
    if re.match(WEEKDAY, said.text[match.end() : match.end() + 10]):
        return None  # A list: "Monday, Tuesday".
    return _on_weekday(inner, match["weekday"])


def _distance_from(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    sign = -1 if match["way"].startswith(("before", "prior", "ahead")) else 1
    if inner.grain != "day":
        return Reading()
    return relative_forms.moved(inner, match["duration"] or "a day", sign)


def _distance_beside(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    """ "A week tomorrow" and "a week ago yesterday", but not "I worked three days today"."""
    sign = -1 if "ago" in match["way"] else 1
    counts = re.search("week|fortnight|year", match["duration"]) and (
        sign < 0 or said.lean != "past"
    )
    is_near = inner.grain == "day" and inner.days and abs((inner.days[0] - said.today).days) < 7
    return relative_forms.moved(inner, match["duration"], sign) if counts and is_near else None


def _weekday_beside(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    if inner.grain != "day":
        return None
    step, weekday = -7 if match["way"] == "before" else 1, WEEKDAYS[match["weekday"]]
    return _mapped(inner, lambda day: on_or_after(shift(day, step, "day"), weekday))


def _edge(edge: str, period: Reading) -> Reading:
    if edge in ("start", "beginning"):
        return _mapped(period, lambda first: first)
    if edge == "middle":
        middle = _mapped(period, lambda first: first + (last_day(first, period.grain) - first) / 2)
        return replace(middle, approximate=True)
    if period.grain == "week":
        friday = _mapped(period, lambda first: in_week(first, 4))
        return replace(friday, assumption="the week ends on Friday")
    return _mapped(period, lambda first: last_day(first, period.grain))


def _edge_of(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    return _edge(match["edge"], inner)


def _nth_of(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    nth = -1 if match["nth"] in ("last", "final") else number(match["nth"])
    if match["what"] == "day":
        return _edge("end", inner) if nth == -1 else _day_number(nth, inner)
    if inner.grain != "month":
        return None
    # A week belongs to the month that holds its Thursday, as in ISO 8601.
    weekday = {"week": 3, "weekend": 5}.get(match["what"]) or WEEKDAYS[match["what"]]
    found = _mapped(inner, lambda first: nth_weekday(first.year, first.month, weekday, nth))
    if match["what"] not in UNITS:
        return found
    grain = UNITS[match["what"]][1]
    return replace(_mapped(found, lambda day: first_day(day, grain)), grain=grain)


def _day_number(day: int, month: Reading) -> Reading | None:
    if month.grain != "month":
        return None
    days = existing((first.year, first.month, day) for first in month.days)
    return replace(month, days=tuple(days), grain="day")


def _day_of(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    return _day_number(number(match["day"]), inner)


def _in_period(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    """The period comes first, as in "next month on the 5th"."""
    grain = UNITS[match["unit"]][1]
    first = shift(first_day(said.today, grain), direction(match["which"]), grain)
    if len(inner.days) < 2 or len({day.day for day in inner.days}) > 1:
        return None
    month = inner.days[0].month if grain == "year" else first.month
    return replace(inner, days=(date(first.year, month, inner.days[0].day),))


def _time_on(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    return inner if inner.grain == "day" else None


def _week_of(match: re.Match[str], inner: Reading, said: Utterance) -> Reading | None:
    if inner.grain != "day":
        return None
    return replace(_mapped(inner, lambda day: first_day(day, "week")), grain="week")


_BUILT_ON_ANOTHER = [
    (compiled(pattern), build)
    for pattern, build in (
        (
            rf"(?:{WHICH} )?(?P<weekday>{WEEKDAY})(?: ?\(|\.?,? (?:(?:of|on|-) )?|,)",
            _weekday_before,
        ),
        (
            rf"(?:(?:in )?(?P<duration>{DURATION})|(?:the )?day) "
            r"(?P<way>from|after|before|prior to|ahead of) ",
            _distance_from,
        ),
        (rf"(?P<duration>a (?:week|fortnight)) (?P<way>on) (?={WEEKDAY})", _distance_from),
        (rf"(?P<duration>{DURATION})(?P<way> (?=today|tomorrow)| ago )", _distance_beside),
        (rf"(?P<which>{WHICH}) (?P<unit>month|year),? (?:on )?", _in_period),
        (rf"the (?P<weekday>{WEEKDAY}) (?P<way>before|after) ", _weekday_beside),
        (r"(?:the )?(?P<edge>end|start|beginning|middle) of ", _edge_of),
        (
            rf"(?:the )?(?P<nth>{ORDINAL}|last|final) (?P<what>{WEEKDAY}|weekend|week|day) "
            r"(?:of|in) ",
            _nth_of,
        ),
        (rf"(?:the )?(?P<day>{DAY}) of ", _day_of),
        (rf"(?:the )?(?P<day>{ORDINAL}) (?=next|last|this)", _day_of),
        (r"(?:eod|cob|(?:the )?end of (?:the )?day|close of business),? (?:on )?", _time_on),
        (r"(?:the )?week (?:of|starting|beginning) ", _week_of),
    )
]
