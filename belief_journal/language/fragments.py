"""Completes a note that leaves its subject out, as "Lives in Lima" does."""

from __future__ import annotations

from itertools import dropwhile

from belief_journal.language import lexicon
from belief_journal.language.inflection import as_verb, is_past, known_forms, singular
from belief_journal.language.lexicon.meanings import FIRST_NAMES
from belief_journal.language.text import normalize

_OWNED = lexicon.RELATIONS | {
    "parent",
    "name",
    "age",
    "birthday",
    "favorite",
    "favourite",
    "hobby",
    "goal",
}
_ADVERBS = lexicon.ADVERBS - {"not"}
_AFTER_IS = frozenset(
    {"not", "allergic", "afraid", "based", "employed", "engaged", "fluent", "interested"}
    | {"located", "married", "passionate", "working", "planning", "studying", "looking"}
)


def with_subject(name: str, note: str) -> str | None:
    """The note as a sentence about the name, or None if it may have a subject of its own."""
    words = normalize(note).removeprefix("no longer ").split()
    first, second, *_ = [*dropwhile(_ADVERBS.__contains__, words), "", ""]
    rest = note[0].lower() + note[1:]
    if first.removesuffix("'s") in _OWNED:
        return f"{name}'s {rest}"
    if not _OWNED.isdisjoint({first.removesuffix("s"), singular(first, capital=False)}):
        # "Parents live in Rome" has a subject, and "Coaches a team" may not.
        return f"{name}'s {rest}" if known_forms(second) else None
    if first in _AFTER_IS and not _is_auxiliary(second):
        return f"{name} is {rest}"
    if first == "born":
        return f"{name} was {rest}"
    return f"{name} {rest}" if _is_verb(first, second) else None


def is_present(word: str) -> bool:
    """Whether the word can be a verb that follows "she"."""
    return _is_auxiliary(word) or "present" in as_verb(word)[1]


def _is_verb(word: str, following: str) -> bool:
    """In "Plans are made on Mondays" and "James likes tea", the first word is not one."""
    if _is_auxiliary(word):
        return following != "is"
    if _is_auxiliary(following) or "'" in word:
        return False
    if known_forms(word):
        return is_present(word) or is_past(word)
    is_noun = word in FIRST_NAMES or known_forms(following) - {"gerund", "participle"}
    return is_present(word) and not is_noun and not word.endswith(("ss", "us", "is"))


def _is_auxiliary(word: str) -> bool:
    return word in lexicon.FINITE_AUXILIARIES or word.endswith("n't") or word == "cannot"
