"""Stores a turn, at once or for the worker, and only once however often it is sent."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.capture import waiting
from belief_journal.capture.claims import Captured, Intake, claim_items, outcome, reasons_for
from belief_journal.capture.echoes import without_echoes
from belief_journal.capture.repeats import precedent
from belief_journal.capture.resolution import active_resolver, ask, is_remote, resolutions
from belief_journal.capture.withdrawing import TURN_RETRACTED, obey, withdraw
from belief_journal.core.stored import to_entry
from belief_journal.exceptions import IdempotencyConflict, JournalUnavailable
from belief_journal.store.journal import AlreadyWritten, Item, Store
from belief_journal.store.snapshot import Snapshot

_MOST_TRIES = 5


def store_turn(store: Store, intake: Intake, *, defer: bool) -> Captured:
    """Other words under the id of a turn that is in force raise `IdempotencyConflict`."""
    # A round trip is cheaper than asking a model again.
    look_first = not defer and is_remote(active_resolver())
    return _store(store, intake, Snapshot(store) if look_first else None, defer, edits=False)


def store_messages(store: Store, intakes: Sequence[Intake], *, defer: bool) -> list[Captured]:
    """Other words under a message's id are an edit, and take the place of the earlier ones."""
    snapshot = Snapshot(store)
    snapshot.load(first_ids := [next(intake.ids()) for intake in intakes])
    known = [bool(snapshot.headers(entry_id)) for entry_id in first_ids]
    for intake in (intake for intake, seen in zip(intakes, known, strict=True) if seen):
        for entry in precedent(snapshot, intake).in_force:
            if entry.conversation_id and intake.conversation_id not in (
                None,
                entry.conversation_id,
            ):
                problem = f"the id {entry.turn_id!r} is that of a message in another conversation."
                raise IdempotencyConflict("messages", problem)
    return [
        _store(store, intake, snapshot if seen else None, defer, edits=True)
        for intake, seen in zip(intakes, known, strict=True)
    ]


def _store(
    store: Store, intake: Intake, snapshot: Snapshot | None, defer: bool, *, edits: bool
) -> Captured:
    for _ in range(_MOST_TRIES):
        if snapshot is not None:
            intake, captured, in_force = precedent(snapshot, intake)
            if captured:
                return captured
            if in_force and not edits:
                raise IdempotencyConflict("turn_id", "was already used for a different turn.")
            withdraw(store, [entry.id for entry in in_force], TURN_RETRACTED)
        try:
            if not (defer and intake.candidates):
                return _store_now(store, intake, looked=snapshot is not None)
            waiting.enqueue(store, intake)
            return Captured(turn_id=intake.turn.turn_id, skipped=intake.refused, deferred=True)
        except (AlreadyWritten, _MustLookFirst):
            snapshot = Snapshot(store)
    raise JournalUnavailable("Other words keep arriving under this turn's id. Try again.")


class _MustLookFirst(Exception):
    """A repeat of a turn that retracts would retract what was said since."""


def _store_now(store: Store, intake: Intake, *, looked: bool) -> Captured:
    resolver = active_resolver()
    answers = ask(resolver, intake.turn, intake.candidates, store) if intake.candidates else None
    resolved = without_echoes(store, intake, resolutions(intake.turn, intake.candidates, answers))
    if not looked and any(found.withdraws for found in resolved):
        raise _MustLookFirst
    items = claim_items(intake, resolved, intake.ids(), store.now(), audited=resolver is not None)
    # A turn with no claims leaves a header alone where sending it again must change nothing.
    marked = obey(store, intake, resolved) or intake.version
    written = items or [Item(intake.header(), None)] * bool(marked)
    headers = store.write(written) if written else []
    entries = [to_entry(header, item.body) for header, item in zip(headers, items, strict=False)]
    return outcome(intake, entries, reasons_for(resolved))
