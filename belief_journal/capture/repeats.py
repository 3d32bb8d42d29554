"""Tells a turn that is sent again from new words under the same id."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from msgspec.structs import replace

from belief_journal.capture.claims import Captured, Intake, outcome
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.stored import Header
from belief_journal.store.snapshot import Snapshot

_IDS_PER_READ = 8


class Precedent(NamedTuple):
    """What a journal holds under a turn's id."""

    intake: Intake
    """The turn, as the first version of its id that is not taken."""
    captured: Captured | None = None
    """What became of these same words, if they were captured before."""
    in_force: tuple[Entry, ...] = ()
    """What other words under the id left: their claims, or the turn itself while it waits."""


def precedent(snapshot: Snapshot, intake: Intake) -> Precedent:
    latest: list[Header] = []
    for version in count():
        intake = replace(intake, version=version)
        headers = list(_written(snapshot, intake))
        if not headers:
            break
        latest, entries = headers, snapshot.entries(headers)
        erased = any(_is_erased(entry) and entry.kind == kinds.ASSERT for entry in entries)
        if erased and _has_the_same_words(snapshot, intake, headers, entries):
            return Precedent(intake, _earlier_outcome(intake, entries))
    entries = snapshot.entries(latest)
    if latest and _has_the_same_words(snapshot, intake, latest, entries):
        return Precedent(intake, _earlier_outcome(intake, entries))
    nodes = ((entry, Fold(snapshot).node(entry.id)) for entry in entries if not entry.erased)
    return Precedent(intake, None, tuple(e for e, node in nodes if node and not node.retracted))


def _is_erased(entry: Entry) -> bool:
    """Erasing a person also takes the turn from a claim that stays."""
    return "turn" not in entry.detail


def _written(snapshot: Snapshot, intake: Intake) -> Iterator[Header]:
    ids = intake.ids()
    while True:
        snapshot.load(page := list(islice(ids, _IDS_PER_READ)))
        for entry_id in page:
            if not (headers := snapshot.headers(entry_id)):
                return
            yield headers[0]


def _has_the_same_words(
    snapshot: Snapshot, intake: Intake, headers: list[Header], entries: list[Entry]
) -> bool:
    """The digest is short, and format 1 has none, so any words that are left are compared too."""
    first, turn = headers[0], intake.turn
    if first.digest != intake.digest and (first.digest or first.seq <= snapshot.erased_through):
        return False
    if entries[0].kind == kinds.TURN and entries[0].detail:
        return (entries[0].detail["turn"]["text"], entries[0].speaker) == (turn.text, turn.speaker)
    texts = {candidate.candidate_id: candidate.text for candidate in intake.candidates}
    return all(
        (entry.verbatim or "") in texts.get(entry.detail["turn"]["candidate_id"], "")
        and (entry.detail["turn"]["length"], entry.speaker) == (len(turn.text), turn.speaker)
        for entry in entries
        if entry.kind == kinds.ASSERT and not _is_erased(entry)
    )


def _earlier_outcome(intake: Intake, entries: list[Entry]) -> Captured:
    if entries[0].kind == kinds.TURN and entries[0].detail:
        return Captured(turn_id=intake.turn.turn_id, skipped=intake.refused, deferred=True)
    claims = [entry for entry in entries if entry.kind == kinds.ASSERT]
    kept = [entry for entry in claims if not _is_erased(entry)]
    reasons: dict[str, str | None] = {
        candidate.candidate_id: "erased" if len(kept) < len(claims) else "already_captured"
        for candidate in intake.candidates
    }
    for entry in kept:
        origin = entry.detail["turn"]
        reasons |= {origin["candidate_id"]: None, **origin.get("skipped", {})}
    return outcome(intake, kept, reasons)
