"""Checks that a journal is as it was read, and changes to its cursor and other bookkeeping."""

from __future__ import annotations

from collections.abc import Iterable

from belief_journal.store.journal import Store, WriteStep, expect_step, run_step
from belief_journal.store.keys import Key
from belief_journal.store.snapshot import State

_RESTORING = "restoring"


def unannotated(position: int, entry_ids: Iterable[str]) -> WriteStep:
    """The write is refused if any of these entries was annotated after the position."""
    return ("quiet", position, "".join(entry_ids))


def unchanged(state: State, entry_ids: Iterable[str]) -> list[WriteStep]:
    """As `unannotated`, and also refused if the journal was erased or replaced since."""
    steps = [
        expect_step(Key.meta, "floor", state.erased_through),
        unannotated(state.position, entry_ids),
    ]
    return [*steps, expect_step(Key.meta, "epoch", state.epoch)] if state.position else steps


def expect_position(position: int) -> WriteStep:
    return expect_step(Key.meta, "seq", position)


def set_cursor(cursor: int, frontier: bytes) -> WriteStep:
    return run_step("HSET", Key.meta, "cursor", cursor, "frontier", frontier)


def caught_up(cursor: int) -> WriteStep:
    """Moves the cursor past this write's own entries, if nothing else has arrived."""
    return ("caught up", cursor)


def restoring(store: Store) -> bytes | None:
    """The digest of the export that is being restored, until all of it is in."""
    digest: bytes | None = store.command("HGET", Key.meta, _RESTORING)
    return digest


def continue_restoring(digest: bytes, erased_through: int, cursor: int) -> WriteStep:
    return run_step("HSET", Key.meta, "floor", erased_through, "cursor", cursor, _RESTORING, digest)


def begin_after(cut: int, epoch: int) -> WriteStep:
    """For the first write of a restored journal whose log does not begin at the first seq."""
    return ("begin after", cut, epoch)


def finish_restoring() -> WriteStep:
    return run_step("HDEL", Key.meta, _RESTORING)
