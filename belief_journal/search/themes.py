"""What a text is about, in general words: "peanuts" are food, and "works at" tells of a job."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from belief_journal.core.turns import Turn
from belief_journal.language.lexicon.meanings import load
from belief_journal.language.text import normalize
from belief_journal.search.terms import words

_THEMES = load("themes")

TYPES: dict[str, list[str]] = {name: theme.get("types", []) for name, theme in _THEMES.items()}
"""The claim types that answer a question about each theme."""

_OF_CONVERSATIONS = ("movie", "book", "music", "travel", "food", "sport", "game", "art")
"""Themes whose things go by names that no list could hold, so that only the talk around tells."""
_TURNS_BACK = 6


def _by_word(*lists: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, theme in _THEMES.items():
        for word in dict.fromkeys(words(" ".join(theme.get(key, "") for key in lists))):
            found[word].append(name)
    return dict(found)


ASKED = _by_word("asked")
_SHOWN = _by_word("asked", "signs")
_PHRASES = {name: re.compile(t["phrases"]) for name, t in _THEMES.items() if "phrases" in t}


def phrased(text: str) -> Iterator[tuple[str, str]]:
    """The themes that a run of words tells of, each with those words."""
    plain = normalize(text)
    return ((name, found[0]) for name, rule in _PHRASES.items() if (found := rule.search(plain)))


def of_statement(statement: str, stems: Collection[str]) -> list[str]:
    """A theme that a claim type stands for is left out: the type finds the claim."""
    shown = [name for word in stems for name in _SHOWN.get(word, ())]
    shown += [name for name, _ in phrased(statement)]
    return [name for name in dict.fromkeys(shown) if not TYPES[name]]


def of_turn(turn: Turn) -> tuple[str, ...]:
    """What the talk is about, by this turn or else by the nearest before it that tells.

    Only a theme's name is given, so nothing that was said outlives its own claim in another.
    """
    for text in (turn.text, *(earlier.text for earlier in turn.window[::-1][:_TURNS_BACK])):
        shown = (name for word in words(text) for name in _SHOWN.get(word, ()))
        if counts := Counter(name for name in shown if name in _OF_CONVERSATIONS):
            return tuple(name for name, _ in counts.most_common(2))
    return ()
