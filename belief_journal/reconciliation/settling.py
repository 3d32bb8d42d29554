"""What a person's settlement of a disjunct writes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from belief_journal.core import kinds, tangles
from belief_journal.core.classes import FoldedClass, Node
from belief_journal.core.fold import FoldedDisjunct
from belief_journal.core.gate import Gate
from belief_journal.core.spans import FOREVER, intersect, to_datetime, to_end
from belief_journal.core.stored import BLANK, REVIEWER, SETTLED, Body, Header, unpack
from belief_journal.exceptions import InvalidEntry
from belief_journal.reconciliation.review import Tangle, visible_members
from belief_journal.writing.correcting import add_correction, waiting_repeats
from belief_journal.writing.draft import Draft


@dataclass
class Settling:
    """One method for each outcome. The first entry that each adds is a `settle`."""

    draft: Draft
    gate: Gate
    tangle: Tangle
    note: Body

    def __post_init__(self) -> None:
        self.sides = sorted(self.tangle.sides, key=lambda side: side.members[-1].header.start)
        self.at = min(link.overlap[0][0] for link in self.tangle.links)
        self.draft.snapshot.load_bodies(n.header.id for side in self.sides for n in side.members)
        self.seen: list[list[Node]] = [
            visible_members(self.gate, self.draft.fold, side) for side in self.sides
        ]
        self.latest = [members[-1].header for members in self.seen]

    def winner(self, chosen: Header) -> None:
        """It closes the sides that it may not hold beside. Any others stay as they are."""
        fold = self.draft.fold
        won = next((s for s in self.sides if chosen in [n.header for n in s.members]), None)
        if won is None:
            raise InvalidEntry("winner", f"{chosen.id} is not a side of this disjunct.")
        links = [link for link in self.tangle.links if won.id in (s.id for s in link.sides)]
        overlaps = {side.id: link.overlap for link in links for side in link.sides}
        for side_id in tangles.crowd(fold, won, self.tangle.links) - overlaps.keys():
            overlaps[side_id] = intersect(fold.class_of(side_id).claimed, won.claimed)
        self._mark("winner", links)
        until = max(node.header.end for node in won.members)
        thinned = any(link.header.covers for link in self.tangle.links)
        for side in (side for side in self.sides if side.id != won.id):
            if overlap := overlaps.get(side.id):
                self._close(_last(side), chosen, overlap[0][0], until)
            elif thinned:
                # Its link to the winner may be one that was left out.
                self.draft.annotate(kinds.REQUEUE, _last(side), rule=SETTLED)

    def same(self) -> None:
        self._mark("same", self.tangle.links)
        first, *rest = map(_last, self.sides)
        if len(keys := set(self._keys())) == 1 and None not in keys:
            for older in (first, *rest[:-1]):
                self._close(older, rest[-1], self.at)
            return
        self._refuse_two_values()
        for newer in rest:
            self.draft.annotate(
                kinds.MERGE, newer, self.note, other=first.id, rule=SETTLED, origin=REVIEWER
            )

    def both(self) -> None:
        self._refuse_two_values()
        self._mark("both", self.tangle.links)

    def neither(self) -> None:
        self._mark("neither", self.tangle.links)
        for node in (node for members in self.seen for node in members):
            self.draft.annotate(kinds.RETRACT, node.header, self.note, origin=REVIEWER)

    def correction(self, given: Mapping[str, Any]) -> None:
        repeats = [h for side in self.sides for h in waiting_repeats(self.draft, side, self.gate)]
        self._mark("correction", self.tangle.links)
        end = max(node.header.end for members in self.seen for node in members)
        claim = {"valid_from": to_datetime(self.at), "valid_to": to_end(end), **given}
        new = add_correction(self.draft, self.latest, claim, self.gate)
        for loser in (*map(_last, self.sides), *repeats):
            self._close(loser, new, self.at)

    def _keys(self) -> list[str | None]:
        return [unpack((self.draft.body(h.id) or BLANK).detail).get("key") for h in self.latest]

    def _refuse_two_values(self) -> None:
        keys = [key for key in self._keys() if key]
        if len(set(keys)) < len(keys):
            raise InvalidEntry("outcome", "a key holds one value. Give a correction that has both.")

    def _mark(self, outcome: str, links: list[FoldedDisjunct]) -> None:
        for link in links:
            self.draft.annotate(kinds.SETTLE, link.header, self.note, rule=outcome, origin=REVIEWER)

    def _close(self, loser: Header, winner: Header, at: int, until: int = FOREVER) -> None:
        how: dict[str, Any] = {"other": winner.id, "rule": SETTLED, "origin": REVIEWER}
        self.draft.annotate(kinds.SUPERSEDE, loser, self.note, start=at, end=until, **how)


def _last(side: FoldedClass) -> Header:
    return side.members[-1].header
