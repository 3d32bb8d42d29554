"""One journal at one position, read ahead so that a page of it takes a few round trips."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TypeVar

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold, FoldedDisjunct, Status
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import Header, is_entry_id, to_entry
from belief_journal.core.view import View
from belief_journal.reading.request import preference
from belief_journal.store.batch import together
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

T = TypeVar("T")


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
        filed = [header.id for i in asked for header in self.snapshot.headers(i)]
        self.snapshot.load_bodies([*near, *filed])

    def _named_by(self, entry_ids: Sequence[str]) -> list[str]:
        self.snapshot.load(entry_ids)
        ends = (
            end for i in entry_ids for header in self.snapshot.headers(i) for end in header.under
        )
        return list(dict.fromkeys(ends))

    def header(self, entry_id: str | None) -> Header | None:
        headers = self.snapshot.headers(entry_id) if entry_id and is_entry_id(entry_id) else ()
        return headers[0] if headers else None

    def entry(self, header: Header) -> Entry:
        return to_entry(header, self.snapshot.body(header.id))

    def status(self, claim: Header) -> Status | None:
        """None if the claim was not known yet."""
        node = self.fold.node(claim.id)
        return self.fold.status(node, self.view.at, self.view.prefer) if node else None

    def annotations(self, claim: Header) -> list[Header]:
        """What happened to a claim, oldest first, without the bookkeeping."""
        filed = self.snapshot.headers(claim.id)[1:]
        return [
            header
            for header in filed
            if header.kind not in kinds.BOOKKEEPING and self.fold.is_known(header)
        ]

    def ended_by(self, annotation: Header) -> Header | None:
        """The retraction or settlement that has made an annotation void, if one has."""
        root = self.fold.node(annotation.under[0] if annotation.under else annotation.id)
        if root is None or not self.fold.is_undone(annotation):
            return None
        return next(
            header
            for header in reversed(self.snapshot.headers(root.header.id))
            if header.target == annotation.id and header.kind in (kinds.RETRACT, kinds.SETTLE)
            if self.fold.is_known(header) and header not in root.undone
        )

    def written_with(self, settlement: Header) -> list[Header]:
        """What a settlement wrote about the two claims that it names."""
        nodes = (node for side in settlement.under for node in self.fold.family(side))
        filed = (header for node in nodes for header in self.snapshot.headers(node.header.id)[1:])
        return [header for header in filed if header.written_at == settlement.written_at]

    def disjuncts(self, claim: Header) -> list[FoldedDisjunct]:
        """Those of its class that still wait for review."""
        found = self.fold.disjuncts(self.fold.class_of(claim.id))
        return [disjunct for disjunct in found if disjunct.is_open(self.view.at)]

    def steps(self, claim_id: str) -> list[Header]:
        """What has happened to a claim and to its restatements."""
        family = self.fold.family(claim_id) if is_entry_id(claim_id) else ()
        return [header for node in family for header in self.annotations(node.header)]


def browse_together(reads: Sequence[tuple[str, Callable[[Browser], T]]]) -> list[T]:
    """Gives each read a browser of its journal. They share their round trips, as in `together`."""

    def browse(read: Callable[[Browser], T], store: Store) -> T:
        return read(Browser(store))

    return together([(agent_id, partial(browse, read)) for agent_id, read in reads])
