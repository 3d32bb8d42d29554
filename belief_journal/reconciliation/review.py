"""What a reviewer is shown of a disjunct, and whether it is still open."""

from __future__ import annotations

from datetime import datetime
from typing import Any

import msgspec

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass, Node, by_rank, standing
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Dispute, Fold
from belief_journal.core.gate import Gate, admits
from belief_journal.core.spans import end_of, to_datetime
from belief_journal.core.stored import (
    BLANK,
    Head,
    to_entry,
    unpack,
)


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


def visible_members(gate: Gate, fold: Fold, side: FoldedClass) -> list[Node]:
    return [n for n in side.members if admits(gate, fold.source.body(n.head.id))]


def present(gate: Gate, fold: Fold, dispute: Dispute) -> Disjunct | None:
    sides = [visible_members(gate, fold, side) for side in dispute.sides]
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
        version=version_of(fold, dispute),
        detail=unpack((fold.source.body(dispute.head.id) or BLANK).detail),
    )


def still_open(fold: Fold, head: Head, now: int) -> Dispute | None:
    disputes = fold.disputes(fold.class_of(head.target))
    return next((d for d in disputes if d.head.id == head.id and end_of(d.overlap) > now), None)


def version_of(fold: Fold, dispute: Dispute) -> int:
    return max(
        head.seq
        for side in dispute.sides
        for node in side.nodes
        for head in fold.source.heads(node.head.id)
        if head.kind not in (kinds.RECONCILED, kinds.REQUEUE, kinds.SETTLE)
    )
