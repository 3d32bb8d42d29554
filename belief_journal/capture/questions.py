"""The clarifying questions that captured claims leave open, and their answers."""

from __future__ import annotations

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from belief_journal.capture.resolution import weigh
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, admits
from belief_journal.core.spans import end_of
from belief_journal.core.stored import pack
from belief_journal.core.turns import TAG_PREFIX, Reference, ReferenceKind, ResolutionStatus, Turn
from belief_journal.language.patterns import whole_word
from belief_journal.language.text import normalize
from belief_journal.providers.local.resolver.filing import Filing, file
from belief_journal.providers.local.resolver.rewrite import as_opening, in_place_of
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot

# An indeterminate reference beside a gap gives the claim its tag, and the question stays open.
_TAGS = [TAG_PREFIX + ResolutionStatus.evidence_gap, TAG_PREFIX + ResolutionStatus.indeterminate]
_PAGE = 200


class Question(msgspec.Struct, frozen=True, kw_only=True):
    """What must be asked before a claim can stand alone."""

    id: str
    entry_id: str
    question: str
    candidates: tuple[str, ...]
    surface: str
    """The words that are in doubt."""
    statement: str
    turn_id: str | None


def references_of(entry: Entry) -> list[Reference]:
    evidence = entry.detail.get("resolution", {})
    return msgspec.convert(evidence.get("references", []), list[Reference])


def questions_of(entry: Entry) -> dict[int, Question]:
    """By the index of the reference that each is about."""
    return {
        index: Question(
            id=f"{entry.id}-{index}",
            entry_id=entry.id,
            question=reference.question or "",
            candidates=reference.candidates,
            surface=reference.surface,
            statement=entry.statement,
            turn_id=entry.turn_id,
        )
        for index, reference in enumerate(references_of(entry))
        if reference.status is ResolutionStatus.evidence_gap
    }


def is_open(fold: Fold, entry_id: str, now: int) -> bool:
    """A question matters for as long as its claim holds, or is yet to."""
    node = fold.node(entry_id)
    if node is None or node.erased or node.retracted:
        return False
    held = fold.class_of(entry_id).held(node)
    return bool(held) and end_of(held) > now


def open_questions(snapshot: Snapshot, gate: Gate, limit: int | None) -> list[Question]:
    now, fold, found = snapshot.state.now, Fold(snapshot), list[Question]()
    terms = {"t": [documents.tag_term(tag) for tag in _TAGS]}
    ids = [documents.id_of(document) for document in every(snapshot, terms, now)]
    for start in range(0, len(ids), _PAGE):
        snapshot.load(page := ids[start : start + _PAGE])
        seen = [i for i in page if snapshot.headers(i) and admits(gate, snapshot.body(i))]
        for entry in snapshot.entries([snapshot.headers(i)[0] for i in seen]):
            if (asked := questions_of(entry)) and is_open(fold, entry.id, now):
                found += asked.values()
        if limit is not None and len(found) >= limit:
            break
    return found[:limit]


def answered(entry: Entry, index: int, answer: str) -> tuple[dict[str, Any], bytes]:
    """The fields and evidence of the claim that says the same, with one reference settled."""
    references = references_of(entry)
    gap = references[index]
    meaning = next((c for c in gap.candidates if normalize(c) == normalize(answer)), answer.strip())
    references[index] = replace(gap, status=ResolutionStatus.resolved, resolved_text=meaning)
    statement = _substituted(entry.statement, gap.surface, meaning)
    evidence = entry.detail["resolution"]
    turn = Turn(
        turn_id=entry.turn_id or "",
        text=entry.verbatim or "",
        captured_at=entry.captured_at,
        speaker=entry.speaker,
        timezone=evidence["timezone"],
    )
    status, assumptions, onset = weigh(references, turn)
    filing = Filing(entry.subjects, entry.claim_type, entry.topic)
    if gap.kind is ReferenceKind.pronoun:
        # Until now it was not known whom the claim is about.
        refiled = file(statement, references, turn)
        filing = (
            refiled if entry.claim_type == "note" else filing._replace(subjects=refiled.subjects)
        )
    tags = [tag for tag in entry.tags if not tag.startswith(TAG_PREFIX)]
    claim = filing._asdict() | {
        "statement": statement,
        "tags": [*tags, TAG_PREFIX + status],
        "valid_from": entry.valid_from if entry.valid_from_given else onset,
        **{name: getattr(entry, name) for name in _KEPT},
    }
    settled = {"status": status, "references": references, "assumptions": assumptions}
    return claim, pack({"resolution": evidence | settled})


_KEPT = ("stated", "speaker", "turn_id", "conversation_id", "verbatim", "captured_at", "metadata")


def _substituted(statement: str, surface: str, meaning: str) -> str:
    match = re.search(whole_word(surface), statement, re.IGNORECASE)
    if match is None:
        return f"{statement} ({surface}: {meaning})"
    before, after = statement[: match.start()], statement[match.end() :]
    name = in_place_of(surface, meaning, after)
    return before + (name if before else as_opening(name)) + after
