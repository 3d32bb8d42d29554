"""Walks a journal's log for one reader."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from belief_journal.core.entries import Entry
from belief_journal.core.gate import Gate, can_see
from belief_journal.core.stored import Head
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

_LARGEST_PAGE = 1000


def visible(snapshot: Snapshot, gate: Gate, heads: Sequence[Head]) -> list[Entry]:
    if gate:
        snapshot.load_bodies(i for head in heads for i in (head.id, *head.under))
    return snapshot.entries([head for head in heads if can_see(gate, snapshot, head)])


def walk(
    store: Store,
    gate: Gate,
    *,
    after: int = 0,
    before: int | None = None,
    newest_first: bool = False,
    kinds: Sequence[str] = (),
    page: int = _LARGEST_PAGE,
) -> Iterator[Entry]:
    """The entries between two seqs, in bounded memory. Pages grow from `page` as it goes on."""
    position = Snapshot(store).state.position
    low, high = after, position if before is None else min(before - 1, position)
    while low < high:
        size = min(page, _LARGEST_PAGE, high - low)
        snapshot = Snapshot(store, position)
        heads = snapshot.log(high - size if newest_first else low, size)
        low, high = (low, high - size) if newest_first else (low + size, high)
        entries = visible(snapshot, gate, [h for h in heads if not kinds or h.kind in kinds])
        yield from reversed(entries) if newest_first else entries
        page *= 4


def position_at(snapshot: Snapshot, instant: int) -> int:
    """The seq of the last entry that was recorded by an instant."""

    def recorded(index: int) -> int:
        return next((head.recorded for head in snapshot.log(index, 2)), snapshot.state.last)

    return bisect_right(range(snapshot.state.position), instant, key=recorded)
