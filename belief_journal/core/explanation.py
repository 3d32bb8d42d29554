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
from belief_journal.core.stored import BLANK, OUTVOTED, Header, to_entry, unpack
from belief_journal.core.view import View
from belief_journal.core.wording import RULES, SUMMARIES

_PLAIN = {
    kinds.CONFIRM: "Confirmed",
    kinds.ERASE: "Erased",
    kinds.RECONCILED: "Reconciled",
    kinds.REQUEUE: "Sent back to the reconciler",
    kinds.REDACTED: "An erased person's name was removed",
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


def explain(view: View, header: Header) -> Explanation:
    fold, source = view.fold, view.fold.source
    entry = to_entry(header, source.body(header.id))
    node = fold.node(header.id)
    if header.kind != kinds.ASSERT or node is None:
        root = fold.node(header.under[0]) if header.under else node
        undone = fold.is_undone(header)
        filed = source.headers(root.header.id) if root else ()
        trail = [header, *(h for h in filed if h.target == header.id and fold.is_known(h))]
        return Explanation(
            entry=entry,
            holds=not undone,
            status="undone" if undone else Status.holds.value,
            summary="It was undone or settled." if undone else "It stands.",
            steps=tuple(step for h in trail if (step := _step(view, h, {header.target}, False))),
        )

    folded = fold.class_of(header.id)
    own = {member.header.id for member in folded.nodes}
    headers = {h.seq: h for h in source.headers(header.id) if fold.is_known(h)}
    # What happened to its restatements happened to it too.
    shared = [c.header for c in folded.closures.get(header.id, ())]
    shared += [edge for edge in folded.edges if edge.kind != kinds.MERGE]
    status = fold.status(node, view.at, view.prefer)
    if status is Status.outranked and (
        rival := fold.against_rivals(folded, view.at, view.prefer)[0]
    ):
        shared += [edge for edge in rival.edges if edge.kind == kinds.SUPERSEDE]
    headers |= {h.seq: h for h in shared}
    undone_ids = {h.id for h in node.undone}
    steps = (
        _step(view, headers[seq], own, headers[seq].id in undone_ids) for seq in sorted(headers)
    )
    members = tuple(member.header.id for member in folded.members if view.sees(member))
    return Explanation(
        entry=entry,
        holds=status is Status.holds,
        status=status.value,
        summary=SUMMARIES[status],
        pending=node.shown_as_pending,
        class_id=folded.id if not view.gate or folded.id in members else header.id,
        members=members,
        steps=tuple(step for step in steps if step),
    )


def _step(view: View, header: Header, own: set[Any], undone: bool) -> Step | None:
    source = view.fold.source
    shown = can_see(view.gate, source, header)
    if not shown and not (header.kind == kinds.SUPERSEDE and header.target in own):
        return None
    body = (shown and source.body(header.id)) or BLANK
    related = header.other if header.target in own else header.target
    if header.kind == kinds.MERGE and header.target in own and header.other in own:
        related = header.other
    text = _sentence(view, header, own, body.by or body.speaker)
    if why := RULES.get(header.rule or ""):
        text += f", because {why[0].lower()}{why[1:-1]}"
    detail = {} if header.kind == kinds.ASSERT else unpack(body.detail)
    if verdict := detail.get("verdict"):
        text += f" (verdict: {verdict}; swapped: {detail['swapped']}; judge: {detail['judge']})"
    return Step(
        kind=header.kind,
        text=text + ".",
        recorded_at=to_datetime(header.recorded),
        entry_id=header.id if shown else None,
        related=related if shown and header.other else None,
        rule=header.rule,
        by=body.by,
        reason=body.reason,
        undone=undone,
        detail=detail,
    )


def _sentence(view: View, header: Header, own: set[Any], who: str | None) -> str:
    by = f" by {who}" if who else ""
    since = f"{to_datetime(header.start):%Y-%m-%d %H:%M} UTC"
    target, other = _name(view, header.target), _name(view, header.other)
    match header.kind:
        case kinds.ASSERT:
            return f"{'Stated' if header.stated else 'Inferred'}{by}, true from {since}"
        case kinds.MERGE:
            return f"{target} was merged with {other}{by}"
        case kinds.DISJOIN:
            return f"Set against {other if header.target in own else target} for review"
        case kinds.SUPERSEDE:
            verb = "outvoted" if header.rule == OUTVOTED else "replaced"
            void = ", which was retracted since" if view.fold.is_void(header.other) else ""
            return f"{target} was {verb} from {since} by {other}{void}"
        case kinds.RETRACT:
            return f"{'An earlier step was undone' if header.roots else 'Retracted'}{by}"
        case kinds.SETTLE:
            return f"The disjunct was settled as {header.rule!r}{by}"
    return _PLAIN.get(header.kind, f"Annotated as {header.kind!r}") + by


def _name(view: View, entry_id: str | None) -> str:
    node = view.fold.node(entry_id)
    if node is None or not view.sees(node):
        return "a claim that this reader may not see" if view.gate else "an erased claim"
    statement = (view.fold.source.body(node.header.id) or BLANK).statement
    return f"“{statement[:200]}{'…' * (len(statement) > 200)}”"
