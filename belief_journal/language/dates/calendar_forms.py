"""Dates given by their place in the calendar: "3 March", "2027-03-03", "the 3rd", "Easter"."""

from __future__ import annotations

import re
from datetime import date

from belief_journal.language.dates.arithmetic import Grain, by_lean, existing, first_day, shift
from belief_journal.language.dates.holidays import HOLIDAYS, UNITED_STATES
from belief_journal.language.dates.reading import Forms, Reading, Source
from belief_journal.language.dates.vocabulary import (
    DAY,
    LAST,
    MONTH,
    MONTHS,
    NEXT,
    ORDINAL,
    UNITS,
    WEEKDAY,
    WHICH,
    YEAR,
    any_of,
    compiled,
    direction,
    number,
    year_number,
)

forms = Forms()

_CUES = "on|by|due|until|till|since|from|before|after|starting|effective|through"
_MONTH_CUES = "in|by|due|until|till|since|before|after|starting|effective|through|during"
_MOVES = "(?:moved|pushed|postponed|slipped|delayed|scheduled|planned|set|back) (?:to|for)"
_ALSO_WORDS = ("may", "march", "mar")
_ALSO_NAMES = ("april", "may", "june", "august", "march")
_M, _D = rf"(?P<month>{MONTH})", rf"(?P<day>{DAY})"
_IN_YEAR = (
    rf"(?:(?:\.?,? ?|\.?,? (?:of|in) )(?P<year>{YEAR}|(?<=of\s)\d\d\b)"
    rf"|,?(?: of)? (?P<which_year>this|{NEXT}|{LAST}) year\b)?"
)
_NUMBER_ENDS = r"(?![\w%]|[/.:-]\d)"
_COUNTED = compiled(rf" (?:{any_of(UNITS)}|hour|minute|time|mile)s\b")


def _year(match: re.Match[str], source: Source) -> int | None:
    groups = match.groupdict()
    if groups.get("which_year"):
        return source.today.year + direction(groups["which_year"])
    return year_number(groups["year"], source.today.year) if groups.get("year") else None


def _annual(match: re.Match[str], source: Source, days: list[date], grain: Grain) -> Reading:
    """Chooses among the yearly returns of a day or period."""
    now, groups = first_day(source.today, grain), match.groupdict()
    if _year(match, source):
        return Reading(tuple(days), grain, absolute=bool(groups.get("year")))
    step = direction(groups.get("which") or "this")
    if step:
        beyond = [day for day in days if (day - now).days * step > 0]
        return Reading(by_lean(beyond, now, "nearest")[:1], grain)
    around = [day for day in days if day < now][-1:] + [day for day in days if day >= now][:1]
    ranked = by_lean(around, now, source.lean)
    if groups.get("which") and source.lean == "nearest":
        ranked = tuple(day for day in days if day.year == now.year)
    return Reading(ranked, grain)


def _years(match: re.Match[str], source: Source) -> range:
    year = _year(match, source)
    # Four years each way reach a 29 February.
    return range(year, year + 1) if year else range(source.today.year - 4, source.today.year + 5)


def _on(match: re.Match[str], source: Source, month: int, day: int) -> Reading:
    days = existing((year, month, day) for year in _years(match, source))
    return _annual(match, source, days, "day")


@forms(
    rf"{_M}(?:\.?,? (?:the )?|\.? ?[/.-] ?)?{_D}\b{_IN_YEAR}",
    rf"(?:the )?{_D}(?:(?: day)? of |\.? | ?[/.-] ?)?{_M}{_IN_YEAR}",
    rf"{_D}(?P<gap>[/.-]?){_M}(?P=gap)(?P<year>\d{{4}}|\d\d)\b",
    rf"{_M}(?P<gap>[/.-]){_D}(?P=gap)(?P<year>\d{{4}}|\d\d)\b",
    rf"(?P<year>\d{{4}})(?:[/.-]|,? ){_M}(?:[/.-]|\.? ){_D}\b",
    rf"(?P<year>\d{{4}})[/.-]{_D}[/.-]{_M}",
)
def _day_and_month(match: re.Match[str], source: Source) -> Reading | None:
    verb = match["month"] in _ALSO_WORDS and not source.capitalised(match.start("month"))
    spelled = match["day"][0].isalpha()
    day_first = match.start("day") < match.start("month")
    if _COUNTED.match(source.text, match.end()) or number(match["day"]) not in range(1, 32):
        return None
    if not match["year"] and " of " not in match[0]:
        opens = source.text[match.start("month") :].startswith("may") and match.start() == 0
        cued = source.follows(match.start(), _CUES)
        if (verb or (spelled and (day_first or opens))) and not source.closes(match.end()):
            if spelled or not cued:
                return None
        elif verb and not cued and source.follows(match.start(), "i|we|you|they|he|she|it|or"):
            return None
    return _on(match, source, MONTHS[match["month"]], number(match["day"]))


@forms(
    r"(?P<year>[12]\d{3})(?P<gap>[/.-])(?P<month>[01]?\d)(?P=gap)(?P<day>[0-3]?\d)"
    r"(?:t\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)?)?(?!\w|[/.-]\d)"
)
def _year_first(match: re.Match[str], source: Source) -> Reading:
    return _on(match, source, int(match["month"]), int(match["day"]))


@forms(
    rf"(?P<a>[0-3]?\d)(?P<gap>[/.-])(?P<b>[0-3]?\d)(?:(?P=gap)|, ?)(?P<year>{YEAR}){_NUMBER_ENDS}",
    rf"(?P<a>[0-3]?\d)(?P<gap>[/-])(?P<b>[0-3]?\d)(?P=gap)(?P<year>\d\d){_NUMBER_ENDS}",
    rf"(?P<a>[0-3]?\d)(?P<gap>[/.-])(?P<b>[0-3]?\d)(?P<year>){_NUMBER_ENDS}",
)
def _in_figures(match: re.Match[str], source: Source) -> Reading | None:
    a, b, start = int(match["a"]), int(match["b"]), match.start()
    orders = {(m, d) for m, d in ((a, b), (b, a)) if 1 <= m <= 12 and 1 <= d <= 31}
    if not match["year"]:
        # Without a year it may as well be a fraction, a score, a range or a version.
        if match["gap"] != "/":
            sure = (
                source.follows(start, "on") and len(match["b"]) == 2 and source.closes(match.end())
            )
        elif source.follows(start, rf"{_CUES}|{_MOVES}|{WEEKDAY},?"):
            sure = True
        else:
            padded = match["a"][0] == "0" or match["b"][0] == "0"
            scored = source.follows(start, "scored?|rated?|got|an?|it") or match[0] == "24/7"
            sure = padded or (len(orders) == 1 and a != b and not scored)
        if not sure or source.text.startswith(" of ", match.end()):
            return None
    if len(orders) == 1:
        return _on(match, source, *orders.pop())
    return Reading(assumption="it could be day first or month first") if orders else None


@forms(rf"(?:(?P<which>{WHICH}) |(?P<part>early|mid|late)(?:-| ))?{_M}{_IN_YEAR}(?!')")
def _month(match: re.Match[str], source: Source) -> Reading | None:
    name, start = match["month"], match.start()
    capital, closed = source.capitalised(match.start("month")), source.closes(match.end())
    if not _year(match, source) and (name in _ALSO_NAMES or len(name) == 3):
        cues = rf"{_MONTH_CUES}|{_MOVES}|(?:end|start|beginning|middle|week|day|as|starting) of"
        cued = match["which"] or match["part"] or source.follows(start, cues)
        ranged = source.follows(start, rf"from|{MONTH} (?:to|and|or)") and closed
        if not (cued or ranged) or (name in _ALSO_WORDS and not capital and not closed):
            return None
        if name == "may" and not capital and match["which"]:
            return None
    days = [date(year, MONTHS[name], 1) for year in _years(match, source)]
    return _annual(match, source, days, "month")


@forms(rf"q(?P<quarter>[1-4])\b{_IN_YEAR}")
def _quarter(match: re.Match[str], source: Source) -> Reading | None:
    if not (source.follows(match.start(), f"{_MONTH_CUES}|{_MOVES}|of") or match["year"]):
        return None
    days = [date(year, int(match["quarter"]) * 3 - 2, 1) for year in _years(match, source)]
    return _annual(match, source, days, "quarter") if source.closes(match.end()) else None


@forms(rf"(?P<year>(?:19|20)\d\d){_NUMBER_ENDS}")
def _year_alone(match: re.Match[str], source: Source) -> Reading | None:
    cued = source.follows(match.start(), f"{_MONTH_CUES}|(?:end|start|beginning) of")
    if not cued or not source.closes(match.end()):
        return None
    return Reading((date(int(match["year"]), 1, 1),), "year", absolute=True)


@forms(rf"(?P<the>the )?{_D}\b(?![/.:-]\d)")
def _day_of_month(match: re.Match[str], source: Source) -> Reading | None:
    ordinal, figures = re.fullmatch(ORDINAL, match["day"]), match["day"][0].isdigit()
    cued = source.follows(match.start(), f"{_CUES}|{_MOVES}")
    if source.follows(match.start(), rf"{WEEKDAY}[.,]?"):
        sure = match["the"] or ordinal or number(match["day"]) > 12  # "Friday 5" may be an hour.
    elif match["the"]:
        sure = (ordinal and figures) or (cued and (ordinal or figures))
    else:
        sure = cued and ordinal and figures
    if not sure:
        return None
    if not source.closes(match.end()) or re.match(r" (of|to)\b", source.text[match.end() :][:4]):
        return None
    # Fourteen months each way reach any weekday that is named beside it.
    months = (shift(source.today, step, "month") for step in range(-14, 15))
    days = existing((month.year, month.month, number(match["day"])) for month in months)
    return Reading(source.likeliest(days)) if days else None


@forms(rf"(?:(?P<which>{WHICH}) )?(?P<name>{'|'.join(HOLIDAYS)})\b{_IN_YEAR}")
def _holiday(match: re.Match[str], source: Source) -> Reading | None:
    dated = match["which"] or _year(match, source)
    cued = source.follows(match.start(), f"{_CUES}|{_MOVES}|for|at|over|is|was|back")
    if not dated and not (cued and source.closes(match.end())):
        return None  # "A Christmas tree" and "loves Halloween" name no day.
    key = next(key for key in HOLIDAYS if compiled(key).fullmatch(match["name"]))
    found = _annual(match, source, [HOLIDAYS[key](year) for year in _years(match, source)], "day")
    return Reading(
        found.days, assumption="the US holiday is meant" if key in UNITED_STATES else None
    )
