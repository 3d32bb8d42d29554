"""Lists of the ways to word a predicate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from belief_journal.language.inflection import as_verb
from belief_journal.language.lexicon import ARTICLES, OWN, meanings
from belief_journal.language.token import Keys, Token
from belief_journal.language.tokens import tokenize

T = TypeVar("T")
_LEFT_OUT = ARTICLES | OWN | {"my", "our"}


class Predicates(Generic[T]):
    """Finds the listed wordings with which a predicate begins, whatever its articles."""

    def __init__(self) -> None:
        self._by_verb: dict[str, list[tuple[Keys, T]]] = defaultdict(list)

    @staticmethod
    def of(**wordings: str) -> Predicates[str]:
        """From each meaning's wordings, as a list that commas separate."""
        predicates = Predicates[str]()
        for meaning, listed in wordings.items():
            for wording in meanings.items(listed):
                predicates.add(wording, meaning)
        return predicates

    def add(self, wording: str, meaning: T) -> None:
        verb, _, rest = wording.lower().partition(" ")
        keys = tuple(t.key for t in tokenize(rest) if t.word not in _LEFT_OUT)
        listed = self._by_verb[as_verb(verb)[0]]
        listed.append((keys, meaning))
        listed.sort(key=lambda item: -len(item[0]))

    def matches(self, verb: str, rest: Sequence[Token]) -> Iterator[tuple[T, list[Token]]]:
        """Each meaning, longest wording first, with the tokens that follow the wording."""
        kept = [i for i, token in enumerate(rest) if token.word not in _LEFT_OUT]
        keys = tuple(rest[i].key for i in kept)
        for wording, meaning in self._by_verb.get(verb, ()):
            if keys[: len(wording)] == wording:
                yield meaning, list(rest[kept[len(wording) - 1] + 1 if wording else 0 :])
