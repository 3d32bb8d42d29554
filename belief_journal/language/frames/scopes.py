"""Divides what follows a verb into a value, the scopes that limit it, and mere details."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from belief_journal.language.clauses import DURATIONS, PHRASE_OPENERS, Scope
from belief_journal.language.frames.model import Phrase
from belief_journal.language.frames.values import phrase
from belief_journal.language.lexicon import CONDITIONS, REASONS, word_set
from belief_journal.language.quantities import PARTS_OF_A_WEEK, TIME_SORTS
from belief_journal.language.token import Token

WHEN = "when"
EMPLOYED_BY = "employed by"
_LINKS_TO_A_TIME = word_set("in on at during over")
_BEFORE_A_NUMBER = word_set("about around over under between") | {"more than"}
_ALWAYS_DETAILS = REASONS | {"since", "named", "instead of"}
_LINK_SYNONYMS = {"called": "named", "via": "by", "not": "instead of"}


class Part(NamedTuple):
    link: str
    value: Phrase


def divide(tokens: Sequence[Token]) -> tuple[Phrase, list[Part]]:
    """The tokens before the first preposition, and each phrase after it."""
    groups: list[tuple[str, list[Token]]] = [("", [])]
    for place, token in enumerate(tokens):
        link, words = groups[-1]
        following = tokens[place + 1] if place + 1 < len(tokens) else None
        if link in CONDITIONS | REASONS or (token.capital and not token.sort):
            words.append(token)
        elif following and _links(token, following, words):
            groups.append((_LINK_SYNONYMS.get(token.key, token.key), []))
        elif token.sort == "rate":
            groups += [("rate", [token]), ("", [])]
        elif (
            token.sort in ("relative", "period", "weekday", "year")
            and words
            and words[-1].sort not in TIME_SORTS
        ):
            groups.append((WHEN, [token]))
        else:
            words.append(token)
    parts = [_part(link, words) for link, words in groups[1:] if link or words]
    return phrase(groups[0][1]), parts


def _links(token: Token, following: Token, before: list[Token]) -> bool:
    if token.key in _BEFORE_A_NUMBER and following.sort == "number":
        return False
    corrects = token.key == "not" and bool(before) and before[-1].word == ","
    return corrects or token.key in PHRASE_OPENERS | CONDITIONS | REASONS


def _part(link: str, words: list[Token]) -> Part:
    value = phrase(words)
    if link == "with" and value.keys[:1] == ("no",):
        return Part("without", phrase(value.tokens[1:]))
    if link in ("for", "at") and value.keys in (("breakfast",), ("lunch",), ("dinner",)):
        return Part(WHEN, value)
    timely = "time" in value.sorts or any(
        token.sort == "weekdays" or token.key in PARTS_OF_A_WEEK for token in value.tokens[-1:]
    )
    return Part(WHEN if timely and link in _LINKS_TO_A_TIME else link, value)


def sort_out(
    parts: Sequence[Part], *, event: bool, details: Collection[str] = ()
) -> tuple[list[Scope], list[Scope]]:
    """The parts that limit a frame, and those that only add to it."""
    scopes: list[Scope] = []
    added: list[Scope] = []
    for link, value in parts:
        dated = (
            link == WHEN
            and "time" in value.sorts
            and value.tokens[-1].sort not in ("clock", "half")
        )
        is_detail = (
            link in _ALWAYS_DETAILS
            or link in details
            or (link == "for" and not DURATIONS.isdisjoint(value.keys[-1:]))
            or (event and (dated or link == "from"))
        )
        if is_detail and link in ("at", "for") and "organisation" in value.sorts:
            link = EMPLOYED_BY
        (added if is_detail else scopes).append(Scope(link, value.keys))
    return scopes, added
