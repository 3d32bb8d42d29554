"""What a reviewer is shown of a disjunct, and whether it is still open."""

from __future__ import annotations

from datetime import datetime
from typing import Any

import msgspec

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass, Node, by_rank, standing
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold, FoldedDisjunct
from belief_journal.core.gate import Gate, admits
from belief_journal.core.spans import end_of, to_datetime
from belief_journal.core.stored import (
    BLANK,
    Header,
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
    return [n for n in side.members if admits(gate, fold.source.body(n.header.id))]


def present(gate: Gate, fold: Fold, disjunct: FoldedDisjunct) -> Disjunct | None:
    sides = [visible_members(gate, fold, side) for side in disjunct.sides]
    if not all(sides):
        return None
    sides.sort(key=lambda members: (members[0].header.start, members[0].header.seq))
    best = [by_rank(members)[0].header for members in sides]
    return Disjunct(
        id=disjunct.header.id,
        seq=disjunct.header.seq,
        reason=disjunct.header.rule or "",
        entry_ids=tuple(header.id for header in best),
        entries=tuple(to_entry(header, fold.source.body(header.id)) for header in best),
        confirmations=tuple(standing(members).confirmations for members in sides),
        opened_at=to_datetime(disjunct.header.recorded),
        version=version_of(fold, disjunct),
        detail=unpack((fold.source.body(disjunct.header.id) or BLANK).detail),
    )


def still_open(fold: Fold, header: Header, now: int) -> FoldedDisjunct | None:
    disjuncts = fold.disjuncts(fold.class_of(header.target))
    return next(
        (d for d in disjuncts if d.header.id == header.id and end_of(d.overlap) > now), None
    )


def version_of(fold: Fold, disjunct: FoldedDisjunct) -> int:
    return max(
        header.seq
        for side in disjunct.sides
        for node in side.nodes
        for header in fold.source.headers(node.header.id)
        if header.kind not in (kinds.RECONCILED, kinds.REQUEUE, kinds.SETTLE)
    )
