"""Stores a turn, at once or for the worker, and only once however often it is sent."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.capture import waiting
from belief_journal.capture.asking import (
    Answers,
    active_resolver,
    ask_all,
    is_remote,
    takes_batches,
)
from belief_journal.capture.claims import Captured, Intake, claim_items, outcome, reasons_for
from belief_journal.capture.echoes import without_echoes
from belief_journal.capture.repeats import Precedent, precedent
from belief_journal.capture.resolution import resolutions
from belief_journal.capture.withdrawing import TURN_RETRACTED, obey, withdraw
from belief_journal.core.stored import to_entry
from belief_journal.exceptions import IdempotencyConflict, JournalUnavailable
from belief_journal.providers.resolver import Job
from belief_journal.store.journal import AlreadyWritten, Item, Store
from belief_journal.store.snapshot import Snapshot

_MOST_TRIES = 5


def store_turn(store: Store, intake: Intake, *, defer: bool) -> Captured:
    """Other words under the id of a turn that is in force raise `IdempotencyConflict`."""
    # A round trip is cheaper than asking a model again.
    look_first = not defer and is_remote(active_resolver())
    snapshot = Snapshot(store) if look_first else None
    return _store(store, intake, snapshot, None if defer else _Answerer(store), edits=False)


def store_messages(store: Store, intakes: Sequence[Intake], *, defer: bool) -> list[Captured]:
    """Other words under a message's id are an edit, and take the place of the earlier ones."""
    snapshot = Snapshot(store)
    snapshot.load(first_ids := [next(intake.ids()) for intake in intakes])
    known = [bool(snapshot.headers(entry_id)) for entry_id in first_ids]
    new = []
    for intake, seen in zip(intakes, known, strict=True):
        before = precedent(snapshot, intake) if seen else Precedent(intake)
        new += [] if before.captured else [intake]
        for entry in before.in_force:
            if entry.conversation_id and intake.conversation_id not in (
                None,
                entry.conversation_id,
            ):
                problem = f"the id {entry.turn_id!r} is that of a message in another conversation."
                raise IdempotencyConflict("messages", problem)
    answerer = None if defer else _Answerer(store, new)
    return [
        _store(store, intake, snapshot if seen else None, answerer, edits=True)
        for intake, seen in zip(intakes, known, strict=True)
    ]


class _Answerer:
    """Asks the resolver once about each turn. A model is asked about all of `ahead` together."""

    def __init__(self, store: Store, ahead: Sequence[Intake] = ()) -> None:
        self._store, self.resolver = store, active_resolver()
        self._answers: dict[str, Answers | None] = {}
        if takes_batches(self.resolver):
            self._ask(ahead)

    def __call__(self, intake: Intake) -> Answers | None:
        if intake.turn.turn_id not in self._answers:
            self._ask([intake])
        return self._answers[intake.turn.turn_id]

    def _ask(self, intakes: Sequence[Intake]) -> None:
        jobs = [Job(intake.turn, intake.candidates) for intake in intakes]
        found = ask_all(self.resolver, jobs, self._store)
        self._answers |= zip((job.turn.turn_id for job in jobs), found, strict=True)


def _store(
    store: Store,
    intake: Intake,
    snapshot: Snapshot | None,
    answerer: _Answerer | None,
    *,
    edits: bool,
) -> Captured:
    """With no `answerer`, the turn waits for the worker."""
    for _ in range(_MOST_TRIES):
        if snapshot is not None:
            intake, captured, in_force = precedent(snapshot, intake)
            if captured:
                return captured
            if in_force and not edits:
                raise IdempotencyConflict("turn_id", "was already used for a different turn.")
            withdraw(store, [entry.id for entry in in_force], TURN_RETRACTED)
        try:
            if answerer or not intake.candidates:
                looked = snapshot is not None
                return _store_now(store, intake, answerer or _Answerer(store), looked=looked)
            waiting.enqueue(store, intake)
            return Captured(turn_id=intake.turn.turn_id, skipped=intake.refused, deferred=True)
        except (AlreadyWritten, _MustLookFirst):
            snapshot = Snapshot(store)
    raise JournalUnavailable("Other words keep arriving under this turn's id. Try again.")


class _MustLookFirst(Exception):
    """A repeat of a turn that retracts would retract what was said since."""


def _store_now(store: Store, intake: Intake, answerer: _Answerer, *, looked: bool) -> Captured:
    resolver, answers = answerer.resolver, answerer(intake)
    resolved = without_echoes(store, intake, resolutions(intake.turn, intake.candidates, answers))
    if not looked and any(found.withdraws for found in resolved):
        raise _MustLookFirst
    items = claim_items(intake, resolved, intake.ids(), store.now(), audited=resolver is not None)
    # A turn with no claims leaves a header alone where sending it again must change nothing,
    # or would have a model paid to read it again.
    marked = obey(store, intake, resolved) or intake.version or (answers and is_remote(resolver))
    written = items or [Item(intake.header(), None)] * bool(marked)
    headers = store.write(written) if written else []
    entries = [to_entry(header, item.body) for header, item in zip(headers, items, strict=False)]
    return outcome(intake, entries, reasons_for(resolved))
