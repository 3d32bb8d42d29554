"""Finds the people and things that earlier sentences mention."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from belief_journal.core.turns import name_of
from belief_journal.language import lexicon
from belief_journal.language.inflection import is_past, known_forms
from belief_journal.language.lexicon import DETERMINERS, word_set
from belief_journal.language.lexicon.meanings import FIRST_NAMES
from belief_journal.language.words import Sentence, is_adverb

# A name after one of these is a place, a product or a firm.
_BEFORE_A_THING = word_set(
    """in on at into near the a an our via use uses used using run runs join joins joined play plays
    playing speak speaks learning read reading watch watched watching visit visited visiting left"""
)
_GOING = word_set(
    """move moves moved moving go goes went going fly flew flying trip travel switched relocated
    back is are am was come comes came work works worked working"""
)
_PLACES = word_set("city company country employer hometown state town village")
_PARENTS = word_set("mum mom dad gran grandma grandpa grandad nan")
_LONGEST_PHRASE = 4


@dataclass(frozen=True)
class Mention:
    name: str
    first: int
    stop: int
    person: bool = False
    gender: str | None = None
    """The pronoun that fits, where the words themselves say."""
    head: str | None = None
    """The noun, if it is a description and not a name."""


@dataclass
class Said:
    """A sentence, with who said it and to whom."""

    text: str
    speaker: str | None
    listener: str | None

    @cached_property
    def sentence(self) -> Sentence:
        return Sentence(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        found = [*self._descriptions(), *names(self.sentence)]
        named_at = {m.first: m for m in found if m.head is None}
        # In "my sister Ada", the description and the name are one person.
        for mention in [m for m in found if m.person and m.head]:
            link = self.sentence[mention.stop].low in ("named", "called", "is", ",")
            if name := named_at.get(mention.stop + link):
                found.remove(mention)
                if name in found:
                    merged = Mention(name.name, name.first, name.stop, True, mention.gender)
                    found[found.index(name)] = merged
        return sorted(found, key=lambda mention: mention.first)

    def _descriptions(self) -> Iterator[Mention]:
        sentence = self.sentence
        for index, word in enumerate(sentence):
            if word.clitic == "s" and sentence.is_name(index):
                owner = f"{word.text}'s"
            elif word.low in ("my", "our", "your"):
                person = self.listener if word.low == "your" else self.speaker
                owner = f"{name_of(person)}'s" if person else ""
            else:
                owner = "the" if word.low in ("the", "a", "an", "this") else ""
            if word.low in _PARENTS and not index:
                yield Mention(word.text, index, index + 1, True, _gender(word.low), word.low)
            stop = noun_phrase_end(sentence, index + 1)
            if owner and stop > index + 1 and sentence[stop].low != "one":
                head = sentence[stop - 1].low
                kept = [w.text for w in sentence.words[index + 1 : stop - 1]]
                words = [w for w in kept if w.lower() not in lexicon.PRAISE]
                name = " ".join([owner, *words, sentence[stop - 1].text])
                is_person = head in lexicon.RELATIONS or _gender(head) is not None
                yield Mention(name, index, stop, is_person, _gender(head), head)


def noun_phrase_end(sentence: Sentence, first: int) -> int:
    """Where the words that a determiner introduces stop."""
    index = first
    while index - first < _LONGEST_PHRASE:
        word = sentence[index]
        if not word.is_word or word.low in lexicon.FUNCTION_WORDS | {"due", "last", "next"}:
            break
        if index > first:
            acts = "present" in known_forms(word.low) and sentence[index + 1].is_word
            acts = acts and sentence[index + 1].low not in lexicon.FINITE_AUXILIARIES | {
                "and",
                "or",
            }
            acts = acts or word.low in lexicon.LIKING | lexicon.WANTING - {"plan", "dream"}
            trails = word.low.endswith("ing") and sentence[index - 1].low in lexicon.RELATIONS
            if acts or trails or is_past(word.low) or is_adverb(word.low):
                break
            apposed = sentence[index - 1].low in lexicon.RELATIONS
            relative = sentence[index - 1].text.islower() and sentence.is_verb(index + 1)
            if word.text.istitle() and (apposed or relative):
                break  # "My sister Ada", or "the meeting Ada mentioned".
        index += 1
        if word.clitic:
            break
    return index


def names(sentence: Sentence) -> Iterator[Mention]:
    index, previous = 0, None
    while index < len(sentence):
        titled = sentence[index].low in ("mr", "mrs", "ms", "dr") and sentence[index].text.istitle()
        stop = index + (1 + (sentence[index + 1].text == ".") if titled else 0)
        while sentence.is_name(stop) or (titled and sentence[stop].text.istitle()):
            stop += 1
            if sentence[stop - 1].clitic:
                break
        if stop == index:
            index += 1
            continue
        listed = (
            previous and previous.stop == index - 1 and sentence[index - 1].low in ("and", "or")
        )
        person = previous.person if previous and listed else _is_person(sentence, index, stop)
        gender = _gender(sentence[index].low) if titled else None
        previous = Mention(sentence.between(index, stop), index, stop, person or titled, gender)
        yield previous
        index = stop


def _is_person(sentence: Sentence, first: int, stop: int) -> bool:
    before, earlier = sentence[first - 1].low, sentence[first - 2]
    written = sentence.between(first, stop)
    if (written.isupper() and len(written) > 2) or any(map(str.isdigit, written)):
        return False
    if sentence[first].low not in FIRST_NAMES and (
        sentence[first - 1].clitic == "s" or before == "got"
    ):
        return False  # "Grandad's Omega"
    if before == "," and (
        earlier.low in _PLACES or (earlier.text.istitle() and sentence[first - 3].low == "in")
    ):
        return False  # "My home town, Lima", or "in Lima, Peru".
    if before in ("to", "from", "for") and (earlier.low in _GOING or earlier.clitic):
        return False
    return before not in _BEFORE_A_THING and before not in DETERMINERS - {"that"}


def _gender(noun: str) -> str | None:
    return "she" if noun in lexicon.WOMEN else "he" if noun in lexicon.MEN else None
