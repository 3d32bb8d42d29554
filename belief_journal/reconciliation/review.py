"""The methods of `Journal` with which a person lists disjuncts and settles them."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass, Node, by_rank, standing
from belief_journal.core.entries import Entry
from belief_journal.core.fold import PREFERENCES, Dispute, Fold
from belief_journal.core.gate import admits
from belief_journal.core.spans import FOREVER, end_of, to_datetime
from belief_journal.core.stored import BLANK, OUTVOTED, REVIEWER, Body, Head, to_entry, unpack
from belief_journal.core.view import View
from belief_journal.door import Door, Write, link_effects, twin
from belief_journal.exceptions import AlreadySettled, EntryNotFound, InvalidEntry
from belief_journal.store.keys import Key
from belief_journal.store.snapshot import Snapshot, is_entry_id
from belief_journal.writing import fields
from belief_journal.writing.claims import claim_item
from belief_journal.writing.door import inherit
from belief_journal.writing.draft import Draft
from belief_journal.writing.keyed import keyed_item, live_version

OUTCOMES = ("winner", "same", "both", "neither", "correction")
_SETTLED = "settled"
_PAGE = 200


class Disjunct(msgspec.Struct, frozen=True, kw_only=True):
    """Two classes that may not both hold. In a contest, `reason` is `outvoted`."""

    id: str
    seq: int
    reason: str
    entry_ids: tuple[str, ...]
    """The representative of each side, the earlier first."""
    entries: tuple[Entry, ...]
    confirmations: tuple[int, ...]
    opened_at: datetime
    version: int
    """Rises when anything happens to either side. `settle` can be held to it."""
    detail: dict[str, Any]
    """The judge and its verdicts, where one was asked."""


class Reviewing(Door):
    def disjuncts(
        self, *, ids: Iterable[str] | None = None, after: int = 0, limit: int | None = None
    ) -> list[Disjunct]:
        """The open disjuncts, contests and keyed branches, oldest first. `after` is a `seq`."""
        fields.whole("after", after)
        wanted = FOREVER if limit is None else fields.whole("limit", limit)
        if ids is None:
            ids = [i.decode() for i in self._store.command("ZRANGE", Key.disputes, 0, -1)]
        listed = [i for i in ids if isinstance(i, str) and is_entry_id(i)]
        snapshot = Snapshot(self._store)
        snapshot.load(listed)
        heads = [found[0] for i in listed if (found := snapshot.heads(i))]
        heads = sorted((head for head in heads if head.seq > after), key=lambda head: head.seq)
        fold, result = Fold(snapshot), list[Disjunct]()
        for position, head in enumerate(heads):
            if len(result) >= wanted:
                break
            if position % _PAGE == 0:
                snapshot.load(
                    i for ahead in heads[position : position + _PAGE] for i in ahead.under
                )
            dispute = _open(fold, head, snapshot.state.now)
            if dispute and (disjunct := self._present(fold, dispute)):
                result.append(disjunct)
        return result

    def settle(
        self,
        disjunct_id: str,
        outcome: str,
        *,
        winner: str | None = None,
        statement: str | None = None,
        by: str | None = None,
        reason: str | None = None,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Records a person's decision, which the reconciler never redoes.

        Retracting the entry that it returns undoes all of it and opens the disjunct again.
        Raises `AlreadySettled` if it is not open, or has changed since `version`.
        """
        outcome = fields.one_of("outcome", outcome, OUTCOMES)
        for name, value, needs in (
            ("winner", winner, "winner"),
            ("statement", statement, "correction"),
        ):
            if (value is not None) != (outcome == needs):
                raise InvalidEntry(name, f"is given with the outcome {needs!r}, and only with it.")
        note = self._note(reason, by)

        def build(draft: Draft) -> None:
            head = self._find(draft, "disjunct_id", disjunct_id)
            if head.kind != kinds.DISJOIN and head.rule != OUTVOTED:
                raise InvalidEntry("disjunct_id", f"{head.id} is a {head.kind}, not a disjunct.")
            dispute = _open(draft.fold, head, draft.now)
            if dispute is None:
                raise AlreadySettled("disjunct_id", "it was settled, or a side no longer holds.")
            if version is not None and version != _version(draft.fold, dispute):
                raise AlreadySettled("version", "a side has changed since it was read.")
            draft.annotate(kinds.SETTLE, head, note, rule=outcome, origin=REVIEWER)
            self._apply(draft, dispute, outcome, winner, statement, note)
            link_effects(draft)

        write = Write(self, idempotency_key, disjunct_id, outcome, winner, statement, note)
        return write.transact([disjunct_id], build)[0]

    def representative(self, class_id: str) -> tuple[Entry | None, bool]:
        """The entry that speaks for a class (None unless it holds), and if it is uncertain."""
        snapshot = Snapshot(self._store)
        head = self._find(snapshot, "class_id", class_id)
        view = View(Fold(snapshot), snapshot.state.now, PREFERENCES[0], self._gate)
        claim = view.claim(view.fold.class_of(head.id)) if head.kind == kinds.ASSERT else None
        if claim is None:
            return None, False
        return snapshot.entries(snapshot.heads(claim.entry_id)[:1])[0], claim.uncertain

    adisjuncts = twin(disjuncts)
    asettle = twin(settle)
    arepresentative = twin(representative)

    def _seen(self, fold: Fold, side: FoldedClass) -> list[Node]:
        return [n for n in side.members if admits(self._gate, fold.source.body(n.head.id))]

    def _present(self, fold: Fold, dispute: Dispute) -> Disjunct | None:
        sides = [self._seen(fold, side) for side in dispute.sides]
        if not all(sides):
            return None
        sides.sort(key=lambda members: (members[0].head.start, members[0].head.seq))
        best = [by_rank(members)[0].head for members in sides]
        return Disjunct(
            id=dispute.head.id,
            seq=dispute.head.seq,
            reason=dispute.head.rule or "",
            entry_ids=tuple(head.id for head in best),
            entries=tuple(to_entry(head, fold.source.body(head.id)) for head in best),
            confirmations=tuple(standing(members).confirmations for members in sides),
            opened_at=to_datetime(dispute.head.recorded),
            version=_version(fold, dispute),
            detail=unpack((fold.source.body(dispute.head.id) or BLANK).detail),
        )

    def _apply(
        self,
        draft: Draft,
        dispute: Dispute,
        outcome: str,
        winner: str | None,
        statement: str | None,
        note: Body,
    ) -> None:
        first, second = sorted(dispute.sides, key=lambda side: side.members[-1].head.start)
        older, newer = first.members[-1].head, second.members[-1].head
        seen = [self._seen(draft.fold, side) for side in (first, second)]
        if not all(seen):
            raise EntryNotFound("disjunct_id", dispute.head.id)
        beliefs = [unpack((draft.body(side[-1].head.id) or BLANK).detail) for side in seen]
        one_key = "key" in beliefs[0] and beliefs[0]["key"] == beliefs[1].get("key")
        at = dispute.overlap[0][0]

        def close(loser: Head, by: Head, until: int = FOREVER) -> None:
            how: dict[str, Any] = {"other": by.id, "rule": _SETTLED, "origin": REVIEWER}
            draft.annotate(kinds.SUPERSEDE, loser, note, start=at, end=until, **how)

        if outcome == "winner":
            chosen = self._find(draft, "winner", winner)
            won = next((s for s in (first, second) if chosen in [n.head for n in s.members]), None)
            if won is None:
                raise InvalidEntry("winner", f"{winner} is not a side of this disjunct.")
            close(newer if won is first else older, chosen, max(n.head.end for n in won.members))
        elif one_key and outcome == "both":
            raise InvalidEntry("outcome", "a key holds one value. Give a correction that has both.")
        elif one_key and outcome == "same":
            close(older, newer)
        elif outcome == "same":
            draft.annotate(kinds.MERGE, newer, note, other=older.id, rule=_SETTLED, origin=REVIEWER)
        elif outcome == "neither":
            for node in (*seen[0], *seen[1]):
                draft.annotate(kinds.RETRACT, node.head, note, origin=REVIEWER)
        elif outcome == "correction":
            said = {"statement": statement, "valid_from": to_datetime(at), "by": note.by}
            other, given = (inherit(draft, side[-1].head, said) for side in seen)
            for name in ("subjects", "tags"):
                given[name] = [*other[name], *given[name]]
            if belief := next((b for b in reversed(beliefs) if "key" in b), None):
                belief |= {"value": fields.text("statement", statement), "source": None}
                version = live_version(self._store, belief["key"])
                item = keyed_item(draft, version, belief, given, self.tags)
            else:
                item = claim_item(next(draft.ids), given, now=draft.now, own_tags=self.tags)
            corrected = draft.add(item)
            close(older, corrected)
            close(newer, corrected)


def _open(fold: Fold, head: Head, now: int) -> Dispute | None:
    disputes = fold.disputes(fold.class_of(head.target))
    return next((d for d in disputes if d.head.id == head.id and end_of(d.overlap) > now), None)


def _version(fold: Fold, dispute: Dispute) -> int:
    return max(
        head.seq
        for side in dispute.sides
        for node in side.nodes
        for head in fold.source.heads(node.head.id)
        if head.kind not in (kinds.RECONCILED, kinds.REQUEUE, kinds.SETTLE)
    )
