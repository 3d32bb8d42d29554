"""Finds dates in English text, and pins them to the calendar as of when the text was said."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date, datetime

from belief_journal.language.dates.arithmetic import Grain, Lean, last_day
from belief_journal.language.dates.holidays import HOLIDAYS
from belief_journal.language.dates.phrases import read
from belief_journal.language.dates.reading import Reading, Utterance
from belief_journal.language.dates.vocabulary import (
    CARDINALS,
    CUES,
    MONTHS,
    ORDINALS,
    UNITS,
    WEEKDAYS,
    WHICH,
    compiled,
)
from belief_journal.language.patterns import any_of

__all__ = ["DateMention", "Lean", "find_dates"]

_WORD_START = re.compile(r"(?<![\w$€£#@/])(?<![$€£]\s)(?<!\d[.:,-])[a-z\d]")
# Trying every form at every word is slow. Each date holds a cue, and begins with one or an opener.
_CUES = any_of([*MONTHS, *WEEKDAYS, *UNITS, *ORDINALS, *CUES])
_CUE = compiled(rf"\d|\b(?:{_CUES}s?\b|{'|'.join(HOLIDAYS)})")
_OPENER = compiled(
    rf"{_CUE.pattern}|(?:{any_of(CARDINALS)}|{WHICH}|the|that|in|within|an?|couple|few|several|many"
    r"|some|early|mid|late|end|start|beginning|middle|final|close|q[1-4])\b"
)
_REACH = 40
_GLOSS = re.compile(
    r" (?P<open>\((?:about |(?P<grain>weekend|week|quarter) of )?)?"
    r"(?P<year>[12]\d{3})(?:-(?P<month>\d\d)(?:-(?P<day>\d\d))?)?(?(open)\)|(?<=-\d\d-\d\d)(?!\w))"
)
_GRAINS: dict[str, Grain] = {"weekend": "weekend", "week": "week", "quarter": "quarter"}


@dataclass(frozen=True, kw_only=True)
class DateMention:
    """A date in a text. For a period ("next week"), `day` is its first day."""

    start: int
    end: int
    day: date | None
    """None where it is a date but cannot be pinned: "03/04", "the other day"."""
    last_day: date | None = None
    grain: Grain = "day"
    other_day: date | None = None
    """The next likeliest meaning, where there are two."""
    assumption: str | None = None
    approximate: bool = False
    absolute: bool = False
    """Whether the words mean the same whenever they are read."""
    repeats: Grain | None = None
    """How often the same words fit: "Friday" each week, "3 March" each year."""

    @property
    def gloss(self) -> str:
        """What to write after the words so that they keep their meaning. It reads back the same."""
        if self.day is None:
            return ""
        if self.grain == "day":
            return f"(about {self.day})" if self.approximate else str(self.day)
        if self.grain in _GRAINS:
            return f"({self.grain} of {self.day})"
        return f"({self.day.isoformat()[: 7 if self.grain == 'month' else 4]})"


def find_dates(text: str, said_at: datetime, *, lean: Lean = "nearest") -> list[DateMention]:
    """The dates in the text, in order. `said_at` is in the speaker's zone.

    `lean` chooses between last Friday and next Friday for a bare "Friday". What recurs ("every
    Friday") is not a date.
    """
    said = Utterance(text, said_at.date(), lean)
    mentions: list[DateMention] = []
    position, cue = 0, _CUE.search(said.text)
    while cue and (word := _WORD_START.search(said.text, max(position, cue.start() - _REACH))):
        if word.start() > cue.start():
            position, cue = word.start(), _CUE.search(said.text, word.start())
            continue
        found = read(said, word.start()) if _OPENER.match(said.text, word.start()) else None
        if found is None:
            position = word.end()
            continue
        found = _glossed(found, said.text)
        position = found.end
        if not said.follows(word.start(), "every|each|every other"):
            mentions.append(_mention(word.start(), found))
    return mentions


def _glossed(found: Reading, text: str) -> Reading:
    """A gloss after the words says what they meant when they were said, so it overrides them."""
    match = _GLOSS.match(text, found.end)
    if match is None:
        return found
    if found.absolute:
        agrees = found.days and match[0] == f" {found.days[0]}"
        return replace(found, end=match.end()) if agrees else found
    try:
        day = date(int(match["year"]), int(match["month"] or 1), int(match["day"] or 1))
    except ValueError:
        return found
    grain: Grain = "day" if match["day"] else "month" if match["month"] else "year"
    if not match["day"] and grain != found.grain:
        return found
    if found.grain in ("month", "year") and day.day == 1:
        grain = found.grain  # An onset is glossed with its first day.
    grain, vague = _GRAINS.get(match["grain"], grain), "about" in match[0]
    return Reading((day,), grain, approximate=vague, absolute=True, end=match.end())


def _mention(start: int, found: Reading) -> DateMention:
    # The calendar ends in 9999, and a period must end inside it.
    day, other, *_ = (*(day for day in found.days if day.year < 9999), None, None)
    return DateMention(
        start=start,
        end=found.end,
        day=day,
        last_day=day and last_day(day, found.grain),
        grain=found.grain,
        other_day=other,
        assumption=found.assumption,
        approximate=found.approximate,
        absolute=found.absolute,
        repeats=None if found.absolute else found.repeats,
    )
