"""Dates given by their distance from today: "tomorrow", "Friday", "in two weeks"."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date

from belief_journal.language.dates.arithmetic import first_day, in_week, on_or_after, shift
from belief_journal.language.dates.reading import Forms, Reading, Utterance
from belief_journal.language.dates.vocabulary import (
    AMOUNT,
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
from belief_journal.language.patterns import any_of

forms = Forms()

FROM_TODAY = "it counts from the day on which it was said"
_AMOUNT = compiled(AMOUNT)
_TIME_OF_DAY = re.compile(r"\.?,? (?:at )?(?:\d{1,2}(?::\d\d| ?[ap]m\b)|noon\b)")
_PERIOD = r"(?P<unit>weekend|week|month|quarter|year)\b"
_NAMED_DAYS = {
    "today|tonight|tonite|this (?:morning|afternoon|evening)|eod|(?<=on\\s)this day": 0,
    "(?:the )?end of (?:the )?day|close of business|(?<=for\\s)the day(?= ?(?:$|[.,!?]))": 0,
    "tomorrow|tomorow|tommorr?ow|tmrw?|2morr?ow?": 1,
    "yesterday|yday|last night": -1,
    "the (?:night|day) before last": -2,
}


def moved(start: Reading, duration: str, sign: int) -> Reading:
    """The reading that lies a duration before or after another."""
    days, grains = start.days, set()
    for amount in _AMOUNT.findall(duration):
        size, grain = UNITS[re.split(r"[\s-]+", amount)[-1].removesuffix("s")]
        count = sign * size * number(amount)
        grains.add(grain)
        if "business" in amount or "working" in amount:
            days = tuple(_working_days_on(day, count) for day in days)
        else:
            days = tuple(shift(day, count, grain) for day in days)
    vague = re.search("couple|few|several", duration)
    return Reading(
        days,
        assumption=f"{vague[0]!r} means {number(vague[0])}" if vague else start.assumption,
        approximate=bool(vague) or not grains & {"day", "week"},
        names_a_week="day" not in grains,
    )


def _working_days_on(day: date, count: int) -> date:
    step = 1 if count > 0 else -1
    for _ in range(abs(count)):
        day = shift(day, step, "day")
        while day.weekday() > 4:
            day = shift(day, step, "day")
    return day


@forms(*(rf"(?:{names})\b" for names in _NAMED_DAYS))
def _named_day(match: re.Match[str], said: Utterance) -> Reading:
    patterns = [pattern for pattern, reader in forms if reader is _named_day]
    offset = list(_NAMED_DAYS.values())[patterns.index(match.re)]
    return Reading((shift(said.today, offset, "day"),))


@forms(
    r"(?:the )?(?P<way>next|following|previous) day\b",
    r"the day (?P<way>before|after)(?= ?(?:$|[.,;!?]))",
    r"(?:the|that) (?P<way>same) day\b",
)
def _neighbouring_day(match: re.Match[str], said: Utterance) -> Reading:
    step = {"previous": -1, "before": -1, "same": 0}.get(match["way"], 1)
    return Reading((shift(said.today, step, "day"),), assumption=FROM_TODAY)


@forms(
    rf"(?:in|within) (?:about |around |another |exactly |just )?(?P<duration>{DURATION})"
    r"(?P<way>'? time| from now)?",
    rf"(?P<duration>{DURATION}) (?P<way>ago|back|from now|hence|later|earlier)\b",
)
def _distance(match: re.Match[str], said: Utterance) -> Reading | None:
    way = match["way"]
    if not way and (said.lean == "past" or re.search(r"\d-|[a-z]-[dwmy]", match["duration"])):
        return None  # "Built it in two weeks" says how long, not when.
    sign = -1 if way in ("ago", "back", "earlier") else 1
    today = Reading((said.today,), assumption=FROM_TODAY if way in ("later", "earlier") else None)
    return moved(today, match["duration"], sign)


@forms(rf"(?:(?P<which>{WHICH}) )?(?P<weekday>{WEEKDAY})(?: (?P<after>after next|before last)\b)?")
def _weekday(match: re.Match[str], said: Utterance) -> Reading | None:
    if not _names_a_weekday(match, said):
        return None
    today, weekday, which = said.today, WEEKDAYS[match["weekday"]], match["which"] or ""
    ahead = on_or_after(shift(today, 1, "day"), weekday)
    behind = on_or_after(shift(today, -7, "day"), weekday)
    this_week, step = in_week(today, weekday), direction(which or "this")
    if match["after"]:
        nearest, step = (ahead, 1) if "next" in match["after"] else (behind, -1)
        day, other = shift(nearest, step, "week"), shift(this_week, 2 * step, "week")
        return Reading((day,)) if day == other else _rather(day, than=other)
    if which.endswith(("coming", "past")):
        return Reading((ahead if step > 0 else behind,))
    if step > 0:
        day = shift(this_week, 1, "week")
        return Reading((day,)) if day == ahead else _rather(day, than=ahead)
    if step < 0:
        # Nobody calls yesterday "last Wednesday".
        earlier = shift(behind, -1, "week")
        day, other = (earlier, behind) if (today - behind).days == 1 else (behind, earlier)
        return _rather(day, than=other) if behind == this_week else Reading((behind,))
    if which and (said.lean == "nearest" or this_week == today):
        return Reading((this_week,))
    found = Reading(said.likeliest([behind, ahead]))
    if this_week == today:
        found = _rather(behind, than=today) if said.lean == "past" else _rather(today, than=ahead)
    return replace(found, repeats=None if which else "week")


@forms(rf"(?P<count>[2-9]|two|three|four) (?P<weekday>{any_of(WEEKDAYS)})s (?P<way>ago|from now)")
def _counted_weekday(match: re.Match[str], said: Utterance) -> Reading:
    weeks, weekday = number(match["count"]), WEEKDAYS[match["weekday"]]
    days = -7 * weeks if match["way"] == "ago" else 7 * weeks - 6
    return Reading((on_or_after(shift(said.today, days, "day"), weekday),))


@forms(rf"(?:coming )?(?P<weekday>{WEEKDAY}) (?P<duration>week|fortnight)(?= ?(?:$|[.,;!?]| at\b))")
def _weekday_week(match: re.Match[str], said: Utterance) -> Reading:
    """ "Thursday week" is a week after the coming Thursday."""
    coming = on_or_after(shift(said.today, 1, "day"), WEEKDAYS[match["weekday"]])
    return moved(Reading((coming,)), f"a {match['duration']}", 1)


def _rather(day: date, than: date) -> Reading:
    return Reading((day, than), assumption=f"it does not mean {than}")


def _names_a_weekday(match: re.Match[str], said: Utterance) -> bool:
    """False for "sat", "sun", "wed" and "mon" where they may be ordinary words."""
    if match["weekday"] not in ("sat", "sun", "wed", "weds", "mon"):
        return True
    start = match.start("weekday")
    if _TIME_OF_DAY.match(said.text, match.end("weekday")):
        return True
    if said.capitalised(start):
        written = said.written[start : start + 3]
        cued = said.follows(start, "on|by|due|until|till|since|this|next|last|to|is|for")
        return cued and not written.isupper() and said.closes(match.end("weekday"))
    return said.follows(start, "on|by|due|until|till") and said.closes(match.end("weekday"))


@forms(
    rf"(?P<which>{WHICH}) {_PERIOD}",
    rf"(?:the )?{_PERIOD} (?P<which>after next|before last)\b",
    rf"(?:(?<=over\s)|(?<=on\s)|(?<=by\s))(?P<which>the) (?=weekend){_PERIOD}",
)
def _period(match: re.Match[str], said: Utterance) -> Reading | None:
    which, grain = " ".join(match["which"].split()), UNITS[match["unit"]][1]
    stretch = which in ("the last", "the past", "the next")
    if (stretch or said.follows(match.start(), "the|my|his|her|our|their")) and grain != "weekend":
        return None  # "Over the past year" is a stretch that ends today, not a calendar year.
    step = direction(which) * (2 if which.startswith(("after", "before")) else 1)
    current = first_day(said.today, grain)
    if grain == "weekend" and current > said.today:
        if which.endswith("coming"):
            step = 0
        elif not step and said.lean == "past":
            step = -1
    reading = Reading((shift(current, step, grain),), grain)
    return replace(reading, assumption=FROM_TODAY) if which.startswith("the f") else reading


@forms(
    rf"(?:the )?{ORDINAL} {WEEKDAY}",
    r"the other (?:day|week|night)\b",
    r"(?:a while|some time|ages) (?:ago|back)\b",
    rf"(?<!\w\s)(?:many |some )?{any_of(UNITS)}s ago\b",
    r"(?:last|next|this)(?: past| coming)? (?:spring|summer|autumn|fall|winter)\b",
)
def _vague(match: re.Match[str], said: Utterance) -> Reading:
    return Reading()
