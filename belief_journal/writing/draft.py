"""A write in the making: entries laid over a snapshot, which the fold can already see."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from belief_journal import signals
from belief_journal.core import kinds
from belief_journal.core.fold import Fold
from belief_journal.core.spans import FOREVER, around, end_of, intersect, subtract
from belief_journal.core.stored import BLANK, KEYED, OUTVOTED, Body, Head, pack, unpack
from belief_journal.search import cards
from belief_journal.store import meta, review_queue, search, versions
from belief_journal.store.journal import GIVEN, NOW, Item, Step
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import new_ids

_FOLDED = frozenset(
    {kinds.SUPERSEDE, kinds.RETRACT, kinds.MERGE, kinds.DISJOIN, kinds.SETTLE, kinds.ERASE}
)
_CHANGES_A_KEY = _FOLDED | {kinds.ASSERT}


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
        self.steps: list[Step] = []
        self.erased_through = snapshot.erased_through
        self.restoring = False
        """The entries are another journal's record: add nothing to them, and announce nothing."""
        self._added: dict[str, list[Head]] = {}
        self._bodies: dict[str, Body | None] = {}
        self._consulted: set[str] = set()

    def heads(self, entry_id: str) -> Sequence[Head]:
        if entry_id in self._bodies:
            return self._added[entry_id]
        self._consulted.add(entry_id)
        stored = self.snapshot.heads(entry_id)
        return [*stored, *self._added[entry_id]] if stored and entry_id in self._added else stored

    def body(self, entry_id: str) -> Body | None:
        return self._bodies[entry_id] if entry_id in self._bodies else self.snapshot.body(entry_id)

    def add(self, item: Item) -> Head:
        """Returns the head with provisional numbers, as the fold sees it."""
        place = len(self.items)
        head = item.stamped(self.snapshot.state.position + place + 1, self.now + place, self.now)
        self.items.append(item)
        self._bodies[head.id] = item.body
        for entry_id in (head.id, *head.under):
            self._added.setdefault(entry_id, []).append(head)
        self.fold.forget(head)
        return head

    def annotate(
        self,
        kind: str,
        target: Head | None,
        body: Body = BLANK,
        *,
        start: int | None = None,
        timing: bytes | None = None,
        **fields: Any,
    ) -> Head:
        """Adds an annotation, which takes effect now unless it has a `start`."""
        if target:
            fields |= {"target": target.id, "roots": target.under, "lag": len(self.items)}
        head = Head(0, 0, start or 0, next(self.ids), kind, **fields)
        return self.add(Item(head, body, timing or (NOW if start is None else GIVEN)))

    def close(self, loser: Head, winner: Item, body: Body = BLANK, **fields: Any) -> Head:
        """Ends a claim at the very instant when a claim that opens this draft begins."""
        fields |= {"other": winner.head.id, "start": winner.head.start, "timing": winner.timing}
        return self.annotate(kinds.SUPERSEDE, loser, body, **fields)

    def commit(self, *, when_full: bool = False, cursor: int | None = None) -> list[Head]:
        """Raises `Raced` if the draft must be made again from a new snapshot.

        The reconciler gives its `cursor`, which then passes these entries if none needs it.
        """
        derived = [*self._index_steps(), *self._version_steps()]
        steps = [*meta.unchanged(self.snapshot.state, self._consulted), *derived, *self.steps]
        if cursor is not None and all(head.kind != kinds.REQUEUE for head, *_ in self.items):
            steps.append(meta.caught_up(cursor))
        heads = self.snapshot.store.write(self.items, steps, when_full=when_full)
        if not self.restoring:
            self._announce(heads)
        return heads

    def _index_steps(self) -> Iterator[Step]:
        """The cards and disputes that differ between the fold before this draft and after it."""
        touched = {i for head, *_ in self.items if head.kind in _FOLDED for i in head.under}
        if not touched:
            return
        before, after = Fold(self.snapshot), self.fold
        affected = after.dependents(touched)
        classes = after.classes_of(affected)
        formerly = before.classes_of(affected - set(self._bodies))
        listed = {i: how for old in formerly for i, how in cards.listings(old).items()}
        was_open = {
            dispute.head.id
            for old in formerly
            for dispute in before.disputes(old)
            if end_of(dispute.overlap) > self.now
        }
        is_open: dict[str, int] = {}
        revived: list[Head] = []
        for folded in classes:
            for entry_id, listing in cards.listings(folded).items():
                if listing != listed.get(entry_id, (FOREVER, cards.EXPIRED)):
                    yield self._card_step(entry_id, *listing)
            for dispute in after.disputes(folded):
                if end_of(dispute.overlap) > self.now:
                    is_open[dispute.head.id] = dispute.head.seq
            revived += self._revived(before, folded.id)
        for dispute_id in was_open - is_open.keys():
            yield review_queue.remove(dispute_id)
        for dispute_id in is_open.keys() - was_open:
            yield review_queue.add(dispute_id, is_open[dispute_id])
        for head in sorted(revived, key=lambda head: head.seq):
            self.annotate(kinds.REQUEUE, head, rule="holds-again")

    def _card_step(self, entry_id: str, end: int, state: int) -> Step:
        # An end that is this write's own instant is known only to the store.
        just_now = self.now <= end <= self.now + len(self.items)
        shown = state if just_now or end < self.now else cards.LIVE
        return search.end_card(entry_id, shown, None if just_now else end)

    def _revived(self, before: Fold, class_id: str) -> list[Head]:
        """A class that holds at a time when it did not has to meet the claims of that time."""
        folded = self.fold.class_of(class_id)
        judged = {head.target for head, *_ in self.items if head.kind == kinds.RECONCILED}
        if self.restoring or any(node.head.id in judged for node in folded.nodes):
            return []
        known = [node for node in folded.members if node.head.id not in self._bodies]
        earlier = before.classes_of(node.head.id for node in known)
        gained = subtract(
            intersect(self.fold.spans(folded), folded.cover(known)),
            [span for old in earlier for span in before.spans(old)],
        )
        waking = [node for node in known if gained and around(folded.held(node), gained[0][0])]
        return [waking[-1].head] if waking and not waking[-1].pending else []

    def _version_steps(self) -> Iterator[Step]:
        """Any change to a keyed belief's records raises the key's version by one."""
        keys = set()
        for head, *_ in self.items:
            if head.kind in _CHANGES_A_KEY and not self.restoring:
                for claim_id in head.under or (head.id,):
                    if self.heads(claim_id)[0].origin == KEYED and (body := self.body(claim_id)):
                        keys.add(unpack(body.detail)["key"])
        for key in keys:
            yield versions.increment(key)

    def _announce(self, heads: Sequence[Head]) -> None:
        sent: dict[str, Any] = {"sender": signals.SENDER, "agent_id": self.snapshot.store.agent_id}
        for head in heads:
            if head.kind == kinds.DISJOIN or head.rule == OUTVOTED:
                signals.disjunct_opened.send_robust(
                    **sent, disjunct_id=head.id, entry_ids=head.under, reason=head.rule
                )
            elif head.kind == kinds.SUPERSEDE:
                signals.claim_superseded.send_robust(
                    **sent, entry_id=head.id, loser_id=head.target, winner_id=head.other
                )
            elif head.kind == kinds.SETTLE:
                signals.disjunct_settled.send_robust(
                    **sent, disjunct_id=head.target, entry_id=head.id, outcome=head.rule
                )


def amend(item: Item, **changes: Any) -> Item:
    """The item with some fields of its body changed."""
    return item._replace(body=msgspec.structs.replace(item.body or BLANK, **changes))


def link_effects(draft: Draft) -> None:
    """Makes a draft's first entry stand for the rest, so that undoing it undoes them too."""
    first, *rest = draft.items
    if rest:
        detail = unpack(first.body.detail if first.body else b"")
        draft.items[0] = amend(first, detail=pack(detail | {"effects": [i.head.id for i in rest]}))


def inherit(draft: Draft, old: Head, given: Mapping[str, Any]) -> dict[str, Any]:
    """A replacement's fields, with the old claim's where the caller gave none."""
    body = draft.body(old.id) or BLANK
    # How the old words were resolved says nothing of the new ones.
    tags = [tag for tag in body.tags if not tag.startswith("res:")]
    kept = {"subjects": body.subjects, "claim_type": body.claim_type, "topic": body.topic}
    return {**given} | {
        name: value for name, value in (kept | {"tags": tags}).items() if given.get(name) is None
    }
