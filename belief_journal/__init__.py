"""A memory for AI agents that can be audited, explained and undone."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from belief_journal.core.claim import Claim
from belief_journal.core.context import Context
from belief_journal.core.decay import ConfidenceFloor, HalfLife
from belief_journal.core.entries import Entry, Verdict
from belief_journal.core.kinds import register_kind
from belief_journal.core.sheet import Sheet
from belief_journal.exceptions import (
    EntryNotFound,
    InvalidEntry,
    JournalError,
    JournalLost,
    JournalUnavailable,
    MemoryConflictError,
    MemoryContradictionError,
    NeverRecordError,
)

if TYPE_CHECKING:
    from belief_journal.beliefs import Resolution, SupersedeMatching
    from belief_journal.capture import TurnContext, WindowTurn
    from belief_journal.journal import Journal

__all__ = [
    "Claim",
    "ConfidenceFloor",
    "Context",
    "Entry",
    "EntryNotFound",
    "HalfLife",
    "InvalidEntry",
    "Journal",
    "JournalError",
    "JournalLost",
    "JournalUnavailable",
    "MemoryConflictError",
    "MemoryContradictionError",
    "NeverRecordError",
    "Resolution",
    "Sheet",
    "SupersedeMatching",
    "TurnContext",
    "Verdict",
    "WindowTurn",
    "register_kind",
]

# Django imports this package before its models may be, and a settings file may import it too.
_LATE = {
    "Journal": "journal",
    "Resolution": "beliefs",
    "SupersedeMatching": "beliefs",
    "TurnContext": "capture",
    "WindowTurn": "capture",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
