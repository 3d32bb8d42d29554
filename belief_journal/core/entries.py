"""The values that callers see: an entry, and the vocabularies that describe one."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import Any

import msgspec

from belief_journal.language.text import normalize

STABLE_TYPES = frozenset({"preference", "trait", "relationship", "goal", "procedure"})
CLAIM_TYPES = ("deadline", *sorted(STABLE_TYPES), "note")


def normalize_claim_type(claim_type: str | None) -> str:
    """One of the seven types. A missing or unknown one is a note."""
    name = normalize(claim_type or "")
    return name if name in CLAIM_TYPES else "note"


class Verdict(StrEnum):
    """What a judge says of two claims."""

    same = "same"
    conflict = "conflict"  # They cannot both hold.
    update = "update"  # They cannot both hold, and the later one says that things changed.
    compatible = "compatible"
    unsure = "unsure"


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """One immutable item of a journal: a claim, or an annotation on another entry.

    An erased entry keeps its id, times and edges; everything else is blank.
    """

    id: str
    seq: int
    kind: str
    recorded_at: datetime
    captured_at: datetime
    valid_from: datetime
    valid_to: datetime | None = None
    valid_from_given: bool = False
    statement: str = ""
    subjects: tuple[str, ...] = ()
    claim_type: str = "note"
    stated: bool = True
    topic: str | None = None
    tags: tuple[str, ...] = ()
    speaker: str | None = None
    turn_id: str | None = None
    conversation_id: str | None = None
    verbatim: str | None = None
    confidence: float | None = None
    metadata: dict[str, Any] = {}
    erased: bool = False

    target: str | None = None
    """The entry that an annotation is about. For a `supersede`, the loser."""
    other: str | None = None
    """The second claim of a `merge` or `disjoin`. For a `supersede`, the winner."""
    rule: str | None = None
    """Why an annotation was written, as a code."""
    reason: str | None = None
    by: str | None = None
    detail: dict[str, Any] = {}
    """The app's own evidence: a judge's verdicts, resolved references, a keyed value."""

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        about = repr(self.statement[:60]) if self.statement else self.target or ""
        return f"<Entry {self.seq} {self.id} {self.kind} {'(erased)' if self.erased else about}>"
