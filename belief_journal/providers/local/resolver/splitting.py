"""Cuts a sentence into clauses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from belief_journal.language import lexicon
from belief_journal.language.clauses import PHRASE_OPENERS, has_verb, opening, parse
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import word_set
from belief_journal.language.patterns import pattern
from belief_journal.language.quantities import TIME_SORTS
from belief_journal.language.token import Token, keys_of
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.tidying import ALSO_PLAIN_WORDS, without_lead_in

_BREAKS = word_set("; — – ! ? . … -")
_SUBORDINATES = word_set("as since while")
_ADDS = word_set("then also plus")
_JOINS = _SUBORDINATES | _ADDS | word_set("and but so because though although whereas , :")
_BETWEEN_CLAUSES = (_JOINS | _BREAKS | lexicon.INTERJECTIONS) - ALSO_PLAIN_WORDS - {"as", "since"}
_SETS_THE_SCENE = PHRASE_OPENERS | lexicon.CONDITIONS
_SAYS_WHEN = word_set("now lately recently every last these just currently")
_SPEAKERS = word_set("i we my our")
_COMMENTS = word_set("it that they which this")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|\([^()]*\)')
_ASKS = pattern(
    r"""(?:who|what|when|where|why|how|which (?:one|is|of))\b(?! i\b| we\b)
    |any (?:\w+ )?(?:ideas|tips|advice|thoughts|suggestions|rec\w+)
    |(?:can|could|do|does|did|is|are|will|would|should|have|has|am|was|shall|may)
    (?:n't)? (?:you|i|we|it|that|there|this|he|she|they)\b
    |(?:please )?(?:give|tell|show|help|find|suggest|recommend|explain) (?:me|us|some|a)\b"""
)
# Each clause is parsed again, so these keep the cost of a sentence in line with its length.
_MOST_CLAUSES = 12
_LONGEST_CLAUSE = 60


class Part(NamedTuple):
    words: Excerpt
    link: str = ""
    """The word or mark that joins it to the part before."""
    shares_subject: bool = False


class _Cut(NamedTuple):
    end: int
    start: int
    link: str
    shares_subject: bool


def asks(text: str) -> bool:
    """Whether the words open as a question or a request for a reply does."""
    return bool(_ASKS.match(text))


def split(said: Excerpt) -> list[Part]:
    parts: list[Part] = []
    link, shares = "", False
    for left in reversed(range(_MOST_CLAUSES)):
        said = without_lead_in(said)
        cut = next(_cuts(said), None) if left else None
        if (words := without_lead_in(said[: cut.end]) if cut else said).tokens:
            parts.append(Part(words, link, shares))
        if cut is None:
            break
        said, link, shares = said[cut.start :], cut.link, cut.shares_subject
    return parts


def with_comments(parts: list[Part]) -> list[Part]:
    """An event never ends, so it keeps what is said of it: "I saw Dune and I loved it"."""
    joined = parts[:1]
    for part in parts[1:]:
        if part.link != "but" and _comments_on(part.words, joined[-1].words):
            gap = f" {part.link} " if part.link in ("and", "so", "because") else "; "
            joined[-1] = joined[-1]._replace(words=joined[-1].words + gap + part.words)
        else:
            joined.append(part)
    return joined


def _comments_on(said: Excerpt, event: Excerpt) -> bool:
    words = [token.word for token in said.tokens]
    leans = words[0] in _COMMENTS or (len(words) <= 6 and words[-1] in ("it", "them"))
    if not leans or asks(said.text) or not event.clause.subject or event.gist.kind != "event":
        return False
    return not (event.gist.acquires or any(g.changed or g.done for g in (event.gist, said.gist)))


def _cuts(said: Excerpt) -> Iterator[_Cut]:
    tokens = said.tokens
    enclosed = {at for match in _QUOTED.finditer(said.text) for at in range(*match.span())}
    for at, token in enumerate(tokens[1:_LONGEST_CLAUSE], 1):
        # The parts of "not-so-great" are tokens of one word, which is never cut.
        if token.start in enclosed or token.start == tokens[at - 1].start:
            continue
        if token.word == "i" and _runs_on(tokens[:at], tokens[at : at + _LONGEST_CLAUSE]):
            yield _Cut(token.start, token.start, ",", False)
        if token.word in _JOINS | _BREAKS and not token.capital and (cut := _cut_at(said, at)):
            yield cut


def _cut_at(said: Excerpt, at: int) -> _Cut | None:
    tokens = said.tokens
    token, stop = tokens[at], at + 1
    while stop < len(tokens) - 1 and tokens[stop].word in _BETWEEN_CLAUSES:
        stop += 1
    before, after = tokens[:at], tokens[stop : stop + _LONGEST_CLAUSE]
    words = (t.word for t in tokens[at:stop] if t.word in _JOINS - {",", ":"})
    link, start = next(words, token.word), after[0].start if after else len(said.text)
    opens = opening(after, before) or (
        "subject" if link in ("but", "so", "and") and _opens_late(after) else ""
    )
    question = (
        asks(said.text[start:])
        and link not in _SUBORDINATES
        and (link != "and" or has_verb(before))
    )
    if start > token.start and (
        _is_a_break(said.text, token, before, after)
        or question
        or (opens and _is_whole(before, link, opens, after))
    ):
        return _Cut(token.start, start, link, opens == "verb" and has_verb(before))
    return None


def _is_a_break(text: str, token: Token, before: Sequence[Token], after: Sequence[Token]) -> bool:
    following = text[token.end : token.end + 1]
    if token.word in ("-", "–"):
        is_a_range = bool(after and after[0].sort and before[-1].sort)
        return following in (" ", "-") and has_verb(before) and not is_a_range
    return token.word in _BREAKS and (token.word != "." or following in " .")


def _opens_late(tokens: Sequence[Token]) -> bool:
    """Whether a clause follows a phrase that sets its scene: "after the trip, I ..."."""
    resumes = any(a.word == "," and b.word in _SPEAKERS for a, b in pairwise(tokens[:12]))
    return resumes and tokens[0].key in _SETS_THE_SCENE | _SAYS_WHEN


def _runs_on(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether "I" begins a new clause with no mark before it, as in "I'm Jo I live in Leeds"."""
    last = before[-1]
    ends = last.sort in (*TIME_SORTS, "number") or last.capital or last.key in ("now", "anymore")
    return (
        ends and before[0].word == "i" and has_verb(before) and has_verb(after) and len(after) > 2
    )


def _is_whole(before: Sequence[Token], link: str, opens: str, after: Sequence[Token]) -> bool:
    """Whether the words so far are a whole clause or a remark, not the start of a longer one."""
    first, following, verb = before[0], after[0].word, has_verb(before)
    threatens = keys_of(before[:2]) == ("1", "more")  # "One more outage and I quit"
    if link in _SUBORDINATES or threatens or (first.key == "if" and link != "but"):
        return False
    fronted = (
        first.key in _SETS_THE_SCENE
        or first.sort in TIME_SORTS
        or (first.key in _SAYS_WHEN and not verb)
    )
    unfinished = (
        fronted
        and "," not in keys_of(before)
        and "i" not in keys_of(before[1 if first.sort else 2 :])
    ) or (first.key in lexicon.CONDITIONS and "," not in keys_of(before))
    if link == ":":
        return following in _SPEAKERS
    if link == ",":
        # "My sister, Ada, lives in Lima" has its verb still to come.
        remark = following in ("i", "we") or (
            opens == "subject" and first.word not in ("my", "our", "the")
        )
        return not unfinished and (verb or remark)
    if link in _ADDS:
        return verb and (
            following in _SPEAKERS or (opens == "verb" and bool(parse(list(before)).rest))
        )
    if link != "and":
        return link != "so" or following not in lexicon.FINITE_AUXILIARIES  # "..., so is Ben"
    if (
        (first.key in lexicon.CONDITIONS and unfinished)
        or not verb
        or before[-1].word in ("me", "both")
    ):
        return False
    if opens == "subject":
        # In "I think schools and roads need money", the subject began before the "and".
        return parse(list(before)).verb not in lexicon.REPORTING or following in _SPEAKERS
    return (
        "base" not in known_forms(following)
        or following in lexicon.AUXILIARIES
        or _takes_another_verb(before)
    )


def _takes_another_verb(before: Sequence[Token]) -> bool:
    """False for "I want to rest and read", where the second verb also follows "to"."""
    clause = parse(list(before))
    after_to = (b.word for a, b in pairwise(clause.rest) if a.word == "to")
    infinitive = any("base" in known_forms(word) and word != "work" for word in after_to)
    return bool(clause.verb and clause.rest) and not (
        infinitive or clause.modal or clause.mood == "past"
    )
