"""Remembers how large classes folded, so that a sheet's cost does not follow their size.

A cached class is used only after the log has shown that nothing it rests on was annotated since.
"""

from __future__ import annotations

import threading
from dataclasses import replace
from typing import NamedTuple

from cachetools import LRUCache

from belief_journal import caches
from belief_journal.core.claim import Claim
from belief_journal.core.classes import FoldedClass
from belief_journal.core.decay import Evidence
from belief_journal.core.fold import Fold
from belief_journal.core.spans import DAWN, FOREVER
from belief_journal.core.view import View
from belief_journal.store.snapshot import Snapshot, State

_LARGE = 12
_LONGEST_TAIL = 500
_MOST_READERS = 256
_MOST_PER_READER = 48


class CachedClass(NamedTuple):
    class_id: str
    claim: Claim
    evidence: Evidence
    members: frozenset[str]
    rests_on: frozenset[str]
    window: tuple[int, int]
    """No entry that it rests on begins or ends between these instants."""


_kept: LRUCache[object, tuple[State, list[CachedClass]]] = LRUCache(_MOST_READERS)
_lock = threading.Lock()


@caches.on_expiry
def _forget() -> None:
    with _lock:
        _kept.clear()


class ClassCache:
    """Those of one read: one journal at one position, for one reader and request."""

    def __init__(self, snapshot: Snapshot, view: View) -> None:
        self.snapshot, self.view = snapshot, view
        store = snapshot.store
        self._key = (
            store.server,
            store.agent_id,
            view.prefer,
            view.gate,
            view.subjects,
            view.claim_types,
            view.filters,
        )
        self._usable = view.fold.known_at == FOREVER
        self._fresh: list[CachedClass] = []
        with _lock:
            earlier = _kept.get(self._key)
        if self._usable and earlier and earlier[1]:
            then, classes = earlier
            if (annotated := self._annotated_since(then)) is not None:
                self._fresh = [
                    cached for cached in classes if annotated.isdisjoint(cached.rests_on)
                ]
            self._save()

    def find(self, entry_id: str) -> CachedClass | None:
        for cached in self._fresh:
            if entry_id in cached.members and cached.window[0] <= self.view.at < cached.window[1]:
                return cached
        return None

    def keep_if_large(self, folded: FoldedClass, claim: Claim) -> None:
        size = len(folded.nodes) + claim.confirmations + len(claim.provenance.supersedes)
        if size < _LARGE or claim.uncertain or not self._usable or self.snapshot.damaged:
            return
        # A fold of its own shows exactly which entries the answer rests on.
        view = replace(self.view, fold=Fold(self.snapshot))
        view.claim(view.fold.class_of(claim.entry_id))
        rests_on = view.fold.consulted()
        edges = {t for i in rests_on for h in self.snapshot.headers(i) for t in (h.start, h.end)}
        window = (
            max((edge for edge in edges if edge <= view.at), default=DAWN),
            min((edge for edge in edges if edge > view.at), default=FOREVER),
        )
        members = frozenset(
            node.header.id for node in self.view.fold.holding(folded, view.at, view.prefer)
        )
        evidence = view.evidence(claim.entry_id)
        self._fresh.append(CachedClass(folded.id, claim, evidence, members, rests_on, window))
        self._save()

    def _annotated_since(self, then: State) -> set[str] | None:
        """None if that cannot be told cheaply, or if it is no longer the same journal."""
        now = self.snapshot.state
        behind = now.position - then.position
        if (then.epoch, then.erased_through) != (
            now.epoch,
            now.erased_through,
        ) or not 0 <= behind <= _LONGEST_TAIL:
            return None
        if not behind:
            return set() if then.last == now.last else None
        # The first header shows that the journal was not restored and written anew meanwhile.
        headers = self.snapshot.log(then.position - 1, behind + 1)
        if len(headers) != behind + 1 or headers[0].recorded != then.last:
            return None
        return {entry_id for header in headers[1:] for entry_id in header.under}

    def _save(self) -> None:
        with _lock:
            _kept[self._key] = self.snapshot.state, self._fresh[-_MOST_PER_READER:]
