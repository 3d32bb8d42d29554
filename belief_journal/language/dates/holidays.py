"""Days that have names."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date

from dateutil.easter import easter

from belief_journal.language.dates.arithmetic import nth_weekday, shift

InYear = Callable[[int], date]


def _fixed(month: int, day: int) -> InYear:
    return lambda year: date(year, month, day)


def _floating(month: int, weekday: int, nth: int, days_after: int = 0) -> InYear:
    return lambda year: shift(nth_weekday(year, month, weekday, nth), days_after, "day")


def _from_easter(days: int) -> InYear:
    return lambda year: shift(easter(year), days, "day")


# Keys are patterns. A name comes before any shorter name that it starts with.
SAME_EVERYWHERE: dict[str, InYear] = {
    "new year'?s? eve": _fixed(12, 31),
    "new year'?s? day|new year's": _fixed(1, 1),
    "(?:(?:saint|st\\.?) )?valentine'?s? day": _fixed(2, 14),
    "international women'?s day": _fixed(3, 8),
    "(?:saint|st\\.?) patrick'?s? day": _fixed(3, 17),
    "april fool'?s?'?(?: day)?": _fixed(4, 1),
    "earth day": _fixed(4, 22),
    "may day|international workers'? day": _fixed(5, 1),
    "juneteenth": _fixed(6, 19),
    "bastille day": _fixed(7, 14),
    "canada day": _fixed(7, 1),
    "halloween": _fixed(10, 31),
    "bonfire night|guy fawkes (?:night|day)": _fixed(11, 5),
    "anzac day": _fixed(4, 25),
    "australia day": _fixed(1, 26),
    "all saints'? day": _fixed(11, 1),
    "(?:christmas|xmas) eve": _fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "mardi gras|shrove tuesday": _from_easter(-47),
    "ash wednesday": _from_easter(-46),
    "palm sunday": _from_easter(-7),
    "good friday": _from_easter(-2),
    "easter monday": _from_easter(1),
    "easter(?: sunday| day)?": _from_easter(0),
    "black friday": _floating(11, 3, 4, days_after=1),
    "cyber monday": _floating(11, 3, 4, days_after=4),
}
UNITED_STATES: dict[str, InYear] = {
    "(?:martin luther king|mlk)(?: jr\\.?)? day": _floating(1, 0, 3),
    "president'?s'? day": _floating(2, 0, 3),
    "mother'?s'? day": _floating(5, 6, 2),
    "memorial day": _floating(5, 0, -1),
    "father'?s'? day": _floating(6, 6, 3),
    "independence day": _fixed(7, 4),
    "labou?r day": _floating(9, 0, 1),
    "columbus day": _floating(10, 0, 2),
    "veteran'?s'? day": _fixed(11, 11),
    "thanksgiving(?: day)?": _floating(11, 3, 4),
}
HOLIDAYS = SAME_EVERYWHERE | UNITED_STATES
