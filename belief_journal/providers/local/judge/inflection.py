"""The forms of English nouns and verbs.

A stemmer will not do for this: it makes "likes trains" the same as "likes training".
"""

from __future__ import annotations

import re
from typing import Literal

from belief_journal.providers.local.judge.vocabulary import KNOWN_WORDS, items, load
from belief_journal.search import terms

Form = Literal["base", "present", "past", "participle", "gerund"]

_PLURALS = {"children": "child", "people": "person", "men": "man", "women": "woman", "feet": "foot"}
_PLURALS |= {"wives": "wife", "teeth": "tooth", "mice": "mouse", "grandchildren": "grandchild"}
_DOUBLES_ITS_END = re.compile(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]|.*(fer|mit|gin|get|vel|cel)")
_CONSONANT_Y = re.compile(r".*[^aeiou]y")
_HISSES = ("s", "x", "z", "ch", "sh")


def singular(word: str, *, capital: bool) -> str:
    """A capitalised word may be a name ("Lucas"), so it changes only into a word that is known."""
    if word in _PLURALS:
        return _PLURALS[word]
    if word in KNOWN_WORDS or len(word) < 4 or not word.endswith("s") or word.endswith("ss"):
        return word
    guess = word[:-1]
    if guess in KNOWN_WORDS:
        return word if capital and word.endswith("as") else guess
    if word.endswith("ies") and len(word) > 4:
        guess = word[:-3] + "y"
    elif word.endswith(("sses", "xes", "ches", "shes", "atoes")):
        guess = word[:-2]
    return word if capital or word.endswith(("us", "is")) or word in _NOT_PLURAL else guess


_NOT_PLURAL = frozenset({"does", "news", "always", "towards", "besides", "series", "hers", "ours"})


def _before_vowel(base: str) -> str:
    if _DOUBLES_ITS_END.fullmatch(base) and base != "offer" and base != "suffer":
        return base + base[-1]
    return base[:-1] if base.endswith("e") and not base.endswith("ee") else base


def gerund(base: str) -> str:
    return "being" if base == "be" else _before_vowel(base) + "ing"


def _conjugate() -> dict[str, tuple[str, frozenset[Form]]]:
    verbs = load("verbs")
    rows = [line.split() for line in items(verbs["irregular"])]
    for base in verbs["regular"].split():
        stem = base[:-1] + "i" if _CONSONANT_Y.fullmatch(base) else _before_vowel(base)
        past = base + "d" if base.endswith("e") else stem + "ed"
        rows.append([base, past, past])
    found: dict[str, tuple[str, frozenset[Form]]] = {}
    for base, past, participle in rows:
        present = base + ("es" if base.endswith((*_HISSES, "o")) else "s")
        if _CONSONANT_Y.fullmatch(base):
            present = base[:-1] + "ies"
        forms: dict[Form, str] = {
            "base": base,
            "present": "has" if base == "have" else present,
            "past": past,
            "participle": participle,
            "gerund": gerund(base),
        }
        for word in forms.values():
            found.setdefault(word, (base, frozenset(f for f in forms if forms[f] == word)))
    be: dict[str, Form] = {"be": "base", "been": "participle", "being": "gerund"}
    be |= {"am": "present", "is": "present", "are": "present", "was": "past", "were": "past"}
    found |= {word: ("be", frozenset({form})) for word, form in be.items()}
    return found | {"got": ("get", frozenset({"past", "participle"}))}


_VERBS = _conjugate()


def known_forms(word: str) -> frozenset[Form]:
    """The forms of a listed verb that the word can be. Empty for any other word."""
    return _VERBS[word][1] if word in _VERBS else frozenset()


def as_verb(word: str) -> tuple[str, frozenset[Form]]:
    """The base and the forms of a word that stands where a verb must, listed or not."""
    if word in _VERBS:
        return _VERBS[word]
    base = " ".join(terms.words(word)) or word
    if word.endswith("ed"):
        return base, frozenset({"past", "participle"})
    if word.endswith("ing"):
        return base, frozenset({"gerund"})
    return base, frozenset({"present" if word.endswith("s") else "base"})
