"""The values that a statement is parsed into."""

from __future__ import annotations

from typing import Literal, NamedTuple

Keys = tuple[str, ...]


class Token(NamedTuple):
    word: str
    """As written, in lower case."""
    key: str
    """The spelling that it shares with its inflections and synonyms."""
    sort: str = ""
    """Empty for a word; otherwise "number", "month", "email", "mark" and so on."""
    capital: bool = False
    plural: bool = False
    first: bool = False
    """It opens the statement, so a capital does not show that it is a name."""


class Phrase(NamedTuple):
    """A value, without its articles."""

    tokens: tuple[Token, ...] = ()
    keys: Keys = ()
    determiner: str = ""
    sorts: frozenset[str] = frozenset()
    """What it could be: "name", "place", "time", "amount", a kind such as "colour"."""


class Scope(NamedTuple):
    """A limit on where, when or for what a frame holds: "for scripts", "on Mondays"."""

    link: str
    keys: Keys


Mood = Literal["fact", "past", "former", "future", "maybe"]
"""`former` is "used to", which unlike `past` says that it has ended."""

Change = Literal["", "now", "event"]
"""How a change is announced: by an adverb ("now", "no longer") or by a verb ("moved", "quit")."""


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


class Reading(NamedTuple):
    """All that the judge understood of one claim."""

    frames: tuple[Frame, ...] = ()
    implied: tuple[Frame, ...] = ()
    meaning: frozenset[object] = frozenset()
    """Equal for two claims that say the same."""
    terms: frozenset[str] = frozenset()
    lifetime: int | None = None
    """For how many days its words keep their meaning: "tomorrow" does not last."""
    year: int | None = None
    """The earliest year that it mentions."""
