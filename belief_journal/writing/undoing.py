"""Takes a person's decision back, with what the reconciler did because of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from belief_journal.core import kinds, precedence
from belief_journal.core.aliases import link_of
from belief_journal.core.classes import Node
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, can_see
from belief_journal.core.spans import intersect, to_datetime
from belief_journal.core.stored import (
    BLANK,
    BRANCH,
    KEYED,
    OUTVOTED,
    RECONCILER,
    UNDONE,
    Body,
    Header,
    unpack,
)
from belief_journal.exceptions import CannotUndo
from belief_journal.language.text import normalize
from belief_journal.search import documents
from belief_journal.store import meta
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.draft import Draft

_LOG_PAGE = 128
_MOST_ENTRIES_CHECKED = 1000
_MOST_NEWCOMERS = 32
_BY_STANDING = (precedence.STATED, precedence.LATER, precedence.TIE, OUTVOTED)
"""The rules whose outcome turns on how often, how lately and by whom a class was said."""


def decision_of(snapshot: Snapshot, header: Header) -> list[Header]:
    """The entries that were written with this one as a person's decision, in order."""
    named_by = (
        h for h in snapshot.headers(header.id)[1:] if h.other and h.written_at <= header.seq
    )
    step = next(named_by, None) if header.kind == kinds.ASSERT else header
    if step is None or step.target is None or step.origin == RECONCILER:
        return [header]
    first, written = step.written_at, list[Header]()
    while page := snapshot.log(written[-1].seq if written else first - 1, _LOG_PAGE):
        written += page
        if not any(h.target and h.written_at == first for h in page[-2:]):
            break
    steps = [h for h in written if h.target and h.written_at == first]
    ends = {end for h in steps if h.other for end in h.under}
    return [
        h
        for h in written
        if h.id in ends or (h.target and h.written_at == first and h.kind not in kinds.BOOKKEEPING)
    ]


def undo(draft: Draft, gate: Gate, decisions: Sequence[Sequence[Header]], note: Body) -> None:
    """Adds the retractions to the draft. Raises `CannotUndo` if it cannot take back all."""
    fold = draft.fold
    written = sorted({h for decision in decisions for h in decision}, key=lambda h: h.seq)
    draft.snapshot.load(end for h in written for end in h.under or (h.id,))
    draft.snapshot.load_bodies(h.id for h in written)
    for decision in decisions:
        _refuse_unless_free(draft, gate, decision, written)
    if written[0].origin == RECONCILER:
        # To overrule the reconciler is a decision of its own, which keeps the claims apart.
        for header in written:
            draft.annotate(kinds.RETRACT, header, note)
        return

    joining = [edge for header in written for edge in _through_link(draft, gate, header)]
    effects = list(dict.fromkeys([*joining, *_effects(fold, gate, written, joining)]))
    # The newcomers include hidden claims, which a bound writer must neither touch nor learn of.
    again = None if gate or joining else _newcomers(draft.snapshot, written)
    for header in [h for h in (*written, *effects) if not fold.is_undone(h)]:
        draft.annotate(kinds.RETRACT, header, note, rule=UNDONE)
    refuse_opposites(draft)
    if again is None:
        # What holds again goes back to the reconciler, with what was judged on false grounds.
        ends = {end for edge in effects for end in edge.under}
        since = (h for end in ends for h in draft.headers(end) if h.seq > written[0].seq)
        again = {str(header.target) for header in since if header.kind == kinds.RECONCILED}
    else:
        # The older claims stand to each other exactly as they did, so no judge is asked of them.
        draft.requeues = False
        draft.steps.append(meta.expect_position(draft.snapshot.state.position))
    for node in sorted(filter(None, map(fold.node, again)), key=lambda node: node.header.seq):
        if not (node.retracted or node.erased):
            draft.annotate(kinds.REQUEUE, node.header, rule=UNDONE)


def refuse_opposites(draft: Draft) -> None:
    """What a draft's retractions restore must not stand beside a decision the other way."""
    before, fold = Fold(draft.snapshot), draft.fold
    for claim_id in {i for item in draft.items for i in item.header.roots}:
        node, was = fold.node(claim_id), before.node(claim_id)
        for header in was.undone if node and was else ():
            if not fold.is_undone(header) and any(_opposites(fold, header)):
                raise CannotUndo(
                    "target",
                    "this would bring back a decision that a later one goes against. "
                    "Undo the later one first.",
                )


def reopen_key(draft: Draft, closure: Header, note: Body) -> None:
    """A key holds one value, so two of its records that are no longer in sequence are a branch."""
    ends = [draft.headers(end)[0] for end in closure.under]
    if closure.kind == kinds.SUPERSEDE and all(end.origin == KEYED for end in ends):
        first, second = (unpack((draft.body(end.id) or BLANK).detail).get("key") for end in ends)
        spans = [draft.fold.class_of(end.id).claimed for end in ends]
        if first == second and intersect(*spans):
            draft.annotate(
                kinds.DISJOIN, ends[1], note, other=ends[0].id, rule=BRANCH, origin=KEYED
            )


def _opposites(fold: Fold, header: Header) -> Iterator[Header]:
    if header.kind == kinds.SETTLE:
        for other in fold.source.headers(header.under[0]):
            rival = other.kind == kinds.SETTLE and other.target == header.target
            if rival and other.id != header.id and not fold.is_undone(other):
                yield other
    elif header.kind == kinds.SUPERSEDE and header.rule != OUTVOTED:
        winner, loser = fold.class_of(header.other), fold.class_of(header.target)
        for closure in (
            c for node in winner.nodes for c in winner.closures.get(node.header.id, ())
        ):
            together = intersect([(closure.at, closure.until)], [(header.start, header.end)])
            if together and winner is not loser and fold.class_of(closure.winner) is loser:
                yield closure.header


def _refuse_unless_free(
    draft: Draft, gate: Gate, decision: Sequence[Header], along: Sequence[Header]
) -> None:
    fold, lead = draft.fold, decision[0]
    if lead.kind in kinds.BOOKKEEPING or kinds.is_permanent(lead.kind):
        raise CannotUndo("target", f"an entry of kind {lead.kind} cannot be undone.")
    if lead.kind == kinds.DISJOIN:
        raise CannotUndo("target", "a disjunct is not undone. Settle it instead.")
    if len({header.origin == RECONCILER for header in along}) > 1:
        raise CannotUndo("target", "a step of the reconciler is undone apart from any decision.")
    if any(draft.body(i) is None for header in decision for i in (header.id, *header.under)):
        raise CannotUndo("target", "part of this decision was erased, so it cannot be undone.")
    if all(map(fold.is_undone, decision)) or (lead.target and fold.is_undone(lead)):
        raise CannotUndo("target", "this was undone already.")
    if later := max(_resting_on(fold, decision, along), key=lambda h: h.seq, default=None):
        which = ""
        if can_see(gate, draft, later):
            by = (draft.body(later.id) or BLANK).by
            when = f"{to_datetime(later.recorded):%Y-%m-%d %H:%M} UTC"
            which = f" ({later.kind} {later.id}{f' by {by}' if by else ''}, {when})"
        raise CannotUndo("target", f"a later decision rests on this one{which}. Undo that first.")


def _resting_on(
    fold: Fold, decision: Sequence[Header], along: Sequence[Header]
) -> Iterator[Header]:
    """Later decisions about a claim that this one made, or about what it took away or let back."""
    made = {n.header.id for h in decision if h.kind == kinds.ASSERT for n in fold.family(h.id)}
    moved = fold.dependents(end for h in decision if h.kind == kinds.RETRACT for end in h.under)
    passed = {header.id for header in along}
    for claim_id in made | moved:
        for header in fold.source.headers(claim_id)[1:]:
            decides = header.kind in (kinds.SUPERSEDE, kinds.SETTLE, kinds.MERGE, kinds.DISJOIN)
            decides |= header.kind == kinds.RETRACT and not header.roots
            decides |= header.kind == kinds.CONFIRM and claim_id in made
            later = header.seq > decision[-1].seq and header.id not in passed
            if decides and later and header.origin != RECONCILER and not fold.is_undone(header):
                yield header


def _through_link(draft: Draft, gate: Gate, claim: Header) -> Iterator[Header]:
    """For an alias, the reconciler's later steps between claims that have no subject in common."""
    link = link_of(draft.body(claim.id) or BLANK)
    if link is None:
        return
    found = every(draft.snapshot, {"s": [*map(documents.subject_term, link.names)]})
    draft.snapshot.load(ids := [documents.id_of(document) for document in found])
    for edge in (edge for node in map(draft.fold.node, ids) if node for edge in node.edges):
        if edge.origin == RECONCILER and edge.seq > claim.seq and can_see(gate, draft, edge):
            first, second = ((draft.body(end) or BLANK).subjects for end in edge.under)
            if {*map(normalize, first)}.isdisjoint(map(normalize, second)):
                yield edge


def _effects(
    fold: Fold, gate: Gate, written: Sequence[Header], joining: Sequence[Header]
) -> Iterator[Header]:
    """The reconciler's later steps that the decision may have caused or swayed."""
    since, made = written[0].seq, {h.id for h in written if h.kind == kinds.ASSERT}
    seen: set[str] = set()
    queue: list[Node] = []

    def reach(claim_ids: Iterable[str]) -> None:
        fresh = sorted(fold.dependents(claim_ids) - seen)
        seen.update(fresh)
        queue.extend(filter(None, map(fold.node, fresh)))

    def judged_again(claim_id: str, edge: Header) -> bool:
        marks = (h for h in fold.source.headers(claim_id) if since < h.seq < edge.seq)
        passes = [h.kind for h in marks if h.kind in (kinds.REQUEUE, kinds.RECONCILED)]
        return passes[-1:] == [kinds.REQUEUE]

    reach(end for header in (*written, *joining) for end in header.under or (header.id,))
    for node in queue:
        for edge in node.edges:
            if edge.origin != RECONCILER or edge.seq < since or edge.id in seen:
                continue
            if not can_see(gate, fold.source, edge):
                continue
            if edge.rule in _BY_STANDING or any(
                end in made or judged_again(end, edge) for end in edge.under
            ):
                seen.add(edge.id)
                reach(edge.under)
                yield edge


def _newcomers(snapshot: Snapshot, written: Sequence[Header]) -> set[str] | None:
    """The claims that came to be judged while these decisions stood, and not because of them.

    None if they are many, or if other decisions were made meanwhile.
    """
    first = written[0]
    if snapshot.state.position - first.seq > _MOST_ENTRIES_CHECKED:
        return None
    own, log = {header.id for header in written}, snapshot.log(first.seq, _MOST_ENTRIES_CHECKED)
    judged = [header.target for header in log if header.target and header.kind == kinds.RECONCILED]
    snapshot.load(judged)
    before = Fold(snapshot, first.recorded - first.lag - 1)
    found = {node.header.id for node in map(before.node, judged) if node and node.pending}
    for header in log:
        if header.id in own or header.origin == RECONCILER or header.kind == kinds.TURN:
            continue
        if header.kind == kinds.ASSERT:
            found.add(header.id)
        elif header.kind != kinds.REQUEUE or header.rule == "rejudge":
            return None
        elif found and header.target and header.written_at > written[-1].seq:
            found.add(header.target)  # A newcomer may have set it free.
    if len(found) > _MOST_NEWCOMERS:
        return None
    snapshot.load(found)
    return found
