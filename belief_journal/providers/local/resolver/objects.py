"""Gives "I sold it" and "it went up to $40" the thing that was just spoken of."""

from __future__ import annotations

import re

from belief_journal.core.turns import Reference, ReferenceKind, ResolutionStatus
from belief_journal.language import lexicon
from belief_journal.language.naming import first_phrase, terms_of
from belief_journal.language.patterns import pattern
from belief_journal.language.token import keys_of
from belief_journal.providers.local.resolver.excerpts import Excerpt

# "Lost it", "ended it" and "smashed it" are idioms.
_DISPOSES_OF = lexicon.word_set("sell cancel return donate scrap delete uninstall rehome")
_CONTRACTED_IS = pattern(r"^'s(?! been| gone| \w+ed\b)")
_SUBJECT_PRONOUN = pattern(r"it\b")
_OBJECT_PRONOUN = pattern(
    r"""(?<= )(?:it|them|that(?= (?:off|from|one|anymore|today|yesterday|already)\b|\W*$))\b(?!')"""
)


def open_pronoun(said: Excerpt, *, follows_a_clause: bool) -> re.Match[str] | None:
    """The pronoun that is all that the clause names, if the clause could end something."""
    if (said.gist.value or said.gist.ended is said.gist.subject) and (
        match := _SUBJECT_PRONOUN.match(said.text)
    ):
        return match
    match = _OBJECT_PRONOUN.search(said.text)
    if match is None or terms_of(t for t in said.gist.rest if t.end <= match.start()):
        return None
    if said.gist.stance:
        return match if _is_the_speakers(said) and (said.gist.changed or follows_a_clause) else None
    ends = said.gist.kind == "event" and said.gist.verb in _DISPOSES_OF and _is_the_speakers(said)
    return match if ends or said.gist.changed or said.gist.done else None


def with_thing(
    said: Excerpt, pronoun: re.Match[str], earlier: Excerpt, sentence: str
) -> tuple[Excerpt, tuple[Reference, ...]]:
    """The clause with what `earlier` names for its pronoun, and a reference that says so."""
    thing, span = _thing_in(earlier), said.origin(*pronoun.span())
    if not thing or not span:
        return said, ()
    reference = Reference(
        kind=ReferenceKind.pronoun,
        surface=sentence[slice(*span)],
        start=span[0],
        end=span[1],
        status=ResolutionStatus.assumed,
        resolved_text=thing,
        assumption=f"assumed {pronoun[0]!r} refers to what was last spoken of, {thing}",
    )
    after = said[pronoun.end() :].sub(_CONTRACTED_IS, " is")
    return said[: pronoun.start()] + thing + after, (reference,)


def _is_the_speakers(said: Excerpt) -> bool:
    return keys_of(said.gist.subject[:1]) in (("i",), ("we",))


def _thing_in(said: Excerpt) -> str:
    gist = said.gist
    acts = _is_the_speakers(said) or (gist.party and terms_of(gist.rest) and gist.verb != "be")
    words, keys = gist.rest if acts else gist.subject, keys_of(gist.rest[:3])
    if acts and keys[1:] == ("mind", "about"):
        words = gist.rest[3:]
    tokens = [token for token in first_phrase(words) if token.end]
    while tokens and tokens[0].word in lexicon.PREPOSITIONS | {"over"}:
        del tokens[0]
    while tokens and not terms_of(tokens[-1:]):
        del tokens[-1]
    return said.text[tokens[0].start : tokens[-1].end] if tokens else ""
