"""Tidies a sentence and cuts it into clauses, without their lead-ins."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from belief_journal.language import lexicon
from belief_journal.language.clauses import PHRASE_OPENERS, has_verb, opening, parse
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import word_set
from belief_journal.language.lexicon.meanings import KNOWN_WORDS
from belief_journal.language.patterns import any_of, pattern
from belief_journal.language.quantities import TIME_SORTS
from belief_journal.language.token import Token
from belief_journal.providers.local.resolver.excerpts import Excerpt

_CASUAL = re.compile(
    rf"(?<![\w'’./@=-])(?<!\d )(?!n (?:roll|cheese|=)|[wn]\W*$)(?:{any_of(lexicon.CASUAL)}|Im|Ive|Dont|Cant|Gonna|Gotta)(?![\w'’/@=-]|\.\w)"
)
_LEFT_OUT_APOSTROPHES = {
    pattern(
        r"\bits(?= (?:an?|the|my|not|now|been|actually|just|so|on|at|in|called|really|due|off|over|gone|done|\d))"
    ): "it's",
    pattern(
        r"(?:^|(?<=, )|(?<=and )|(?<=but )|(?<=so ))were(?= (?:on|in|at|now|not|all|using|moving|going|getting|switching)\b)"
    ): "we're",
    pattern(
        r"(?:^|(?<=, )|(?<=and )|(?<=but )|(?<=so ))id(?= (?:like|love|rather|prefer|say)\b)"
    ): "I'd",
    pattern(
        r"(?:^|(?<=, )|(?<=and )|(?<=but )|(?<=so ))ill(?= (?:be|have|do|go|get|try|take|need)\b)"
    ): "I'll",
    pattern(r"\bw/(?= )"): "with",
    pattern(r"^y(?= (?:do|does|is|did|are)\b)"): "why",
    pattern(r"(?<= )'cause\b"): "because",
    pattern(r"(?<![\w'])i(?![\w./-])"): "I",
}
_DECORATION = regex.compile(
    r"(?:\s*(?:\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f\u200d]*|(?<!\S)(?:[:;]-?[()DPp/]+|<3|xx?)(?!\S)"
    r"|\b(?i:lol|lmao+|bruh|haha+|hehe|omg|ugh|tbh|ngl|btw|fyi|smh|imo|fwiw)\b[,:]?))+"
)
_DRAWN_OUT = re.compile(r"(?<![\w./@-])(?!www)[a-z]*([a-z])\1\1[a-z]*(?![\w./@-])")
_EMPHASIS = re.compile(r"(?<!\w)\*+(?=\w)|(?<=\S)\*+(?!\w)")
_BREAKS = word_set("; — – ! ? . … -")
_JOINS = word_set("and but so because though although plus also then while whereas since as , :")
_BETWEEN_CLAUSES = (_JOINS | _BREAKS | lexicon.INTERJECTIONS) - {
    "no",
    "right",
    "great",
    "nice",
    "well",
    "wait",
    "cool",
    "man",
    "sure",
    "as",
    "since",
}
_LEAD_IN = pattern(
    rf"""(?:(?:{any_of(lexicon.INTERJECTIONS - {"no", "right", "great", "nice", "cool", "well", "man", "sure", "wait", "thanks", "awesome", "absolutely", "definitely", "totally", "exactly"})}|and|but|so|also|then|because|though|although|honestly|basically|sadly|unfortunately|luckily|thankfully|personally|by the way|you know(?=,| what)|you know what|guess what|just so you know|for the record|for (?:context|reference|what it's worth)|in (?:fact|other news|any case|reality|real life)|on (?:that|a \w+|another) note|speaking of which|to be (?:honest|fair|clear)|heads up|(?:it )?turns out(?: that)?|long story short|real quick|for (?:example|instance)|as (?:you know|i said|i mentioned)|(?:quick |small |little |big |life |an? )?(?:update|correction|reminder|note|psa)(?=\s*[:,-])|(?:good|bad|big|great|sad|exciting) news(?: is)?|scratch that|never mind|my (?:bad|mistake)|change of plans?|note to self|irl)\b[\s,.!:;–—-]*
    |(?:no|right|great|nice|cool|well|man|sure|wait|thanks|thank you(?: so much)?|awesome|absolutely|definitely|totally|exactly|actually|now|look|listen|i mean|like|seriously|finally)(?:\s*[,.!:;–—]+\s*| - | (?=(?:i|my|we|our|wait|actually|so|am)\b(?<!now i)(?<!now we)(?<!now my)(?<!now our)))
    |(?:speaking|talking) (?:of|about) .{{1,60}}?(?:, |(?= i\b(?! (?:like|enjoy|love|used to like|don't \w+[^,]{{0,30}}), )(?!.*, )))\s*
    |(?:on the (?:topic|subject) of|while we're on) [^,]{{1,40}}, 
    |[^,;]{{0,60}}\breminds me(?: that|,| of (?:how|why)|(?= i\b))\s*
    |(?:(?:can|could|will|would) you |please |just |also )*(?:remember|note|keep in mind|bear in mind|don't forget|know)(?: that |[,:] | [-–—] | (?=(?:i|my|we|our)\b))
    |(?:i(?:'m| am) (?:pleased|happy|glad|sorry|sad|delighted|excited|thrilled)|i regret|i ought|you (?:may|might|will) be \w+) to (?:report|say|announce|share|hear|learn|know|(?:tell|inform|remind) \w+)(?: that| (?=i\b|we\b|my\b)) ?
    |please be (?:advised|aware|informed)(?: that)? 
    |as for me,? 
    |did (?:you know|i (?:tell you|mention))(?: that)? 
    |(?:i )?(?:just )?(?:wanted|want|thought i'd|forgot|meant|have) (?:to )?(?:let you know|tell you|mention|say|add|share|admit)(?: that|,|:)? (?=(?:i|my|we|our)\b)
    |(?:it|that|this|which) (?:\w+ly |also |just )?(?:makes|made|got) me think(?:ing)?(?: about| of)?(?: how much| how| that)? (?=(?:i|my|we|our)\b)
    |(?:it's|that's|which is) (?:a lot |kind of |just )?(?:why|like how) (?=i\b)
    |i(?:'ve| have| was)? (?:just |recently |actually )*(?:remembered|reali[sz]ed|noticed|found(?: out)?|learned|thinking about)(?: that| how much| how)? (?=(?:i|my|we|our)\b)
    |i'm afraid (?=i\b))+"""
)
_TRAILING = pattern(
    r"(?:[\s,]+(?:though|anyway|by the way|for the record|just so you know|you know|honestly|thanks|thank you|please|mate|mind you|if you ask me|would you believe|as you know|i know|yay|finally|phew|sorry|right|haha))+[\s.!?]*$"
)
_ASKS = pattern(
    r"""(?:who|what|when|where|why|how|which (?:one|is|of))\b(?! i\b| we\b)|any (?:\w+ )?(?:ideas|tips|advice|thoughts|suggestions|rec\w+)
    |(?:can|could|do|does|did|is|are|will|would|should|have|has|am|was|shall|may)(?:n't)? (?:you|i|we|it|that|there|this|he|she|they|u)\b
    |(?:please )?(?:give|tell|show|help|find|suggest|recommend|explain) (?:me|us|some|a)\b"""
)


class Part(NamedTuple):
    words: Excerpt
    link: str = ""
    """The word or mark that joins it to the part before."""
    shares_subject: bool = False


def tidy(sentence: str) -> Excerpt:
    """The sentence in standard spelling, with a break where an emoji or a filler stood."""
    said = (
        Excerpt.of(sentence.replace("’", "'"))
        .sub(_EMPHASIS, "")
        .sub(_CASUAL, lambda word: lexicon.CASUAL[word.lower()])
    )
    said = said.sub(_DRAWN_OUT, _as_spelled)
    for spelling, standard in _LEFT_OUT_APOSTROPHES.items():
        said = said.sub(spelling, standard)
    return said.sub(_DECORATION, " ;").strip(" ;")  # type: ignore[arg-type]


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


def asks(text: str) -> bool:
    """Whether the words open as a question or a request for a reply does."""
    return bool(_ASKS.match(text))


def split(said: Excerpt) -> list[Part]:
    parts: list[Part] = []
    link, shares = "", False
    while said := without_lead_in(said):
        cut = next(_cuts(said), None)
        if (head := without_lead_in(said[: cut.end] if cut else said)).tokens:
            parts.append(Part(head, link, shares))
        if cut is None:
            break
        said, link, shares = said[cut.start :], cut.link, cut.shares_subject
    return parts


class _Cut(NamedTuple):
    end: int
    start: int
    link: str
    shares_subject: bool


def _cuts(said: Excerpt) -> Iterator[_Cut]:
    tokens, depth = said.tokens, 0
    quoted = [match.span() for match in re.finditer(r'"[^"]*"|“[^”]*”', said.text)]
    for at, token in enumerate(tokens):
        depth += (token.word == "(") - (token.word == ")")
        # The parts of "not-so-great" and of "I'm" are tokens of one word, which is never cut.
        alone = all(
            other.start != token.start for other in (*tokens[at - 1 : at], *tokens[at + 1 : at + 2])
        )
        if (
            depth > 0
            or not (at and alone)
            or any(start < token.start < end for start, end in quoted)
        ):
            continue
        if token.word == "i" and _runs_on(tokens[:at], tokens[at:]):
            yield _Cut(token.start, token.start, ",", False)
        if token.word not in _JOINS | _BREAKS or (token.capital and token.word != "i"):
            continue
        stop = at + 1
        while stop < len(tokens) - 1 and tokens[stop].word in _BETWEEN_CLAUSES:
            stop += 1
        before, after = tokens[:at], tokens[stop:]
        joins = [t.word for t in tokens[at:stop]]
        link = next((word for word in joins if word in _JOINS - {",", ":"}), token.word)
        start = after[0].start if after else len(said.text)
        opens = opening(after, before)
        if (
            not opens
            and after
            and after[0].key in PHRASE_OPENERS | {"now", "currently"} | lexicon.CONDITIONS
        ):
            opens = "subject" if link in ("but", "so", "and") and _opens_late(after) else ""
        if (
            _is_a_break(said.text, token, before, after)
            or (
                asks(said.text[start:])
                and link not in ("as", "since")
                and (link != "and" or has_verb(before))
            )
            or (opens and _may_end(before, link, opens, after))
        ):
            yield _Cut(token.start, start, link, opens == "verb" and has_verb(before))


def _is_a_break(text: str, token: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    if token.word in ("-", "–"):
        spaced = text[token.end : token.end + 1] in (" ", "-")
        return spaced and has_verb(before) and not (after and after[0].sort and before[-1].sort)
    return token.word in _BREAKS and (token.word != "." or text[token.end : token.end + 1] in " .")


def _opens_late(tokens: Sequence[Token]) -> bool:
    """Whether a clause follows a phrase that sets its scene: "after the trip, I ..."."""
    return any(
        a.word == "," and b.word in ("i", "we", "my")
        for a, b in zip(tokens[:12], tokens[1:], strict=False)
    )


def _runs_on(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether "I" begins a new clause with no mark before it, as in "I'm Jo I live in Leeds"."""
    last = before[-1]
    ends = (
        last.sort in (*TIME_SORTS, "number")
        or (last.capital and last.word != "i")
        or last.key in ("now", "anymore")
    )
    return (
        ends and before[0].word == "i" and has_verb(before) and has_verb(after) and len(after) > 2
    )


def _may_end(before: Sequence[Token], link: str, opens: str, after: Sequence[Token]) -> bool:
    """Whether the words so far are a whole clause or a remark, and not the start of a longer one."""
    first = before[0]
    if first.key == "if" and link != "but":
        return False
    sets_the_scene = (
        first.key in PHRASE_OPENERS | lexicon.CONDITIONS
        or first.sort in TIME_SORTS
        or (
            first.key
            in ("now", "lately", "recently", "every", "last", "these", "just", "currently")
            and not has_verb(before)
        )
        or (first.key in ("now", "lately", "recently") and len(before) == 1)
    )
    if link in (",", ":"):
        if link == ":":
            return after[0].word in ("i", "we", "my", "our")
        if sets_the_scene and "," not in [t.word for t in before]:
            return False
        # "My sister, Ada, lives in Lima" has its verb still to come.
        return (
            has_verb(before)
            or (opens == "subject" and first.word not in ("my", "our", "the"))
            or after[0].word in ("i", "we")
        )
    if link in ("as", "since", "while", "then", "also", "plus") and not (
        has_verb(before) and after[0].word in ("i", "we", "my")
    ):
        return (
            link in ("then", "also", "plus")
            and opens == "verb"
            and has_verb(before)
            and before[-1].word not in lexicon.SUBJECT_PRONOUNS | lexicon.AUXILIARIES
            and bool(parse(list(before)).rest)
        )
    if link in ("as", "since", "while"):
        return False
    if link == "and":
        if (
            opens == "subject"
            and after[0].word not in lexicon.SUBJECT_PRONOUNS | lexicon.POSSESSIVES | {"the"}
            and before[-1].word != ","
            and len(before) < 4
        ):
            return False  # "I think schools and roads need ..."
        if (
            sets_the_scene
            and "," not in [t.word for t in before]
            and first.key in lexicon.CONDITIONS
        ):
            return False
        if (
            opens == "verb"
            and "base" in known_forms(after[0].word)
            and after[0].word not in lexicon.AUXILIARIES
        ):
            return _takes_another_verb(before)
        return has_verb(before) and before[-1].word not in ("me", "both")
    return True


def _takes_another_verb(before: Sequence[Token]) -> bool:
    """False for "I want to rest and read", where the second verb also follows "to"."""
    clause = parse(list(before))
    words = [token.word for token in clause.rest]
    infinitive = any(
        a == "to" and "base" in known_forms(b) and b not in ("work", "school")
        for a, b in zip(words, words[1:], strict=False)
    )
    return (
        bool(clause.verb and clause.rest)
        and not infinitive
        and not clause.modal
        and clause.mood != "past"
    )
