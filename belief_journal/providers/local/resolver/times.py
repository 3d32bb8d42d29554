"""Pins a sentence's dates, and says whether each is an onset, a deadline or a mention."""

from __future__ import annotations

import re
from datetime import datetime

from belief_journal.core.turns import Reference, ReferenceKind, ResolutionStatus, TemporalRole
from belief_journal.language import lexicon
from belief_journal.language.dates import DateMention, Lean, find_dates
from belief_journal.language.dates.vocabulary import WEEKDAYS
from belief_journal.language.inflection import is_past
from belief_journal.language.lexicon import word_set
from belief_journal.language.patterns import pattern
from belief_journal.language.words import Sentence, is_adverb
from belief_journal.providers.local.resolver.rewrite import Rewrite

_ONSET = re.compile(
    r"\b(?:since|as of|as from|effective|(?:starting|beginning)(?: from| on| in)?) (?:the )?$"
)
_FROM_THEN_ON = re.compile(r" (?:on(?= ?(?:$|[,.!]|i\b|we\b))|onwards?|forward)")
_DEADLINE = re.compile(
    r"\b(?:by|due(?: on| by| in| at)?|no later than|deadline\b.{0,40}\b(?:is|to|on|now)|deadline:)"
    r" (?:the |\d\d?(?::\d\d)? ?[ap]m (?:on )?)?$"
)
ARRANGED = pattern(
    r"""\b(?:(?:re)?booked|(?:re)?scheduled|listed|slated|fixed|planned|set|arranged|reserved
    |ordered|registered|signed up|invited|got|bought|made|pencill?ed|confirmed
    |put)\b.{0,50} for (?:the )?$|\b(?:moved|pushed|postponed|slipped|delayed|extended|bumped
    |changed|switched|shifted|rescheduled|brought)\b.{0,50} (?:to|until|from) (?:the )?$
    |\b(?:decided|agreed|promised|offered|asked \w+|told \w+|invited \w+|signed up|arranged) to\b"""
)
"""Words after which a date is ahead, although their verb is in the past."""
_BEFORE_A_PARTICIPLE = word_set("be is are am get getting being") | lexicon.DETERMINERS - {
    "that",
    "this",
}
_YEARLY = re.compile(r"\b(?:birthday|anniversary|born|annual(?:ly)?|(?:every|each) year)\b")
_HABITUAL = word_set(
    "always usually never often every each weekly normally typically prefer prefers"
)
_AHEAD = lexicon.MODALS | word_set(
    """won't can't going plan plans planning please let need needs want wants hope hoping due
    schedule upcoming"""
)
_OVERDUE_DAYS = 21


def resolve_times(rewrite: Rewrite, said_at: datetime) -> None:
    sentence = rewrite.sentence
    text = sentence.text
    found: dict[Lean, list[DateMention]] = {"nearest": find_dates(text, said_at)}
    for seen in found["nearest"]:
        before = text[max(0, seen.start - 60) : seen.start].lower()
        if _recurs(sentence, seen):
            continue
        role = role_of(before, text[seen.end :].lower())
        lean = _lean(sentence, seen, before, role)
        way = lean or "future"
        if way not in found:
            found[way] = find_dates(text, said_at, lean=way)
        mention = next((m for m in found[way] if m.start == seen.start), None)
        if mention and not (mention.absolute and role is TemporalRole.mention and not mention.day):
            _pin(rewrite, mention, role, _doubt(mention, lean, said_at))


def _pin(rewrite: Rewrite, mention: DateMention, role: TemporalRole, doubt: str | None) -> None:
    surface = rewrite.sentence.text[mention.start : mention.end]
    gloss = str(mention.day) if role is TemporalRole.onset and mention.grain != "day" else ""
    gloss = gloss or mention.gloss
    status = ResolutionStatus.assumed if doubt else ResolutionStatus.resolved
    pinned = mention.day is not None
    rewrite.references.append(
        Reference(
            kind=ReferenceKind.relative_time,
            surface=surface,
            start=mention.start,
            end=mention.end,
            status=status if pinned else ResolutionStatus.indeterminate,
            resolved_text=str(mention.day) if pinned else None,
            day=mention.day,
            temporal_role=role,
            assumption=f"assumed {surface!r} is {mention.day}: {doubt}"
            if pinned and doubt
            else None,
        )
    )
    # A full date in words still gets its gloss, since "4/22/27" is not plain to every reader.
    plain = mention.absolute and (mention.grain != "day" or str(mention.day) in surface)
    if pinned and not plain:
        owns = re.match(r"['’]s\b", rewrite.sentence.text[mention.end : mention.end + 3])
        at = mention.end + (2 if owns else 0)
        rewrite.replace(at, at, f" ({gloss.strip('()')})" if owns else f" {gloss}")


def _recurs(sentence: Sentence, mention: DateMention) -> bool:
    """A birthday or a habit has no one date."""
    surface = sentence.text[mention.start : mention.end].lower()
    if mention.other_day is None or surface.startswith(("this", "next", "last")):
        return False
    before = sentence.text[max(0, mention.start - 8) : mention.start].lower()
    if before.endswith(("since ", "as of ")):
        return False
    habit = any(word.low in _HABITUAL for word in sentence)
    yearly = _YEARLY.search(sentence.text.lower()) and "party" not in sentence.text
    return habit or bool(yearly and surface not in WEEKDAYS)


def role_of(before: str, after: str) -> TemporalRole:
    if _ONSET.search(before) or (before.endswith("from ") and _FROM_THEN_ON.match(after)):
        return TemporalRole.onset
    return TemporalRole.deadline if _DEADLINE.search(before) else TemporalRole.mention


def _lean(sentence: Sentence, mention: DateMention, before: str, role: TemporalRole) -> Lean | None:
    """Which way the cue or the tense points, if it does."""
    if re.search(r"\bsince (?:the )?$", before):
        return "past"
    if ARRANGED.search(before):
        return "future"
    earlier = [p for p, word in enumerate(sentence) if word.end <= mention.start]
    later = [p for p, word in enumerate(sentence) if word.start >= mention.end]
    for at in (*reversed(earlier[-20:]), *later[:20]):
        word, previous = sentence[at], sentence[at - 1]
        if word.low in ("was", "were") or (
            word.low == "been" and role is not TemporalRole.deadline
        ):
            return "past"
        if word.low in _AHEAD - {"may"} or word.clitic == "ll":
            return "past" if previous.low in ("was", "were") else "future"
        if is_past(word.low) and role is not TemporalRole.deadline and _has_a_tense(sentence, at):
            return "past"
    if role is TemporalRole.deadline or before.endswith(("starting ", "until ")):
        return "future"
    return None


def _has_a_tense(sentence: Sentence, at: int) -> bool:
    """False for "is filed", "a filed report" and "I've got", which are not about the past."""
    before = at - 1
    while is_adverb(sentence[before].low) or sentence[before].low in ("so", "all"):
        before -= 1
    previous = sentence[before]
    has_got = sentence[at].low == "got" and (previous.clitic or previous.low in ("have", "has"))
    return not (previous.low in _BEFORE_A_PARTICIPLE or previous.clitic in ("m", "re") or has_got)


def _doubt(mention: DateMention, lean: Lean | None, said_at: datetime) -> str | None:
    if mention.assumption or mention.day is None or mention.other_day is None:
        return mention.assumption
    chosen, other = (abs((day - said_at.date()).days) for day in (mention.day, mention.other_day))
    # "Due on 3 March", said on 5 March, is as likely late as a year off.
    if lean is None or other <= _OVERDUE_DAYS < chosen - _OVERDUE_DAYS:
        return f"it does not mean {mention.other_day}"
    return None
