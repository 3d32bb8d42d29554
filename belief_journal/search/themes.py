"""What a text is about, in general words: "peanuts" are food, and "works at" tells of a job."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from belief_journal.core.turns import ResolvedClaim
from belief_journal.language.lexicon.meanings import load
from belief_journal.language.text import normalize
from belief_journal.search.terms import words

_THEMES = load("themes")

TYPES: dict[str, list[str]] = {name: theme.get("types", []) for name, theme in _THEMES.items()}
"""The claim types that answer a question about each theme."""

TOLD_OTHERWISE = frozenset(name for name, theme in _THEMES.items() if "told" in theme)
ADVICE, BYGONE, DATED = "advice", "bygone", "dated"

# Themes whose things go by names that no list could hold, so that only the talk around tells.
_BY_ANY_SIGN = ("movie", "book", "music", "travel")
# People mention these in passing, so only a general word shows that the talk is about one.
_BY_GENERAL_WORD = ("food", "sport", "game", "art")
_TURNS_BACK = 6
_ASIDES = ("goal", "deadline", "procedure")
"""Types of claim that people bring up whatever they were talking about."""


def _by_word(themes: Mapping[str, Any], *lists: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, theme in themes.items():
        for word in dict.fromkeys(words(" ".join(theme.get(key, "") for key in lists))):
            found[word].append(name)
    return dict(found)


ASKED = _by_word(_THEMES, "asked")
_UNTYPED = {name: theme for name, theme in _THEMES.items() if not TYPES[name]}
_SHOWN = _by_word(_UNTYPED, "asked", "signs")
_TOLD = {
    name: re.compile(rule)
    for name, theme in _THEMES.items()
    if (rule := theme.get("told" if TYPES[name] else "phrases"))
}
_PHRASES = {name: re.compile(t["phrases"]) for name, t in _THEMES.items() if "phrases" in t}


def phrased(plain: str) -> Iterator[tuple[str, str]]:
    """The themes that a run of normalised words tells of, each with those words."""
    return ((name, found[0]) for name, rule in _PHRASES.items() if (found := rule.search(plain)))


def of_statement(statement: str, stems: Collection[str]) -> list[str]:
    plain = normalize(statement)
    told = [name for name, rule in _TOLD.items() if rule.search(plain)]
    return list(dict.fromkeys([*(name for word in stems for name in _SHOWN.get(word, ())), *told]))


def of_talk(claim: ResolvedClaim) -> tuple[str, ...]:
    """What the talk around a claim is about, by its turn or else by the nearest one that tells.

    Only a theme's name is given, so nothing that was said outlives its own claim in another.
    """
    if claim.claim_type in _ASIDES or _is_clear(claim.statement):
        return ()
    turn = claim.context
    texts = (turn.text, *(earlier.text for earlier in turn.window[::-1][:_TURNS_BACK]))
    return next(filter(None, map(_talked_of, texts)), ())


def _is_clear(statement: str) -> bool:
    own = of_statement(statement, words(statement))
    return any(name in own for name in (*_BY_ANY_SIGN, *_BY_GENERAL_WORD, "identity", "health"))


def _talked_of(text: str) -> tuple[str, ...]:
    stems = words(text)
    counts = Counter(name for w in stems for name in _SHOWN.get(w, ()) if name in _BY_ANY_SIGN)
    counts.update(name for w in stems for name in ASKED.get(w, ()) if name in _BY_GENERAL_WORD)
    return tuple(name for name, _ in counts.most_common(2))
