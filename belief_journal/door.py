"""What every part of `Journal` stands on: an agent, a reader gate, and safe ways to write."""

from __future__ import annotations

import functools
import hashlib
import random
import time
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
from asgiref.sync import sync_to_async

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Source
from belief_journal.core.gate import Gate, TagRule, can_see
from belief_journal.core.stored import Body, Head, pack, to_entry, unpack
from belief_journal.exceptions import (
    EntryNotFound,
    IdempotencyConflict,
    InvalidEntry,
    JournalUnavailable,
)
from belief_journal.store.journal import AlreadyWritten, Item, Raced, Step, Store
from belief_journal.store.snapshot import Snapshot, is_entry_id
from belief_journal.writing import fields
from belief_journal.writing.claims import new_ids
from belief_journal.writing.draft import Draft, amend

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

_MOST_RACES = 300
_jitter = random.SystemRandom()


def twin(
    method: Callable[Concatenate[S, P], T], *, uses_orm: bool = False
) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """The async twin of a method. Those that use only Redis run side by side in threads."""

    @functools.wraps(method)
    async def call(self: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        bound = getattr(self, method.__name__)
        result: T = await sync_to_async(bound, thread_sensitive=uses_orm)(*args, **kwargs)
        return result

    return call


class Write:
    """One call that writes, with its idempotency key if the caller gave one."""

    def __init__(self, door: Door, key: object, *request: object) -> None:
        self.store = door._store
        self.key = None if key is None else fields.plain("idempotency_key", key)
        self._scope = (door.agent_id, *door.tags)
        self._request = request

    def ids(self) -> Iterator[str]:
        return new_ids(self._scope, self.key)

    def append(self, items: list[Item], steps: Sequence[Step] = ()) -> list[Entry]:
        """Writes entries that rest on nothing, in one round trip. Their ids come from `ids()`."""
        self._seal(items)
        try:
            heads = self.store.write(items, steps)
        except AlreadyWritten:
            return self._landed(items)
        return [to_entry(head, item.body) for head, item in zip(heads, items, strict=True)]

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
            if first and snapshot.heads(first[0]):
                return self.earlier(snapshot)
            draft = Draft(snapshot, self.ids())
            try:
                build(draft)
                if not draft.items and not draft.steps:
                    return []
                self._seal(draft.items)
                items = list(draft.items)
                heads = draft.commit(when_full=when_full)
            except AlreadyWritten:
                return self._landed(items)
            except Raced:
                time.sleep(_jitter.uniform(0, min(0.0005 * 2**attempt, 0.05)))
                continue
            return [to_entry(head, item.body) for head, item in zip(heads, items, strict=False)]
        raise JournalUnavailable("Too many writers are changing the same entries. Try again.")

    def earlier(self, snapshot: Snapshot | None = None) -> list[Entry]:
        """What a call with this key wrote before. Empty if there was none."""
        snapshot = snapshot or Snapshot(self.store)
        first = next(self.ids())
        if not snapshot.heads(first):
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
        return snapshot.entries([snapshot.heads(i)[0] for i in ids])

    def _landed(self, items: Sequence[Item]) -> list[Entry]:
        """The write is there already: it was sent twice, by the caller or after a lost reply."""
        snapshot = Snapshot(self.store)
        if self.key is not None:
            return self.earlier(snapshot)
        snapshot.load(item.head.id for item in items)
        return snapshot.entries([snapshot.heads(item.head.id)[0] for item in items])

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


class Door:
    def __init__(
        self, agent_id: str, *, tags: Sequence[str] | None = None, tag_match: str = "any"
    ) -> None:
        self.agent_id = fields.plain("agent_id", agent_id)
        self.tags = fields.names("tags", tags, stored=False)
        if tags is not None and not self.tags:
            raise InvalidEntry("tags", "is empty. Give a tag, or None for a reader that sees all.")
        self._gate: Gate = self._narrowed((), self.tags, tag_match)
        self._store = Store(self.agent_id)

    @staticmethod
    def _narrowed(gate: Gate, tags: tuple[str, ...], tag_match: str) -> Gate:
        match = tag_match if tag_match == "any" else fields.one_of("tag_match", tag_match, _MATCHES)
        return (*gate, TagRule(tags, match)) if tags else gate

    def _find(self, source: Source, field: str, entry_id: object) -> Head:
        """The head of an entry that this reader may see."""
        if not isinstance(entry_id, str):
            raise InvalidEntry(field, f"must be an entry's id, not {type(entry_id).__name__}.")
        heads = source.heads(entry_id) if is_entry_id(entry_id) else ()
        if not heads or not can_see(self._gate, source, heads[0]):
            raise EntryNotFound(field, entry_id)
        return heads[0]

    def _target(self, source: Source, entry_id: object, *, claim: bool = False) -> Head:
        """The head of an entry that may be annotated."""
        head = self._find(source, "target", entry_id)
        if claim and head.kind != kinds.ASSERT:
            raise InvalidEntry("target", f"{head.id} is a {head.kind}, not a claim.")
        if head.kind == kinds.ASSERT and source.body(head.id) is None:
            raise InvalidEntry("target", f"{head.id} has been erased.")
        if head.seq <= source.erased_through:
            raise InvalidEntry("target", f"{head.id} has been erased with its journal.")
        return head

    def _note(self, reason: object = None, by: object = None, metadata: object = None) -> Body:
        """The body of an annotation that is written through this door."""
        return Body(
            tags=self.tags,
            reason=fields.optional("reason", reason, fields.MAX_TEXT),
            by=fields.optional("by", by),
            metadata=fields.metadata(metadata),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        match = self._gate[0].match if self._gate else "any"
        return functools.partial(type(self), tags=self.tags or None, tag_match=match), (
            self.agent_id,
        )

    def __repr__(self) -> str:
        tags = f", tags={list(self.tags)}" if self.tags else ""
        return f"{type(self).__name__}({self.agent_id!r}{tags})"


_MATCHES = ("any", "all")


def link_effects(draft: Draft) -> None:
    """Makes a draft's first entry stand for the rest, so that undoing it undoes them too."""
    first, *rest = draft.items
    if rest:
        detail = unpack(first.body.detail if first.body else b"")
        draft.items[0] = amend(first, detail=pack(detail | {"effects": [i.head.id for i in rest]}))
