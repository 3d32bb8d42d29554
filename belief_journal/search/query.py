"""What a query asks for: each of its words, with the other terms that can stand in for it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from belief_journal.core.aliases import Aliases
from belief_journal.language.lexicon import meanings
from belief_journal.language.text import normalize
from belief_journal.search import documents, themes
from belief_journal.search.terms import words

USER = "user"

_MOST_WORDS = 64
_MOST_OTHERS = 12
_OTHER_WORD, _HINT, _THEME, _TYPE = 0.7, 0.5, 0.8, 0.8
_FIRST_PERSON = re.compile(r"\b(i|me|my|mine|myself)\b")
_FILLER = frozenset(
    words(
        """any anything some something all ever also just really please can could should shall tell
        know remember kind type sort many much currently not but there's what's who's i've i'd i'll
        mine myself we're us"""
    )
)

Facet = dict[str, float]
"""One thing that is asked for: the terms that show it, each with its share. The first is exact."""


class Query(NamedTuple):
    facets: tuple[Facet, ...]
    words: tuple[str, ...] = ()
    """Those that were typed."""
    names: frozenset[str] = frozenset()
    """A subject with no words but these is one that the query is about."""

    @property
    def terms(self) -> list[str]:
        """The typed words come first."""
        return list(dict.fromkeys([*self.words, *(t for facet in self.facets for t in facet)]))


def parse(text: str, aliases: Aliases, person: Sequence[str], *, favoured: bool) -> Query:
    """`person` has the names of whom "I" means. If `favoured`, they count as named in any case."""
    typed = list(dict.fromkeys(words(text)))[:_MOST_WORDS]
    own = person if speaks_of_self(text) else ()
    phrases = dict(themes.phrased(text))
    wanted = [word for word in typed if word not in _FILLER] or ([] if own or phrases else typed)
    facets = {word: dict(_facet(word)) for word in wanted}
    for theme, phrase in phrases.items():
        # "To-do list" asks for tasks, and not for a list besides.
        within = [word for word in words(phrase) if word in facets] or [theme]
        for word in within:
            facets[word] = facets.get(word, {}) | _theme(theme)
    names = {*typed, *words(" ".join(person if favoured else own))}
    for name, others in aliases.items():
        if (parts := words(name)) and set(parts) <= facets.keys():
            names.update(words(" ".join(others)))
            for word in parts:
                facets[word] |= _called(others)
    found = tuple(facets.values()) or ((_called(own),) if own else ())
    return Query(found, tuple(wanted), frozenset(names))


def speaks_of_self(text: str) -> bool:
    return bool(_FIRST_PERSON.search(normalize(text)))


def _called(names: Sequence[str]) -> Facet:
    single = [parts[0] for name in names if len(parts := words(name)) == 1]
    return dict.fromkeys([*map(documents.subject_term, names), *single], 1.0)


def _theme(name: str) -> Facet:
    types = {documents.type_term(claim_type): _TYPE for claim_type in themes.TYPES[name]}
    return {documents.theme_term(name): _THEME} | types


@lru_cache(maxsize=4096)
def _facet(word: str) -> Facet:
    facet = {word: 1.0, documents.hint_term(word): _HINT}
    facet |= dict.fromkeys(_others().get(word, ())[:_MOST_OTHERS], _OTHER_WORD)
    for name in themes.ASKED.get(word, ()):
        facet |= _theme(name)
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
