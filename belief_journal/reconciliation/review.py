"""What a reviewer is shown of a disjunct, and whether it is still open."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from belief_journal.core import kinds, tangles
from belief_journal.core.classes import FoldedClass, Node, by_rank, standing
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold, FoldedDisjunct
from belief_journal.core.gate import Gate, admits
from belief_journal.core.spans import to_datetime
from belief_journal.core.stored import BLANK, OUTVOTED, Header, is_entry_id, to_entry, unpack
from belief_journal.store.snapshot import Snapshot

_PAGE = 200


class Disjunct(msgspec.Struct, frozen=True, kw_only=True):
    """Classes that may not all hold: two, or a tangle of more. A contest's reason is `outvoted`."""

    id: str
    seq: int
    reason: str
    entry_ids: tuple[str, ...]
    """The representative of each side, the earliest first."""
    entries: tuple[Entry, ...]
    confirmations: tuple[int, ...]
    opened_at: datetime
    version: int
    """Rises when anything happens to a side. `settle` can be held to it."""
    detail: dict[str, Any]
    """The judge and its verdicts, where one was asked."""
    served: str | None = None
    """In a contest, the side that is on the sheet meanwhile."""


class Tangle(NamedTuple):
    """The open disjuncts that are one thing to review, for one reader."""

    links: list[FoldedDisjunct]
    """The first stands for them all."""
    sides: list[FoldedClass]

    @classmethod
    def around(cls, gate: Gate, fold: Fold, link: FoldedDisjunct, now: int) -> Tangle | None:
        """None if the link is closed, or has a side that the reader may not see."""

        def is_open(other: FoldedDisjunct) -> bool:
            seen = not gate or all(visible_members(gate, fold, side) for side in other.sides)
            return seen and other.is_open(now)

        if not is_open(link):
            return None
        links = tangles.tangle(fold, link, is_open)
        return cls(links, list({side.id: side for each in links for side in each.sides}.values()))

    @property
    def header(self) -> Header:
        return self.links[0].header

    def version(self, fold: Fold) -> int:
        return max(
            header.seq
            for side in self.sides
            for node in side.nodes
            for header in fold.source.headers(node.header.id)
            if header.kind not in (*kinds.BOOKKEEPING, kinds.SETTLE)
        )


def visible_members(gate: Gate, fold: Fold, side: FoldedClass) -> list[Node]:
    return [n for n in side.members if admits(gate, fold.source.body(n.header.id))]


def link_of(fold: Fold, header: Header) -> FoldedDisjunct | None:
    """None if the entry is no disjunct, or was settled."""
    return next(
        (d for d in fold.disjuncts(fold.class_of(header.target)) if d.header.id == header.id), None
    )


def open_disjuncts(
    snapshot: Snapshot, gate: Gate, ids: Iterable[object], after: int = 0
) -> Iterator[Disjunct]:
    """The tangles that some ids belong to, each once, oldest first. `after` is a `seq`."""
    listed = [i for i in ids if isinstance(i, str) and is_entry_id(i)]
    snapshot.load(listed)
    headers = sorted((h[0] for i in listed if (h := snapshot.headers(i))), key=lambda h: h.seq)
    fold = Fold(snapshot)
    found = _tangles(snapshot, fold, [h for h in headers if gate or h.seq > after])
    if gate:
        # Without its hidden sides, a tangle may fall into several.
        links = (link for whole in found for link in whole.links)
        parts = _distinct(gate, fold, links, snapshot.state.now)
        found = iter(sorted(parts, key=lambda part: part.header.seq))
    for tangle in found:
        if tangle.header.seq > after and (shown := _present(snapshot, gate, fold, tangle)):
            yield shown


def _tangles(snapshot: Snapshot, fold: Fold, headers: Sequence[Header]) -> Iterator[Tangle]:
    def links() -> Iterator[FoldedDisjunct]:
        for start in range(0, len(headers), _PAGE):
            page = headers[start : start + _PAGE]
            snapshot.load(end for header in page for end in header.under)
            yield from filter(None, (link_of(fold, header) for header in page))

    return _distinct((), fold, links(), snapshot.state.now)


def _distinct(
    gate: Gate, fold: Fold, links: Iterable[FoldedDisjunct], now: int
) -> Iterator[Tangle]:
    seen: set[str] = set()
    for link in links:
        if link.header.id not in seen and (tangle := Tangle.around(gate, fold, link, now)):
            seen.update(each.header.id for each in tangle.links)
            yield tangle


def _present(snapshot: Snapshot, gate: Gate, fold: Fold, tangle: Tangle) -> Disjunct | None:
    snapshot.load_bodies(node.header.id for side in tangle.sides for node in side.members)
    sides = [visible_members(gate, fold, side) for side in tangle.sides]
    if not all(sides):
        return None
    header = tangle.header
    served = by_rank(sides[1])[0].header.id if header.rule == OUTVOTED else None
    sides.sort(key=lambda members: (members[0].header.start, members[0].header.seq))
    best = [by_rank(members)[0].header for members in sides]
    return Disjunct(
        id=header.id,
        seq=header.seq,
        reason=header.rule or "",
        entry_ids=tuple(side.id for side in best),
        entries=tuple(to_entry(side, snapshot.body(side.id)) for side in best),
        confirmations=tuple(standing(members).confirmations for members in sides),
        opened_at=to_datetime(header.recorded),
        version=tangle.version(fold),
        detail=unpack((snapshot.body(header.id) or BLANK).detail),
        served=served,
    )
