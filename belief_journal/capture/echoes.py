"""Keeps an inferred claim from bringing back what was retracted, replaced or erased."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from belief_journal.capture.claims import Intake
from belief_journal.capture.fingerprints import fingerprint
from belief_journal.capture.withdrawing import with_words
from belief_journal.core.fold import Fold, Status
from belief_journal.core.gate import admits
from belief_journal.core.turns import ResolvedClaim
from belief_journal.language.text import normalize
from belief_journal.providers.local.matching import says_the_same
from belief_journal.store import erasures
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

_ENDED = (Status.retracted, Status.superseded)


def without_echoes(
    store: Store, intake: Intake, resolved: Sequence[ResolvedClaim]
) -> list[ResolvedClaim]:
    return [
        replace(found, skip="ended")
        if not (found.skip or (intake.stated and found.stated)) and _is_echo(store, intake, found)
        else found
        for found in resolved
    ]


def _is_echo(store: Store, intake: Intake, claim: ResolvedClaim) -> bool:
    snapshot, tags = Snapshot(store), set(map(normalize, intake.scope[1:]))
    fold, statuses = Fold(snapshot), set[Status]()
    for header, body in with_words(snapshot, claim.statement):
        seen = admits(intake.writer, body)
        if (
            seen
            and says_the_same(claim.statement, body.statement)
            and (node := fold.node(header.id))
        ):
            statuses.add(fold.status(node, snapshot.state.now, "recent"))
    if Status.holds in statuses:
        return False
    marks = [fingerprint(store, claim.statement, tag) for tag in tags or [None]]
    return not statuses.isdisjoint(_ENDED) or erasures.has_fingerprint(store, marks)
