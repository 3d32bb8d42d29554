"""Text that remembers where in a sentence each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import regex

from belief_journal.language.clauses import Clause, parse
from belief_journal.language.gist import Gist
from belief_journal.language.summarising import gist
from belief_journal.language.token import Token
from belief_journal.language.tokens import tokenize

Span = tuple[int, int]


@dataclass(frozen=True)
class Excerpt:
    """It is sliced and joined as text is, so its references can point at the speaker's words."""

    text: str
    origins: tuple[Span | None, ...]

    @classmethod
    def of(cls, sentence: str) -> Excerpt:
        return cls(sentence, tuple((at, at + 1) for at in range(len(sentence))))

    def __getitem__(self, part: slice) -> Excerpt:
        return Excerpt(self.text[part], self.origins[part])

    def __add__(self, other: Excerpt | str) -> Excerpt:
        if isinstance(other, str):
            return Excerpt(self.text + other, self.origins + (None,) * len(other))
        return Excerpt(self.text + other.text, self.origins + other.origins)

    def __radd__(self, other: str) -> Excerpt:
        return Excerpt(other + self.text, (None,) * len(other) + self.origins)

    def __bool__(self) -> bool:
        return bool(self.text)

    def group(self, match: re.Match[str], name: str | int = 0) -> Excerpt:
        return self[match.start(name) : match.end(name)]

    def strip(self, characters: str = " ,;:-–—") -> Excerpt:
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : len(self.text.rstrip(characters))]

    def sub(
        self, pattern: re.Pattern[str] | regex.Pattern[str], new: str | Callable[[str], str]
    ) -> Excerpt:
        """Each replacement stands for the whole of what it replaces."""
        texts, origins, done = list[str](), list[Span | None](), 0
        for match in pattern.finditer(self.text):
            text = new if isinstance(new, str) else new(match[0])
            texts += (self.text[done : match.start()], text)
            origins += (
                *self.origins[done : match.start()],
                *[self.origin(*match.span())] * len(text),
            )
            done = match.end()
        return Excerpt("".join(texts), tuple(origins)) + self[done:] if texts else self

    def origin(self, start: int = 0, end: int | None = None) -> Span | None:
        """Where in the sentence this part lies. None if all of it was put in."""
        spans = [span for span in self.origins[start:end] if span]
        return (min(spans)[0], max(spans)[1]) if spans else None

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def clause(self) -> Clause:
        return parse(self.tokens)

    @cached_property
    def gist(self) -> Gist:
        return gist(self.clause, self.tokens)
