"""Finds the parts of a turn that its speaker does not put forward as true."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from belief_journal.core.turns import Turn
from belief_journal.language.lexicon import word_set
from belief_journal.language.patterns import pattern
from belief_journal.language.sentences import sentence_spans
from belief_journal.language.text import normalize

UNCLEAR = "unclear"
"""Not a reason to skip: what is said there is stored as inferred."""


_OPENS = (
    r"(?:^|(?<=[,;:.!?] )|(?<=\bso )|(?<=\bok )|(?<=\bbut )|(?<=\bnow )|(?<=\bjust )|(?<=\bokay ))"
)
_TEXTS = """(?:e-?mail|text|message|letter|note|essay|paragraph|sentence|draft|bio|post|review|log
    |error|output|trace|traceback|code|snippet|config|script|poem|song|lyrics?|story|line|caption
    |tweet|ad|advert|listing|article|quote|speech|toast|intro|profile|ticket|complaint|reply|dm
    |blurb|passage|exercise)s?"""
_SUPPOSITION = pattern(
    rf"""{_OPENS}(?:(?:let'?s |let us )(?:just )?)?(?:suppose|supposing|imagine|pretend|assume
    |assuming
    |picture this)\b|^(?:\w+,? )?say(?=,| that| i\b| we\b| my\b| our\b| for\b| someone| you\b)
    |\bpretend(?= (?:that |i\b|i'?m|we\b|you\b))
    |\blet's (?:just )?(?:say|suppose|imagine|pretend|assume)\b|\bwhat if\b
    |\b(?:an?|to|just|we|us) pretend\b|\bhypothetical|\bin theory\b
    |\b(?:dummy|fake|placeholder|made-up) (?:\w+ )?(?:data|details)\b
    |\bfor (?:the sake of|argument'?s sake)|\bthought experiment
    |\bin (?:an ideal|a perfect|a parallel) \w+
    |\bin another life|\bi (?:dreamt|dreamed|had (?:a|this|the) (?:\w+ )?dream)\b
    |\bin (?:my|the) dream\b
    |\b(?:made-up|made up|fake|dummy|fictional|imaginary|sample|example|test|placeholder|practice
    |word)
    (?: \w+)? (?:data|user|persona|person|profile|sentence|input|record|scenario|problem|customer
    |case|bio)s?\b
    (?=[^.?!]*:)|\b(?:example|scenario|riddle|puzzle)\s*:"""
)
_ROLE_PLAY = pattern(
    r"""^(?:please )?act as (?:an?|my|the|if)\b
    |\brole[- ]?play|\brp (?:time|with)|\blet'?s rp\b|\blet's (?:play|act out
    |do (?:a|some) (?:mock|improv|scene))|(?<!out of )\bin character\b
    |\b(?:mock|pretend|practice) interview|\bimprov\b(?=.*\bi'll be\b)
    |\bmy (?:\w+ )?character\b(?=[^.?!]*(?::|backstory|speak|say))|\byou (?:be|play) (?:the|a|my)\b
    |^you(?:'re| are) the \w+(?: \w+)?(?:[.,]| and)(?<!best.)(?<!best)(?<!worst.)
    |\bi'll (?:be|play) (?:the|a)\b(?=.*\byou\b)|\b(?:in|line of) (?:my|the|this|our) (?:novel|story
    |screenplay
    |campaign|game|fic)\b
    |\bfor (?:my|a|the|our) (?:novel|screenplay|short story|d&d|dnd)\b(?=[^.?!]*:)"""
)
_MATERIAL = pattern(
    rf"""\b(?:translate|proof-?read|correct|rewrite|reword|rephrase|polish|summari[sz]e|critique
    |shorten|paraphrase
    |(?:fix|check|edit|improve|review|tidy|clean|grade|look over|read|explain|turn|put|make|rate)
    (?=[^.?!]*(?::|\b(?:{_TEXTS}|grammar|spelling|typos|wording|english|sound|following|below)\b)))
    \b(?: up)?(?: \w+){{0,3}}? (?:this|these|the following|below)\b
    (?! (?:week|month|year|morning|evening|afternoon|out))
    (?P<asked>)
    |\b(?:translate|translation|proof-?read|grammar|how (?:do|would|can|to) (?:you |i )?say)\b
    (?=[^.?!]*:)|\bput (?:\w+ )?in(?:to)? \w+(?:ish|ese|an|ch)\b(?=[^.?!]*:)
    |\b(?:is|does) this (?:\w+ )?(?:correct|right|ok|okay|grammatical|sound|read|make sense)\b
    |\b(?:here'?s|here is|here are|this is|got this|found this|saw this|pasting|paste|forwarding
    |fwd)
    (?: [\w']+){{0,4}}? {_TEXTS}\b(?=[^.?!]*(?::|[.]?$))
    |\b(?:wrote|writes|texted|emailed|messaged|posted|tweeted|says|said|reads|goes|replied
    |sent (?:me|us)|quote)
    \b[^.?!:]{{0,30}}:(?!\d|//)
    |\b(?:write|draft|compose|reply|respond|start|begin|open|word)\b[^.?!]*
    (?::(?!\d|//)|\b(?:like this|saying|that says|as if|as though|pretending|in the (?:voice|style)
    |point of view|perspective|first person)\b)
    |\b{_TEXTS}(?: [\w']+){{0,4}}:(?=\s*["“'\n])"""
)
_ASKS_FOR_WRITING = pattern(r"(?:^|\byou |\bplease |\bme )(?:write|draft|compose)\b")
_IS_A_REQUEST = pattern(r"(?:^|[,;:.!?] |\b(?:you|please|pls|plz|me|just|now|and|to) )$")
_BACK_TO_REALITY = pattern(
    rf"""{_OPENS}(?:anyway|anyways|anyhow|btw|by the way|unrelated|separately|for context
    |for the record|ooc
    |seriously|for real|in (?:reality|real life|actual fact|fact|truth)|irl|real talk
    |actually,? (?:i|my|we))\b
    |\bout of character\b|\bback to (?:real|reality|normal|work|me)
    |\b(?:end|stop|enough|done)(?: \w+){{0,2}}
     (?:role[- ]?play|game|pretend|scene)|\bin (?:reality|real life)\b|\birl\b
    |\bbut (?:really|actually)\b"""
)
_TAKES_BACK = pattern(
    r"""(?<!not )(?<!n't )(?<!you )(?<!you're )(?<!youre )(?<!no )(?<!be )\b
    (?:kidding|joking|jk|j/k|sike)\b(?! (?:me|aside|around|about)|\?)
    |(?<!\S)/s\b|\b(?:that (?:was|is)|i'?m|i was|i am|it was) (?:obviously |just |being |a )*
    (?:sarcas|joke\b|lying|a lie)
    |(?:^|(?<=[.,!…] )|(?<=lol )|(?<=haha ))(?:not|as if|yeah,? right|i wish|in my dreams|if only
    |sarcasm)(?=\s*(?:[.!,)]|$|lol|haha|[^\w\s]))
    |(?<=[.!,] )(?:(?:actually|wait|no),? )*(?:forget|ignore|disregard) (?:that
    |what i (?:just )?said)(?=\W*$)
    |\b(?:pulling your leg|taking the (?:mick|mickey|piss)|having a (?:lend|laugh)
    |(?:only|just) teasing|made that up|none of that is true|having you on|messing with you
    |winding you up|april fools)\b|\((?:sarcasm|not really|i(?:'m| am) not\.?\))"""
)
_SARCASM = pattern(
    r"^(?:oh,? )?(?:yeah,? sure|sure,? and|oh,? sure|yeah,? and i'?m|right,? and i'?m)\b"
    r"|^(?:oh|yeah|yep|sure|because|wow|totally|obviously|i(?: just| totally)? love)\b.*🙄"
)
_EXAMPLE = pattern(r"\b(?:for example|for instance|e\.g\.?|something like)(?!\w)")
_QUOTATION = re.compile(
    r'"[^"]{12,}"|“[^“”]{12,}”|(?<![\w])[\'‘](?=\w)(?:[^\'‘’]|(?<=\w)[\'’](?=\w)){12,}[\'’](?!\w)|^>.*',
    re.MULTILINE,
)
_SPEAKS = pattern(r"\b(?:i|we|my|our|you|your)\b.* .* |[.!?] \w")
_DELIMITED = re.compile(r"""\s*(?:"[^"]*"|“[^“”]*”|```.*?```)""", re.DOTALL)
_CODE = re.compile(
    r"^\W{0,2}(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d.*"
    r"|^.*\b(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL)\b[:\] ].*"
    r"|^\s*(?:Traceback \(|File \"|at [\w.$]+\(|\$ |>>> |def \w+\(|(?:const|let|var) \w+ ="
    r"|import [\w.]+$|from \S+ import"
    r"|SELECT |INSERT |UPDATE |[{}]|\"\w+\":|\w+(?:Error|Exception):).*|^.*(?:[{}]|\);)\s*$"
    r"|\b\w+ \w+ = [^=\n]*;.*|\b[\w.]+ ?= ?(?:[\w.]+\(|[\[{]).*|\b[\w.]+\((?:[\"']|\w+=).*",
    re.MULTILINE,
)
_FENCE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


class Aside(NamedTuple):
    start: int
    end: int
    reason: str


def asides(turn: Turn) -> list[Aside]:
    """The parts of the turn that are not asserted. Those that are only unclear come last."""
    found = [*_within(turn.text.replace("’", "'")), *_carried_over(turn)]
    return sorted(found, key=lambda aside: aside.reason == UNCLEAR)


def takes_back_the_last_turn(text: str) -> bool:
    """Whether a turn opens with "just kidding", which then is about the turn before."""
    match = _TAKES_BACK.search(text)
    lead = re.findall(r"\w+", text[: match.start()].lower()) if match else []
    is_plain = match and not re.match(r"not|as if|yeah|i wish|in my|if only", match[0].lower())
    goes_on = match and re.match(
        r" (?!lol|haha|lmao|i\b|my\b|we\b|it|that|about)\w", text[match.end() :].lower()
    )
    return bool(is_plain and not goes_on) and all(word in _BEFORE_TAKING_BACK for word in lead)


_BEFORE_TAKING_BACK = word_set(
    "just only i was im m am lol lmao haha ha no nah ok okay sorry obviously btw wait"
)


def _within(text: str) -> Iterator[Aside]:
    for code in (_FENCE, _CODE):
        yield from (Aside(*match.span(), "code") for match in code.finditer(text))
    for quoted in _QUOTATION.finditer(text):
        if quoted[0][0] == ">" or _SPEAKS.search(quoted[0]):
            yield Aside(*quoted.span(), "quotation")
    asked = False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        if match := _TAKES_BACK.search(sentence):
            yield Aside(0, start + match.end(), "joke")
        if _SARCASM.search(sentence):
            yield Aside(start, end, "joke")
        asked = asked or bool(_ASKS_FOR_WRITING.search(sentence))
        if match := _EXAMPLE.search(sentence):
            yield Aside(start + match.start(), end, "supposition" if asked else UNCLEAR)
        for frame, reason in ((_SUPPOSITION, "supposition"), (_ROLE_PLAY, "role_play")):
            if match := frame.search(sentence):
                yield Aside(start + match.start(), _reach(text, start + match.end()), reason)
        if match := _material(sentence):
            colon = sentence.find(":", match.start())
            inner = _DELIMITED.match(text, end if colon < 0 else start + colon + 1)
            stop = inner.end() if inner else _reach(text, start + match.end())
            yield Aside(start + match.start(), stop, "quotation")
        elif _ASKS_FOR_WRITING.search(sentence):
            yield Aside(end, _reach(text, end), UNCLEAR)
        asked = asked or sentence.endswith("?")


def _material(sentence: str) -> re.Match[str] | None:
    """Words that bring in a text to work on, such as "translate this" or "she wrote:"."""
    match = _MATERIAL.search(sentence)
    if match and match["asked"] is not None and not _IS_A_REQUEST.search(sentence[: match.start()]):
        return None  # "I read this book"
    return match


def _reach(text: str, start: int) -> int:
    back = _BACK_TO_REALITY.search(text, start)
    return back.start() if back else len(text)


def _carried_over(turn: Turn) -> Iterator[Aside]:
    """A role-play goes on over several turns, and a text to work on may come in the next one."""
    own = [
        w.text.replace("’", "'")
        for w in turn.window
        if normalize(w.speaker or "") == normalize(turn.speaker or "")
    ]
    for age, text in enumerate(reversed(own)):
        if (match := _ROLE_PLAY.search(text)) and match[0].lower().startswith(
            ("role", "let", "you", "in char", "mock")
        ):
            if _reach(text, match.end()) == len(text):
                yield Aside(0, _reach(turn.text, 0), UNCLEAR if age else "role_play")
            return
        if _BACK_TO_REALITY.search(text):
            return
        spans = sentence_spans(text)
        last = text[slice(*spans[-1])] if spans and not age else ""
        if len(spans) == 1 and (match := _material(last)) and not re.search(r":\s*\S|[\"“]", last):
            yield Aside(0, _reach(turn.text, 0), "quotation" if last.endswith(":") else UNCLEAR)
