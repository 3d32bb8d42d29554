"""Retracts what a speaker takes back: an edited message, a joke, or a request to forget."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from belief_journal.capture.claims import Intake
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import admits
from belief_journal.core.stored import BLANK, Body, Header
from belief_journal.core.turns import FORGET, ResolvedClaim
from belief_journal.language.text import normalize
from belief_journal.providers.local.matching import is_named_by, rival_words
from belief_journal.search import documents
from belief_journal.search.terms import words
from belief_journal.store import bodies, turns
from belief_journal.store.journal import Store
from belief_journal.store.search import every, said_in
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.draft import Draft
from belief_journal.writing.write import Write

TURN_RETRACTED = "turn-retracted"
_MOST_READ_FOR_A_WORD = 1_000


def withdraw(store: Store, ids: Sequence[str], rule: str, note: Body = BLANK) -> list[Entry]:
    """Retracts the claims among these entries and drops the waiting turns, in one write."""

    def build(draft: Draft) -> None:
        for node in filter(None, map(draft.fold.node, ids)):
            if node.header.kind == kinds.TURN:
                draft.steps += [turns.remove(node.header.id), *bodies.delete([node.header.id])]
            elif not (node.retracted or node.erased):
                draft.annotate(kinds.RETRACT, node.header, note, rule=rule)

    return Write(store).transact(ids, build) if ids else []


def obey(store: Store, intake: Intake, resolved: Sequence[ResolvedClaim]) -> bool:
    """Retracts what the turn asks to have forgotten. Returns whether it asks anything."""
    requests = [found for found in resolved if found.withdraws]
    for request in requests if intake.stated else ():
        snapshot = Snapshot(store)
        find = _named if request.skip == FORGET else _last_said
        ids = [h.id for h in find(snapshot, intake, request) if _is_own(snapshot, intake, h)]
        note = Body(speaker=intake.turn.speaker)
        withdraw(store, list(dict.fromkeys(ids)), str(request.skip).replace("_", "-"), note)
    return bool(requests)


def _is_own(snapshot: Snapshot, intake: Intake, header: Header) -> bool:
    """Whether the turn's speaker said it, where the turn's reader tags can see it."""
    body = snapshot.body(header.id)
    if body is None or not admits(intake.writer, body):
        return False
    speaker = normalize(intake.turn.speaker or "")
    if (
        body.speaker is None
    ):  # A tool or the host stored it, so it is the claim of whom it is about.
        return not speaker or list(map(normalize, body.subjects)) == [speaker]
    return normalize(body.speaker) == speaker


def _last_said(snapshot: Snapshot, intake: Intake, _: ResolvedClaim) -> list[Header]:
    own = [said.turn_id for said in intake.turn.window if said.speaker == intake.turn.speaker]
    return said_in(snapshot, turn_id=own[-1]) if own and own[-1] else []


def _named(snapshot: Snapshot, intake: Intake, request: ResolvedClaim) -> Iterator[Header]:
    """The claims that the request names, with their restatements."""
    fold = Fold(snapshot)
    for header, body in with_words(snapshot, request.statement, *rival_words(request.statement)):
        if is_named_by(body.statement, request.statement):
            yield from (node.header for node in fold.family(header.id))


def with_words(snapshot: Snapshot, *texts: str) -> Iterator[tuple[Header, Body]]:
    """The latest claims, live or dead, that hold each of the texts' words."""
    ids = {
        documents.id_of(document)
        for word in set(words(" ".join(texts))) - {"user"}
        for document in islice(every(snapshot, {"w": [word]}), _MOST_READ_FOR_A_WORD)
    }
    snapshot.load(ids)
    for entry_id in sorted(ids):
        if (headers := snapshot.headers(entry_id)) and (body := snapshot.body(entry_id)):
            yield headers[0], body
