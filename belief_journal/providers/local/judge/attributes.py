"""The table of attributes that have one value at a time: the built-in rows, then the host's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar, get_args

import msgspec
from django.core.exceptions import ImproperlyConfigured

from belief_journal.providers.local.judge import vocabulary
from belief_journal.providers.local.judge.frames import Keys, Token
from belief_journal.providers.local.judge.inflection import as_verb
from belief_journal.providers.local.judge.tokens import tokenize
from belief_journal.providers.local.judge.values import ARTICLES, OWN, SORTS

T = TypeVar("T")
Wordings = tuple[Annotated[str, msgspec.Meta(pattern=r"\w")], ...]
Role = Literal["verbs", "verbs_of_things", "changes", "ends", "converses"]


class Row(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The ways to state an attribute. docs/how-to/judges.md describes each field."""

    nouns: Wordings = ()
    verbs: Wordings = ()
    verbs_of_things: Wordings = ()
    changes: Wordings = ()
    ends: Wordings = ()
    converses: Wordings = ()
    values: frozenset[str] = frozenset({"name", "time", "amount", "literal", "kind", "word"})
    details: Wordings = ()
    mutual: bool = False
    permanent: bool = False
    needs_change: bool = False


class Attribute(NamedTuple):
    name: str
    row: Row
    role: Role = "verbs"


class Predicates(Generic[T]):
    """Finds the listed wordings with which a predicate begins, whatever its articles."""

    def __init__(self) -> None:
        self._by_verb: dict[str, list[tuple[Keys, T]]] = defaultdict(list)

    @staticmethod
    def of(**wordings: str) -> Predicates[str]:
        """From each meaning's wordings, as a list that commas separate."""
        predicates = Predicates[str]()
        for meaning, listed in wordings.items():
            for wording in vocabulary.items(listed):
                predicates.add(wording, meaning)
        return predicates

    def add(self, wording: str, meaning: T) -> None:
        verb, _, rest = wording.lower().partition(" ")
        keys = tuple(t.key for t in tokenize(rest) if t.word not in ARTICLES | OWN)
        listed = self._by_verb[as_verb(verb)[0]]
        listed.append((keys, meaning))
        listed.sort(key=lambda item: -len(item[0]))

    def matches(self, verb: str, rest: Sequence[Token]) -> Iterator[tuple[T, list[Token]]]:
        """Each meaning, longest wording first, with the tokens that follow the wording."""
        places = [i for i, token in enumerate(rest) if token.word not in ARTICLES | OWN]
        keys = tuple(rest[i].key for i in places)
        for wording, meaning in self._by_verb.get(verb, ()):
            if keys[: len(wording)] == wording:
                yield meaning, list(rest[places[len(wording) - 1] + 1 if wording else 0 :])


class Table:
    def __init__(self, setting: Mapping[str, Any]) -> None:
        rows = msgspec.convert(vocabulary.load("attributes"), dict[str, list[Row]])
        for noun in vocabulary.SINGLE_NOUNS:
            sorts = Row().values - {"word", "kind"} | {"place", "colour"}
            rows.setdefault(noun, []).append(Row(nouns=(noun,), values=sorts))
        for name, given in setting.items():
            if given is not None:
                rows.setdefault(name, []).append(_host_row(name, given))
            elif rows.pop(name, None) is None:
                raise ImproperlyConfigured(
                    f"{_where(name)}: None removes an attribute, and there is none of this name."
                )

        self.predicates = Predicates[Attribute]()
        self.sorts = {n: frozenset().union(*(row.values for row in rows[n])) for n in rows}
        self.mutual = {name for name in rows if any(row.mutual for row in rows[name])}
        self.wordings: dict[str, list[str]] = defaultdict(list)
        self._nouns: dict[Keys, list[Attribute]] = defaultdict(list)
        listed = [(name, row) for name in rows for row in rows[name]]
        for name, row in listed:
            self.wordings[name] += (*row.nouns, *row.verbs, *row.changes, *row.ends, *row.converses)
            for noun in row.nouns:
                self._nouns[tuple(t.key for t in tokenize(noun))].append(Attribute(name, row))
            for role in get_args(Role):
                for wording in getattr(row, role):
                    self.predicates.add(wording, Attribute(name, row, role))

    def named_by(self, tokens: Sequence[Token]) -> Iterator[tuple[Attribute, list[Token]]]:
        """Each attribute whose noun ends the tokens, with the tokens before the noun."""
        keys = tuple(token.key for token in tokens)
        for start in range(len(keys)):
            for attribute in self._nouns.get(keys[start:], ()):
                yield attribute, list(tokens[:start])


def _where(name: str) -> str:
    return f"BELIEF_JOURNAL['SINGLE_VALUED'][{name!r}]"


def _host_row(name: str, given: Any) -> Row:
    where = _where(name)
    try:
        row = msgspec.convert(given, Row)
    except msgspec.ValidationError as error:
        raise ImproperlyConfigured(f"{where}: {error}") from None
    if unknown := row.values - SORTS:
        raise ImproperlyConfigured(
            f"{where}: values has no sort {min(unknown)!r}. Use any of {', '.join(sorted(SORTS))}."
        )
    return msgspec.structs.replace(row, nouns=row.nouns or (name,))
