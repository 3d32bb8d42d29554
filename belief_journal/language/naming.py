"""The words of a clause that say which thing is meant, and whether two clauses mean the same."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from belief_journal.language import lexicon
from belief_journal.language.inflection import as_verb, known_forms
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.token import Token
from belief_journal.language.words import is_adverb

Terms = frozenset[str]

WORKS = meanings.listed("works")
LIGHT_VERBS = meanings.listed("light_verbs")
_EMPTY = (
    meanings.listed("empty") | lexicon.FUNCTION_WORDS | lexicon.INTERJECTIONS | {"'s", "others"}
)
_BEGINS_A_CIRCUMSTANCE = (
    lexicon.CONDITIONS | lexicon.REASONS | word_set("since after before until as , (")
)
_BEGINS_A_DESCRIPTION = lexicon.LINKS | word_set("that who called named")
_KNOWN_NAMES = meanings.PLACES | meanings.FIRST_NAMES
_MEDIA = word_set("book film music")


class Match(IntEnum):
    none = 0
    maybe = 1
    sure = 2


def terms_of(tokens: Iterable[Token]) -> Terms:
    return frozenset(filter(None, map(term_of, tokens)))


def term_of(token: Token) -> str:
    """Its key, or a verb's base form. Empty for a word that tells no thing from another."""
    if token.sort:
        return token.key if token.sort in ("code", "url", "email") else ""
    return _term(token.word, token.key)


@lru_cache(maxsize=8192)
def _term(word: str, key: str) -> str:
    if key in _EMPTY or word in _EMPTY or is_adverb(word):
        return ""
    verbal = key.endswith(("ing", "ed")) and key not in WORKS and key not in meanings.MATTERS
    if (
        key == word
        and len(key) > 5
        and key.endswith("s")
        and key[-2] not in "siu'"
        and key not in _KNOWN_NAMES
    ):
        key = key[:-1]  # With a capital, "Westerns" was not known to be a plural.
    base = as_verb(key)[0] if verbal or known_forms(key) else key
    return "" if base in _EMPTY else base


def object_of(rest: Sequence[Token]) -> list[Token]:
    """What follows a verb, up to where a reason or a circumstance begins."""
    stops = (at for at, token in enumerate(rest) if at and token.key in _BEGINS_A_CIRCUMSTANCE)
    return list(rest[: next(stops, None)])


def first_phrase(tokens: Sequence[Token]) -> Sequence[Token]:
    """The first noun phrase that names something."""
    for at, token in enumerate(tokens):
        if token.word in _BEGINS_A_DESCRIPTION and terms_of(tokens[:at]) - WORKS:
            return tokens[:at]
    return object_of(tokens)


def head_of(tokens: Sequence[Token]) -> str:
    """The noun of the first phrase: "cake" for "a coffee cake with nuts"."""
    return next(filter(None, map(term_of, reversed(first_phrase(tokens)))), "")


def names_in(tokens: Sequence[Token]) -> Terms:
    return terms_of(t for t in tokens if (t.capital and not t.first) or t.key in _KNOWN_NAMES)


def matters_of(terms: Iterable[str]) -> Terms:
    return frozenset(matter for term in terms for matter in meanings.MATTERS.get(term, ()))


def of_one_kind(ours: Terms, theirs: Terms) -> bool:
    """Whether one of each are alternatives, as tea and coffee are."""
    return any(meanings.share(meanings.KINDS, a, b) for a in ours for b in theirs)


def in_other_scopes(a: Sequence[Token], b: Sequence[Token], links: Iterable[str]) -> bool:
    """Whether one is "for sales" where the other is "for support", or on other days."""
    for link in links:
        ours, theirs = (
            {
                y.key
                for x, y in pairwise(side)
                if x.key == link
                and (y.sort == "weekdays" or (term_of(y) and not (link == "on" and y.capital)))
            }
            for side in (a, b)
        )
        if ours and theirs and ours.isdisjoint(theirs):
            return True
    return False


def holds(terms: Terms, term: str) -> bool:
    """Whether the terms hold this one, a case of it, or a mistyping of it."""
    return term in terms or any(meanings.covers(term, t) or _is_typo(term, t) for t in terms)


def _is_typo(a: str, b: str) -> bool:
    if min(len(a), len(b)) < 6 or a[0] != b[0] or abs(len(a) - len(b)) > 1:
        return False
    close = sorted(a) == sorted(b) or (
        len(a) != len(b) and SequenceMatcher(None, a, b).ratio() > 0.9
    )
    return close and (a + b).isalpha() and not {a, b} <= meanings.KNOWN_WORDS


def match(
    words: Sequence[Token], subject: Sequence[Token], verb: str, rest: Sequence[Token]
) -> Match:
    """How surely some words name what a clause is about."""
    said = [*subject, *rest]
    wanted, theirs = terms_of(words), terms_of(said) | {verb}
    if wanted & _MEDIA and theirs & _MEDIA and not wanted & theirs & _MEDIA:
        return Match.none
    wanted = wanted - WORKS or wanted
    shared = {term for term in wanted if holds(theirs, term)}
    head = head_of(words)
    if not shared:
        # "The car" may be the Corolla, though nothing says so.
        return (
            Match.maybe
            if _is_general(head) and matters_of([head]) & matters_of(theirs)
            else Match.none
        )
    if shared == wanted:
        return Match.sure
    if names_in(words) - shared and names_in(rest) - wanted and not names_in(words) & shared:
        return Match.none  # "The flight to Rome" is not "the flight to Paris".
    core = terms_of(first_phrase(rest)) - WORKS
    if core and all(holds(wanted, term) for term in core):
        return Match.sure if head in shared or head in WORKS or len(core) > 1 else Match.maybe
    ours, others = _modifiers(head, words), _modifiers(head, said)
    if head in shared and ours and others and ours.isdisjoint(others):
        return Match.none  # "The dentist appointment" is not "the spa appointment".
    if len(shared) > len(wanted - shared):
        return Match.sure
    telling = head in shared or names_in(words) & shared or len(shared) > 1
    return Match.maybe if telling else Match.none


def _is_general(term: str) -> bool:
    """Whether a word names a whole matter, as "car" and "medicine" do, and no one thing in it."""
    return term in meanings.IN_MATTER or term in meanings.listed("general")


def _modifiers(head: str, tokens: Sequence[Token]) -> Terms:
    found: list[str] = []
    for token in tokens:
        if (term := term_of(token)) == head:
            return frozenset(found)
        found = [*found, term] if term else []
    return frozenset()
