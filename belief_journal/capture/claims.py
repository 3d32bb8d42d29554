"""A checked turn, the entries that it becomes, and what a caller is told of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from belief_journal.capture.context import MAX_TURN_TEXT, turn_of
from belief_journal.capture.resolution import NEVER_RECORD
from belief_journal.capture.screening import screened
from belief_journal.core import kinds
from belief_journal.core.aliases import self_given
from belief_journal.core.entries import Entry
from belief_journal.core.gate import Gate
from belief_journal.core.stored import Header, pack, unpack
from belief_journal.core.turns import (
    TAG_PREFIX,
    Candidate,
    ResolvedClaim,
    Turn,
    generate_candidates,
    is_agent,
)
from belief_journal.exceptions import InvalidEntry, LimitExceeded
from belief_journal.inputs import fields
from belief_journal.language.text import normalize
from belief_journal.search import themes
from belief_journal.store.journal import Item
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
    conversation_id: str | None = None
    queued_at: int | None = None
    """When it was left for the worker, by the clock that its `captured_at` may have come from."""
    version: int = 0
    """How many times other words were captured under its id."""

    def ids(self) -> Iterator[str]:
        """The same for the same turn. A waiting turn takes the first, and its claims the rest."""
        versioned = (str(self.version),) if self.version else ()
        return new_ids((*self.scope, "", kinds.TURN, *versioned), self.turn.turn_id)

    @property
    def digest(self) -> bytes:
        """Enough to tell other words from these after an erasure, but not to recover them."""
        said = "\0".join((self.turn.turn_id, self.turn.speaker or "", self.turn.text))
        return blake2b(said.encode(), digest_size=2).digest()

    def header(self) -> Header:
        """That of an entry for the turn as a whole."""
        return Header(0, 0, 0, next(self.ids()), kinds.TURN, digest=self.digest)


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
    conversation_id: str | None = None,
    writer: Gate = (),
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
    reasons = ((c, _refusal(c, turn, broken)) for c in sentences)
    refused = {c: _skipped(c, why, broken.get(c.start)) for c, why in reasons if why}
    by_agent = is_agent(turn.speaker) or turn.speaker == agent_id
    return Intake(
        turn=turn,
        candidates=tuple(c for c in sentences if c not in refused),
        refused=tuple(refused.values()),
        scope=(agent_id, *journal_tags),
        tags=own_tags,
        stated=not by_agent if stated is None else fields.flag("stated", stated),
        metadata=unpack(fields.metadata(metadata)),
        conversation_id=conversation_id,
        writer=writer,
    )


def _refusal(candidate: Candidate, screened_turn: Turn, broken: dict[int, str]) -> str | None:
    if candidate.start in broken:
        return NEVER_RECORD
    if screened_turn.text[candidate.start : candidate.end] != candidate.text:
        return "memory"
    return "too_long" if len(candidate.text) > fields.MAX_TEXT else None


def _skipped(candidate: Candidate, reason: str, rule: str | None = None) -> Skipped:
    return Skipped(
        candidate_id=candidate.candidate_id,
        reason=reason,
        start=candidate.start,
        end=candidate.end,
        rule=rule,
    )


def evidence_of(resolution: ResolvedClaim) -> dict[str, Any]:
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
    intake: Intake,
    resolved: Sequence[ResolvedClaim],
    ids: Iterator[str],
    now: int,
    *,
    audited: bool,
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
            detail["turn"]["skipped"] = reasons_for(resolved)
        if hints := resolution.search_words or themes.of_talk(resolution):
            detail["search_words"] = hints
        stated = intake.stated and resolution.stated
        if stated and (link := self_given(resolution.statement, turn.speaker)):
            detail["alias"] = link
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
            "valid_to": resolution.valid_to,
            "stated": stated,
            "speaker": turn.speaker,
            "turn_id": turn.turn_id,
            "conversation_id": intake.conversation_id,
            "captured_at": turn.captured_at,
            "metadata": intake.metadata,
        }
        item = claim_item(next(ids), claim, now=now, writer=intake.writer, detail=pack(detail))
        first = item._replace(header=replace(item.header, digest=intake.digest))
        items.append(item if items else first)
    return items


def outcome(intake: Intake, entries: Sequence[Entry], reasons: dict[str, str | None]) -> Captured:
    skipped = [_skipped(c, why) for c in intake.candidates if (why := reasons.get(c.candidate_id))]
    return Captured(
        turn_id=intake.turn.turn_id,
        entries=tuple(entries),
        skipped=tuple(sorted([*intake.refused, *skipped], key=lambda skip: skip.start)),
    )


def reasons_for(resolved: Sequence[ResolvedClaim]) -> dict[str, str | None]:
    """Why each sentence that gave no claim was skipped."""
    kept = {found.candidate_id for found in resolved if found.skip is None}
    return {found.candidate_id: found.skip for found in resolved if found.candidate_id not in kept}
