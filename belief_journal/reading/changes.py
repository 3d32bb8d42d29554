"""What changed between two instants, each taken as it was known then."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec

from belief_journal.core import kinds
from belief_journal.core.claim import Claim
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate
from belief_journal.core.stored import OUTVOTED
from belief_journal.core.view import View
from belief_journal.reading.history import positions_at
from belief_journal.reading.request import preference
from belief_journal.store.search import scheduled
from belief_journal.store.snapshot import Snapshot

BELIEVED, ENDED, DISPUTED = "believed", "ended", "disputed"
_LOG_PAGE = 1000


class Change(msgspec.Struct, frozen=True, kw_only=True):
    kind: str
    """`believed`, `ended` or `disputed`."""
    entry: Entry
    why: str
    """`asserted`, `began` or `restored`; the status that it ended in; or the disjunct's reason."""
    related: tuple[str, ...] = ()
    """What it replaced, what replaced it, or what it is disputed by."""


def changes_between(snapshot: Snapshot, gate: Gate, since: int, until: int) -> list[Change]:
    return compare(snapshot, gate, since, until, _touched(snapshot, since, until))


def compare(
    snapshot: Snapshot, gate: Gate, since: int, until: int, touched: Sequence[str]
) -> list[Change]:
    """The changes to some claims, and to those that depend on them."""
    before, after = (View(Fold(snapshot, t), t, preference(), gate) for t in (since, until))
    snapshot.load(touched)
    affected = before.fold.dependents(touched) | after.fold.dependents(touched)
    # A correction that arrives or goes changes how its rivals stand, with nothing filed under them.
    affected |= {
        rival.id
        for fold in (before.fold, after.fold)
        for folded in fold.classes_of(affected)
        for rival in fold.rivals(folded)
    }
    then, now = _claims(before, affected), _claims(after, affected)
    found = []

    def add(kind: str, claim: Claim, why: str, related: tuple[str, ...]) -> None:
        entry = snapshot.entries(snapshot.headers(claim.entry_id)[:1])[0]
        found.append(Change(kind=kind, entry=entry, why=why, related=related))

    for claim in then:
        if not _counterpart(after, claim) and (node := after.fold.node(claim.entry_id)):
            closures = after.fold.class_of(claim.entry_id).closures.get(claim.entry_id, ())
            winners = [c.winner for c in closures if after.sees(after.fold.node(c.winner))]
            add(ENDED, claim, after.fold.status(node, until, after.prefer).value, tuple(winners))
    for claim in now:
        earlier = _counterpart(before, claim)
        if earlier is None:
            add(BELIEVED, claim, _arrival(before, claim), claim.provenance.supersedes)
        if _is_disputed(claim) and not (earlier and _is_disputed(earlier)):
            disjuncts = after.fold.disjuncts(after.fold.class_of(claim.entry_id))
            seen = (d for d in disjuncts if all(any(map(after.sees, s.members)) for s in d.sides))
            why = next((d.header.rule or OUTVOTED for d in seen if d.overlap), "tie")
            add(
                DISPUTED, claim, why, claim.provenance.disjunct_with + claim.provenance.contested_by
            )
    return sorted(found, key=lambda change: change.entry.seq)


def _touched(snapshot: Snapshot, since: int, until: int) -> list[str]:
    """The claims that were written about in the period, or were due to begin or end in it."""
    first, last = positions_at(snapshot, [since, until])
    found: list[str] = []
    for after in range(first, last, _LOG_PAGE):
        for header in snapshot.log(after, min(_LOG_PAGE, last - after)):
            found += (header.id,) if header.kind == kinds.ASSERT else header.under
    return found + scheduled(snapshot.store, since, until)


def _claims(view: View, entry_ids: set[str]) -> list[Claim]:
    return [claim for folded in view.fold.classes_of(entry_ids) if (claim := view.claim(folded))]


def _counterpart(view: View, claim: Claim) -> Claim | None:
    """The same belief at the other instant, whichever member speaks for it there."""
    return next(iter(_claims(view, set(claim.provenance.members))), None)


def _arrival(before: View, claim: Claim) -> str:
    nodes = [node for i in claim.provenance.members if (node := before.fold.node(i))]
    if not nodes:
        return "asserted"
    return "began" if all(node.header.start > before.at for node in nodes) else "restored"


def _is_disputed(claim: Claim) -> bool:
    return claim.uncertain or bool(claim.provenance.contested_by)
