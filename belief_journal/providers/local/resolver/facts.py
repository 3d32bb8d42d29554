"""Parts a clause that holds several facts, so that one can end while the others hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from belief_journal.language import lexicon
from belief_journal.language.clauses import has_verb
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import meanings
from belief_journal.language.patterns import any_of, pattern
from belief_journal.language.words import Sentence
from belief_journal.providers.local.resolver.excerpts import Excerpt

_MOST_FACTS = 24
_WHO = r"(?P<who>i|we|he|she|(?:my |our )?[\w-]+(?: (?-i:[A-Z])[\w-]+)?)"
_STILL = r"(?: (?:also|still|currently|now|really))*"
_IS = r"(?:'m|'s|'re| am| is| are)"
_TITLE = r"an? [\w -]{2,40}?"
_APPOSITION = pattern(
    rf"""\b(?P<whose>(?:my|our) {any_of(lexicon.REPLACEABLE)}),? \(?(?P<name>(?:dr\.? )?[\w-]+)\)?,?
    (?= )"""
)
_JOB_FORMS = [
    pattern(rf"{_WHO}(?P<verb>{_STILL} works?) (?P<first>(?:at|for) .+?),? (?P<second>as .+)"),
    pattern(
        rf"""{_WHO}(?P<verb>{_STILL} works?) (?P<first>as .+?) (?P<second>
    (?:at|for|in(?= (?-i:[A-Z]))) .+)"""
    ),
    pattern(
        rf"""{_WHO}(?P<verb>{_STILL} (?:lives?|works?)) (?P<first>
    (?:in|at) .+?),? (?P<second>with (?:my|our|his|her|an?|\w+ \w+s$|(?-i:[A-Z])).*)"""
    ),
]
_ROLE_AT = pattern(
    rf"""{_WHO}(?P<is>{_IS}{_STILL}) (?P<role>{_TITLE}) (?:at|for
    |with(?= (?-i:[A-Z]))) (?P<employer>.+)"""
)
_ROLE_IN = pattern(
    rf"""{_WHO}(?P<is>{_IS}{_STILL}) (?P<role>{_TITLE}|\d\d|[\w-]+),? (?:
    (?P<verb>living|based|working|studying|from) |(?=in ))(?P<where>.+)"""
)
_LISTS = pattern(
    rf"""(?P<lead>{_WHO}(?:'ve(?: still)? got to|'ve got| got
    |{_STILL} (?:have got|have|has|own|owns|use|uses|take|takes|speak|speaks|play|plays
    |need to(?! (?:go|try|sit))|have to|still need to|(?:don't|doesn't|can't) (?:eat|drink))
    |{_IS}{_STILL} (?:allergic to|on|taking|learning|using)
    |(?P<tastes>{_STILL} (?:like|likes|love|loves|enjoy|enjoys|hate|hates))|(?P<be>{_IS})) )
    (?P<items>.+?)[.!]*"""
)
_INTRODUCTION = pattern(r"i(?P<am>'m| am) (?P<name>[^\W\d]+(?: (?-i:[A-Z])[^\W\d]+)?)[.!]*")
_BETWEEN_ITEMS = re.compile(r",? (?:and|&|plus|or) |, ")


def facts_in(clause: Excerpt) -> list[Excerpt]:
    found, waiting = list[Excerpt](), [clause]
    while waiting and len(found) + len(waiting) <= _MOST_FACTS:
        said = waiting.pop(0)
        parts = next(filter(None, (list(rule(said)) for rule in _RULES)), None)
        if parts:
            waiting[:0] = parts
        else:
            found.append(said)
    return found + waiting


def _apposition(said: Excerpt) -> Iterator[Excerpt]:
    """ "My boyfriend Jake works at Acme" says who Jake is, and where he works."""
    match = _APPOSITION.search(said.text)
    if match is None or said.clause.mood == "past":
        return
    sentence = Sentence(said.text)
    at = next(
        at
        for at, word in enumerate(sentence)
        if word.end == match.end("name") or word.full_end >= match.end("name")
    )
    if sentence.is_name(at) and not sentence.is_name(at + 1):
        name = said.group(match, "name")
        yield said.group(match, "whose") + " is " + name
        yield said[: match.start()] + name + said[match.end() :]


def _job(said: Excerpt) -> Iterator[Excerpt]:
    for form in _JOB_FORMS:
        if match := form.fullmatch(said.text):
            lead = said[: match.end("verb")] + " "
            yield from (lead + said.group(match, part) for part in ("first", "second"))
            return
    match = _ROLE_AT.fullmatch(said.text) or _ROLE_IN.fullmatch(said.text)
    if match is None:
        return
    role, who = said.group(match, "role"), said.group(match, "who")
    plural = match["who"].lower() in ("i", "we")
    if match.re is _ROLE_AT:
        if is_a_job(role) and "student" not in role.text:
            yield said[: match.end("role")]
            yield who + (" work at " if plural else " works at ") + said.group(match, "employer")
    elif match["verb"] and (is_a_job(role) or role.text[0].isdigit() or role.text.startswith("a")):
        yield said[: match.end("role")]
        yield said[: match.end("is")] + " " + said[match.start("verb") :]
    elif is_a_job(role) and said.group(match, "where").tokens[-1].capital:
        yield said[: match.end("role")]
        yield said[: match.end("is")] + " based " + said.group(match, "where")


def is_a_job(role: Excerpt, *, surely: bool = False) -> bool:
    last = role.tokens[-1].key if role.tokens else ""
    if "profession" in meanings.KINDS.get(last, ()) or last in meanings.ROLES - {
        "head",
        "hq",
        "chair",
    }:
        return True
    derived = last.endswith(("er", "or", "ist", "ant", "ian", "yst")) and last not in (
        "sucker",
        "believer",
        "beginner",
        "regular",
    )
    return not surely and (derived or last in _JOBS)


_JOBS = lexicon.word_set(
    """nurse chef dev lead pm vp ceo cto intern barista vet pilot architect agent rep tech coach
    student sre exec associate partner mechanic paramedic midwife"""
)


def _describes_a_person(item: Excerpt) -> bool:
    """Such as "34", "a nurse", "vegan", "from Leeds" and "married with two kids"."""
    first = item.tokens[0]
    opens = (
        first.word in ("a", "an", "from", "allergic")
        or first.word.endswith(("ed", "ing"))
        or first.sort == "number"
    )
    return len(item.tokens) <= 8 and (
        opens
        or len(item.tokens) == 1
        or is_a_job(item[: item.tokens[:2][-1].end])
        or is_a_job(item[: first.end])
    )


def _list(said: Excerpt) -> Iterator[Excerpt]:
    """ "I have a cat and a dog". Two bare tastes stay together: "salt and vinegar" is one."""
    match = _LISTS.fullmatch(said.text)
    if match is None or re.search(r'["“(]', said.text):
        return
    rest = said.group(match, "items")
    edges = [
        0,
        *(at for gap in _BETWEEN_ITEMS.finditer(rest.text) for at in gap.span()),
        len(rest.text),
    ]
    items = [rest[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if len(items) < 2 or not all(item.tokens for item in items):
        return
    firsts = [item.tokens[0] for item in items]
    counted = [t.word in lexicon.DETERMINERS or t.sort == "number" for t in firsts]
    if any(
        item.clause.subject
        and item.clause.first_verb
        and item.clause.first_verb.word in lexicon.AUXILIARIES
        for item in items[1:]
    ):
        return
    if firsts[0].sort == "number" and "," in rest.text and firsts[1].capital:
        return  # "Two kids, Isla and Ned"
    short = all(len(item.tokens) <= 3 and not has_verb(item.tokens[1:]) for item in items)
    if match["lead"].endswith("to ") and "allergic" not in match["lead"]:
        fits = all(
            "base" in known_forms(t.word) and len(i.tokens) > 1
            for t, i in zip(firsts, items, strict=True)
        )
    elif match["be"] is not None:
        fits = match["who"].lower() in ("i", "he", "she") and all(map(_describes_a_person, items))
        fits = fits and not firsts[0].word.endswith("ing")
    elif match["tastes"] is not None:
        fits = short and (len(items) > 2 or all(t.word.endswith("ing") for t in firsts))
    else:
        fits = (
            (short and " or " not in rest.text)
            or all(counted)
            or ("n't" in match["lead"] and short)
        )
        fits = fits and not any(
            t.word in lexicon.LINKS
            for t in items[0].tokens[1:2]
            if len(items) == 2 and not counted[1]
        )
    if fits and not any(t.word in ("not", "no", "but", "which", "who", "so") for t in firsts[1:]):
        yield from (said.group(match, "lead") + item for item in items)


def _introduction(said: Excerpt) -> Iterator[Excerpt]:
    """ "I'm Tom" gives a name."""
    match = _INTRODUCTION.fullmatch(said.text)
    if (
        match
        and (name := said.group(match, "name"))
        and not meanings.KINDS.get(name.tokens[0].key)
        and (Sentence(said.text).is_name(1 + ("am" in match["am"])))
    ):
        yield "My name is " + name


_RULES: tuple[Callable[[Excerpt], Iterator[Excerpt]], ...] = (
    _introduction,
    _apposition,
    _list,
    _job,
)
