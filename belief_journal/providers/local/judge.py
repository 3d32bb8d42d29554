"""The default judge: it needs no key, model or download, and decides only what it is sure of."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.core.entries import Entry, Verdict
from belief_journal.language.endings import says_more
from belief_journal.language.endings.tasks import are_other_matters
from belief_journal.language.frames.comparisons import contradicts, independent
from belief_journal.language.frames.model import Frame
from belief_journal.language.frames.parser import Reading
from belief_journal.language.lexicon import meanings
from belief_journal.language.naming import Match, matters_of
from belief_journal.providers.local.changes import (
    about_others,
    are_strangers,
    effect_on,
    is_history,
    names_the_other,
    order,
)
from belief_journal.providers.local.reader import read, reader

_MOST_RELATED = 40


class LocalJudge:
    """Judges English. The verdict does not depend on the order within a pair."""

    name = "local"
    instant = True

    def __init__(self) -> None:
        self._table = reader().table

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> list[Verdict]:
        return [self._verdict(*sorted(pair, key=order)) for pair in pairs]

    def related(self, entry: Entry) -> list[str]:
        """Words that a rival may use in place of the entry's own."""
        reading = read(entry)
        found: list[str] = []
        for frame in (*reading.frames, *reading.implied):
            if frame.single:
                found += self._table.wordings.get(frame.relation, ())
            else:
                found.append(frame.relation)
            for key in frame.value.keys if "place" not in frame.value.sorts else ():
                found += sorted(meanings.BROADER.get(key, ()))
                found += meanings.NARROWER.get(key, ()) if frame.negated else ()
                for kind in sorted(meanings.KINDS.get(key, ())):
                    found += meanings.MEMBERS[kind]
        for said in reading.gists:
            matters = matters_of(said.terms | {said.verb}) if said.changed else ()
            found += (word for matter in sorted(matters) for word in meanings.IN_MATTER[matter][:8])
        words = (word for wording in found for word in wording.split() if word != "be")
        return list(dict.fromkeys(words))[:_MOST_RELATED]

    def _verdict(self, earlier: Entry, later: Entry) -> Verdict:
        old, new = read(earlier, later), read(later, earlier)
        if not (old.frames and new.frames):
            return Verdict.unsure
        if are_strangers(earlier, later, old, new):
            return Verdict.compatible
        found = effect_on(old, new)
        if (
            found is Match.sure
            and old.meaning != new.meaning
            and not is_history(new, later.valid_from)
        ):
            return Verdict.update
        if about_others(earlier, later, old, new):
            return (
                Verdict.unsure
                if found or names_the_other(earlier, later, old, new)
                else Verdict.compatible
            )
        if old.meaning == new.meaning:
            days_apart = abs((later.captured_at.date() - earlier.captured_at.date()).days)
            lasts = old.lifetime is None or days_apart <= old.lifetime
            return Verdict.same if lasts else Verdict.unsure
        # Closing a claim closes all of it, so each part must be contradicted or said again.
        rivals = [_rival(frame, old, new) for frame in old.frames]
        kept = (
            rival or frame in new.frames for frame, rival in zip(old.frames, rivals, strict=True)
        )
        in_part = found is Match.maybe and says_more(old.gists[0], new.gists[0])
        if any(rivals) and all(kept) and not (in_part or _out_of_time(earlier, later, old, new)):
            changed = any(rival and (rival.change or rival.mood == "former") for rival in rivals)
            return Verdict.update if changed else Verdict.conflict
        if any(rivals) or found:
            return Verdict.unsure
        if earlier.claim_type == later.claim_type == "deadline" and are_other_matters(
            old.gists[0], new.gists[0]
        ):
            return Verdict.compatible
        apart = all(independent(a, b) for a in old.frames for b in new.frames)
        return Verdict.compatible if apart else Verdict.unsure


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
    return is_history(new, later.valid_from) or (is_history(old, earlier.valid_from) and not news)
