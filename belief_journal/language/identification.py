"""Tells English from other languages, so that English rules never garble those."""

from __future__ import annotations

import regex

from belief_journal.language import lexicon
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import word_set
from belief_journal.language.lexicon.meanings import FIRST_NAMES, KNOWN_WORDS, PLACES
from belief_journal.language.words import Sentence

_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
# English words that are also common in another language that is written in Latin letters.
_SHARED = word_set(
    """a i me my we he in is was am an so no to do on also will has had for of her as at by be go
    come per via man die war van den under over her pain sale car ten son"""
)
_FOREIGN = (
    word_set(
        """ich bin ist und nicht nach mein meine der das ein eine wir habe mit bei seit wohne je
        suis est et les des une mon mes nous avec dans pour pas il elle j'ai j'habite c'est yo soy
        el los las una mi mis en y que vivo tengo con del por es estoy gusta sono ho mio mia miei
        che di della eu sou meu minha um uma em moro tenho nao ik ben mijn het een naar wij niet
        woon jag och ett jeg og har er jestem mam nie sie w z ja olen saya aku dan ben bir ve ako
        ang mera hai hoon"""
    )
    - FIRST_NAMES
)
_FOREIGN_VERBS = ("en", "amy", "emy", "imy")
_ENGLISH = (
    (
        KNOWN_WORDS
        | lexicon.FUNCTION_WORDS
        | lexicon.INTERJECTIONS
        | lexicon.PRAISE
        | lexicon.RELATIONS
    ).union(lexicon.CASUAL)
    - _SHARED
    - _FOREIGN
    - FIRST_NAMES
    - PLACES
)


def is_english(sentence: Sentence) -> bool:
    """A few words that could be in any language, such as a name and a number, count as English."""
    english = foreign = unknown = shared = 0
    for at, word in enumerate(sentence):
        if word.sort != "word" or word.quoted:
            continue
        named = at > 0 and word.text[0].isupper()
        if word.clitic or word.low in _ENGLISH or word.low.removesuffix("s") in _ENGLISH:
            english += not named or word.low in lexicon.FUNCTION_WORDS
        elif word.low in _SHARED:
            shared += 1
        elif _OTHER_SCRIPT.match(word.low):
            foreign += 1 + len(word.low) // 3
        elif named or word.low in FIRST_NAMES:
            continue
        elif known_forms(word.low) and word.low not in _FOREIGN:
            english += 1
        elif word.low in _FOREIGN or not word.low.isascii():
            foreign += 1
        else:
            unknown += 1
            # After a pronoun that two languages share comes a verb, and this one is not English.
            foreign += (
                at == 1
                and sentence[0].low in ("we", "my")
                and word.low.endswith(_FOREIGN_VERBS)
                and not sentence.is_verb(2)
            )
    if english or foreign:
        return english > foreign or (english > 0 and english + shared >= foreign + unknown)
    return unknown < 3 or shared > 1
