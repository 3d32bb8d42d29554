"""What a query asks for: each of its words, with the other terms that can stand in for it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from belief_journal.core.aliases import Aliases
from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.language.lexicon import meanings
from belief_journal.language.text import normalize
from belief_journal.search import documents, themes
from belief_journal.search.terms import words

USER = "user"

_MOST_WORDS = 64
_MOST_OTHERS = 12
# What each stand-in for a word is worth, as a share of the word itself.
_OTHER_WORD = _TYPE = _SPEAKER = 0.8
_THEME = 0.6
_HINT = 0.5
_TYPE_FOR_ADVICE = 0.3
_CAPITALISED = regex.compile(r"\p{Lu}\w+")
_TYPE_TERMS = frozenset(map(documents.type_term, CLAIM_TYPES))
_WHEN = re.compile(r"\b(when|how long)\b")
_PAST = re.compile(r"\b(did|was|were|had|ever|before|previous(ly)?|former(ly)?)\b")
_FIRST_PERSON = re.compile(r"\b(i|me|my|mine|myself)\b")
_FILLER = frozenset(
    words(
        """any anything some something all ever also just really please can could should shall tell
        know remember kind type sort many much currently not but there's what's who's i've i'd i'll
        mine myself we're us"""
    )
)

Facet = dict[str, float]
"""One thing that is asked for: its terms, with their shares. None is rarer than the first."""


class Query(NamedTuple):
    facets: tuple[Facet, ...]
    words: tuple[str, ...] = ()
    """Those that were typed."""
    names: frozenset[str] = frozenset()
    """A subject with no words but these is one that the query is about."""
    speakers: tuple[str, ...] = ()
    """The terms of those whom it may name as speakers."""
    kinds: frozenset[str] = frozenset()
    """The terms of the claim types that it asks for, as "to-do list" asks for goals."""
    is_when: bool = False
    is_past: bool = False

    @property
    def terms(self) -> list[str]:
        """The typed words come first."""
        return list(dict.fromkeys([*self.words, *(t for facet in self.facets for t in facet)]))


def parse(text: str, aliases: Aliases, person: Sequence[str], *, favoured: bool) -> Query:
    """`person` has the names of whom "I" means. If `favoured`, they count as named in any case."""
    typed, plain = list(dict.fromkeys(words(text)))[:_MOST_WORDS], normalize(text)
    own = person if speaks_of_self(text) else ()
    phrases = dict(themes.phrased(plain))
    wanted = [word for word in typed if word not in _FILLER] or ([] if own or phrases else typed)
    facets = {word: dict(_facet(word)) for word in wanted}
    for theme, phrase in phrases.items():
        # "To-do list" asks for tasks, and not for a list besides.
        for word in [word for word in words(phrase) if word in facets] or [theme]:
            if theme != themes.DATED:
                facets[word] = _with_theme(facets.get(word, {}), theme)
    speakers = []
    for name in _CAPITALISED.findall(text)[:_MOST_OTHERS]:
        # "What did Ann say of the launch?" is answered by claims that do not name her.
        for word in facets.keys() & words(name):
            speakers.append(documents.speaker_term(name))
            facets[word][speakers[-1]] = _SPEAKER
    names = {*typed, *words(" ".join(person if favoured else own))}
    for name, others in aliases.items():
        if (parts := words(name)) and set(parts) <= set(wanted):
            names.update(words(" ".join(others)))
            for word in parts:
                facets[word] |= _called(others)
    return Query(
        facets=tuple(facets.values()) or ((_called(own),) if own else ()),
        words=tuple(wanted),
        names=frozenset(names),
        speakers=tuple(speakers),
        kinds=_TYPE_TERMS.intersection(term for facet in facets.values() for term in facet),
        is_when=bool(_WHEN.search(plain)),
        is_past=themes.BYGONE in phrases or bool(_PAST.search(plain)),
    )


def speaks_of_self(text: str) -> bool:
    return bool(_FIRST_PERSON.search(normalize(text)))


def _called(names: Sequence[str]) -> Facet:
    single = [parts[0] for name in names if len(parts := words(name)) == 1]
    return dict.fromkeys([*map(documents.subject_term, names), *single], 1.0)


def _with_theme(facet: Facet, name: str) -> Facet:
    share = _TYPE_FOR_ADVICE if name == themes.ADVICE else _TYPE
    types = {documents.type_term(claim_type): share for claim_type in themes.TYPES[name]}
    if name in themes.TOLD_OTHERWISE:
        # A task seldom has the word "task", so a claim that has it is no better for that.
        return {documents.theme_term(name): 1.0} | types | dict.fromkeys(facet, 1.0)
    return facet | {documents.theme_term(name): _THEME} | types


@lru_cache(maxsize=4096)
def _facet(word: str) -> Facet:
    facet = {word: 1.0, documents.hint_term(word): _HINT}
    facet |= dict.fromkeys(_others().get(word, ())[:_MOST_OTHERS], _OTHER_WORD)
    if len(base := word.removesuffix("ship")) > 4 and base != word:
        facet |= dict.fromkeys(words(base), _OTHER_WORD)  # The stemmer leaves "citizenship" whole.
    for name in themes.ASKED.get(word, ()):
        facet = _with_theme(facet, name)
    return facet


@lru_cache(maxsize=1)
def _others() -> dict[str, list[str]]:
    """For a stem, those of its irregular forms, its synonyms, and the things that it covers."""
    synonyms = defaultdict(list)
    for term, standing_for in meanings.TERMS.items():
        synonyms[standing_for].append(" ".join(term))
    verbs = [line.split() for line in meanings.items(meanings.load("verbs")["irregular"])]
    groups = [(group, group) for group in (*verbs, *synonyms.values())]
    groups += [([broad], sorted(narrow)) for broad, narrow in meanings.NARROWER.items()]
    found = defaultdict[str, list[str]](list)
    for asked, answering in groups:
        for word in _single(asked):
            found[word] += [other for other in _single(answering) if other != word]
    return {word: list(dict.fromkeys(others)) for word, others in found.items()}


def _single(terms: Sequence[str]) -> list[str]:
    return [stems[0] for term in terms if " " not in term and len(stems := words(term)) == 1]
