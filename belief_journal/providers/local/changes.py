"""Whether one claim announces the change or the end of another. It is asked beside any judge."""

from __future__ import annotations

from datetime import datetime

from belief_journal.core.entries import Entry
from belief_journal.language.endings import effect
from belief_journal.language.frames.comparisons import contradicts
from belief_journal.language.frames.parser import Reading, names
from belief_journal.language.naming import Match
from belief_journal.language.text import normalize
from belief_journal.providers.local.reader import read


def tells_of_one(entry: Entry) -> bool:
    """Whether a claim says that something happened, changed or ended."""
    return any(said.kind == "event" or said.changed for said in read(entry).gists)


def may_end(a: Entry, b: Entry) -> bool:
    """Whether the later claim announces a change or an end, and may be naming the earlier."""
    earlier, later = sorted((a, b), key=order)
    old, new = read(earlier, later), read(later, earlier)
    if are_strangers(earlier, later, old, new) or is_history(new, later.valid_from):
        return False
    announced = (frame._replace(mood="fact") for frame in new.frames if frame.change == "event")
    rivals = any(contradicts(said, frame) for frame in announced for said in old.frames)
    return rivals or bool(effect_on(old, new))


def order(entry: Entry) -> tuple[object, ...]:
    return entry.valid_from, entry.seq, entry.statement


def effect_on(old: Reading, new: Reading) -> Match:
    """A claim of several clauses is ended only if each of them is."""
    found = [max((effect(a, b) for b in new.gists), default=Match.none) for a in old.gists]
    return min(found) if all(found) and found else Match.maybe if any(found) else Match.none


def are_strangers(a: Entry, b: Entry, *readings: Reading) -> bool:
    """Whether a caller filed them under different subjects. Capture's filing is only a guess."""
    captured = a.verbatim is not None and b.verbatim is not None
    return not captured and about_others(a, b, *readings) and not names_the_other(a, b, *readings)


def names_the_other(a: Entry, b: Entry, *readings: Reading) -> bool:
    """One may be filed under a thing, and the other under its owner."""
    return any(
        all(names(subject, reading) for subject in entry.subjects for reading in readings)
        for entry in (a, b)
    )


def about_others(a: Entry, b: Entry, *readings: Reading) -> bool:
    """Whether they share no subject. Converse phrasings name each other's."""
    if a.subjects == b.subjects:
        return False
    one, other = ({normalize(subject) for subject in entry.subjects} for entry in (a, b))
    return (
        bool(one and other)
        and one.isdisjoint(other)
        and not all(names(subject, reading) for subject in one | other for reading in readings)
    )


def is_history(reading: Reading, valid_from: datetime) -> bool:
    long_ago = any(term.endswith("years ago") for term in reading.terms) or (
        reading.year is not None and reading.year < valid_from.year - 1
    )
    return long_ago and any(frame.change == "event" for frame in reading.frames)
