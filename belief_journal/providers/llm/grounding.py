"""Checks a model's rewrite of a sentence against what was really said, field by field."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import Annotated, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict

from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.core.turns import (
    Candidate,
    Interpretation,
    Reference,
    ReferenceKind,
    ResolutionStatus,
    TemporalRole,
    Turn,
)
from belief_journal.language.dates import Lean, find_dates
from belief_journal.language.inflection import third_person
from belief_journal.language.text import normalize
from belief_journal.search.terms import words

logger = logging.getLogger("belief_journal")

SKIP_REASONS = ("greeting", "thanks", "question", "small_talk")

_Line = Annotated[str, Meta(max_length=300)]
_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_CLITIC = re.compile(r"'(?:s|m|re|ve|ll|d)\b")
_NEGATION = re.compile(r"n't\b|\b(?:not|never|cannot|no(?![,.!]))\b")
_GRAMMAR = "will would not cannot can doesn't isn't hasn't wasn't others themself herself himself"
_ANCHORED = (ResolutionStatus.resolved, ResolutionStatus.assumed)


class ProposedReference(Struct):
    kind: ReferenceKind
    surface: Annotated[str, Meta(min_length=1, max_length=300)]
    status: ResolutionStatus
    resolved_text: _Line | None = None
    day: date | None = None
    temporal_role: TemporalRole = TemporalRole.none
    assumption: _Line | None = None
    candidates: Annotated[tuple[_Line, ...], Meta(max_length=10)] = ()
    question: _Line | None = None


class Proposal(Struct):
    statement: str
    skip: str | None = None
    references: tuple[ProposedReference, ...] = ()
    subjects: tuple[str, ...] = ()
    claim_type: str = "note"
    topic: Annotated[str, Meta(max_length=60)] | None = None


class _Ungrounded(Exception):
    """Its argument says which check failed, and quotes nothing."""


def grounded(proposal: Proposal, candidate: Candidate, turn: Turn) -> Interpretation | None:
    """The proposal as an interpretation, or None if any part of it fails a check."""
    try:
        if proposal.skip is not None:
            _require(proposal.skip in SKIP_REASONS, "an unknown reason to skip")
            return Interpretation(statement=candidate.text, skip=proposal.skip)
        earlier = (f"{w.speaker or ''} {w.text}" for w in turn.window)
        said = _vocabulary([turn.text, turn.speaker or "", "user agent assistant", *earlier])
        references: list[Reference] = []
        for proposed in proposal.references:
            references.append(_reference(proposed, candidate, turn, said, references))
        _check_statement(proposal.statement, candidate, references, turn)
        _require(proposal.claim_type in CLAIM_TYPES, "an unknown claim type")
        _require(all(_stems(name) <= said for name in proposal.subjects), "an invented subject")
    except _Ungrounded as failure:
        logger.warning("A rewrite was set aside for %s.", failure)
        return None
    return Interpretation(
        statement=proposal.statement.strip(),
        references=tuple(sorted(references, key=lambda reference: reference.start)),
        subjects=tuple(normalize(name).removeprefix("the ") for name in proposal.subjects),
        claim_type=proposal.claim_type,
        topic=proposal.topic,
    )


def possible_days(candidate: Candidate, turn: Turn, start: int, end: int) -> set[date]:
    """Every day that our own arithmetic allows for some words of a sentence."""
    return {
        day
        for lean in get_args(Lean)
        for mention in find_dates(candidate.text, turn.said_at, lean=lean)
        if mention.start < end and start < mention.end
        for day in (mention.day, mention.other_day)
        if day
    }


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise _Ungrounded(otherwise)


def _stems(text: str) -> set[str]:
    return set(words(_CLITIC.sub("", normalize(text))))


def _vocabulary(texts: Iterable[str]) -> set[str]:
    """The stems of some texts, and of what agreement may make of their verbs."""
    text = normalize(" ".join(texts))
    agreeing = map(third_person, set(re.findall(r"[a-z]+(?:'t)?", text)))
    return _stems(f"{text} {_GRAMMAR} {' '.join(agreeing)}")


def _whole_words(surface: str) -> str:
    return rf"(?<![A-Za-z0-9]){re.escape(surface)}(?![A-Za-z0-9])"


def _reference(
    proposed: ProposedReference,
    candidate: Candidate,
    turn: Turn,
    said: set[str],
    earlier: list[Reference],
) -> Reference:
    # A model copies words well and counts characters badly, so the offsets are ours.
    taken = {reference.start for reference in earlier}
    spans = [m.span() for m in re.finditer(_whole_words(proposed.surface), candidate.text)]
    free = [span for span in spans if span[0] not in taken]
    _require(free, "a span that is not in the sentence")
    start, end = free[0]
    anchored, is_date = proposed.status in _ANCHORED, proposed.kind is ReferenceKind.relative_time
    kept = asdict(proposed)
    if anchored and is_date:
        _require(proposed.day in possible_days(candidate, turn, start, end), "a wrong date")
        kept["resolved_text"] = str(proposed.day)
    elif anchored:
        _require((proposed.resolved_text or "").strip(), "a reference with no meaning")
        _require(_stems(proposed.resolved_text or "") <= said, "an invented antecedent")
    else:
        kept["resolved_text"] = None
    if not (anchored and is_date):
        kept["day"] = None
    if not is_date:
        kept["temporal_role"] = TemporalRole.none
    if proposed.status is ResolutionStatus.assumed:
        _require(proposed.assumption, "an assumption that is not stated")
    if proposed.status is ResolutionStatus.evidence_gap:
        _require(proposed.question and len(set(proposed.candidates)) > 1, "a gap with no question")
        known = all(_stems(_ISO_DATE.sub("", option)) <= said for option in proposed.candidates)
        _require(known, "an invented candidate")
    else:
        kept |= {"candidates": (), "question": None}
    return Reference(**kept, start=start, end=end)


def _check_statement(
    statement: str, candidate: Candidate, references: list[Reference], turn: Turn
) -> None:
    _require(statement.strip(), "a blank statement")
    days = {str(r.day) for r in references if r.day} | set(_ISO_DATE.findall(candidate.text))
    _require(set(_ISO_DATE.findall(statement)) <= days, "a date that no reference accounts for")
    meanings = [reference.resolved_text or "" for reference in references if not reference.day]
    allowed = _vocabulary([candidate.text, turn.speaker or "", *meanings])
    _require(_stems(_ISO_DATE.sub("", statement)) <= allowed, "words that nobody said")

    before, after = normalize(candidate.text), normalize(statement)
    _require(len(_NEGATION.findall(before)) == len(_NEGATION.findall(after)), "a changed negation")
    replaced = " ".join(reference.surface for reference in references)
    numbers = Counter(re.findall(r"\d+", before)) - Counter(
        re.findall(r"\d+", f"{after} {replaced}")
    )
    _require(not numbers, "a lost number")
    for reference in references:
        if reference.status not in _ANCHORED:
            kept = re.search(_whole_words(normalize(reference.surface)), after)
            _require(kept, "a silent guess at an unresolved reference")
