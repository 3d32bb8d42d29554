"""Finds dates in English text, and pins them to the calendar as of when the text was said."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime

from belief_journal.language.dates.arithmetic import Grain, Lean, last_day
from belief_journal.language.dates.phrases import read
from belief_journal.language.dates.reading import Reading, Source

__all__ = ["DateMention", "Lean", "find_dates"]

_WORD_START = re.compile(r"(?<![\w$€£#@/])(?<![$€£]\s)(?<!\d[.:,-])[a-z\d]")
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
    source = Source(text, said_at.date(), lean)
    mentions: list[DateMention] = []
    position = 0
    while word := _WORD_START.search(source.text, position):
        found = read(source, word.start())
        if found is None:
            position = word.end()
            continue
        found = _glossed(found, source.text)
        position = found.end
        if not source.follows(word.start(), "every|each|every other"):
            mentions.append(_mention(word.start(), found))
    return mentions


def _glossed(found: Reading, text: str) -> Reading:
    """A gloss after the words says what they meant when they were said, so it overrides them."""
    match = _GLOSS.match(text, found.end)
    if match is None or found.absolute:
        return found
    try:
        day = date(int(match["year"]), int(match["month"] or 1), int(match["day"] or 1))
    except ValueError:
        return found
    grain: Grain = "day" if match["day"] else "month" if match["month"] else "year"
    if not match["day"] and grain != found.grain:
        return found
    return Reading((day,), _GRAINS.get(match["grain"], grain), absolute=True, end=match.end())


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
    )
