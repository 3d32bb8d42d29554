"""What the index should hold for some claims, according to the fold."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import Any

from django.db.models import Model

from belief_journal.core import tangles
from belief_journal.core.classes import FoldedClass, Node, by_rank, standing
from belief_journal.core.fold import Fold
from belief_journal.core.spans import FOREVER, end_of, to_datetime, to_end
from belief_journal.core.stored import BLANK, Body, unpack
from belief_journal.core.view import has_evidence_gap
from belief_journal.models import ClaimClass, ClaimMembership, ResolutionRecord, UnsettledDisjunct
from belief_journal.search.documents import slot_term

Row = dict[str, Any]
Rows = dict[type[Model], dict[str, Row | None]]
"""By table and key. None says that there must be no such row."""

KEYS: dict[type[Model], str] = {
    ClaimClass: "class_id",
    ClaimMembership: "entry_id",
    UnsettledDisjunct: "disjunct_id",
    ResolutionRecord: "entry_id",
}


def rows_for(fold: Fold, claim_ids: Iterable[str], slot_key: bytes) -> Rows:
    """None of it depends on the clock, so a rebuild gives what the live run gave."""
    rows: Rows = {model: {} for model in KEYS}
    classes = fold.classes_of(claim_ids)
    for folded in classes:
        for node in folded.nodes:
            entry_id = node.header.id
            body = None if node.erased else fold.source.body(entry_id)
            rows[ClaimClass][entry_id] = None
            rows[ClaimMembership][entry_id] = None
            if body:
                rows[ClaimMembership][entry_id] = _membership(folded, node, body, slot_key)
            if body is None or body.detail:
                rows[ResolutionRecord][entry_id] = _resolution(folded, node, body or BLANK)
            rows[UnsettledDisjunct].update(
                (header.id, None) for header in node.undone if header.other
            )
        if not all(node.erased for node in folded.nodes):
            rows[ClaimClass][folded.id] = _class(folded)
    for disjunct in tangles.near(fold, classes):
        header = disjunct.header
        rows[UnsettledDisjunct][header.id] = None
        if tangles.leads(fold, disjunct):
            rows[UnsettledDisjunct][header.id] = {
                "reason": header.rule,
                "opened_at": to_datetime(header.recorded),
                "open_until": to_end(end_of(disjunct.overlap)),
            }
    return rows


def _class(folded: FoldedClass) -> Row:
    members = folded.members
    still_open = [node for node in members if not folded.closures.get(node.header.id)]
    return {
        "representative_id": by_rank(still_open or members)[0].header.id if members else "",
        "member_count": len(members),
        "confirmations": standing(members).confirmations if members else 0,
        "closed": not any(_is_unreplaced(folded, node) for node in members),
    }


def _membership(folded: FoldedClass, node: Node, body: Body, slot_key: bytes) -> Row:
    terms = (slot_term(subject, body.claim_type).encode() for subject in body.subjects)
    slots = (hashlib.blake2b(term, digest_size=16, key=slot_key).hexdigest() for term in terms)
    return {"class_id": folded.id, "slots": " ".join(slots), "retracted": node.retracted}


def _resolution(folded: FoldedClass, node: Node, body: Body) -> Row | None:
    evidence = unpack(body.detail).get("resolution")
    if not evidence:
        return None
    unanswered = not node.retracted and _is_unreplaced(folded, node)
    return {
        "turn_id": body.turn_id or "",
        "candidate_id": evidence["candidate_id"],
        "status": evidence["status"],
        "degraded": evidence["degraded"],
        "question_open": unanswered and has_evidence_gap(body),
        "captured_at": to_datetime(
            node.header.recorded if body.captured is None else body.captured
        ),
        "timezone": evidence["timezone"],
        "window_truncated": evidence["window_truncated"],
    }


def _is_unreplaced(folded: FoldedClass, node: Node) -> bool:
    return all(closure.until < FOREVER for closure in folded.closures.get(node.header.id, ()))
