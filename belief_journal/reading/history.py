"""Walks a journal's log for one reader."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from belief_journal.core.entries import Entry
from belief_journal.core.gate import Gate, can_see
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import Header
from belief_journal.store.batch import together
from belief_journal.store.journal import Store
from belief_journal.store.search import said_in
from belief_journal.store.snapshot import Snapshot

_LARGEST_PAGE = 1000
_PROBES = 64


def visible(snapshot: Snapshot, gate: Gate, headers: Sequence[Header]) -> list[Entry]:
    if gate:
        snapshot.load_bodies(i for header in headers for i in (header.id, *header.under))
    return snapshot.entries([header for header in headers if can_see(gate, snapshot, header)])


def walk(
    store: Store,
    gate: Gate,
    *,
    after: int = 0,
    before: int | None = None,
    newest_first: bool = False,
    kinds: Sequence[str] = (),
    page: int = _LARGEST_PAGE,
    turn_id: str | None = None,
    conversation_id: str | None = None,
) -> Iterator[Entry]:
    """The entries between two seqs, in bounded memory. Pages grow from `page` as it goes on."""
    if turn_id is not None or conversation_id is not None:
        snapshot = Snapshot(store)
        said = said_in(snapshot, turn_id=turn_id, conversation_id=conversation_id)
        headers = [h for h in said if after < h.seq and (before is None or h.seq < before)]
        yield from _listed(snapshot, gate, headers, kinds, newest_first)
        return
    state = Snapshot(store).state
    position = state.position
    low, high = max(after, state.cut), position if before is None else min(before - 1, position)
    while low < high:
        size = min(page, _LARGEST_PAGE, high - low)
        snapshot = Snapshot(store, position)
        headers = snapshot.log(high - size if newest_first else low, size)
        low, high = (low, high - size) if newest_first else (low + size, high)
        yield from _listed(snapshot, gate, headers, kinds, newest_first)
        page *= 4


def _listed(
    snapshot: Snapshot, gate: Gate, headers: list[Header], kinds: Sequence[str], newest_first: bool
) -> list[Entry]:
    entries = visible(snapshot, gate, [h for h in headers if not kinds or h.kind in kinds])
    return entries[::-1] if newest_first else entries


def positions_at(snapshot: Snapshot, instants: Sequence[int]) -> list[int]:
    """The seq of the last entry that was recorded by each instant.

    Each round trip narrows the search 64-fold, so three serve a quarter of a million entries.
    """
    state = snapshot.state
    bounds = [
        (state.position if at >= state.last else state.cut, state.position)
        if at >= state.epoch
        else (state.cut, state.cut)
        for at in instants
    ]
    while probes := sorted({seq for low, high in bounds for seq in _spread(low, high)}):
        agent_id = snapshot.store.agent_id
        times = together([(agent_id, partial(_recorded, seq)) for seq in probes])
        for index, at in enumerate(instants):
            low, high = bounds[index]
            for seq, recorded in zip(probes, times, strict=True):
                if low < seq <= high:
                    low, high = (seq, high) if recorded <= at else (low, seq - 1)
            bounds[index] = (low, high)
    return [low for low, _ in bounds]


def _spread(low: int, high: int) -> range:
    return range(high, low, -((high - low) // _PROBES + 1))


def _recorded(seq: int, store: Store) -> int:
    return next((header.recorded for header in Snapshot(store).log(seq - 1, 2)), FOREVER)
