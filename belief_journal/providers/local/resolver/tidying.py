"""Puts a sentence into standard spelling, and takes off what only leads in or trails."""

from __future__ import annotations

import re

import regex

from belief_journal.language import lexicon
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon.meanings import KNOWN_WORDS
from belief_journal.language.patterns import any_of, pattern
from belief_journal.providers.local.resolver.excerpts import Excerpt

_CASUAL = re.compile(
    r"(?<![\w'./@=-])(?<!\d )(?!n (?:roll|cheese|=)|[wn]\W*$)"
    rf"(?:{any_of(lexicon.CASUAL)}|Im|Ive|Dont|Cant|Gonna|Gotta)(?![\w'/@=-]|\.\w)"
)
_OPENS = r"(?:^|(?<=, )|(?<=and )|(?<=but )|(?<=so ))"
# These are also other words, so what follows them decides.
_RESPELLINGS = {
    pattern(
        r"""\bits(?= (?:an?|the|my|not|now|been|actually|just|so|on|at|in|called|really|due|off|over
    |gone|done|\w+ now\b|\d|(?-i:[A-Z])\w+(?: \d|\W*$)))"""
    ): "it's",
    pattern(rf"{_OPENS}were(?= (?:on|in|at|now|not|all|using|moving|going|getting)\b)"): "we're",
    pattern(rf"{_OPENS}id(?= (?:like|love|rather|prefer|say)\b)"): "I'd",
    pattern(rf"{_OPENS}ill(?= (?:be|have|do|go|get|try|take|need)\b)"): "I'll",
    pattern(r"\bw/(?= )"): "with",
    pattern(r"^y(?= (?:do|does|is|did|are)\b)"): "why",
    pattern(r"(?<= )'cause\b"): "because",
    pattern(r"(?<![\w'])i(?![\w./-])"): "I",
}
_DECORATION = regex.compile(
    r"(?:\s*(?:\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f\u200d]*"
    r"|(?<!\S)(?:[:;]-?[()DPp/]+|<3|xx?)(?!\S)"
    r"|\b(?i:lol|lmao+|bruh|haha+|hehe|omg|ugh|tbh|ngl|btw|fyi|smh|imo|fwiw)\b[,:]?))++"
)
_DRAWN_OUT = re.compile(r"(?<![\w./@-])(?!www)[a-z]*([a-z])\1\1[a-z]*(?![\w./@-])")
_EMPHASIS = re.compile(r"(?<!\w)\*+(?=\w)|(?<=\S)\*+(?!\w)")

ALSO_PLAIN_WORDS = lexicon.word_set(
    """no right great nice cool well man sure wait thanks awesome absolutely definitely totally
    exactly"""
)
"""These lead in only before a mark or a subject: "Well, ..." does, and "well done" does not."""
_ABOUT_ME = r"(?=(?:i|my|we|our)\b)"
_LEAD_INS = (
    rf"""(?:{any_of(lexicon.INTERJECTIONS - ALSO_PLAIN_WORDS)}|and|but|so|also|then|because|though
    |although|honestly|basically|sadly|unfortunately|luckily|thankfully|personally|by the way
    |you know(?=,| what)|you know what|guess what|just so \w+ knows?|for the record
    |for (?:context|reference|what it's worth|example|instance)
    |in (?:fact|other news|any case|reality|real life)|on (?:that|a \w+|another) note
    |speaking of which|to be (?:honest|fair|clear)|heads up|(?:it )?turns out(?: that)?
    |long story short|real quick|as (?:you know|i said|i mentioned|for me)
    |(?:quick |small |little |big |life |an? |please )?(?:update|correction|reminder|note|psa|typo)
    (?=\s*[:,-])|(?:good|bad|big|great|sad|exciting) news(?: is)?|scratch that|never mind
    |my (?:bad|mistake)|change of plans?|note to self|irl)\b[\s,.!:;–—-]*""",
    rf"""(?!thank[\w ]+, \w+,? for\b)
    (?:{any_of(ALSO_PLAIN_WORDS)}|thank you(?: so much)?|actually|look|listen|i mean|like
    |seriously|finally)(?:\s*[,.!:;–—]+\s*| - | {_ABOUT_ME}| (?=(?:wait|no|sorry|actually|so|am)\b))
    |now, (?=and|so)""",
    # "Speaking of things I like, I love jazz" has an "I" that is still part of the lead-in.
    r"""(?:speaking|talking) (?:of|about) .{1,60}?(?:, |(?= i\b(?!.*, )))\s*""",
    r"""(?:on the (?:topic|subject) of|while we're on) [^,]{1,40},\s""",
    r"""[^,;]{0,60}\breminds me(?: that|,| of (?:how|why)|(?= i\b))\s*""",
    rf"""(?:(?:can|could|will|would) you |please |just |also )*
    (?:remember|note|keep in mind|bear in mind|don't forget|know)
    (?: that |[,:] | [-–—] | {_ABOUT_ME})""",
    rf"""(?:i(?:'m| am) (?:pleased|happy|glad|sorry|sad|delighted|excited|thrilled)|i regret|i ought
    |you (?:may|might|will) be \w+) to (?:report|say|announce|share|hear|learn|know
    |(?:tell|inform|remind) \w+)(?: that | {_ABOUT_ME})""",
    r"""(?:please be (?:advised|aware|informed)|did (?:you know|i (?:tell you|mention)))
    (?: that)?\s""",
    rf"""(?:i )?(?:just )?(?:wanted|want|thought i'd|forgot|meant|have) (?:to )?
    (?:let you know|tell you|mention|say|add|share|admit)(?: that|,|:)? {_ABOUT_ME}""",
    rf"""(?:(?:it|that|this|which) (?:\w+ly |also |just )?(?:makes|made|got) me think(?:ing)?
    (?: about| of)?|i(?:'ve| have| was)? (?:just |recently |actually )*
    (?:remembered|reali[sz]ed|noticed|found(?: out)?|learned
    |thinking about(?: [\w ]{1, 40} and(?= how))?))
    (?: that| how much| how)? {_ABOUT_ME}""",
    r"""(?:(?:it's|that's|which is) why|(?!i\b)[^;]{0,80}?\b(?:like|similar to) how(?: much)?
    |i'm afraid|i(?:'m| am) (?:so |really |just )?(?:glad|happy|relieved)(?: that)?) (?=i\b)""",
    r"""(?:pleased|proud|happy|glad|sad) to (?:report|say|announce)(?: that)? (?=i\b|we\b)""",
)
_LEAD_IN = pattern(f"(?:{'|'.join(_LEAD_INS)})+")
_TRAILING = pattern(
    r"""(?:[\s,]+(?:though|anyway|by the way|for the record|just so you know|you know|honestly
    |thanks|thank you|please|mate|(?<=, )(?:baby|dude|man)|mind you|if you ask me|would you believe
    |as you know|i know|yay
    |finally|phew|sorry|right)){1,3}[\s.!?]*$"""
)


def tidy(sentence: str) -> Excerpt:
    """The sentence in standard spelling, with a break where an emoji or a filler stood."""
    said = Excerpt.of(sentence.replace("’", "'")).sub(_EMPHASIS, "").sub(_DRAWN_OUT, _as_spelled)
    said = said.sub(_CASUAL, lambda word: lexicon.CASUAL[word.lower()])
    for spelling, standard in _RESPELLINGS.items():
        said = said.sub(spelling, standard)
    return said.sub(_DECORATION, " ;").strip(" ;")


def _as_spelled(word: str) -> str:
    """ "Sooo" as "so", and "goood" as "good"."""
    once, twice = (re.sub(r"(.)\1\1+", kept, word) for kept in (r"\1", r"\1\1"))
    return twice if twice in KNOWN_WORDS or known_forms(twice) else once


def without_lead_in(said: Excerpt) -> Excerpt:
    said = said.strip()
    if match := _LEAD_IN.match(said.text):
        said = said[match.end() :]
    if (match := _TRAILING.search(said.text)) and match.start():
        said = said[: match.start()]
    return said.strip()
