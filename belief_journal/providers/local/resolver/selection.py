"""Decides whether a sentence asserts anything, and which part of it does."""

from __future__ import annotations

import re

from belief_journal.language.english import word_set
from belief_journal.providers.local.resolver import lexicon
from belief_journal.providers.local.resolver.participants import goes_by
from belief_journal.providers.local.resolver.words import Sentence

_QUESTION_WORDS = word_set("who what when where which why how whose")
_GREETINGS = word_set("hi hello hey yo bye goodbye morning afternoon evening night later soon see")
_THANKS = word_set("thanks thank thx ty cheers appreciate")
_ASSENTING = word_set("agree see know understand fine glad good great okay sorry sure well")
_REACTING = word_set("that what so such love loving glad great sounds looks congrats")
_FIRST_PERSON = word_set("i me my we our")
# "Remember that I'm vegan" asserts only its second half, even with a question mark.
_FRAME = re.compile(
    r"(?:(?:(?:can|could|will|would) you |please |just |also )*(?:remember|note|keep in mind)"
    r"|did (?:you know|i (?:tell you|mention))|don['’]t forget|just so you know|by the way"
    r"|for the record|guess what|you know|thank you(?: so much)?)"
    r"(?: that |[,:] | [-–—] | (?=(?:i|my|we|our)\b))",
    re.IGNORECASE,
)
_ASKS_AFTER = re.compile(
    r"(?:[,;:]| [-–—]|—) ?(?:(?:so|and|but) )?(?:who|what|when|where|which|why|how|any|anything"
    r"|(?:can|could|do|does|did|is|are|will|would|should|have) (?:you|i|we|it|that|there|this))\b",
    re.IGNORECASE,
)


def select(text: str, listener: str | None) -> tuple[Sentence, str | None]:
    """The part of the sentence that makes a claim, or the whole and why it makes none."""
    whole = Sentence(text)
    found = _claim_in(whole, listener)
    return (whole, found) if isinstance(found, str) else (found, None)


def _claim_in(whole: Sentence, listener: str | None) -> Sentence | str:
    text = whole.text
    if not any(word.is_word for word in whole):
        return "no_words"
    start, end = _past_preamble(whole), len(text)
    framed = _FRAME.match(text, start)
    start = framed.end() if framed else start
    asked = text.rstrip("!\"”') ").endswith(("?", "？"))
    if asked and (tail := _ASKS_AFTER.search(text, start)):
        end = tail.start()
    elif asked and framed and not framed[0].lower().startswith(("by", "you", "guess", "thank")):
        end = len(text.rstrip("?! "))
    elif asked:
        return "question"
    part = _without_address(Sentence(text, start, max(start, end)), listener)
    if _is_inverted(part) or (asked and (part[0].low in _QUESTION_WORDS or len(part) < 2)):
        return "question"
    said = {word.low for word in whole}
    if not (
        _is_small_talk(part) or _is_reaction(part) or (said & _THANKS and part[0].low == "for")
    ):
        return part
    if asked:
        return "question"
    return "thanks" if said & _THANKS else "greeting" if said & _GREETINGS else "small_talk"


def _past_preamble(sentence: Sentence) -> int:
    """Where the sentence begins in earnest, after "Oh wow, Dana, "."""
    place = begins = 0
    while sentence[place].low in lexicon.INTERJECTIONS:
        place += 1
        named = place + (sentence[place].text == ",")
        if sentence.is_name(named) and sentence[named + 1].text in (*",!.-–—", ""):
            place = named + 1
        if not sentence[place].is_word:
            while sentence[place].text and sentence[place].text in ",!.-–—:;":
                place += 1
            begins = place
        elif sentence[place].low in _FIRST_PERSON:
            begins = place
    return sentence[begins].start if begins < len(sentence) else sentence.end


def _without_address(part: Sentence, listener: str | None) -> Sentence:
    """Drops the name from "Dana, I moved" and "That's great, Dana!"."""
    if part[1].text == "," and part[2].is_word and goes_by(listener, part[0].text):
        part = Sentence(part.text, part[2].start, part.end)
    last = len(part) - (1 if part[len(part) - 1].is_word else 2)
    if part[last - 1].text == "," and part.is_name(last):
        shorter = Sentence(part.text, part.start, part[last - 1].start)
        if goes_by(listener, part[last].text) or _is_small_talk(shorter):
            return shorter
    return part


def _is_reaction(part: Sentence) -> bool:
    """Praise for what the other side has just said or shown: "That bowl is gorgeous!"."""
    said = {word.low for word in part}
    specific = any(part.is_name(p) or part[p].text[:1].isdigit() for p in range(len(part)))
    exclaimed = part.text.rstrip().endswith("!") and not specific and not said & _FIRST_PERSON
    return exclaimed and part[0].low in _REACTING and bool(said & (lexicon.PRAISE | {"love"}))


def _is_inverted(part: Sentence) -> bool:
    """Whether it asks by word order alone, as chat often does."""
    first, second = part[0], part[1].low
    if first.low in _QUESTION_WORDS:
        return bool(first.clitic) or (second in lexicon.AUXILIARIES and first.low != "which")
    asks = first.low in lexicon.AUXILIARIES - {"don't", "been", "be", "had", "gonna", "gotta"}
    return asks and second in ("you", "i", "we", "he", "she", "they", "there")


def _is_small_talk(part: Sentence) -> bool:
    words = [word.low for word in part if word.is_word]
    first = words[0] if words else ""
    if first in _THANKS and not _FIRST_PERSON.intersection(words[1:]) - {"me"}:
        return True
    if first in ("hi", "hello", "hey", "bye", "goodbye") and len(words) <= 2:
        return True
    if any(w not in lexicon.SMALL_TALK and w not in lexicon.FUNCTION_WORDS for w in words):
        return False
    # The same few words can still say something: "I work in the evening", "I got a job".
    own = first in ("i", "my", "we", "our")
    about_this = {"you", "your", "it", "that", "this"}.intersection(words)
    if part.is_name(0) or first in ("he", "she", "his", "her"):
        return False
    curt = len(words) <= 3 and words[-1:] and words[-1] in _ASSENTING
    return not own or bool(about_this or curt)
