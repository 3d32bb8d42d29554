"""From a raw conversation turn to claims that stand alone."""

from belief_journal.capture.claims import Captured, Skipped
from belief_journal.capture.context import TurnContext
from belief_journal.capture.questions import Question
from belief_journal.capture.resolution import resolve_references
from belief_journal.core.turns import (
    Candidate,
    Interpretation,
    Reference,
    ReferenceKind,
    ResolutionStatus,
    ResolvedClaim,
    TemporalRole,
    Turn,
    WindowTurn,
    generate_candidates,
)

__all__ = [
    "Candidate",
    "Captured",
    "Interpretation",
    "Question",
    "Reference",
    "ReferenceKind",
    "ResolutionStatus",
    "ResolvedClaim",
    "Skipped",
    "TemporalRole",
    "Turn",
    "TurnContext",
    "WindowTurn",
    "generate_candidates",
    "resolve_references",
]
