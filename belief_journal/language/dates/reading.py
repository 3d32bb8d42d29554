"""What a date phrase is read from, and what it is read as."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from belief_journal.language.dates.arithmetic import Grain, Lean, by_lean
from belief_journal.language.dates.vocabulary import CLOSED, compiled

# Unlike str.lower, this never changes a text's length, so offsets carry over.
_FOLD = str.maketrans(string.ascii_uppercase + "’–", string.ascii_lowercase + "'-")


@dataclass(frozen=True)
class Reading:
    """The days that a phrase may mean, likeliest first. None at all if it cannot be pinned."""

    days: tuple[date, ...] = ()
    grain: Grain = "day"
    assumption: str | None = None
    approximate: bool = False
    absolute: bool = False
    names_a_week: bool = False
    """Whether a weekday beside the phrase picks a day of that week: "Monday in two weeks"."""
    repeats: Grain | None = None
    """How often the same words fit: "Friday" each week, "3 March" each year."""
    end: int = 0


@dataclass
class Utterance:
    """A text, and the day on which it was said."""

    written: str
    today: date
    lean: Lean
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = self.written.translate(_FOLD)

    def follows(self, position: int, words: str) -> bool:
        """Whether one of the `|`-separated words comes just before the position."""
        before = self.text[max(0, position - 24) : position]
        return bool(re.search(rf"\b(?:{words})[\s-]{{1,4}}$", before))

    def closes(self, position: int) -> bool:
        return bool(CLOSED.match(self.text, position))

    def capitalised(self, position: int) -> bool:
        return self.written[position].isupper()

    def likeliest(self, days: list[date]) -> tuple[date, ...]:
        return by_lean(days, self.today, self.lean)


Reader = Callable[[re.Match[str], Utterance], Reading | None]


class Forms(list[tuple[re.Pattern[str], Reader]]):
    """Ways of writing a date: each a pattern, and the function that reads a match of it."""

    def __call__(self, *patterns: str) -> Callable[[Reader], Reader]:
        def register(reader: Reader) -> Reader:
            self.extend((compiled(pattern), reader) for pattern in patterns)
            return reader

        return register
