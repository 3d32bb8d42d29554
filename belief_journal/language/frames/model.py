"""The values that a statement is parsed into."""

from __future__ import annotations

from typing import NamedTuple

from belief_journal.language.clauses import Change, Mood, Scope
from belief_journal.language.token import Keys, Token


class Phrase(NamedTuple):
    """A value, without its articles."""

    tokens: tuple[Token, ...] = ()
    keys: Keys = ()
    determiner: str = ""
    sorts: frozenset[str] = frozenset()
    """What it could be: "name", "place", "time", "amount", a kind such as "colour"."""


class Frame(NamedTuple):
    """One thing that a statement says: an owner stands in a relation to a value."""

    owner: Keys
    relation: str
    value: Phrase = Phrase()
    scopes: tuple[Scope, ...] = ()
    details: tuple[Scope, ...] = ()
    """What it adds without limiting itself: since when, why, instead of what."""
    negated: bool = False
    mood: Mood = "fact"
    change: Change = ""
    single: frozenset[str] = frozenset()
    """The sorts of value of which the relation has one at a time."""
    also: bool = False
    only: bool = False
    loose: bool = False
    """The wording leaves room for a second value: "is a teacher", unlike "works as a teacher"."""
