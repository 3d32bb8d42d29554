"""The never-record firewall: finds secrets in text before it is stored or sent anywhere."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

import regex

from belief_journal.firewall.restating import restatements
from belief_journal.firewall.rules import RULES

# Marks go first: they can hide a word from a rule, and normalising a long run of them is quadratic.
_INVISIBLE = regex.compile(r"[\p{Cf}\p{M}]+")
_LOOKALIKES = regex.compile(r"[[\p{Latin}\p{Common}]--\p{ASCII}]+", regex.V1)
_DASHES = regex.compile(r"[\p{Pd}\u2212]")
_RUNS = re.sub(rb"[^ ]", b"X", re.sub(rb"[^\w+/.-]", b" ", bytes(range(256))))
_DIGITS = re.sub(rb"\d", b"N", re.sub(rb"\D", b" ", bytes(range(256))))


class Firewall:
    """The rules that the `NEVER_RECORD` setting asks for.

    True gives the built-in rules and False none. A mapping changes the built-in ones by name: a
    regular expression or a predicate adds or replaces a rule, and None removes one.
    """

    def __init__(self, overrides: bool | Mapping[str, Any] = True) -> None:
        changes = {} if isinstance(overrides, bool) else overrides
        for name, rule in changes.items():
            if rule is None and name not in RULES:
                raise ValueError(f"no built-in rule is named {name!r}; choose from {list(RULES)}.")
        kept = [] if overrides is False else [name for name in RULES if name not in changes]
        self._by_hint = [(hint, name) for name in kept for hint in RULES[name].hints]
        self._by_ascii_hint = [pair for pair in self._by_hint if pair[0].isascii()]
        self._added = {
            name: _predicate(name, rule) for name, rule in changes.items() if rule is not None
        }

    def broken_rule(self, text: str) -> str | None:
        """The name of a rule that the text breaks, or None."""
        plain = text if text.isascii() else _plain(text)
        # Most text shows no rule's hint, and is cleared without running a pattern.
        lowered = plain.encode("ascii", "replace").lower()
        outline = plain.lower() + (lowered.translate(_RUNS) + lowered.translate(_DIGITS)).decode()
        hints = self._by_ascii_hint if plain.isascii() else self._by_hint
        suspects = [name for hint, name in hints if hint in outline]
        for reading in chain([plain], restatements(plain)) if suspects else ():
            for name in dict.fromkeys(suspects):
                if RULES[name].broken_by(reading):
                    return name
        for name, broken_by in self._added.items():
            if broken_by(text) or (plain != text and broken_by(plain)):
                return name
        return None


def _plain(text: str) -> str:
    visible = _DASHES.sub("-", _INVISIBLE.sub("", text)).replace("’", "'")
    return _LOOKALIKES.sub(lambda run: unicodedata.normalize("NFKC", run[0]), visible)


def _predicate(name: str, rule: Any) -> Callable[[str], object]:
    if isinstance(rule, str):
        try:
            rule = re.compile(rule)
        except re.error as error:
            raise ValueError(f"rule {name!r} is not a regular expression: {error}.") from None
    predicate: Callable[[str], object] = getattr(rule, "search", rule)
    if not callable(predicate):
        raise ValueError(f"rule {name!r} must be a regular expression, a callable or None.")
    return predicate
