"""The dates, times, amounts and codes in a clause, and whether two clauses give different ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from belief_journal.language import lexicon
from belief_journal.language.quantities import weekday_of
from belief_journal.language.token import Token

_OF_A_DATE = ("relative", "period", "year", "month", "day", "weekday")
_AS_THEY_ARE = ("clock", "email", "url", "phone", "rate", "weekdays", "ordinal")
MONEY = lexicon.word_set("dollar euro pound quid yen rupee")
# A bare "10" can be an hour, a version or a telephone number, and "the 3rd" a day.
_MAY_STAND_FOR = {
    frozenset(pair.split())
    for pair in ("number clock", "number code", "number phone", "ordinal date", "weekdays date")
}


class Measure(NamedTuple):
    sort: str
    key: str
    unit: str = ""
    parts: tuple[tuple[str, str], ...] = ()
    """For a date, each part that it names."""


def measures_of(tokens: Sequence[Token]) -> list[Measure]:
    return list(_measures(tokens))


def amounts(measures: Sequence[Measure]) -> list[Measure]:
    """Those that do not say when."""
    return [measure for measure in measures if measure.sort not in ("date", "clock", "weekdays")]


def _measures(tokens: Sequence[Token]) -> Iterator[Measure]:
    date: dict[str, str] = {}
    for at, token in enumerate([*tokens, Token("", "")]):
        if token.sort in _OF_A_DATE:
            date[token.sort] = token.key
            continue
        if date:
            weekday = weekday_of(date)
            yield Measure("date", "", parts=tuple((date | {"weekday": weekday or ""}).items()))
            date = {}
        if token.sort == "number":
            unit = next((t.key for t in tokens[at + 1 : at + 2] if not t.sort), "")
            unit = "" if unit in lexicon.FUNCTION_WORDS else "money" if unit in MONEY else unit
            yield Measure("number", token.key, unit)
        elif token.sort == "code" and any(map(str.isdigit, token.key)):
            yield Measure("code", token.key, re.sub(r"[\d.]+", "", token.key).lstrip("v"))
        elif token.sort in _AS_THEY_ARE:
            yield Measure(token.sort, token.key)


def are_comparable(a: Measure, b: Measure) -> bool:
    if a.sort != b.sort:
        return frozenset({a.sort, b.sort}) in _MAY_STAND_FOR and not (a.unit or b.unit)
    return a.unit == b.unit or not (a.unit and b.unit)


def are_equal(a: Measure, b: Measure) -> bool:
    if a.sort == b.sort == "date":
        theirs = dict(b.parts)
        shared = [key == theirs[sort] for sort, key in a.parts if key and theirs.get(sort)]
        return all(shared) if shared else a.parts == b.parts
    return a.key.removesuffix(":00").lstrip("v") == b.key.removesuffix(":00").lstrip("v")


def differ(old: Sequence[Measure], new: Sequence[Measure]) -> bool:
    """Whether one of the new measures takes the place of an old one."""
    for measure in new:
        rivals = [other for other in old if are_comparable(measure, other)]
        if rivals and not any(are_equal(measure, other) for other in rivals):
            return True
    return False


def agree(old: Sequence[Measure], new: Sequence[Measure]) -> bool:
    """Whether they have a measure in common."""
    return any(are_comparable(a, b) and are_equal(a, b) for a in old for b in new)
