"""One journal at one position, read ahead so that a page of it takes a few round trips."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TypeVar

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Dispute, Fold, Status
from belief_journal.core.spans import FOREVER, end_of
from belief_journal.core.stored import Head, is_entry_id, to_entry
from belief_journal.core.view import View
from belief_journal.reading.request import preference
from belief_journal.store.batch import together
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

T = TypeVar("T")

BOOKKEEPING = frozenset({kinds.RECONCILED, kinds.REQUEUE, kinds.TURN})
"""Kinds that record the app's own progress, and change no belief."""


class Browser:
    """It has no reader gate: it is for people who may see the whole journal."""

    def __init__(self, store: Store, as_of: int | None = None, known_at: int | None = None) -> None:
        self.snapshot = Snapshot(store)
        self.fold = Fold(self.snapshot, FOREVER if known_at is None else known_at)
        self._as_of = known_at if as_of is None else as_of

    @classmethod
    def of(cls, agent_id: str, as_of: int | None = None, known_at: int | None = None) -> Browser:
        return cls(Store(agent_id), as_of, known_at)

    @cached_property
    def view(self) -> View:
        at = self.snapshot.state.now if self._as_of is None else self._as_of
        return View(self.fold, at, preference())

    def open(self, entry_ids: Iterable[str]) -> None:
        """Reads entries, their annotations, the claims that those name, and what folds them."""
        asked = [i for i in entry_ids if is_entry_id(i)]
        near = self._named_by(asked)
        self.snapshot.load(self._named_by(near))
        filed = [head.id for i in asked for head in self.snapshot.heads(i)]
        self.snapshot.load_bodies([*near, *filed])

    def _named_by(self, entry_ids: Sequence[str]) -> list[str]:
        self.snapshot.load(entry_ids)
        ends = (end for i in entry_ids for head in self.snapshot.heads(i) for end in head.under)
        return list(dict.fromkeys(ends))

    def head(self, entry_id: str | None) -> Head | None:
        heads = self.snapshot.heads(entry_id) if entry_id and is_entry_id(entry_id) else ()
        return heads[0] if heads else None

    def entry(self, head: Head) -> Entry:
        return to_entry(head, self.snapshot.body(head.id))

    def status(self, claim: Head) -> Status | None:
        """None if the claim was not known yet."""
        node = self.fold.node(claim.id)
        return self.fold.status(node, self.view.at, self.view.prefer) if node else None

    def annotations(self, claim: Head) -> list[Head]:
        """What happened to a claim, oldest first, without the bookkeeping."""
        filed = self.snapshot.heads(claim.id)[1:]
        return [head for head in filed if head.kind not in BOOKKEEPING and self.fold.is_known(head)]

    def ended_by(self, annotation: Head) -> Head | None:
        """The retraction or settlement that has made an annotation void, if one has."""
        root = self.fold.node(annotation.under[0] if annotation.under else annotation.id)
        if root is None or not (annotation in root.undone if annotation.under else root.retracted):
            return None
        return next(
            head
            for head in reversed(self.snapshot.heads(root.head.id))
            if head.target == annotation.id and head.kind in (kinds.RETRACT, kinds.SETTLE)
            if self.fold.is_known(head) and head not in root.undone
        )

    def closure_by(self, settlement: Head) -> Head | None:
        """A `supersede` that a settlement wrote, which names the claim that was chosen."""
        nodes = (node for side in settlement.under for node in self.fold.family(side))
        filed = (head for node in nodes for head in self.snapshot.heads(node.head.id))
        own = (head for head in filed if head.seq - head.lag == settlement.seq)
        return next((head for head in own if head.kind == kinds.SUPERSEDE), None)

    def disputes(self, claim: Head) -> list[Dispute]:
        """Those of its class that still wait for review."""
        found = self.fold.disputes(self.fold.class_of(claim.id))
        return [dispute for dispute in found if end_of(dispute.overlap) > self.view.at]

    def version(self, claim: Head) -> int:
        """Rises when anything happens to a claim or to a restatement of it."""
        heads = (h for node in self.fold.family(claim.id) for h in self.annotations(node.head))
        return max((head.seq for head in heads), default=0)


def browse_together(reads: Sequence[tuple[str, Callable[[Browser], T]]]) -> list[T]:
    """Gives each read a browser of its journal. They share their round trips, as in `together`."""

    def browse(read: Callable[[Browser], T], store: Store) -> T:
        return read(Browser(store))

    return together([(agent_id, partial(browse, read)) for agent_id, read in reads])
