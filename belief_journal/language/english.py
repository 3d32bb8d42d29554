"""The little English grammar that rewriting a sentence takes."""

from __future__ import annotations

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set(
    """a an the this that these those some any each every no another such my your his her its our
    their"""
)
PREPOSITIONS = word_set(
    """about above across after against along among around as at before behind between by despite
    down during for from in inside into like near of off on onto out outside over per since through
    till to toward towards under until up via with within without"""
)
CONJUNCTIONS = word_set(
    """and although because but cause cuz if nor or once so than though unless when whenever where
    whereas whether which while who yet how what why"""
)
ADVERBS = word_set(
    """absolutely actually again ago almost already also always anymore anyway certainly completely
    currently definitely especially even ever finally generally here honestly just kinda lately
    longer mainly maybe mostly myself never normally not now nowadays often only perhaps personally
    pretty probably quite rarely rather really recently seldom simply sometimes soon still strongly
    super then there today tomorrow tonight too totally truly typically usually very yesterday"""
)
_IRREGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "wanna": "wants to"}
_POSSESSIVE = word_set("my mine your yours his hers its our ours their theirs")


def third_person(verb: str) -> str:
    """The form of a verb that follows "she"."""
    if verb.endswith("n't"):
        return third_person(verb[:-3]) + "n't"
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(s|x|z|ch|sh|[^o]o)$", verb) else "s")


def in_place_of(surface: str, name: str, following: str) -> str:
    """The name, in the form that can replace a pronoun or phrase that `following` comes after."""
    pronoun = surface.lower()
    if pronoun == "her":
        noun = re.match(r" +(\w+)", following.lower())
        closed = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | ADVERBS
        owns = noun is not None and noun[1] not in closed
    else:
        owns = pronoun in _POSSESSIVE
    return f"{name}'s" if owns else name


def as_opening(text: str) -> str:
    """The text, fit to open a sentence. A name keeps its own case."""
    return text.capitalize()[0] + text[1:] if text.startswith(("the ", "a ", "an ")) else text
