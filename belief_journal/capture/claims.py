"""A checked turn, the entries that it becomes, and what a caller is told of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct

from belief_journal.capture.context import MAX_TURN_TEXT, turn_of
from belief_journal.capture.resolution import NEVER_RECORD
from belief_journal.capture.screening import screened
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.gate import Gate
from belief_journal.core.stored import pack, unpack
from belief_journal.core.turns import (
    TAG_PREFIX,
    Candidate,
    Resolution,
    Turn,
    generate_candidates,
    is_agent,
)
from belief_journal.exceptions import IdempotencyConflict, InvalidEntry, LimitExceeded
from belief_journal.inputs import fields
from belief_journal.language.text import normalize
from belief_journal.store.journal import Item, Store
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import claim_item, new_ids, tags_given


class Skipped(Struct, frozen=True, kw_only=True):
    """A sentence that was not stored. It holds the sentence's offsets, never its text."""

    candidate_id: str
    reason: str
    start: int
    end: int
    rule: str | None = None
    """The rule that it broke, where the reason is `never_record`."""


class Captured(Struct, frozen=True, kw_only=True):
    """What became of a turn."""

    turn_id: str
    entries: tuple[Entry, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    deferred: bool = False
    """The turn waits for the worker, so it has no entries yet."""


class Intake(Struct, frozen=True, kw_only=True):
    """A turn that has passed every check. A waiting turn is stored in this form."""

    turn: Turn
    candidates: tuple[Candidate, ...]
    refused: tuple[Skipped, ...]
    scope: tuple[str, ...]
    """The agent id and reader tags, within which a turn id is unique."""
    tags: tuple[str, ...]
    stated: bool
    metadata: dict[str, Any]
    writer: Gate = ()

    def ids(self) -> Iterator[str]:
        """The same for the same turn. A waiting turn takes the first, and its claims the rest."""
        return new_ids((*self.scope, "", kinds.TURN), self.turn.turn_id)


def take_in(
    agent_id: str,
    journal_tags: tuple[str, ...],
    text: object,
    turn_id: object,
    context: object,
    *,
    tags: object = None,
    stated: object = None,
    metadata: object = None,
) -> Intake:
    said = fields.plain("text", text, MAX_TURN_TEXT)
    name = next(new_ids()) if turn_id is None else fields.text("turn_id", turn_id, fields.MAX_NAME)
    own_tags = tags_given(journal_tags, tags)
    if any(normalize(tag).startswith(TAG_PREFIX) for tag in own_tags):
        raise InvalidEntry("tags", f"those that begin with {TAG_PREFIX!r} are capture's to give.")
    if len(own_tags) >= fields.MAX_NAMES:
        raise LimitExceeded("tags", f"a turn takes at most {fields.MAX_NAMES - 1}.")
    sentences = generate_candidates(name, said)
    if len(sentences) > fields.MAX_BATCH:
        raise LimitExceeded("text", f"a turn holds at most {fields.MAX_BATCH:,} sentences.")
    turn, broken = screened(turn_of(name, said, context))
    refused = {
        c: _skipped(c, NEVER_RECORD if c.start in broken else "too_long", broken.get(c.start))
        for c in sentences
        if c.start in broken or len(c.text) > fields.MAX_TEXT
    }
    by_agent = is_agent(turn.speaker) or turn.speaker == agent_id
    return Intake(
        turn=turn,
        candidates=tuple(c for c in sentences if c not in refused),
        refused=tuple(refused.values()),
        scope=(agent_id, *journal_tags),
        tags=own_tags,
        stated=not by_agent if stated is None else fields.flag("stated", stated),
        metadata=unpack(fields.metadata(metadata)),
    )


def _skipped(candidate: Candidate, reason: str, rule: str | None = None) -> Skipped:
    return Skipped(
        candidate_id=candidate.candidate_id,
        reason=reason,
        start=candidate.start,
        end=candidate.end,
        rule=rule,
    )


def evidence_of(resolution: Resolution) -> dict[str, Any]:
    """What an entry keeps of its resolution. The index builds a `ResolutionRecord` from it."""
    return {
        "candidate_id": resolution.candidate_id,
        "status": resolution.status,
        "degraded": resolution.degraded,
        "timezone": resolution.context.timezone,
        "window_truncated": resolution.window_truncated,
        "references": resolution.references,
        "assumptions": resolution.assumptions,
    }


def claim_items(
    intake: Intake, resolved: Sequence[Resolution], ids: Iterator[str], now: int, *, audited: bool
) -> list[Item]:
    """The turn's claims. With resolution switched off they are not `audited`: no tag, no record."""
    turn, items = intake.turn, list[Item]()
    for resolution in resolved:
        if resolution.skip is not None:
            continue
        # Enough to answer a repeat of the call, with none of the other sentences' words.
        detail: dict[str, Any] = {
            "turn": {"candidate_id": resolution.candidate_id, "length": len(turn.text)}
        }
        if not items:
            detail["turn"]["skipped"] = {r.candidate_id: r.skip for r in resolved if r.skip}
        if audited:
            detail["resolution"] = evidence_of(resolution)
        claim = {
            "statement": resolution.statement,
            "verbatim": resolution.verbatim,
            "subjects": resolution.subjects,
            "claim_type": resolution.claim_type,
            "topic": resolution.topic,
            "valid_from": resolution.valid_from,
            "tags": (*intake.tags, resolution.subject_tag) if audited else intake.tags,
            "stated": intake.stated,
            "speaker": turn.speaker,
            "turn_id": turn.turn_id,
            "captured_at": turn.captured_at,
            "metadata": intake.metadata,
        }
        items.append(
            claim_item(next(ids), claim, now=now, writer=intake.writer, detail=pack(detail))
        )
    return items


def outcome(intake: Intake, entries: Sequence[Entry], reasons: dict[str, str | None]) -> Captured:
    skipped = [_skipped(c, why) for c in intake.candidates if (why := reasons.get(c.candidate_id))]
    return Captured(
        turn_id=intake.turn.turn_id,
        entries=tuple(entries),
        skipped=tuple(sorted([*intake.refused, *skipped], key=lambda skip: skip.start)),
    )


def earlier_outcome(store: Store, intake: Intake) -> Captured | None:
    """What became of this turn when it was captured before, if it was."""
    snapshot = Snapshot(store)
    ids = list(islice(intake.ids(), len(intake.candidates) + 1))
    snapshot.load(ids)
    found = snapshot.entries([headers[0] for i in ids if (headers := snapshot.headers(i))])
    if not found:
        return None
    turn, texts = intake.turn, {c.candidate_id: c.text for c in intake.candidates}
    conflict = IdempotencyConflict("turn_id", "was already used for a different turn.")
    if found[0].kind == kinds.TURN and found[0].detail:
        if (found[0].detail["turn"]["text"], found[0].speaker) != (turn.text, turn.speaker):
            raise conflict
        return Captured(turn_id=turn.turn_id, skipped=intake.refused, deferred=True)
    claims = [entry for entry in found if entry.kind == kinds.ASSERT and not entry.erased]
    erased = any(entry.erased and entry.kind == kinds.ASSERT for entry in found)
    reasons: dict[str, str | None] = dict.fromkeys(
        texts, "erased" if erased else "already_captured"
    )
    for entry in claims:
        origin = entry.detail["turn"]
        then = (entry.verbatim, origin["length"], entry.speaker)
        if then != (texts.get(origin["candidate_id"]), len(turn.text), turn.speaker):
            raise conflict
        reasons |= {origin["candidate_id"]: None, **origin.get("skipped", {})}
    return outcome(intake, claims, reasons)
