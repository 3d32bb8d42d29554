"""A write in the making: entries laid over a snapshot, which the fold can already see."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from belief_journal import signals
from belief_journal.core import kinds, tangles
from belief_journal.core.classes import FoldedClass
from belief_journal.core.fold import Fold, FoldedDisjunct
from belief_journal.core.spans import FOREVER, around, end_of, intersect, subtract
from belief_journal.core.stored import BLANK, KEYED, OUTVOTED, Body, Header, unpack
from belief_journal.search import documents
from belief_journal.store import meta, review_queue, search, versions
from belief_journal.store.journal import GIVEN, NOW, Item, WriteStep
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import KeptTags, new_ids

_FOLDED = frozenset(
    {kinds.SUPERSEDE, kinds.RETRACT, kinds.MERGE, kinds.DISJOIN, kinds.SETTLE, kinds.ERASE}
)
_KINDS_THAT_CHANGE_A_KEY = _FOLDED | {kinds.ASSERT}

_Disjuncts = dict[str, FoldedDisjunct]


class Draft:
    """Commits all at once, and only if nobody has annotated what it read meanwhile.

    The same commit brings the Redis-side indexes in step, so they never lag the log.
    """

    def __init__(self, snapshot: Snapshot, ids: Iterator[str] | None = None) -> None:
        self.snapshot = snapshot
        self.ids = ids or new_ids()
        self.now = max(snapshot.state.now, snapshot.state.last + 1)
        self.fold = Fold(self)
        self.items: list[Item] = []
        self.steps: list[WriteStep] = []
        self.erased_through = snapshot.erased_through
        self.restoring = False
        """The entries are another journal's record: add nothing to them, and announce nothing."""
        self.requeues = True
        """Claims that come to hold again go back to the reconciler."""
        self._joining: set[str] = set()
        self._added: dict[str, list[Header]] = {}
        self._bodies: dict[str, Body | None] = {}
        self._consulted: set[str] = set()

    def headers(self, entry_id: str) -> Sequence[Header]:
        if entry_id in self._bodies:
            return self._added[entry_id]
        self._consulted.add(entry_id)
        stored = self.snapshot.headers(entry_id)
        return [*stored, *self._added[entry_id]] if stored and entry_id in self._added else stored

    def body(self, entry_id: str) -> Body | None:
        return self._bodies[entry_id] if entry_id in self._bodies else self.snapshot.body(entry_id)

    def add(self, item: Item) -> Header:
        """Returns the header with provisional numbers, as the fold sees it."""
        index = len(self.items)
        header = item.stamped(self.snapshot.state.position + index + 1, self.now + index, self.now)
        self.items.append(item)
        self._bodies[header.id] = item.body
        for entry_id in (header.id, *header.under):
            self._added.setdefault(entry_id, []).append(header)
        self.fold.forget(header)
        return header

    def annotate(
        self,
        kind: str,
        target: Header | None,
        body: Body = BLANK,
        *,
        start: int | None = None,
        timing: bytes | None = None,
        **fields: Any,
    ) -> Header:
        """Adds an annotation, which takes effect now unless it has a `start`."""
        if target:
            fields |= {"target": target.id, "roots": target.under, "lag": len(self.items)}
        header = Header(0, 0, start or 0, next(self.ids), kind, **fields)
        return self.add(Item(header, body, timing or (NOW if start is None else GIVEN)))

    def close(self, loser: Header, winner: Item, body: Body = BLANK, **fields: Any) -> Header:
        """Ends a claim at the very instant when a claim that opens this draft begins."""
        fields |= {"other": winner.header.id, "start": winner.header.start, "timing": winner.timing}
        return self.annotate(kinds.SUPERSEDE, loser, body, **fields)

    def commit(self, *, when_full: bool = False, cursor: int | None = None) -> list[Header]:
        """Raises `Raced` if the draft must be made again from a new snapshot.

        The reconciler gives its `cursor`, which then passes these entries if none needs it.
        """
        derived = [*self._index_steps(), *self._version_steps()]
        steps = [*meta.unchanged(self.snapshot.state, self._consulted), *derived, *self.steps]
        if cursor is not None and all(header.kind != kinds.REQUEUE for header, *_ in self.items):
            steps.append(meta.caught_up(cursor))
        headers = self.snapshot.store.write(self.items, steps, when_full=when_full)
        if not self.restoring:
            self._announce(headers)
        return headers

    def _index_steps(self) -> Iterator[WriteStep]:
        """The documents and disjuncts that this draft changes, according to the fold."""
        touched = {i for header, *_ in self.items if header.kind in _FOLDED for i in header.under}
        if not touched:
            return
        before, after = Fold(self.snapshot), self.fold
        affected = after.dependents(touched)
        classes = after.classes_of(affected)
        formerly = before.classes_of(affected - set(self._bodies))
        listed = {i: how for old in formerly for i, how in documents.listings(old).items()}
        revived: list[Header] = []
        for folded in classes:
            for entry_id, listing in documents.listings(folded).items():
                if listing != listed.get(entry_id, (FOREVER, documents.EXPIRED)):
                    yield self._document_step(entry_id, *listing)
            revived += self._revived(before, folded.id)
        was_open, is_open = self._open(before, formerly), self._open(after, classes)
        yield from self._queue_steps(before, was_open, is_open)
        revived += self._loosened(was_open, is_open)
        for header in sorted(set(revived), key=lambda header: header.seq) if self.requeues else ():
            self.annotate(kinds.REQUEUE, header, rule="holds-again")

    def _open(self, fold: Fold, classes: Sequence[FoldedClass]) -> _Disjuncts:
        found = tangles.near(fold, classes, self.now)
        return {d.header.id: d for d in found if d.is_open(self.now)}

    def _queue_steps(self, before: Fold, was: _Disjuncts, now: _Disjuncts) -> Iterator[WriteStep]:
        """The review queue lists one disjunct of each tangle."""
        led = {i for i, disjunct in was.items() if tangles.leads(before, disjunct)}
        leading = {i for i, disjunct in now.items() if tangles.leads(self.fold, disjunct)}
        self._joining = now.keys() - leading
        for disjunct_id in (was.keys() - now.keys()) | (led - leading):
            yield review_queue.remove(disjunct_id)
        for disjunct_id in leading - led:
            yield review_queue.add(disjunct_id, now[disjunct_id].header.seq)

    def _loosened(self, was: _Disjuncts, now: _Disjuncts) -> Iterator[Header]:
        """When a side leaves a large tangle, its neighbours must be linked to the rest again."""
        for header in (was[i].header for i in was.keys() - now.keys()):
            if header.covers and not self.restoring and not self.fold.is_undone(header):
                for side in self.fold.classes_of(header.under):
                    if end_of(side.claimed) > self.now + len(self.items):
                        yield from (node.header for node in side.members[-1:] if not node.pending)

    def _document_step(self, entry_id: str, end: int, state: int) -> WriteStep:
        # An end that is this write's own instant is known only to the store.
        just_now = self.now <= end <= self.now + len(self.items)
        shown = state if just_now or end < self.now else documents.LIVE
        return search.end_document(entry_id, shown, None if just_now else end)

    def _revived(self, before: Fold, class_id: str) -> list[Header]:
        """A class that holds at a time when it did not has to meet the claims of that time."""
        folded = self.fold.class_of(class_id)
        judged = {header.target for header, *_ in self.items if header.kind == kinds.RECONCILED}
        if self.restoring or any(node.header.id in judged for node in folded.nodes):
            return []
        known = [node for node in folded.members if node.header.id not in self._bodies]
        earlier = before.classes_of(node.header.id for node in known)
        gained = subtract(
            intersect(self.fold.spans(folded), folded.cover(known)),
            [span for old in earlier for span in before.spans(old)],
        )
        waking = [node for node in known if gained and around(folded.held(node), gained[0][0])]
        return [waking[-1].header] if waking and not waking[-1].pending else []

    def _version_steps(self) -> Iterator[WriteStep]:
        """Any change to a keyed belief's records raises the key's version by one."""
        keys = set()
        for header, *_ in self.items:
            if header.kind in _KINDS_THAT_CHANGE_A_KEY and not self.restoring:
                for claim_id in header.under or (header.id,):
                    if self.headers(claim_id)[0].origin == KEYED and (body := self.body(claim_id)):
                        keys.add(unpack(body.detail)["key"])
        for key in keys:
            yield versions.increment(key)

    def _announce(self, headers: Sequence[Header]) -> None:
        sent: dict[str, Any] = {"sender": signals.SENDER, "agent_id": self.snapshot.store.agent_id}
        for header in headers:
            if header.id in self._joining:
                continue  # Its tangle was announced when it opened.
            if header.kind == kinds.DISJOIN or header.rule == OUTVOTED:
                signals.disjunct_opened.send_robust(
                    **sent, disjunct_id=header.id, entry_ids=header.under, reason=header.rule
                )
            elif header.kind == kinds.SUPERSEDE:
                signals.claim_superseded.send_robust(
                    **sent, entry_id=header.id, loser_id=header.target, winner_id=header.other
                )
            elif header.kind == kinds.SETTLE and not header.lag:
                signals.disjunct_settled.send_robust(
                    **sent, disjunct_id=header.target, entry_id=header.id, outcome=header.rule
                )


def amend(item: Item, **changes: Any) -> Item:
    """The item with some fields of its body changed."""
    return item._replace(body=msgspec.structs.replace(item.body or BLANK, **changes))


def inherit(draft: Draft, old: Header, given: Mapping[str, Any]) -> dict[str, Any]:
    """A replacement's fields, with the old claim's where the caller gave none."""
    body = draft.body(old.id) or BLANK
    # How the old words were resolved says nothing of the new ones.
    tags = KeptTags(tag for tag in body.tags if not tag.startswith("res:"))
    kept = {"subjects": body.subjects, "claim_type": body.claim_type, "topic": body.topic}
    return {**given} | {
        name: value for name, value in (kept | {"tags": tags}).items() if given.get(name) is None
    }
