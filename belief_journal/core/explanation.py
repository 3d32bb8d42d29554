"""Why an entry holds or does not, step by step, from what was recorded."""

from __future__ import annotations

from datetime import datetime
from typing import Any

import msgspec

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Status
from belief_journal.core.gate import can_see
from belief_journal.core.spans import to_datetime
from belief_journal.core.stored import BLANK, OUTVOTED, Head, to_entry, unpack
from belief_journal.core.view import View

RULES = {
    "same-words": "they are the same words about the same subjects",
    "same-deadline": "they give one obligation the same date",
    "deadline-moved": "they give one obligation different dates",
    "same-topic": "they answer one question differently",
    "judged": "the judge said so in both orders",
    "stated": "what was stated beats what was inferred",
    "update": "the later one says that things changed",
    "dated": "the later one was given its date outright",
    "later": "it is the later one",
    "outvoted": "it has more confirmations",
    "tie": "nothing tells them apart",
    "split-verdict": "the judge answered differently when they were swapped",
    "unclear-deadline": "they may be one obligation, and there is no verdict",
    "note": "a note never closes a claim and is never closed",
    "other-subjects": "the winner does not name all of the other's subjects",
    "evidence-gap": "it is unclear who or what the winner refers to",
    "keyed": "a keyed belief changes only when it is written",
    "branch": "they are for one key, but differ in subject or predicate",
    "new-version": "it is a later version of the key",
    "corrected": "a caller replaced it",
    "answered": "its clarifying question was answered",
    "settled": "a reviewer decided so",
    "loser-absent": "the claim that it would have closed was already gone",
    "undecided": "some comparisons had no verdict",
    "holds-again": "it holds again",
    "confirmed": "it was confirmed while outvoted",
    "rejudge": "it is offered to a new judge",
}
"""Every rule code, in words."""

_VERDICTS = {
    Status.holds: "It holds.",
    Status.erased: "It was erased.",
    Status.retracted: "It does not hold: it was retracted.",
    Status.superseded: "It does not hold: it was replaced.",
    Status.outranked: "It does not hold: another correction of the same claim is preferred.",
    Status.outvoted: "It does not hold: it is outvoted, and waits for repeats or a review.",
    Status.not_yet: "It does not hold yet.",
    Status.expired: "It does not hold: its valid_to has passed.",
}
_PLAIN = {
    kinds.CONFIRM: "Confirmed",
    kinds.ERASE: "Erased",
    kinds.RECONCILED: "Reconciled",
    kinds.REQUEUE: "Sent back to the reconciler",
}


class Step(msgspec.Struct, frozen=True, kw_only=True):
    kind: str
    text: str
    recorded_at: datetime
    entry_id: str | None = None
    """The entry that records the step. None if this reader may not see it."""
    related: str | None = None
    """The other claim in it."""
    rule: str | None = None
    by: str | None = None
    reason: str | None = None
    undone: bool = False
    detail: dict[str, Any] = {}

    def __str__(self) -> str:
        return self.text + (" (Undone.)" if self.undone else "")


class Explanation(msgspec.Struct, frozen=True, kw_only=True):
    entry: Entry
    holds: bool
    status: str
    """For a claim, a `Status`. For an annotation, `holds` or `undone`."""
    summary: str
    pending: bool = False
    class_id: str | None = None
    members: tuple[str, ...] = ()
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return "\n".join([*(f"{i}. {step}" for i, step in enumerate(self.steps, 1)), self.summary])


def explain(view: View, head: Head) -> Explanation:
    fold, source = view.fold, view.fold.source
    entry = to_entry(head, source.body(head.id))
    node = fold.node(head.id)
    if head.kind != kinds.ASSERT or node is None:
        root = fold.node(head.under[0]) if head.under else node
        undone = root is not None and (head in root.undone if head.under else root.retracted)
        filed = source.heads(root.head.id) if root else ()
        trail = [head, *(h for h in filed if h.target == head.id and fold.is_known(h))]
        return Explanation(
            entry=entry,
            holds=not undone,
            status="undone" if undone else Status.holds.value,
            summary="It was undone or settled." if undone else "It stands.",
            steps=tuple(step for h in trail if (step := _step(view, h, {head.target}, False))),
        )

    folded = fold.class_of(head.id)
    own = {member.head.id for member in folded.nodes}
    heads = {h.seq: h for h in source.heads(head.id) if fold.is_known(h)}
    # What happened to its restatements happened to it too.
    shared = [c.head for c in folded.closures.get(head.id, ())]
    shared += [edge for edge in folded.edges if edge.kind != kinds.MERGE]
    status = fold.status(node, view.at, view.prefer)
    if status is Status.outranked and (
        rival := fold.against_rivals(folded, view.at, view.prefer)[0]
    ):
        shared += [edge for edge in rival.edges if edge.kind == kinds.SUPERSEDE]
    heads |= {h.seq: h for h in shared}
    undone_ids = {h.id for h in node.undone}
    steps = (_step(view, heads[seq], own, heads[seq].id in undone_ids) for seq in sorted(heads))
    members = tuple(member.head.id for member in folded.members if view.sees(member))
    return Explanation(
        entry=entry,
        holds=status is Status.holds,
        status=status.value,
        summary=_VERDICTS[status],
        pending=node.pending and not node.erased,
        class_id=folded.id if not view.gate or folded.id in members else head.id,
        members=members,
        steps=tuple(step for step in steps if step),
    )


def _step(view: View, head: Head, own: set[Any], undone: bool) -> Step | None:
    source = view.fold.source
    shown = can_see(view.gate, source, head)
    if not shown and head.kind not in (kinds.SUPERSEDE, kinds.DISJOIN):
        return None
    body = (shown and source.body(head.id)) or BLANK
    related = head.other if head.target in own else head.target
    if head.kind == kinds.MERGE and head.target in own and head.other in own:
        related = head.other
    text = _sentence(view, head, own, body.by or body.speaker)
    if head.rule in RULES:
        text += f", because {RULES[head.rule]}"
    detail = {} if head.kind == kinds.ASSERT else unpack(body.detail)
    if verdict := detail.get("verdict"):
        text += f" (verdict: {verdict}; swapped: {detail['swapped']}; judge: {detail['judge']})"
    return Step(
        kind=head.kind,
        text=text + ".",
        recorded_at=to_datetime(head.recorded),
        entry_id=head.id if shown else None,
        related=related if shown and head.other else None,
        rule=head.rule,
        by=body.by,
        reason=body.reason,
        undone=undone,
        detail=detail,
    )


def _sentence(view: View, head: Head, own: set[Any], who: str | None) -> str:
    by = f" by {who}" if who else ""
    since = f"{to_datetime(head.start):%Y-%m-%d %H:%M} UTC"
    target, other = _name(view, head.target), _name(view, head.other)
    match head.kind:
        case kinds.ASSERT:
            return f"{'Stated' if head.stated else 'Inferred'}{by}, true from {since}"
        case kinds.MERGE:
            return f"{target} was merged with {other}{by}"
        case kinds.DISJOIN:
            return f"Set against {other if head.target in own else target} for review"
        case kinds.SUPERSEDE:
            verb = "outvoted" if head.rule == OUTVOTED else "replaced"
            void = ", which was retracted since" if view.fold.is_void(head.other) else ""
            return f"{target} was {verb} from {since} by {other}{void}"
        case kinds.RETRACT:
            return f"{'An earlier step was undone' if head.roots else 'Retracted'}{by}"
        case kinds.SETTLE:
            return f"The disjunct was settled as {head.rule!r}{by}"
    return _PLAIN.get(head.kind, f"Annotated as {head.kind!r}") + by


def _name(view: View, entry_id: str | None) -> str:
    node = view.fold.node(entry_id)
    if node is None or not view.sees(node):
        return "a claim that this reader may not see" if view.gate else "an erased claim"
    statement = (view.fold.source.body(node.head.id) or BLANK).statement
    return f"“{statement[:200]}{'…' * (len(statement) > 200)}”"
