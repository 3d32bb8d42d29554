"""Puts names to "I", "we" and "you", and makes their verbs agree."""

from __future__ import annotations

import re

from belief_journal.core.english import (
    CONJUNCTIONS,
    PREPOSITIONS,
    in_place_of,
    name_of,
    third_person,
    word_set,
)
from belief_journal.core.text import normalize
from belief_journal.core.turns import ReferenceKind, Turn, is_agent
from belief_journal.providers.local_resolver import lexicon
from belief_journal.providers.local_resolver.words import Rewrite, Sentence, Word

_I = word_set("i me my mine myself im")
_YOU = word_set("you your yours yourself")
_WE = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_CLITICS = {"m": " is", "re": " is", "ve": " has", "ll": " will", "d": " would", "": ""}
_PLURAL_CLITICS = _CLITICS | {"re": " are", "ve": " have"}
_TAKES_A_CLAUSE = lexicon.REPORTING - {"tell"} | word_set(
    "that glad sure hope sorry happy like thought said heard knew way things everything all cool"
)


def addressee(turn: Turn) -> str | None:
    """Whom "you" means: the only other speaker, or the other side of a chat with an agent."""
    own = normalize(turn.speaker or "")
    others = {normalize(w.speaker): w.speaker for w in turn.window if w.speaker}
    others = {key: name for key, name in others.items() if key not in (own, "system", "tool")}
    if others or not own:
        return others.popitem()[1] if len(others) == 1 and own else None
    return "user" if is_agent(own) else "agent" if own == "user" else None


def resolve_participants(rewrite: Rewrite, turn: Turn) -> None:
    sentence, listener, group_named = rewrite.sentence, addressee(turn), False
    for place, word in enumerate(sentence):
        if word.quoted or _is_another_word(sentence, place):
            continue
        span = (word.start, word.end)
        if word.low in _I or word.low in _YOU:
            person = turn.speaker if word.low in _I else listener
            rewrite.refer(ReferenceKind.pronoun, span, person and name_of(person))
            if person:
                _name_one(rewrite, place, name_of(person))
        elif word.low in _WE and not turn.speaker:
            rewrite.refer(ReferenceKind.pronoun, span)
        elif word.low in _WE and turn.speaker:
            group = f"{name_of(turn.speaker)} and others"
            assumption = f"assumed {word.text!r} is the speaker with others who are not named"
            rewrite.refer(ReferenceKind.pronoun, span, group, assumption)
            if group_named or word.low == "ourselves":
                name = _WE[word.low]
            else:
                group_named = word.low in ("we", "us")
                name = group if group_named else f"{name_of(turn.speaker)}'s"
            rewrite.replace(word.start, word.full_end, name + _PLURAL_CLITICS.get(word.clitic, ""))


def _is_another_word(sentence: Sentence, place: int) -> bool:
    """The "US", a coal "mine", the "I" of "Phase I", and the "you" of "thank you"."""
    word, before = sentence[place], sentence[place - 1].low
    numeral = before in word_set("phase part type war chapter stage level class act volume series")
    return (
        word.text in ("US", "ME", "IM")
        or (word.low == "mine" and before in ("a", "the", "coal", "gold"))
        or (word.low == "i" and numeral and not sentence[place + 1].is_word)
        or (word.low == "you" and before == "thank")
    )


def _name_one(rewrite: Rewrite, place: int, name: str) -> None:
    sentence = rewrite.sentence
    word = sentence[place]
    if word.low.endswith("self"):
        rewrite.replace(word.start, word.end, "themself")
        return
    clitic = " is" if word.low == "im" else _CLITICS.get(word.clitic, "")
    verb = sentence.past_adverbs(place + 1)
    if word.clitic == "d" and _is_participle(sentence[verb]):
        clitic = " had"
    rewrite.replace(word.start, word.full_end, in_place_of(word.low, name, "") + clitic)
    if not _is_lone_subject(sentence, place):
        return
    if clitic or _agree(rewrite, sentence[verb]):
        _agree_later_verbs(rewrite, verb, simple=not clitic and _is_simple(sentence, verb))


def _is_participle(word: Word) -> bool:
    return word.low in lexicon.PARTICIPLES or lexicon.is_past(word.low)


def _is_simple(sentence: Sentence, verb: int) -> bool:
    """False for "I want to rest and read", where "read" goes with "to"."""
    return sentence[verb].low not in lexicon.MODALS | {"do", "don't"}


def _is_lone_subject(sentence: Sentence, place: int) -> bool:
    word, before = sentence[place], sentence[place - 1]
    if sentence[place + 1].low in ("and", "guys", "all", "both", "two"):
        return False
    if before.low == "and" and _opens_a_pair(sentence, place - 2):
        return False
    if word.low in ("i", "im"):
        return before.low not in lexicon.AUXILIARIES
    if word.low != "you":
        return False
    verb = sentence[sentence.past_adverbs(place + 1)].low
    opens_clause = not before.is_word or before.low in CONJUNCTIONS or before.low in _TAKES_A_CLAUSE
    finite = verb in lexicon.AUXILIARIES - {"be", "do", "have"} and before.low not in PREPOSITIONS
    return opens_clause or finite or bool(word.clitic)


def _opens_a_pair(sentence: Sentence, place: int) -> bool:
    """Whether the words that end here are the first half of "my sister and I"."""
    clause: list[int] = []
    while sentence[place].is_word and sentence[place].low not in CONJUNCTIONS and len(clause) < 5:
        clause.append(place)
        place -= 1
    has_verb = any(sentence.is_verb(p) or sentence[p].low in ("i", "we", "it") for p in clause)
    return 0 < len(clause) < 5 and not has_verb


def _agree(rewrite: Rewrite, verb: Word) -> bool:
    """Makes a present-tense verb singular, and says whether it was one."""
    plural = verb.low in word_set("am are aren't were weren't have haven't do don't like")
    if not plural and (verb.low in lexicon.FUNCTION_WORDS or _is_participle(verb)):
        return False
    if verb.low not in lexicon.VERBS and not re.fullmatch(r"[a-z'-]+(?<!ing)", verb.low):
        return False
    rewrite.replace(verb.start, verb.end, third_person(verb.low))
    return True


def _agree_later_verbs(rewrite: Rewrite, first: int, *, simple: bool) -> None:
    """The "work" of "I live in Lima and work at Acme"."""
    sentence = rewrite.sentence
    for place in range(first + 1, min(len(sentence), first + 30)):
        word = sentence[place]
        if word.low in ("i", "you", "we", "they", "he", "she", "that", "who", "which"):
            return
        if word.low == "to" or word.low in lexicon.MODALS:
            simple = False
        if word.low in ("and", "but", "or"):
            at = sentence.past_adverbs(place + 1)
            verb = sentence[at]
            has_object = sentence[at + 1].is_word and not sentence.is_verb(at + 1)
            finite = verb.low in ("am", "don't", "haven't") or (
                verb.low in lexicon.LIKING | {"have"}
            )
            if (finite or (simple and verb.low in lexicon.VERBS)) and has_object:
                _agree(rewrite, verb)
