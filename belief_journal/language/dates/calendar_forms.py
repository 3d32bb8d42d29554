"""Dates given by their place in the calendar: "3 March", "2027-03-03", "the 3rd", "Easter"."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date

from belief_journal.language.dates.arithmetic import Grain, by_lean, existing, first_day, shift
from belief_journal.language.dates.holidays import HOLIDAYS, UNITED_STATES
from belief_journal.language.dates.reading import Forms, Reading, Utterance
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
    compiled,
    direction,
    number,
    year_number,
)
from belief_journal.language.patterns import any_of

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


def _year(match: re.Match[str], said: Utterance) -> int | None:
    groups = match.groupdict()
    if groups.get("which_year"):
        return said.today.year + direction(groups["which_year"])
    return year_number(groups["year"], said.today.year) if groups.get("year") else None


def _annual(match: re.Match[str], said: Utterance, days: list[date], grain: Grain) -> Reading:
    """Chooses among the yearly returns of a day or period."""
    now, groups = first_day(said.today, grain), match.groupdict()
    if _year(match, said):
        return Reading(tuple(days), grain, absolute=bool(groups.get("year")))
    step = direction(groups.get("which") or "this")
    if step:
        beyond = [day for day in days if (day - now).days * step > 0]
        return Reading(by_lean(beyond, now, "nearest")[:1], grain)
    around = [day for day in days if day < now][-1:] + [day for day in days if day >= now][:1]
    ranked = by_lean(around, now, said.lean)
    if groups.get("which") and said.lean == "nearest":
        ranked = tuple(day for day in days if day.year == now.year)
    return Reading(ranked, grain, repeats=None if groups.get("which") else "year")


def _years(match: re.Match[str], said: Utterance) -> range:
    year = _year(match, said)
    # Four years each way reach a 29 February.
    return range(year, year + 1) if year else range(said.today.year - 4, said.today.year + 5)


def _on(match: re.Match[str], said: Utterance, month: int, day: int) -> Reading:
    days = existing((year, month, day) for year in _years(match, said))
    return _annual(match, said, days, "day")


@forms(
    rf"{_M}(?:\.?,? (?:the )?|\.? ?[/.-] ?)?{_D}\b{_IN_YEAR}",
    rf"(?:the )?{_D}(?:(?: day)? of |\.? | ?[/.-] ?)?{_M}{_IN_YEAR}",
    rf"{_D}(?P<gap>[/.-]?){_M}(?P=gap)(?P<year>\d{{4}}|\d\d)\b",
    rf"{_M}(?P<gap>[/.-]){_D}(?P=gap)(?P<year>\d{{4}}|\d\d)\b",
    rf"(?P<year>\d{{4}})(?:[/.-]|,? ){_M}(?:[/.-]|\.? ){_D}\b",
    rf"(?P<year>\d{{4}})[/.-]{_D}[/.-]{_M}",
)
def _day_and_month(match: re.Match[str], said: Utterance) -> Reading | None:
    verb = match["month"] in _ALSO_WORDS and not said.capitalised(match.start("month"))
    spelled = match["day"][0].isalpha()
    day_first = match.start("day") < match.start("month")
    if _COUNTED.match(said.text, match.end()) or number(match["day"]) not in range(1, 32):
        return None
    if not match["year"] and " of " not in match[0]:
        opens = said.text[match.start("month") :].startswith("may") and match.start() == 0
        cued = said.follows(match.start(), _CUES)
        if (verb or (spelled and (day_first or opens))) and not said.closes(match.end()):
            if spelled or not cued:
                return None
        elif verb and not cued and said.follows(match.start(), "i|we|you|they|he|she|it|or"):
            return None
    return _on(match, said, MONTHS[match["month"]], number(match["day"]))


@forms(
    r"(?P<year>[12]\d{3})(?P<gap>[/.-])(?P<month>[01]?\d)(?P=gap)(?P<day>[0-3]?\d)"
    r"(?:t\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)?)?(?!\w|[/.-]\d)"
)
def _year_first(match: re.Match[str], said: Utterance) -> Reading:
    return _on(match, said, int(match["month"]), int(match["day"]))


@forms(
    rf"(?P<a>[0-3]?\d)(?P<gap>[/.-])(?P<b>[0-3]?\d)(?:(?P=gap)|, ?)(?P<year>{YEAR}){_NUMBER_ENDS}",
    rf"(?P<a>[0-3]?\d)(?P<gap>[/-])(?P<b>[0-3]?\d)(?P=gap)(?P<year>\d\d){_NUMBER_ENDS}",
    rf"(?P<a>[0-3]?\d)(?P<gap>[/.-])(?P<b>[0-3]?\d)(?P<year>){_NUMBER_ENDS}",
)
def _in_figures(match: re.Match[str], said: Utterance) -> Reading | None:
    a, b, start = int(match["a"]), int(match["b"]), match.start()
    orders = {(m, d) for m, d in ((a, b), (b, a)) if 1 <= m <= 12 and 1 <= d <= 31}
    if not match["year"]:
        # Without a year it may as well be a fraction, a score, a range or a version.
        if match["gap"] != "/":
            sure = (
                said.follows(start, "on")
                and len(match["a"]) == len(match["b"]) == 2
                and said.closes(match.end())
            )
        elif said.follows(start, rf"{_CUES}|{_MOVES}|{WEEKDAY},?"):
            sure = True
        else:
            padded = match["a"][0] == "0" or match["b"][0] == "0"
            scored = said.follows(start, "scored?|rated?|got|an?|it") or match[0] == "24/7"
            sure = padded or (len(orders) == 1 and a != b and not scored)
        if not sure or said.text.startswith(" of ", match.end()):
            return None
    if len(orders) == 1:
        return _on(match, said, *orders.pop())
    return Reading(assumption="it could be day first or month first") if orders else None


@forms(rf"(?:(?P<which>{WHICH}) |(?P<part>early|mid|late)(?:-| ))?{_M}{_IN_YEAR}(?!')")
def _month(match: re.Match[str], said: Utterance) -> Reading | None:
    name, start = match["month"], match.start()
    capital, closed = said.capitalised(match.start("month")), said.closes(match.end())
    if not _year(match, said) and (name in _ALSO_NAMES or len(name) == 3):
        cues = rf"{_MONTH_CUES}|{_MOVES}|(?:end|start|beginning|middle|week|day|as|starting) of"
        cued = match["which"] or match["part"] or said.follows(start, cues)
        ranged = said.follows(start, rf"from|{MONTH} (?:to|and|or)") and closed
        if not (cued or ranged) or (name in _ALSO_WORDS and not capital and not closed):
            return None
        if name == "may" and not capital and match["which"]:
            return None
    days = [date(year, MONTHS[name], 1) for year in _years(match, said)]
    return _annual(match, said, days, "month")


@forms(rf"q(?P<quarter>[1-4])\b{_IN_YEAR}")
def _quarter(match: re.Match[str], said: Utterance) -> Reading | None:
    if not (said.follows(match.start(), f"{_MONTH_CUES}|{_MOVES}|of") or match["year"]):
        return None
    days = [date(year, int(match["quarter"]) * 3 - 2, 1) for year in _years(match, said)]
    return _annual(match, said, days, "quarter") if said.closes(match.end()) else None


@forms(rf"(?P<year>(?:19|20)\d\d){_NUMBER_ENDS}")
def _year_alone(match: re.Match[str], said: Utterance) -> Reading | None:
    cued = said.follows(match.start(), f"{_MONTH_CUES}|(?:end|start|beginning) of")
    if not cued or not said.closes(match.end()):
        return None
    return Reading((date(int(match["year"]), 1, 1),), "year", absolute=True)


@forms(rf"(?P<the>the )?{_D}\b(?![/.:-]\d)")
def _day_of_month(match: re.Match[str], said: Utterance) -> Reading | None:
    ordinal, figures = re.fullmatch(ORDINAL, match["day"]), match["day"][0].isdigit()
    cued = said.follows(match.start(), f"{_CUES}|{_MOVES}")
    if said.follows(match.start(), rf"{WEEKDAY}[.,]?"):
        sure = match["the"] or ordinal or number(match["day"]) > 12  # "Friday 5" may be an hour.
    elif match["the"]:
        sure = (ordinal and figures) or (cued and (ordinal or figures))
    else:
        sure = cued and ordinal and figures
    if not sure:
        return None
    if not said.closes(match.end()) or re.match(r" (of|to)\b", said.text[match.end() :][:4]):
        return None
    # Fourteen months each way reach any weekday that is named beside it.
    months = (shift(said.today, step, "month") for step in range(-14, 15))
    days = existing((month.year, month.month, number(match["day"])) for month in months)
    return Reading(said.likeliest(days), repeats="month") if days else None


@forms(rf"(?:(?P<which>{WHICH}) )?(?P<name>{'|'.join(HOLIDAYS)})\b{_IN_YEAR}")
def _holiday(match: re.Match[str], said: Utterance) -> Reading | None:
    dated = match["which"] or _year(match, said)
    cued = said.follows(match.start(), f"{_CUES}|{_MOVES}|for|at|over|is|was|back")
    if not dated and not (cued and said.closes(match.end())):
        return None  # "A Christmas tree" and "loves Halloween" name no day.
    key = next(key for key in HOLIDAYS if compiled(key).fullmatch(match["name"]))
    found = _annual(match, said, [HOLIDAYS[key](year) for year in _years(match, said)], "day")
    return replace(found, assumption="the US holiday is meant") if key in UNITED_STATES else found
