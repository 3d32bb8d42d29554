"""Puts names to "I", "we" and "you", and makes their verbs agree."""

from __future__ import annotations

import re

from belief_journal.core.turns import ReferenceKind, Turn, is_agent, is_role, name_of
from belief_journal.language import lexicon
from belief_journal.language.inflection import is_past, known_forms, third_person
from belief_journal.language.lexicon import (
    CONJUNCTIONS,
    PREPOSITIONS,
    word_set,
)
from belief_journal.language.text import normalize
from belief_journal.language.words import Sentence, Word
from belief_journal.providers.local.resolver.rewrite import Rewrite, in_place_of

_I = word_set("i me my mine myself")
_YOU = word_set("you your yours yourself")
_WE = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_OTHERS = lexicon.RELATIONS | word_set("he him she her they them their we us kids friends parents")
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


def goes_by(person: str | None, name: str) -> bool:
    """Whether a name can be the person's, as "Mel" is Melanie's."""
    full, short = normalize(person or ""), normalize(name)
    return bool(short) and (full == short or (len(short) > 2 and full.startswith(short)))


def resolve_participants(rewrite: Rewrite, turn: Turn, *, lasting: bool) -> None:
    """What is "ours" in a `lasting` claim is the group's, so that any speaker can change it."""
    sentence, listener = rewrite.sentence, addressee(turn)
    named: set[str] = set()
    for index, word in enumerate(sentence):
        if word.quoted or _is_another_word(sentence, index):
            continue
        person = listener if word.low in _YOU else turn.speaker
        if word.low in _WE:
            _name_group(rewrite, word, person, named, lasting and index == 0)
        elif word.low in _I or word.low in _YOU:
            several = word.low == "you" and sentence[index + 1].low in ("both", "guys", "two")
            name = name_of(person) if person and not several else None
            rewrite.refer(ReferenceKind.pronoun, (word.start, word.end), name)
            if name and word.low in ("my", "your") and named == {name} and _is_alone(sentence):
                rewrite.replace(word.start, word.end, "their")
            elif word.low.endswith("self") and name in named:
                rewrite.replace(word.start, word.end, "themself")
            elif name:
                _name_one(rewrite, index, name)
                named.add(name)


def _is_alone(sentence: Sentence) -> bool:
    """Whether "their" could mean nobody but the one participant whom the sentence names."""
    said = {word.low for word in sentence}
    others = said & _OTHERS or (said & _I and said & _YOU)
    return not others and not any(map(sentence.is_name, range(len(sentence))))


def _name_group(
    rewrite: Rewrite, word: Word, speaker: str | None, named: set[str], shared: bool
) -> None:
    group = speaker and f"{name_of(speaker)} and others"
    assumption = f"assumed {word.text!r} is the speaker with others who are not named"
    rewrite.refer(ReferenceKind.pronoun, (word.start, word.end), group, assumption)
    if not speaker or not group or (word.low == "ourselves" and group not in named):
        return
    name = _WE[word.low]
    if group not in named:
        owner = f"{group}'" if shared and not is_role(speaker) else f"{name_of(speaker)}'s"
        name = group if word.low in ("we", "us") else owner
    named.add(name)
    rewrite.replace(word.start, word.full_end, name + _PLURAL_CLITICS.get(word.clitic, ""))


def _is_another_word(sentence: Sentence, index: int) -> bool:
    """Such as the "US", a coal "mine", "Phase I" and "thank you"."""
    word, before = sentence[index], sentence[index - 1].low
    numeral = before in word_set("phase part type war chapter stage level class act volume series")
    return (
        word.text in ("US", "ME", "IM")
        or (word.low == "mine" and before in ("a", "the", "coal", "gold"))
        or (word.low == "i" and numeral and not sentence[index + 1].is_word)
        or (word.low == "you" and before == "thank")
    )


def _name_one(rewrite: Rewrite, index: int, name: str) -> None:
    sentence = rewrite.sentence
    word = sentence[index]
    clitic = _CLITICS.get(word.clitic, "")
    verb = sentence.past_adverbs(index + 1)
    if word.clitic == "d" and _is_participle(sentence[verb]):
        clitic = " had"
    rewrite.replace(word.start, word.full_end, in_place_of(word.low, name, "") + clitic)
    dated = any(other.low in ("yesterday", "ago", "last", "just", "recently") for other in sentence)
    either_tense = known_forms(sentence[verb].low) >= {"base", "past"}
    if not _is_lone_subject(sentence, index) or (
        either_tense and (dated or sentence[verb].low != "read")
    ):
        return
    if clitic or _agree(rewrite, sentence[verb]):
        _agree_later_verbs(rewrite, verb, simple=not clitic and _is_simple(sentence, verb))


def _is_participle(word: Word) -> bool:
    return known_forms(word.low) == {"participle"} or is_past(word.low)


def _is_simple(sentence: Sentence, verb: int) -> bool:
    """False for "I don't smoke or drink", where "drink" goes with "don't"."""
    return sentence[verb].low not in lexicon.MODALS | {"do", "don't"}


def _is_lone_subject(sentence: Sentence, index: int) -> bool:
    word, before = sentence[index], sentence[index - 1]
    if sentence[index + 1].low in ("and", "guys", "all", "both", "two"):
        return False
    if before.low == "and" and _opens_a_pair(sentence, index - 2):
        return False
    if word.low == "i":
        return before.low not in lexicon.FINITE_AUXILIARIES
    if word.low != "you":
        return False
    verb = sentence[sentence.past_adverbs(index + 1)].low
    opens_clause = not before.is_word or before.low in CONJUNCTIONS or before.low in _TAKES_A_CLAUSE
    finite = (
        verb in lexicon.FINITE_AUXILIARIES - {"be", "do", "have"} and before.low not in PREPOSITIONS
    )
    relative = "base" in known_forms(verb) and before.low in (
        "people",
        "one",
        "ones",
        "stuff",
        "way",
    )
    return opens_clause or relative or finite or bool(word.clitic)


def _opens_a_pair(sentence: Sentence, index: int) -> bool:
    """Whether the words that end here are the first half of "my sister and I"."""
    clause: list[int] = []
    while sentence[index].is_word and sentence[index].low not in CONJUNCTIONS and len(clause) < 5:
        clause.append(index)
        index -= 1
    has_verb = any(sentence.is_verb(p) or sentence[p].low in ("i", "we", "it") for p in clause)
    return 0 < len(clause) < 5 and not has_verb


def _agree(rewrite: Rewrite, verb: Word) -> bool:
    """Makes a present-tense verb singular, and says whether it was one."""
    plural = verb.low in word_set("am are aren't were weren't have haven't do don't like")
    if not plural and (verb.low in lexicon.FUNCTION_WORDS or _is_participle(verb)):
        return False
    if "base" not in known_forms(verb.low) and not re.fullmatch(r"[a-z'-]+(?<!ing)", verb.low):
        return False
    rewrite.replace(verb.start, verb.end, third_person(verb.low))
    return True


def _agree_later_verbs(rewrite: Rewrite, first: int, *, simple: bool) -> None:
    """The "work" of "I live in Lima and work at Acme"."""
    sentence = rewrite.sentence
    for index in range(first + 1, min(len(sentence), first + 30)):
        word = sentence[index]
        if word.low in ("i", "you", "we", "they", "he", "she", "that", "who", "which"):
            return
        if word.low == "to" or word.low in lexicon.MODALS:
            simple = False
        if word.low in ("and", "but", "or"):
            at = sentence.past_adverbs(index + 1)
            verb = sentence[at]
            has_object = sentence[at + 1].is_word and not sentence.is_verb(at + 1)
            finite = verb.low in ("am", "don't", "haven't") or (
                verb.low in lexicon.LIKING | {"have"}
            )
            if (
                finite or (simple and "base" in known_forms(verb.low) and not is_past(verb.low))
            ) and has_object:
                _agree(rewrite, verb)
