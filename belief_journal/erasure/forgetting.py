"""Erases a person."""

from __future__ import annotations

from collections.abc import Sequence

from django.db import Error as DatabaseError
from msgspec.structs import replace

from belief_journal.core.gate import Gate
from belief_journal.core.stored import Body
from belief_journal.erasure import ledger, turns
from belief_journal.erasure.finding import Findings, identify
from belief_journal.erasure.person import Fate
from belief_journal.erasure.receipts import ErasureReceipt
from belief_journal.erasure.redaction import ERASED
from belief_journal.erasure.requests import Request, finish_erasures
from belief_journal.exceptions import JournalUnavailable
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot


def erase_person(
    store: Store, gate: Gate, names: Sequence[str], note: Body, key: Sequence[str]
) -> ErasureReceipt:
    person = identify(store, gate, names)
    request = Request(store, "person", note, gate, key)
    # The record of the erasure must not name them either.
    by = ERASED if person.names.in_label(note.by) else note.by
    tags = tuple(ERASED if person.names.in_label(tag) else tag for tag in note.tags)
    request.note, request.job = replace(note, by=by, tags=tags), replace(request.job, by=by)
    if receipt := request.earlier():
        return receipt
    finish_erasures(store)
    try:
        ledger.remove_requester(store.agent_id, request.job.readers, person.names.in_label)
    except DatabaseError as error:
        raise JournalUnavailable(
            f"The database is unavailable ({type(error).__name__}), so the person was not erased."
        ) from error

    waiting = turns.resolve_here(store, gate, lambda *turn: person.fate(*turn) is Fate.erased)
    found = Findings(store, gate, person).read_log()
    receipt = request.erase([*found.erased, *waiting], list(found.redactions.values()))

    # Meanwhile a worker may have resolved a turn, or another erasure changed the same entries.
    late, snapshot = Findings(store, gate, person), Snapshot(store)
    snapshot.load(found.redactions)
    late.read(snapshot, [h for i in found.redactions for h in snapshot.headers(i)[:1]])
    if late.read_log(found.position).erased or late.redactions:
        request.job = replace(request.job, id=request.job.id[::-1])
        request.erase(list(late.erased), list(late.redactions.values()))
    return receipt
