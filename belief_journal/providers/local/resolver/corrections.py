"""Turns "oops, I meant 4pm" into the earlier clause over again, with the new value in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from belief_journal.language import lexicon
from belief_journal.language.clauses import has_verb
from belief_journal.language.measures import are_comparable, measures_of
from belief_journal.language.patterns import pattern, whole_word
from belief_journal.providers.local.resolver.excerpts import Excerpt, Span

_CORRECTION = pattern(
    r"""(?:(?P<meant>i meant?(?: to say)?|make (?:that|it))
    |(?P<says>(?:it's|it is|that's|that should be|it should be|should be)(?: actually| now)?
    |actually(?: it's| it is)?))?[,:]? ?\*?(?P<value>[^,;*]{1,40}?)\*?
    (?:,? (?:and )?not (?P<old>[^,;]{1,40}?))?(?: actually| instead
    |(?P<onwards> from (?:now on|today|this \w+)))?[.!]*"""
)
_SLIP = pattern(r"\b(?:typo|oops|whoops|sorry|correction|wait|no)\b|\*")
_LEADS_TO_A_VALUE = re.compile(r"\b(?:in|at|on|for|to) $")


def corrected(
    said: Excerpt, around: str, earlier: Callable[[], Iterable[Excerpt]]
) -> Excerpt | None:
    """`around` is the text where the clause begins. `earlier` gives clauses, latest first."""
    match = _CORRECTION.fullmatch(said.text)
    if match is None or not (value := said.group(match, "value")).tokens:
        return None
    slipped, figures = bool(_SLIP.search(around)), any(token.sort for token in value.tokens[:2])
    words = [t for t in value.tokens if not t.sort and t.word not in lexicon.FUNCTION_WORDS]
    explicit = bool(
        match["meant"] or (match["old"] and len(words) <= 2) or (slipped and match["says"])
    )
    is_a_figure = figures and len(words) <= 1 and " of " not in value.text
    if has_verb(value.tokens) or not (
        explicit or (is_a_figure and (match["says"] or match["onwards"] or slipped))
    ):
        return None
    for clause in earlier():
        span = _as_named(clause, match["old"]) or _comparable(clause, value)
        if span := span or (_last_name(clause) if explicit and value.tokens[-1].capital else None):
            before, old, after = (
                clause.text[: span[0]],
                clause.text[slice(*span)],
                clause.text[span[1] :],
            )
            if value.tokens[0].word in lexicon.LINKS:
                before = _LEADS_TO_A_VALUE.sub("", before)
            return before + value + f"{after.rstrip('.!')}, not {old}"
    return None


def _as_named(clause: Excerpt, old: str | None) -> Span | None:
    bare = re.sub(r"(?i)^(?:the|an?|on|at|in) ", "", old or "")
    found = old and re.search(whole_word(bare), clause.text, re.IGNORECASE)
    return found.span() if found else None


def _comparable(clause: Excerpt, value: Excerpt) -> Span | None:
    """The last figure or date in the clause that the value could take the place of."""
    for wanted in measures_of(value.tokens)[:1]:
        for token in reversed(clause.tokens):
            if any(are_comparable(wanted, own) for own in measures_of([token])):
                start, end = token.start, token.end
                if clause.text[start] in "$€£" and value.text[0] not in "$€£":
                    start += 1
                unit = re.match(rf" ?{re.escape(wanted.unit)}s?\b", clause.text[end:])
                return start, end + (unit.end() if unit and wanted.unit else 0)
    return None


def _last_name(clause: Excerpt) -> Span | None:
    names = list(re.finditer(r"(?<= )(?!I\b)[A-Z][\w-]*(?: [A-Z][\w-]*)*", clause.text))
    return names[-1].span() if names else None
