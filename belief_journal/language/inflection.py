"""The forms of English nouns and verbs.

A stemmer will not do for this: it makes "likes trains" the same as "likes training".
"""

from __future__ import annotations

import re
from typing import Literal

from belief_journal.language.lexicon.meanings import KNOWN_WORDS, items, load

Form = Literal["base", "present", "past", "participle", "gerund"]

_PLURALS = {"children": "child", "people": "person", "men": "man", "women": "woman", "feet": "foot"}
_PLURALS |= {"wives": "wife", "teeth": "tooth", "mice": "mouse", "grandchildren": "grandchild"}
_DOUBLES_ITS_END = re.compile(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]|.*(fer|mit|gin|get|vel|cel)")
_CONSONANT_Y = re.compile(r".*[^aeiou]y")
_TAKES_ES = re.compile(r".*(s|x|z|ch|sh|[^o]o)")
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has"}
_UNSTRESSED_END = ("offer", "suffer", "differ", "limit", "target", "budget")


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
    if _DOUBLES_ITS_END.fullmatch(base) and base not in _UNSTRESSED_END:
        return base + base[-1]
    return base[:-1] if base.endswith("e") and not base.endswith("ee") else base


def gerund(base: str) -> str:
    return "being" if base == "be" else _before_vowel(base) + "ing"


def third_person(verb: str) -> str:
    """The form of a verb that follows "she"."""
    if verb.endswith("n't"):
        return third_person(verb[:-3]) + "n't"
    if _CONSONANT_Y.fullmatch(verb):
        return verb[:-1] + "ies"
    return _SINGULAR.get(verb) or verb + ("es" if _TAKES_ES.fullmatch(verb) else "s")


def _conjugate() -> dict[str, tuple[str, frozenset[Form]]]:
    verbs = load("verbs")
    rows = [line.split() for line in items(verbs["irregular"])]
    for base in verbs["regular"].split():
        stem = base[:-1] + "i" if _CONSONANT_Y.fullmatch(base) else _before_vowel(base)
        past = base + "d" if base.endswith("e") else stem + "ed"
        rows.append([base, past, past])
    found: dict[str, tuple[str, frozenset[Form]]] = {}
    for base, past, participle in rows:
        forms: dict[Form, str] = {
            "base": base,
            "present": third_person(base),
            "past": past,
            "participle": participle,
            "gerund": gerund(base),
        }
        for word in forms.values():
            found.setdefault(word, (base, frozenset(f for f in forms if forms[f] == word)))
    be: dict[str, Form] = {"be": "base", "been": "participle", "being": "gerund"}
    be |= {"am": "present", "is": "present", "are": "present", "was": "past", "were": "past"}
    found |= {word: ("be", frozenset({form})) for word, form in be.items()}
    return found | {
        word: (base, frozenset({"past", "participle"}))
        for base, word in map(str.split, items(verbs["other_pasts"]))
    }


_VERBS = _conjugate()
_BY_ENDING: dict[str, frozenset[Form]] = {
    "ed": frozenset({"past", "participle"}),
    "ing": frozenset({"gerund"}),
    "s": frozenset({"present"}),
    "": frozenset({"base"}),
}


def known_forms(word: str) -> frozenset[Form]:
    """The forms of a listed verb that the word can be. Empty for any other word."""
    return _VERBS[word][1] if word in _VERBS else frozenset()


def as_verb(word: str) -> tuple[str, frozenset[Form]]:
    """The base and the forms of a word that stands where a verb must, listed or not."""
    if word in _VERBS:
        return _VERBS[word]
    for ending, forms in _BY_ENDING.items():
        if word.endswith(ending) and len(word) > len(ending) + 1:
            # The stem need not be a word, so long as all the forms of the verb share it.
            stem = re.sub(r"(.)\1$|e$", r"\1", word.removesuffix(ending))
            return re.sub("i$", "y", stem), forms
    return word, frozenset({"base"})


def is_past(word: str) -> bool:
    """Whether the word is a past tense, and cannot be a present one."""
    if forms := known_forms(word):
        return "past" in forms and ("base" not in forms or word == "quit")
    return len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
