"""Gives a verdict on two claims from their readings."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from belief_journal import conf
from belief_journal.core.entries import Entry, Verdict
from belief_journal.language.text import normalize
from belief_journal.providers.local.judge import vocabulary
from belief_journal.providers.local.judge.attributes import Table
from belief_journal.providers.local.judge.comparisons import contradicts, independent
from belief_journal.providers.local.judge.frames import Frame, Reading
from belief_journal.providers.local.judge.parser import LONGEST_STATEMENT, Parser, names

_CACHED_READINGS = 8192
_MOST_RELATED = 40


class LocalJudge:
    """Judges English. The verdict does not depend on the order within a pair."""

    name = "local"
    instant = True

    def __init__(self) -> None:
        self._table = Table(conf.settings().SINGLE_VALUED)
        self._cached_read = lru_cache(_CACHED_READINGS)(Parser(self._table).read)

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> list[Verdict]:
        return [self._verdict(*sorted(pair, key=_order)) for pair in pairs]

    def related(self, entry: Entry) -> list[str]:
        """Words that a rival may use in place of the entry's own."""
        reading = self._read(entry)
        found: list[str] = []
        for frame in (*reading.frames, *reading.implied):
            if frame.single:
                found += self._table.wordings.get(frame.relation, ())
            else:
                found.append(frame.relation)
            for key in frame.value.keys if "place" not in frame.value.sorts else ():
                found += sorted(vocabulary.BROADER.get(key, ()))
                found += vocabulary.NARROWER.get(key, ()) if frame.negated else ()
                for kind in sorted(vocabulary.KINDS.get(key, ())):
                    found += vocabulary.MEMBERS[kind]
        words = (word for wording in found for word in wording.split() if word != "be")
        return list(dict.fromkeys(words))[:_MOST_RELATED]

    def _read(self, entry: Entry) -> Reading:
        if len(entry.statement) > LONGEST_STATEMENT:
            return Reading()
        return self._cached_read(entry.statement, entry.subjects, entry.speaker)

    def _verdict(self, earlier: Entry, later: Entry) -> Verdict:
        old, new = self._read(earlier), self._read(later)
        if not (old.frames and new.frames):
            return Verdict.unsure
        if earlier.subjects != later.subjects and _about_others(earlier, later, old, new):
            # One may be filed under a thing, and the other under its owner.
            named = any(
                all(names(subject, reading) for subject in entry.subjects for reading in (old, new))
                for entry in (earlier, later)
            )
            return Verdict.unsure if named else Verdict.compatible
        if old.meaning == new.meaning:
            days_apart = abs((later.captured_at.date() - earlier.captured_at.date()).days)
            lasts = old.lifetime is None or days_apart <= old.lifetime
            return Verdict.same if lasts else Verdict.unsure
        # Closing a claim closes all of it, so each part must be contradicted or said again.
        rivals = [_rival(frame, old, new) for frame in old.frames]
        kept = (
            rival or frame in new.frames for frame, rival in zip(old.frames, rivals, strict=True)
        )
        # A note is never closed, so a conflict with a part of one can go to review.
        whole = earlier.claim_type == "note" or all(kept)
        if any(rivals) and whole and not _out_of_time(earlier, later, old, new):
            changed = any(rival and (rival.change or rival.mood == "former") for rival in rivals)
            return Verdict.update if changed else Verdict.conflict
        if not any(rivals) and all(independent(a, b) for a in old.frames for b in new.frames):
            return Verdict.compatible
        return Verdict.unsure


def _order(entry: Entry) -> tuple[object, ...]:
    return entry.valid_from, entry.seq, entry.statement


def _about_others(a: Entry, b: Entry, *readings: Reading) -> bool:
    """Whether they share no subject. Converse phrasings name each other's."""
    one, other = ({normalize(subject) for subject in entry.subjects} for entry in (a, b))
    return (
        bool(one and other)
        and one.isdisjoint(other)
        and not all(names(subject, reading) for subject in one | other for reading in readings)
    )


def _rival(frame: Frame, old: Reading, new: Reading) -> Frame | None:
    """The frame of the later claim that cannot hold beside this one of the earlier."""
    for said in (frame, *old.implied) if len(old.frames) == 1 else (frame,):
        for other in (*new.frames, *new.implied):
            if contradicts(said, other):
                return other
    return None


def _out_of_time(earlier: Entry, later: Entry, old: Reading, new: Reading) -> bool:
    """Whether they may speak of different days, or one tells of a change long ago."""
    fleeting = any(
        frame.scopes and frame.mood == "fact" and not frame.change and reading.lifetime == 0
        for reading in (old, new)
        for frame in reading.frames
    )
    if fleeting and earlier.captured_at.date() != later.captured_at.date():
        return True
    news = any(frame.change for frame in new.frames)
    return _is_history(new, later.valid_from) or (_is_history(old, earlier.valid_from) and not news)


def _is_history(reading: Reading, valid_from: datetime) -> bool:
    long_ago = any(term.endswith("years ago") for term in reading.terms) or (
        reading.year is not None and reading.year < valid_from.year - 1
    )
    return long_ago and any(frame.change == "event" for frame in reading.frames)
