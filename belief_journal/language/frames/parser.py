"""Reads a claim: its frames, what follows from them, and the meaning that restatements share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from belief_journal.language.clauses import Clause, Scope, clauses
from belief_journal.language.frames.attributes import Table
from belief_journal.language.frames.framing import frame
from belief_journal.language.frames.model import Frame, Phrase
from belief_journal.language.frames.owners import (
    Cast,
    is_identified,
    owner_keys,
    resolve_rest,
    resolve_speaker,
    resolve_subject,
)
from belief_journal.language.frames.predicates import ANY_HABIT, ATTITUDES, simplify
from belief_journal.language.frames.scopes import EMPLOYED_BY, WHEN
from belief_journal.language.frames.values import phrase
from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.summarising import gist
from belief_journal.language.token import Keys, Token
from belief_journal.language.tokens import tokenize

LONGEST_STATEMENT = 400
"""Longer text says too many things for one verdict to be safe, so it is not read."""

_SCHEDULED = word_set("meeting call appointment class workout flight session delivery shift")
_ENTAILS = {
    "love": (("like", False), ("dislike", True), ("hate", True)),
    "like": (("dislike", True), ("hate", True)),
    "hate": (("like", True), ("love", True), ("prefer", True)),
    "dislike": (("like", True), ("love", True), ("prefer", True)),
    "avoid": (("eat", True), ("drink", True), ("use", True)),
    "support": (("oppose", True),),
    "oppose": (("support", True),),
    "accept": (("reject", True),),
    "reject": (("accept", True),),
}


class Reading(NamedTuple):
    """All that was understood of one statement."""

    frames: tuple[Frame, ...] = ()
    implied: tuple[Frame, ...] = ()
    meaning: frozenset[object] = frozenset()
    """Equal for two statements that say the same."""
    terms: frozenset[str] = frozenset()
    gists: tuple[Gist, ...] = ()
    lifetime: int | None = None
    """For how many days its words keep their meaning: "tomorrow" does not last."""
    year: int | None = None
    """The earliest year that it mentions."""


class Parser:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._implications: dict[str, list[tuple[Frame, list[Frame]]]] = defaultdict(list)
        nobody = Cast((), (), ())
        for given, follows in meanings.load("verbs")["implications"].items():
            premise, *results = (
                Frame((), text)
                if text in table.sorts
                else next(self._frames(tokenize(text), nobody))
                for text in (given, *meanings.items(follows))
            )
            self._implications[premise.relation].append((premise, results))

    def read(self, statement: str, subjects: tuple[str, ...], speaker: str | None) -> Reading:
        tokens = tokenize(statement)
        terms = frozenset(token.key for token in tokens)
        cast = _cast(subjects, speaker, terms)
        frames = tuple(self._frames(tokens, cast))
        sorts = {token.sort for token in tokens}
        return Reading(
            frames=frames,
            implied=tuple(implied for said in frames for implied in self._implied(said)),
            meaning=frozenset(map(self._meaning, frames)),
            terms=terms,
            gists=tuple(_gists(tokens, cast)),
            lifetime=0
            if "relative" in sorts
            else 6
            if "weekday" in sorts and "day" not in sorts
            else None,
            year=min((int(token.key) for token in tokens if token.sort == "year"), default=None),
        )

    def _frames(self, tokens: list[Token], cast: Cast) -> Iterator[Frame]:
        for clause, _ in list(clauses(tokens)):
            if not clause.verb and cast.subject and _is_fragment(clause):
                clause.verb = "be"
            clause.subject = resolve_subject(clause.subject, cast)
            clause.rest = resolve_rest(clause.rest, clause.subject, cast)
            simplify(clause)
            if not clause.verb or not is_identified(clause.subject):
                words = (*cast.subject, *cast.speaker, *tokens)
                yield Frame((), "", Phrase(keys=tuple(t.word for t in words)), mood="maybe")
                continue
            yield from _each_denied(_tidy(frame(clause, self._table, cast.subject)))

    def _implied(self, said: Frame) -> Iterator[Frame]:
        if said.scopes == (Scope("ever", ()),) and said.negated and said.mood == "past":
            yield said._replace(mood="fact", scopes=())
        if said.mood != "fact":
            return
        for premise, results in self._implications.get(said.relation, ()):
            fits = premise.value.keys == said.value.keys or not (premise.value.keys or said.negated)
            if fits and premise.negated == said.negated and not said.scopes:
                yield from (r._replace(owner=said.owner, change=said.change) for r in results)
        if said.negated:
            if said.relation == "like":
                yield from (said._replace(relation=other) for other in ("love", "prefer"))
            if said.change and said.relation in ("drink", "eat", "use"):
                yield said._replace(relation="prefer")
            return
        for relation, negated in _ENTAILS.get(said.relation, ()):
            yield said._replace(relation=relation, negated=negated)
        if said.relation in self._table.mutual and said.value.keys:
            yield said._replace(
                owner=said.value.keys, value=_named(said.owner), loose=True, change=""
            )
        for link, keys in said.details:
            if said.relation == "occupation" and link == EMPLOYED_BY:
                sorts = self._table.sorts.get("employer", frozenset())
                yield said._replace(
                    relation="employer", value=_named(keys), single=sorts, loose=False
                )
            if link == "from" or (link == "instead of" and said.relation != "prefer"):
                yield said._replace(value=_named(keys), negated=True, details=())

    def _meaning(self, said: Frame) -> object:
        relation, negated, value = said.relation, said.negated, said.value
        if not negated and relation in ("love", "dislike", "hate"):
            relation, negated = "like", relation != "love"
        parties: object = (said.owner, value.keys)
        if relation in self._table.mutual:
            parties = frozenset({said.owner, value.keys})
        # "Likes chicken" is not "likes chickens", nor "has a dog" "has dogs".
        counted = relation == "like" or (relation == "have" and not negated)
        number = counted and "amount" not in value.sorts and is_plural(value)
        limits = (*said.scopes, *said.details)
        return (
            parties,
            relation,
            negated,
            said.mood,
            number and value.determiner,
            relation in ATTITUDES and value.determiner in ("own", "name") and value.determiner,
            tuple(scope for scope in limits if scope.link not in _FLOATING),
            frozenset(scope for scope in limits if scope.link in _FLOATING),
            bool(said.change) if negated else said.change == "event",
            said.only,
        )


def _gists(tokens: list[Token], cast: Cast) -> Iterator[Gist]:
    for clause, part in list(clauses(tokens)):
        if clause.verb:
            clause.subject = resolve_subject(clause.subject, cast)
        clause.rest = resolve_speaker(clause.rest, cast)
        yield gist(clause, part)


_FLOATING = frozenset({WHEN, "rate", "how", "since"})


def is_plural(value: Phrase) -> bool:
    return any(token.plural for token in value.tokens[-1:])


def _name(text: str) -> tuple[Token, ...]:
    tokens = tokenize(text[:LONGEST_STATEMENT].title())
    return tuple(token._replace(capital=True, first=False) for token in tokens)


def _named(keys: Keys) -> Phrase:
    return phrase([Token(key, key, capital=True) for key in keys])


def _cast(subjects: tuple[str, ...], speaker: str | None, terms: frozenset[str]) -> Cast:
    everyone = tuple(token for subject in sorted(subjects) for token in _name(subject))
    unnamed = everyone if len(subjects) == 1 and terms.isdisjoint(owner_keys(everyone)) else ()
    user = unnamed or _name("user")
    return Cast(_name(speaker) if speaker else user, everyone, user)


def names(subject: str, reading: Reading) -> bool:
    return reading.terms.issuperset(token.key for token in _name(subject))


def _is_fragment(clause: Clause) -> bool:
    """ "Vegetarian" and "based in Oslo" leave out the verb as well as the subject."""
    return bool(clause.rest) and (
        clause.rest[0].key in meanings.KINDS
        or clause.rest[0].word.endswith(("ed", "ic"))
        or clause.rest[0].word in ("a", "an", "born", "afraid", "from")
    )


def _tidy(said: Frame) -> Frame:
    """Gives the last few equivalent shapes one form."""
    value, scopes = said.value, said.scopes
    if said.relation in ATTITUDES and len(value.keys) == 1 and scopes and scopes[0].link == WHEN:
        # "Meetings in the morning" are "morning meetings"; "tea in the morning" is a scope.
        key = value.keys[0]
        if said.relation == "prefer" and (key in _SCHEDULED or key.endswith("ing")):
            when = [Token(key, key) for key in scopes[0].keys]
            return said._replace(value=phrase([*when, *value.tokens]), scopes=scopes[1:])
    if said.relation == "be" and value.keys[-1:] == ("tall",) and "amount" in value.sorts:
        height = phrase(value.tokens[:-1])
        return said._replace(relation="height", value=height, single=frozenset({"amount"}))
    naming = said.relation == "name" or (said.relation == "be" and "name" in value.sorts)
    if naming and said.owner[1:] and said.owner[-1] in meanings.SEVERAL:
        pet = phrase([Token("a", "a"), Token(said.owner[-1], said.owner[-1])])
        details = (Scope("named", value.keys), *said.details)
        return said._replace(
            owner=said.owner[:-1], relation="have", value=pet, details=details, single=frozenset()
        )
    if said.relation == ANY_HABIT and said.negated and len(value.keys) == 1:
        for verb, consumed in (("drink", "beverage"), ("eat", "food")):
            if meanings.covers(consumed, value.keys[0]):
                return said._replace(relation=verb)
    if said.relation == ANY_HABIT and said.change != "event":
        return said._replace(mood="maybe")
    return said


def _each_denied(said: Frame) -> Iterator[Frame]:
    """ "Does not eat meat or fish" denies both."""
    keys, tokens = said.value.keys, said.value.tokens
    if said.negated and len(keys) == 3 and keys[1] in ("or", "nor"):
        yield from (said._replace(value=phrase([token])) for token in tokens[::2])
    else:
        yield said
