"""Checks a claim that a model proposes against what was really said, field by field."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from belief_journal.core.entries import normalize_claim_type
from belief_journal.core.turns import (
    Candidate,
    Interpretation,
    Reference,
    ReferenceKind,
    ResolutionStatus,
    TemporalRole,
    Turn,
)
from belief_journal.language.identification import is_english
from belief_journal.language.lexicon.meanings import KNOWN_WORDS
from belief_journal.language.text import normalize
from belief_journal.language.words import Sentence
from belief_journal.providers.llm.extraction_prompt import Proposal, ProposedReference
from belief_journal.providers.llm.inventions import (
    Said,
    Ungrounded,
    check_statement,
    content_words,
    possible_days,
    require,
)
from belief_journal.providers.local.resolver.filing import file

ChoiceT = TypeVar("ChoiceT", bound=StrEnum)

_ANCHORED = (ResolutionStatus.resolved, ResolutionStatus.assumed)
_LONGEST_LINE = 300
_MOST_CANDIDATES = 10
_MOST_SEARCH_WORDS = 5
_LONGEST_SEARCH_WORD = 40


def grounded(
    proposal: Proposal, candidate: Candidate, said: Said, by_rule: Sequence[Interpretation]
) -> Interpretation:
    """Raises `Ungrounded` if any part fails a check. `by_rule` is the local resolver's reading."""
    sentence, statement, turn = candidate.text, proposal.statement.strip(), said.turn
    english = is_english(Sentence(sentence))
    require(statement, "a blank statement")
    spans = _find(proposal.words, sentence)
    require(spans, "citing words that are not in the sentence")
    references: list[Reference] = []
    for proposed in proposal.references:
        taken = {reference.start for reference in references}
        free = [span for span in _find(proposed.surface, sentence) if span[0] not in taken]
        require(free, "a reference that is not in the sentence")
        place = next((span for span in free if span[0] >= spans[0][0]), free[0])
        references.append(_reference(proposed, sentence, place, said, english))
    for reference in references:
        kept = reference.status in _ANCHORED or _find(reference.surface, statement)
        require(kept, "a silent guess at an unresolved reference")
    days = {reference.day for reference in references if reference.day}
    check_statement(statement, sentence, spans[0], said, days, english=english)

    # Equal topics conflict whatever a judge says, so a model is never the one to give them.
    filing = file(statement, references, turn)
    subjects = _subjects(proposal.subjects, said)
    if english:  # Filed as the local rules would, it meets the claims that they stored.
        subjects = tuple(dict.fromkeys((*filing.subjects, *subjects)))
    claim_type = normalize_claim_type(proposal.claim_type)
    as_by_rule = english and (subjects, claim_type) == filing[:2]
    passing = proposal.until and claim_type not in ("deadline", "goal")
    days |= possible_days(sentence, turn)
    return Interpretation(
        statement=statement,
        references=tuple(sorted(references, key=lambda reference: reference.start)),
        subjects=subjects or ((normalize(turn.speaker),) if turn.speaker else ()),
        claim_type=claim_type,
        topic=filing.topic if as_by_rule else None,
        stated=proposal.certain,
        valid_to=_end(_day(proposal.until), days, turn, by_rule) if passing else None,
        span=spans[0],
        search_words=tuple(
            word for word in proposal.search_words if 0 < len(word.strip()) <= _LONGEST_SEARCH_WORD
        )[:_MOST_SEARCH_WORDS],
    )


def _subjects(proposed: Sequence[str], said: Said) -> tuple[str, ...]:
    """Those that name someone or something of the conversation."""
    parts = (part for name in proposed for part in normalize(name).split(" and "))
    names = dict.fromkeys(part.removeprefix("the ") for part in parts)
    speaker = normalize(said.turn.speaker or "")
    return tuple(
        name
        for name in names
        if name and (name == speaker or (content_words(name) and said.has_all(name)))
    )


def _find(surface: str, text: str) -> list[tuple[int, int]]:
    """A model copies words well and counts characters badly, so the offsets are ours."""
    parts = (re.sub("['’]", "['’]", re.escape(part)) for part in surface.strip(" .").split())
    pattern = r"\s+".join(parts)
    whole = rf"(?<![A-Za-z0-9]){pattern}(?![A-Za-z0-9])(?:[.!]+$)?"
    return [found.span() for found in re.finditer(whole, text, re.IGNORECASE)] if pattern else []


def _choice(kind: type[ChoiceT], word: str) -> ChoiceT:
    if (name := normalize(word)) not in kind.__members__:
        raise Ungrounded("a value that the schema does not have")
    return kind(name)


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        return None


def _end(
    last: date | None, days: set[date], turn: Turn, by_rule: Sequence[Interpretation]
) -> datetime | None:
    """An end takes a claim off the sheet, so it needs a date that was said, or the local rules."""
    if last in days and last and turn.said_at.date() <= last < date.max:
        return turn.start_of(last + timedelta(days=1))
    return by_rule[0].valid_to if len(by_rule) == 1 else None


def _reference(
    proposed: ProposedReference, sentence: str, span: tuple[int, int], said: Said, english: bool
) -> Reference:
    kind, status = _choice(ReferenceKind, proposed.kind), _choice(ResolutionStatus, proposed.status)
    is_date, is_gap = kind is ReferenceKind.relative_time, status is ResolutionStatus.evidence_gap
    surface, meaning, assumption = sentence[slice(*span)], proposed.resolved_text, None
    lines = (meaning, proposed.assumption, proposed.question, *proposed.candidates)
    require(all(len(line or "") <= _LONGEST_LINE for line in lines), "a reference that is too long")
    if status is ResolutionStatus.assumed:
        require(assumption := proposed.assumption, "an assumption that is not stated")
    day = _day(meaning) if is_date and status in _ANCHORED else None
    if status not in _ANCHORED:
        meaning = None
    elif not is_date:
        require((meaning or "").strip(), "a reference with no meaning")
        require(said.has_all(meaning or ""), "an invented antecedent")
    elif day not in (days := possible_days(sentence, said.turn, *span)):
        # Our calendar reads only English, so in another language the date is the model's word.
        foreign = not english or KNOWN_WORDS.isdisjoint(normalize(surface).split())
        require(foreign and not days and day and 1000 < day.year < 9000, "a wrong date")
        status, assumption = ResolutionStatus.assumed, f"the model read {surface!r} as {day}"
    if is_gap:
        options = set(proposed.candidates)
        require(
            proposed.question and 1 < len(options) <= _MOST_CANDIDATES, "a gap with no question"
        )
        require(all(map(said.has_all, options)), "an invented candidate")
    return Reference(
        kind=kind,
        surface=surface,
        start=span[0],
        end=span[1],
        status=status,
        resolved_text=meaning,
        day=day,
        temporal_role=_choice(TemporalRole, proposed.temporal_role if is_date else "none"),
        assumption=assumption,
        candidates=proposed.candidates if is_gap else (),
        question=proposed.question if is_gap else None,
    )
