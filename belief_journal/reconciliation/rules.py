"""What can be said of two claims without a judge."""

from __future__ import annotations

import re
from datetime import datetime, tzinfo
from functools import lru_cache
from typing import NamedTuple

from belief_journal.core.decision import Finding
from belief_journal.core.entries import Entry, Verdict
from belief_journal.language.dates import find_dates
from belief_journal.language.text import normalize, wording
from belief_journal.search.terms import STOP_WORDS, words

SAME_WORDS = "same-words"
SAME_DEADLINE = "same-deadline"
DEADLINE_MOVED = "deadline-moved"
SAME_TOPIC = "same-topic"
UNCLEAR_DEADLINE = "unclear-deadline"

_SCHEDULING = frozenset(
    """a an the is are was be been has have had got gets will on at by for until till of in
    it now instead again back forward due date deadline set move moves moved moving push pushed
    scheduled rescheduled postponed delayed extended shifted changed brought planned slipped bumped
    new must need needs actually""".split()  # noqa: SIM905
)
_WHEN = "\0"
_LEADS_TO_A_TIME = re.compile(
    rf"\b(?:to|from) +(?:the +)?{_WHEN}|{_WHEN}|\b(?:has|have|needs?) to\b|\bto be\b"
)
_CLOCK = re.compile(r"\b(\d{1,2})(?::(\d\d))? ?([ap])\.?m\b\.?|\b(\d{1,2}):(\d\d)\b")


class Deadline(NamedTuple):
    obligation: tuple[str, ...]
    """Its words, once dates and scheduling words are set aside."""
    days: frozenset[object]
    """The first and last day of each date, or its words if it cannot be pinned."""
    minutes: frozenset[int]


def deadline(entry: Entry, zone: tzinfo) -> Deadline:
    return _deadline(entry.statement, entry.captured_at.astimezone(zone), zone)


@lru_cache(maxsize=1024)
def _deadline(statement: str, said_at: datetime, _zone: tzinfo) -> Deadline:
    mentions = find_dates(statement, said_at, lean="future")
    days: set[object] = set()
    rest = statement
    for mention in reversed(mentions):
        former = len(mentions) > 1 and statement[: mention.start].lower().endswith("from ")
        if not former:
            period = mention.day and (mention.day, mention.last_day or mention.day)
            days.add(period or normalize(statement[mention.start : mention.end]))
        rest = f"{rest[: mention.start]} {_WHEN} {rest[mention.end :]}"
    rest = normalize(rest)
    minutes = frozenset(_minute(match) for match in _CLOCK.finditer(rest))
    rest = _LEADS_TO_A_TIME.sub(" ", _CLOCK.sub(f" {_WHEN} ", rest))
    tokens = (token.strip(".,;:!?()\"'") for token in rest.split())
    # Stop words count here: "his report" is not "her report", nor "to Paris" "from Paris".
    obligation = [
        word
        for token in tokens
        if token not in _SCHEDULING
        for word in ([token] if token in STOP_WORDS else words(token))
    ]
    return Deadline(tuple(obligation), frozenset(days), minutes)


def _minute(match: re.Match[str]) -> int:
    hour, minute, half, hour_24, minute_24 = match.groups()
    if half:
        return (int(hour) % 12 + 12 * (half == "p")) * 60 + int(minute or 0)
    return int(hour_24) * 60 + int(minute_24)


def subjects_of(entry: Entry) -> frozenset[str]:
    return frozenset(map(normalize, entry.subjects))


def by_rule(new: Entry, old: Entry, zone: tzinfo) -> Finding | None:
    """A finding that needs no judge, if there is one."""
    if _are_deadlines_in_a_slot(new, old):
        ours, theirs = deadline(new, zone), deadline(old, zone)
        if new.topic and old.topic:
            one_obligation = _topics_match(new, old)
        else:
            one_obligation = bool(ours.obligation) and ours.obligation == theirs.obligation
        if (one_obligation or _same_words(new, old)) and ours.days and theirs.days:
            if ours.days != theirs.days or _differ(ours.minutes, theirs.minutes):
                return Finding(Verdict.conflict, DEADLINE_MOVED)
            return Finding(Verdict.same, SAME_WORDS if _same_words(new, old) else SAME_DEADLINE)
    return Finding(Verdict.same, SAME_WORDS) if _same_words(new, old) else None


def answer_one_question(new: Entry, old: Entry) -> bool:
    """Claims with equal subjects, type and topic are never compatible."""
    same_slot = new.claim_type == old.claim_type and _topics_match(new, old)
    return same_slot and subjects_of(new) == subjects_of(old)


def may_be_one_deadline(new: Entry, old: Entry, zone: tzinfo) -> bool:
    """Whether two deadlines in a slot share words, or one of them names no obligation."""
    if not new.claim_type == old.claim_type == "deadline" or (new.topic and old.topic):
        return False
    if not _are_deadlines_in_a_slot(new, old):
        return _is_filed_under(new, old, zone) or _is_filed_under(old, new, zone)
    names = STOP_WORDS.union(words(" ".join(new.subjects + old.subjects)))
    ours, theirs = (set(deadline(entry, zone).obligation) - names for entry in (new, old))
    return not ours or not theirs or not ours.isdisjoint(theirs)


def _is_filed_under(thing: Entry, owned: Entry, zone: tzinfo) -> bool:
    """Whether one has for its subject the very thing that the other gives as someone's."""
    what = set(deadline(owned, zone).obligation) - set(words(" ".join(owned.subjects)))
    return bool(what) and what == set(words(" ".join(thing.subjects)))


def _are_deadlines_in_a_slot(new: Entry, old: Entry) -> bool:
    if not new.claim_type == old.claim_type == "deadline":
        return False
    ours, theirs = subjects_of(new), subjects_of(old)
    return ours == theirs or not ours.isdisjoint(theirs)


def _topics_match(new: Entry, old: Entry) -> bool:
    return bool(new.topic and old.topic and normalize(new.topic) == normalize(old.topic))


def _same_words(new: Entry, old: Entry) -> bool:
    same = wording(new.statement) == wording(old.statement)
    return same and subjects_of(new) == subjects_of(old)


def _differ(ours: frozenset[int], theirs: frozenset[int]) -> bool:
    return bool(ours and theirs and ours != theirs)
