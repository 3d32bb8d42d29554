"""What every group of `Journal`'s methods shares: an agent, a reader gate, and ways to write."""

from __future__ import annotations

import functools
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar

from asgiref.sync import sync_to_async

from belief_journal.core import kinds
from belief_journal.core.fold import EntrySource, Fold
from belief_journal.core.gate import Gate, TagRule, can_see
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import Body, Header, is_entry_id
from belief_journal.core.view import View
from belief_journal.exceptions import (
    EntryNotFound,
    InvalidEntry,
)
from belief_journal.inputs import fields
from belief_journal.inputs.instants import optional_instant
from belief_journal.reading.request import preference
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.write import Write

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

_MATCHES = ("any", "all")


def async_version(
    method: Callable[Concatenate[S, P], T], *, uses_orm: bool = False
) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """The async version of a method. Those that use only Redis run side by side in threads."""

    @functools.wraps(method)
    async def call(self: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        bound = getattr(self, method.__name__)
        result: T = await sync_to_async(bound, thread_sensitive=uses_orm)(*args, **kwargs)
        return result

    return call


class JournalBase:
    def __init__(
        self, agent_id: str, *, tags: Sequence[str] | None = None, tag_match: str = "any"
    ) -> None:
        self.agent_id = fields.plain("agent_id", agent_id)
        self.tags = fields.reader_tags(tags)
        self._gate: Gate = self._narrowed((), self.tags, tag_match)
        self._store = Store(self.agent_id)

    @staticmethod
    def _narrowed(gate: Gate, tags: tuple[str, ...], tag_match: str) -> Gate:
        match = tag_match if tag_match == "any" else fields.one_of("tag_match", tag_match, _MATCHES)
        return (*gate, TagRule(tags, match)) if tags else gate

    def _find(self, source: EntrySource, field: str, entry_id: object) -> Header:
        """The header of an entry that this reader may see."""
        if not isinstance(entry_id, str):
            raise InvalidEntry(field, f"must be an entry's id, not {type(entry_id).__name__}.")
        headers = source.headers(entry_id) if is_entry_id(entry_id) else ()
        if not headers or not can_see(self._gate, source, headers[0]):
            raise EntryNotFound(field, entry_id)
        return headers[0]

    def _target(self, source: EntrySource, entry_id: object, *, claim: bool = False) -> Header:
        """The header of an entry that may be annotated."""
        header = self._find(source, "target", entry_id)
        if claim and header.kind != kinds.ASSERT:
            raise InvalidEntry("target", f"{header.id} is a {header.kind}, not a claim.")
        if header.kind == kinds.ASSERT and source.body(header.id) is None:
            raise InvalidEntry("target", f"{header.id} has been erased.")
        if header.seq <= source.erased_through:
            raise InvalidEntry("target", f"{header.id} has been erased with its journal.")
        return header

    def _note(self, reason: object = None, by: object = None, metadata: object = None) -> Body:
        """The body of an annotation that is written through this journal."""
        return Body(
            tags=self.tags,
            reason=fields.optional("reason", reason, fields.MAX_TEXT),
            by=fields.optional("by", by),
            metadata=fields.metadata(metadata),
        )

    def _view(
        self, snapshot: Snapshot, as_of: object, known_at: object, first: object = None
    ) -> View:
        """This reader's view on both clocks. `first` is an id to read in the same round trip."""
        known, at = optional_instant("known_at", known_at), optional_instant("as_of", as_of)
        if isinstance(first, str) and is_entry_id(first):
            snapshot.load([first])
        if at is None:
            at = snapshot.state.now if known is None else known
        fold = Fold(snapshot, FOREVER if known is None else known)
        return View(fold, at, preference(), self._gate)

    def _write(self, idempotency_key: object, *request: object) -> Write:
        """A call that writes. `request` tells a retry from another use of the key."""
        return Write(self._store, idempotency_key, request, self.tags)

    def __reduce__(self) -> tuple[Any, ...]:
        match = self._gate[0].match if self._gate else "any"
        return functools.partial(type(self), tags=self.tags or None, tag_match=match), (
            self.agent_id,
        )

    def __repr__(self) -> str:
        tags = f", tags={list(self.tags)}" if self.tags else ""
        return f"{type(self).__name__}({self.agent_id!r}{tags})"
