"""Turns that wait for the worker: how they are stored, and resolved in order."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, takewhile
from typing import NamedTuple

import msgspec

from belief_journal.capture.asking import active_resolver, ask_all, batches, is_remote
from belief_journal.capture.claims import Intake, claim_items
from belief_journal.capture.echoes import without_echoes
from belief_journal.capture.resolution import resolutions
from belief_journal.capture.screening import screened
from belief_journal.capture.withdrawing import obey
from belief_journal.core.gate import Gate, admits
from belief_journal.core.spans import to_datetime, to_micros
from belief_journal.core.stored import Body, Header
from belief_journal.core.turns import ResolvedClaim
from belief_journal.exceptions import NeverRecordError
from belief_journal.providers.resolver import Job, Resolver
from belief_journal.store import bodies, turns
from belief_journal.store.journal import (
    AlreadyWritten,
    Item,
    Raced,
    Store,
    WriteStep,
    was_said_behind,
)
from belief_journal.store.lease import Lease
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

PATIENCE_SECONDS = 15 * 60
"""How long a turn waits for a resolver that is down, before it is stored as it was said."""
_FIRST_DELAY = 30
_TURNS_PER_SLICE = 32


class Waiting(NamedTuple):
    header: Header
    body: Body | None

    @property
    def intake(self) -> Intake | None:
        """None once an erasure has emptied it."""
        if not (self.body and self.body.detail):
            return None
        intake = msgspec.json.decode(self.body.detail, type=Intake)
        # The never-record rules may have changed while it waited.
        turn, _ = screened(intake.turn)
        kept = tuple(c for c in intake.candidates if turn.text[c.start : c.end] == c.text)
        if was_said_behind(to_micros(turn.captured_at), intake.queued_at, self.header.recorded):
            turn = msgspec.structs.replace(turn, captured_at=to_datetime(self.header.recorded))
        return msgspec.structs.replace(intake, turn=turn, candidates=kept)


class _Order:
    """Scores for the queue: the store's clock, but never the same one twice from this process."""

    def __init__(self) -> None:
        self._last, self._lock = 0, threading.Lock()

    def next(self, now: int) -> int:
        with self._lock:
            self._last = self._last + 1 if 0 <= self._last - now < 1_000_000 else now
            return self._last


_order = _Order()


def enqueue(store: Store, intake: Intake) -> None:
    """One round trip. Raises `AlreadyWritten` for a turn that was captured before."""
    turn, header = intake.turn, intake.header()
    body = Body(
        detail=msgspec.json.encode(msgspec.structs.replace(intake, queued_at=store.now())),
        tags=intake.tags,
        captured=to_micros(turn.captured_at),
        speaker=turn.speaker,
        turn_id=turn.turn_id,
        conversation_id=intake.conversation_id,
    )
    step = turns.add(header.id, _order.next(store.now()))
    store.write([Item(header, body)], [step])


def resolve_waiting(lease: Lease) -> int | None:
    """Resolves the oldest turns. Returns the epoch second at which to go on, if any are left."""
    store = lease.store
    ids = turns.ids(store, _TURNS_PER_SLICE + 1)
    resolver = active_resolver()
    for batch in _batches(resolver, list(islice(load(store, ids), _TURNS_PER_SLICE))):
        if remote := is_remote(resolver):
            # A turn may have been erased while an earlier one was being resolved.
            batch = [(w, i) for w, i in batch if not i or bodies.exists(store, w.header.id)]
        jobs = [Job(intake.turn, intake.candidates) for _, intake in batch if intake]
        found = iter(ask_all(resolver, jobs, store, lease.renew if remote else None))
        any_failed = False
        for waiting, intake in batch:
            items, failed = [], False
            if intake:
                answers = next(found)
                failed = answers is None and remote
                if failed and (second := _next_try(lease, waiting.header)):
                    return second
                resolved = resolutions(intake.turn, intake.candidates, answers)
                obey(store, intake, resolved)
                items = claims_of(store, intake, resolved, audited=resolver is not None)
            steps = [lease.step, *bodies.delete([waiting.header.id])]
            steps += [] if failed else [turns.end_outage()]
            replace(store, waiting, items, [*steps, turns.remove(waiting.header.id)])
            any_failed |= failed
        if any_failed:
            break  # Each failure may take a whole timeout, and other journals wait.
    return store.server.second() if ids and turns.count(store) else None


def _batches(
    resolver: Resolver | None, waiting: Sequence[Waiting]
) -> Iterator[list[tuple[Waiting, Intake | None]]]:
    """The turns in order, about a call's worth at a time. Those with other tags never share one."""
    for _, alike in groupby(waiting, lambda w: w.body and w.body.tags):
        left = [(w, w.intake) for w in alike]
        while left:
            jobs = [
                Job(i.turn, i.candidates) for _, i in takewhile(lambda pair: pair[1], left) if i
            ]
            size = max((at for at, _ in next(batches(resolver, jobs), ())), default=0) + 1
            yield left[:size]
            left = left[size:]


def _next_try(lease: Lease, header: Header) -> int | None:
    """Each wait is as long as all before it. None once the turn has waited long enough."""
    now = lease.store.server.second()
    since = max(turns.record_outage(lease, now), header.recorded // 1_000_000)
    limit = since + PATIENCE_SECONDS
    return min(now + max(now - since, _FIRST_DELAY), limit) if now < limit else None


def with_id(store: Store, gate: Gate, turn_id: str) -> list[str]:
    """The entry ids of the waiting turns that have this turn id and that the gate admits."""
    found = load(store, turns.ids(store))
    return [
        w.header.id for w in found if w.body and w.body.turn_id == turn_id and admits(gate, w.body)
    ]


def load(store: Store, ids: Sequence[str]) -> Iterator[Waiting]:
    """In the journal's order."""
    snapshot = Snapshot(store)
    snapshot.load(ids)
    headers = [found[0] for entry_id in ids if (found := snapshot.headers(entry_id))]
    for header in sorted(headers, key=lambda header: header.seq):
        yield Waiting(header, snapshot.body(header.id))


def claims_of(
    store: Store, intake: Intake, resolved: Sequence[ResolvedClaim], *, audited: bool
) -> list[Item]:
    resolved = without_echoes(store, intake, resolved)
    try:
        return claim_items(
            intake, resolved, islice(intake.ids(), 1, None), store.now(), audited=audited
        )
    except NeverRecordError as error:
        # It must not hold up the turns behind it.
        logger.warning("A waiting turn of journal %r was dropped. %s", store.agent_id, error)
        return []


def replace(
    store: Store,
    waiting: Waiting,
    items: list[Item],
    steps: list[WriteStep],
    when_full: bool = False,
) -> None:
    """Writes a turn's claims, unless the turn was erased or resolved since it was read."""
    if waiting.body:
        steps = [bodies.expect(waiting.header.id, waiting.body), *steps]
    with suppress(Raced, AlreadyWritten):
        store.write(items, steps, when_full=when_full)
