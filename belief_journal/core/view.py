"""Turns folded classes into the claims that one reader sees at one instant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from belief_journal.core import kinds
from belief_journal.core.claim import Claim, Provenance
from belief_journal.core.classes import FoldedClass, Node, by_rank, standing
from belief_journal.core.decay import Decay, Evidence, weight_of
from belief_journal.core.filters import NO_FILTERS, Filters
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, admits
from belief_journal.core.spans import around, to_datetime, to_end
from belief_journal.core.stored import OUTVOTED, Body, to_entry, unpack
from belief_journal.language.text import normalize

EVIDENCE_GAP = "res:evidence_gap"
_MOST_SIDES = 100


_ZONE = re.compile(rb'"timezone":"([^"]+)"')


def has_evidence_gap(body: Body) -> bool:
    """Whether a captured claim has a reference that could mean several things."""
    if "res:indeterminate" in body.tags:  # That status outranks a gap in the claim's one tag.
        return bool(_gaps(body))
    return EVIDENCE_GAP in body.tags


def open_questions(body: Body) -> tuple[str, ...]:
    """What to ask about each such reference."""
    return tuple(gap["question"] for gap in _gaps(body) if gap.get("question"))


def _gaps(body: Body) -> list[dict[str, Any]]:
    references = unpack(body.detail).get("resolution", {}).get("references", ())
    return [reference for reference in references if reference.get("status") == "evidence_gap"]


def _speakers_zone(body: Body) -> str | None:
    # Decoding all the evidence for one field would double the cost of a sheet.
    found = _ZONE.search(body.detail) if body.verbatim is not None else None
    return found[1].decode() if found else None


@dataclass(frozen=True)
class View:
    fold: Fold
    at: int
    prefer: str
    gate: Gate = ()
    subjects: frozenset[str] = frozenset()
    """Normalised. With the next two, what was asked for: a representative that fits is used."""
    claim_types: frozenset[str] = frozenset()
    filters: Filters = NO_FILTERS

    @classmethod
    def asked(
        cls,
        fold: Fold,
        at: int,
        prefer: str,
        gate: Gate,
        subjects: Iterable[str],
        claim_types: Iterable[str],
        filters: Filters = NO_FILTERS,
    ) -> View:
        names = frozenset(map(normalize, subjects))
        return cls(fold, at, prefer, gate, names, frozenset(claim_types), filters)

    def sees(self, node: Node | None) -> bool:
        if node is None or node.erased:
            return False
        return not self.gate or admits(self.gate, self.fold.source.body(node.header.id))

    def representative(self, folded: FoldedClass) -> tuple[Node, Body] | None:
        """The entry that speaks for a class, if the class holds and the reader may see it."""
        return self._best(self.fold.holding(folded, self.at, self.prefer))

    def _best(self, nodes: Sequence[Node]) -> tuple[Node, Body] | None:
        fallback = None
        for node in by_rank(nodes):
            body = self.fold.source.body(node.header.id)
            if body is None or not admits(self.gate, body):
                continue
            if self.fits(node, body):
                return node, body
            fallback = fallback or (node, body)
        return fallback

    def fits(self, node: Node, body: Body) -> bool:
        """Whether an entry is one that was asked for."""
        return (
            (not self.claim_types or body.claim_type in self.claim_types)
            and (not self.subjects or not self.subjects.isdisjoint(map(normalize, body.subjects)))
            and (self.filters == NO_FILTERS or self.filters.admits(node.header, body))
        )

    def begun(self, folded: FoldedClass) -> list[Node]:
        return [node for node in folded.members if node.header.start <= self.at and self.sees(node)]

    def evidence(self, entry_id: str) -> Evidence:
        """What a decay policy weighs of a claim that holds."""
        source = self.fold.source
        own = standing(self.begun(self.fold.class_of(entry_id)), self.at)
        return Evidence(
            entry=to_entry(source.headers(entry_id)[0], source.body(entry_id)),
            confirmations=own.confirmations,
            refreshed_at=to_datetime(own.refreshed),
        )

    def weight(self, entry_id: str, decay: Decay, now: int) -> float | None:
        return weight_of(decay, self.evidence(entry_id), to_datetime(now)) if decay else None

    def claim(self, folded: FoldedClass) -> Claim | None:
        chosen = self.representative(folded)
        if chosen is None:
            return None
        node, body = chosen
        members = self.begun(folded)
        ids = tuple([member.header.id for member in members])
        uncertain, provenance = False, Provenance(members=ids)
        spans = self.fold.spans(folded)
        if folded.edges:
            uncertain, provenance = self._provenance(folded, ids)
        start, end = around(spans, self.at) or spans[-1]
        said_once = len(members) == 1 and not node.confirms
        return Claim(
            entry_id=node.header.id,
            statement=body.statement,
            subjects=body.subjects,
            claim_type=body.claim_type,
            tags=body.tags,
            stated=node.header.stated,
            valid_from=to_datetime(max(start, members[0].header.start)),
            valid_to=to_end(end),
            confirmations=0 if said_once else standing(members, self.at).confirmations,
            uncertain=uncertain,
            pending=any([member.shown_as_pending for member in members]),  # noqa: C419
            evidence_gap=has_evidence_gap(body),
            provenance=provenance,
            timezone=_speakers_zone(body),
            speaker=body.speaker,
            turn_id=body.turn_id,
            captured_at=to_datetime(
                node.header.recorded if body.captured is None else body.captured
            ),
            metadata=unpack(body.metadata),
        )

    def with_sides(self, claim: Claim) -> list[Claim]:
        """A claim, and every claim that a disjunct ties to it."""
        found = {claim.entry_id: claim}
        queue = list(claim.provenance.disjunct_with)
        for entry_id in queue:
            side = None if entry_id in found else self.claim(self.fold.class_of(entry_id))
            if side and len(found) < _MOST_SIDES:
                found[entry_id] = side
                queue += side.provenance.disjunct_with
        return list(found.values())

    def ties(self, claim: Claim) -> bool:
        """Whether a claim is one of several corrections that the policy cannot tell apart."""
        folded = self.fold.class_of(claim.entry_id)
        tied = self.fold.against_rivals(folded, self.at, self.prefer)[1]
        return any(map(self.representative, tied))

    def _provenance(self, folded: FoldedClass, members: tuple[str, ...]) -> tuple[bool, Provenance]:
        fold = self.fold
        opposed = fold.against_rivals(folded, self.at, self.prefer)[1]
        contesting = []
        for header, (first, second), overlap in fold.disjuncts(folded):
            if around(overlap, self.at):
                if header.rule == OUTVOTED:
                    contesting.append(self._best(self.begun(first)))
                else:
                    opposed.append(second if first is folded else first)
        opposed = [other for other in opposed if self.representative(other)]
        losers = [
            node
            for edge in folded.edges
            if edge.kind == kinds.SUPERSEDE and fold.class_of(edge.other) is folded
            for lost in [fold.class_of(edge.target)]
            for node in lost.nodes
            if any(
                closure.header.id == edge.id for closure in lost.closures.get(node.header.id, ())
            )
        ]
        return bool(opposed), Provenance(
            members=members,
            supersedes=_ids(filter(self.sees, losers)),
            disjunct_with=_ids(best[0] for best in map(self.representative, opposed) if best),
            contested_by=_ids(best[0] for best in contesting if best),
        )


def _ids(nodes: Iterable[Node]) -> tuple[str, ...]:
    by_seq = {node.header.seq: node.header.id for node in nodes}
    return tuple([by_seq[seq] for seq in sorted(by_seq)])
