"""Asks the resolver, and turns what it says, or its silence, into resolutions."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import asdict, replace

from belief_journal import conf
from belief_journal.capture.asking import Answers, active_resolver, ask
from belief_journal.capture.context import MAX_TURN_TEXT, TurnContext, turn_of
from belief_journal.capture.screening import screened
from belief_journal.core.turns import (
    Candidate,
    Interpretation,
    Reference,
    ReferenceKind,
    ResolutionStatus,
    ResolvedClaim,
    Turn,
    generate_candidates,
)
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.providers.local.resolver import LocalResolver
from belief_journal.providers.local.resolver.filing import Filing

NEVER_RECORD = "never_record"


def resolve_references(
    candidate: Candidate, turn_text: str, context: TurnContext | None = None
) -> ResolvedClaim:
    """Rewrites one sentence of a turn so that it stands alone. It writes nothing.

    The result is its first claim, with any others in `further`. If the resolver fails or is
    switched off, the result is `degraded` and keeps the verbatim text.
    """
    text = fields.plain("turn_text", turn_text, MAX_TURN_TEXT)
    if (
        not isinstance(candidate, Candidate)
        or text[candidate.start : candidate.end] != candidate.text
    ):
        raise InvalidEntry("candidate", "must be one that generate_candidates found in turn_text.")
    turn, _ = screened(turn_of(candidate.turn_id, text, context))
    if turn.text[candidate.start : candidate.end] != candidate.text:
        return _degraded(turn, candidate, [Interpretation(statement="", skip=NEVER_RECORD)])
    first, *further = resolutions(turn, [candidate], ask(active_resolver(), turn, [candidate]))
    return replace(first, further=tuple(further))


def filing_of(statement: str) -> Filing:
    """The subjects and type that capture would give a statement, were the user to say it."""
    turn = turn_of("", fields.text("statement", statement), TurnContext("user"))
    found = ask(LocalResolver(), turn, generate_candidates("", turn.text)) or ()
    claims = [claim for answer in found for claim in answer if claim.skip is None]
    subjects = tuple(dict.fromkeys(subject for claim in claims for subject in claim.subjects))
    claim_type = claims[0].claim_type if len(claims) == 1 else "note"
    return Filing(subjects[: fields.MAX_NAMES], claim_type)


def resolutions(
    turn: Turn, candidates: Sequence[Candidate], answers: Answers | None
) -> list[ResolvedClaim]:
    """At least one a candidate. One without an answer is selected and filed by local rules."""
    answers = answers or [()] * len(candidates)
    unanswered = [c for c, answer in zip(candidates, answers, strict=True) if not answer]
    local = ask(LocalResolver(), turn, unanswered) if unanswered else None
    fallback = dict(zip(unanswered, local or (), strict=False))
    resolved: list[ResolvedClaim] = []
    for candidate, answer in zip(candidates, answers, strict=True):
        resolved += (_resolved(turn, candidate, claim) for claim in answer)
        if not answer:
            resolved.append(_degraded(turn, candidate, fallback.get(candidate, ())))
    return resolved


def _unable_to_close(answer: Interpretation) -> Interpretation:
    """Where the tag cannot tell the reconciler of a gap, the claim is an inferred note."""
    gap = any(r.status is ResolutionStatus.evidence_gap for r in answer.references)
    return replace(answer, claim_type="note", stated=False) if gap else answer


def _degraded(turn: Turn, candidate: Candidate, local: Sequence[Interpretation]) -> ResolvedClaim:
    """The sentence as it was said. With several facts, it is a note about all their subjects."""
    filed = _unable_to_close(local[0]) if local else Interpretation(statement="")
    subjects = tuple(dict.fromkeys(s for claim in local for s in claim.subjects))
    single = len(local) == 1
    return ResolvedClaim(
        statement=filed.statement if filed.skip else candidate.text,
        skip=filed.skip,
        subjects=subjects[: fields.MAX_NAMES],
        claim_type=filed.claim_type if single else "note",
        topic=filed.topic if single else None,
        stated=filed.stated,
        valid_to=filed.valid_to if single else None,
        candidate_id=candidate.candidate_id,
        verbatim=candidate.text,
        context=turn,
        status=ResolutionStatus.indeterminate,
        degraded=True,
    )


def _resolved(turn: Turn, candidate: Candidate, answer: Interpretation) -> ResolvedClaim:
    status, assumptions, valid_from = weigh(answer.references, turn)
    start, end = answer.span or (0, len(candidate.text))
    within = (r for r in answer.references if start <= r.start and r.end <= end)
    references = tuple(replace(r, start=r.start - start, end=r.end - start) for r in within)
    answer = replace(answer, references=references)
    if status is not ResolutionStatus.evidence_gap:
        answer = _unable_to_close(answer)
    return ResolvedClaim(
        **asdict(answer),
        candidate_id=candidate.candidate_id,
        verbatim=candidate.text[start:end] or candidate.text,
        context=turn,
        status=status,
        assumptions=assumptions,
        valid_from=valid_from,
    )


def weigh(
    references: Sequence[Reference], turn: Turn
) -> tuple[ResolutionStatus, tuple[str, ...], datetime | None]:
    """A claim's status, its assumptions, and its `valid_from` if exactly one date is its onset."""
    statuses = [reference.status for reference in references]
    assumptions = list(dict.fromkeys(r.assumption for r in references if r.assumption))
    onsets = [
        (reference.surface, reference.day)
        for reference in references
        if reference.kind is ReferenceKind.relative_time and reference.day
        if reference.status in (ResolutionStatus.resolved, ResolutionStatus.assumed)
        if reference.temporal_role in conf.settings().ONSET_ROLES
    ]
    valid_from = None
    if len(onsets) > 1:
        statuses.append(ResolutionStatus.assumed)
        named = " and ".join(f"{surface!r} ({day})" for surface, day in onsets)
        assumptions.append(f"the onsets {named} compete, so it holds from when it was said")
    elif onsets:
        # From midnight, "as of today" would lose to the claim of this morning that it corrects.
        day = onsets[0][1]
        valid_from = turn.captured_at if day == turn.said_at.date() else turn.start_of(day)
    return ResolutionStatus.worst_of(statuses), tuple(assumptions), valid_from
