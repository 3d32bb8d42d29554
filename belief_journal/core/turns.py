"""The values of capture: a turn, its sentences, and what their references were resolved to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time
from enum import StrEnum
from zoneinfo import ZoneInfo

from msgspec import Struct

from belief_journal.language.sentences import sentence_spans
from belief_journal.language.text import normalize

AGENT_ROLES = frozenset({"agent", "assistant", "ai", "bot", "model", "system", "tool"})
TAG_PREFIX = "res:"
GROUP = "we"
"""The subject that stands for all the speakers of a journal together."""

FORGET = "forget"
"""The `skip` of a request to forget. Its statement says what, and is not stored."""
TAKES_BACK = "takes_back"
"""The `skip` of words that withdraw the speaker's last turn, such as "just kidding"."""


class ResolutionStatus(StrEnum):
    """How firmly a reference was anchored, from best to worst."""

    resolved = "resolved"
    assumed = "assumed"
    evidence_gap = "evidence_gap"
    indeterminate = "indeterminate"

    @classmethod
    def worst_of(cls, statuses: Iterable[ResolutionStatus]) -> ResolutionStatus:
        return max(statuses, key=list(cls).index, default=cls.resolved)


class TemporalRole(StrEnum):
    """What a date is to its claim: when it began, when something is due, or neither."""

    onset = "onset"
    deadline = "deadline"
    mention = "mention"
    none = "none"


class ReferenceKind(StrEnum):
    pronoun = "pronoun"
    relative_time = "relative_time"
    definite_reference = "definite_reference"


class WindowTurn(Struct, frozen=True):
    """An earlier turn, in which a reference may find its antecedent."""

    turn_id: str
    speaker: str | None
    text: str


class Turn(Struct, frozen=True, kw_only=True):
    """Everything that a resolver may know. Its window is bounded, and it holds no secret."""

    turn_id: str
    text: str
    captured_at: datetime
    speaker: str | None = None
    timezone: str = "UTC"
    window: tuple[WindowTurn, ...] = ()
    window_truncated: bool = False

    @property
    def said_at(self) -> datetime:
        """When it was said, on the speaker's clock."""
        return self.captured_at.astimezone(ZoneInfo(self.timezone))

    def start_of(self, day: date) -> datetime:
        """The instant at which that day begins for the speaker."""
        return datetime.combine(day, time(), ZoneInfo(self.timezone)).astimezone(UTC)


class Candidate(Struct, frozen=True, kw_only=True):
    """A sentence of a turn. `text` is exactly `turn_text[start:end]`."""

    candidate_id: str
    turn_id: str
    text: str
    start: int
    end: int


class Reference(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Words that lean on their context. `surface` is exactly `verbatim[start:end]`."""

    kind: ReferenceKind
    surface: str
    start: int
    end: int
    status: ResolutionStatus
    resolved_text: str | None = None
    day: date | None = None
    temporal_role: TemporalRole = TemporalRole.none
    assumption: str | None = None
    candidates: tuple[str, ...] = ()
    question: str | None = None


class Interpretation(Struct, frozen=True, kw_only=True):
    """One claim that a resolver finds in a sentence. With a `skip` reason, it is not stored."""

    statement: str
    skip: str | None = None
    references: tuple[Reference, ...] = ()
    subjects: tuple[str, ...] = ()
    claim_type: str = "note"
    topic: str | None = None
    stated: bool = True
    """False where it is unclear whether the words are asserted."""
    valid_to: datetime | None = None
    """When a passing state is over."""
    span: tuple[int, int] | None = None
    """The part of the sentence that is its `verbatim`, so that erasing it leaves none of its words
    in the sentence's other claims. The default is the whole sentence."""
    search_words: tuple[str, ...] = ()
    """General words that also find the claim, such as "movie" for a claim about an actor. They
    count for less than its own, and no sheet shows them. They last as long as this claim does, so
    they must not name a person or repeat what another claim says."""


Answer = Interpretation | Sequence[Interpretation] | None
"""What a resolver makes of a sentence. None leaves it as it was said."""


class ResolvedClaim(Interpretation, frozen=True, kw_only=True):
    """A claim that stands alone, with the evidence for each change."""

    candidate_id: str
    verbatim: str
    context: Turn
    status: ResolutionStatus
    assumptions: tuple[str, ...] = ()
    valid_from: datetime | None = None
    degraded: bool = False
    """No resolver gave a usable answer, so the statement is the verbatim text."""
    further: tuple[ResolvedClaim, ...] = ()
    """The other claims of the sentence, in the result of `resolve_references`."""

    @property
    def withdraws(self) -> bool:
        return self.skip in (FORGET, TAKES_BACK)

    @property
    def subject_tag(self) -> str:
        return TAG_PREFIX + ("degraded" if self.degraded else self.status)

    @property
    def window_truncated(self) -> bool:
        return self.context.window_truncated


def interpretations(answer: Answer) -> list[Interpretation]:
    return [answer] if isinstance(answer, Interpretation) else list(answer or ())


def is_agent(speaker: str | None) -> bool:
    return normalize(speaker or "") in AGENT_ROLES


def is_role(speaker: str) -> bool:
    """Whether a speaker is known by a role, as "user" is, and not by a name."""
    return is_agent(speaker) or normalize(speaker) in ("user", "human", "customer")


def name_of(speaker: str) -> str:
    """How a statement names a speaker: "Dana", but "the user"."""
    return f"the {normalize(speaker)}" if is_role(speaker) else speaker


def generate_candidates(turn_id: str, text: str) -> list[Candidate]:
    """The turn's sentences, in order. The same turn always gives the same ids and offsets."""
    return [
        Candidate(
            candidate_id=f"{turn_id}:sentence:{number}",
            turn_id=turn_id,
            text=text[start:end],
            start=start,
            end=end,
        )
        for number, (start, end) in enumerate(sentence_spans(text))
    ]
