"""One call that writes: it lands once, and is built again if it loses a race."""

from __future__ import annotations

import hashlib
import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice

import msgspec

from belief_journal.core.entries import Entry
from belief_journal.core.stored import Body, as_array, is_entry_id, to_entry
from belief_journal.exceptions import (
    IdempotencyConflict,
    JournalUnavailable,
)
from belief_journal.inputs import fields
from belief_journal.store.journal import AlreadyWritten, Item, Raced, Store, WriteStep
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import new_ids
from belief_journal.writing.draft import Draft, amend

_MOST_RACES = 300
_jitter = random.SystemRandom()


class Write:
    """One call that writes, with its idempotency key if the caller gave one."""

    def __init__(
        self,
        store: Store,
        key: object = None,
        request: Sequence[object] = (),
        tags: Sequence[str] = (),
    ) -> None:
        self.store = store
        self.key = None if key is None else fields.plain("idempotency_key", key)
        self._scope = (store.agent_id, *tags)
        self._request = [as_array(part) if type(part) is Body else part for part in request]

    def ids(self) -> Iterator[str]:
        return new_ids(self._scope, self.key)

    def append(self, items: list[Item], steps: Sequence[WriteStep] = ()) -> list[Entry]:
        """Writes entries that rest on nothing, in one round trip. Their ids come from `ids()`."""
        self._seal(items)
        try:
            headers = self.store.write(items, steps)
        except AlreadyWritten:
            return self._landed(items)
        return [to_entry(header, item.body) for header, item in zip(headers, items, strict=True)]

    def transact(
        self, reads: Sequence[object], build: Callable[[Draft], object], *, when_full: bool = False
    ) -> list[Entry]:
        """Builds a draft on a fresh snapshot and commits it, again for as long as it loses races.

        Returns the entries that `build` added. `reads` are ids that it is known to need.
        """
        wanted = [i for i in reads if isinstance(i, str) and is_entry_id(i)]
        first = [] if self.key is None else [next(self.ids())]
        for attempt in range(_MOST_RACES):
            snapshot = Snapshot(self.store)
            snapshot.load(first + wanted)
            if first and snapshot.headers(first[0]):
                return self.earlier(snapshot)
            draft = Draft(snapshot, self.ids())
            try:
                build(draft)
                if not draft.items and not draft.steps:
                    return []
                self._seal(draft.items)
                items = list(draft.items)
                headers = draft.commit(when_full=when_full)
            except AlreadyWritten:
                return self._landed(items)
            except Raced:
                time.sleep(_jitter.uniform(0, min(0.0005 * 2**attempt, 0.05)))
                continue
            return [
                to_entry(header, item.body) for header, item in zip(headers, items, strict=False)
            ]
        raise JournalUnavailable("Too many writers are changing the same entries. Try again.")

    def earlier(self, snapshot: Snapshot | None = None) -> list[Entry]:
        """What a call with this key wrote before. Empty if there was none."""
        snapshot = snapshot or Snapshot(self.store)
        first = next(self.ids())
        if not snapshot.headers(first):
            return []
        body = snapshot.body(first)
        if body is None:
            raise IdempotencyConflict(
                "idempotency_key", "what was written with this key has been erased. Use a new key."
            )
        if body.request[:8] != self._digest():
            raise IdempotencyConflict("idempotency_key", "was already used for a different write.")
        ids = list(islice(self.ids(), int.from_bytes(body.request[8:], "big")))
        snapshot.load(ids)
        return snapshot.entries([snapshot.headers(i)[0] for i in ids])

    def _landed(self, items: Sequence[Item]) -> list[Entry]:
        """The write is there already: it was sent twice, by the caller or after a lost reply."""
        snapshot = Snapshot(self.store)
        if self.key is not None:
            return self.earlier(snapshot)
        snapshot.load(item.header.id for item in items)
        return snapshot.entries([snapshot.headers(item.header.id)[0] for item in items])

    def _seal(self, items: list[Item]) -> None:
        if self.key is not None and items:
            items[0] = amend(items[0], request=self._digest() + len(items).to_bytes(4, "big"))

    def _digest(self) -> bytes:
        try:
            encoded = msgspec.json.encode(self._request, enc_hook=_comparable, order="sorted")
        except (TypeError, ValueError, RecursionError):
            return b"invalid!"  # No write with such a request has landed.
        return hashlib.blake2b(encoded, digest_size=8).digest()


def _comparable(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return value.isoformat() if isinstance(value, date) else str.__str__(str(value))
