"""One believed claim, as a sheet shows it."""

from __future__ import annotations

from datetime import datetime
from typing import Any

import msgspec


class Provenance(msgspec.Struct, frozen=True, kw_only=True):
    """Entry ids, of claims that this reader may see."""

    members: tuple[str, ...]
    supersedes: tuple[str, ...] = ()
    disjunct_with: tuple[str, ...] = ()
    contested_by: tuple[str, ...] = ()


class Claim(msgspec.Struct, frozen=True, kw_only=True):
    """One class that holds, in the words of its representative."""

    entry_id: str
    statement: str
    subjects: tuple[str, ...]
    claim_type: str
    tags: tuple[str, ...]
    stated: bool
    valid_from: datetime
    valid_to: datetime | None
    confirmations: int
    uncertain: bool
    pending: bool
    evidence_gap: bool
    staleness: float | None = None
    """What decay has left of its weight. None where no policy applies."""
    stale: bool | None = None
    provenance: Provenance
    timezone: str | None = None
    """The speaker's, for a captured claim."""
    speaker: str | None = None
    turn_id: str | None = None
    captured_at: datetime | None = None
    """When it was said."""
    metadata: dict[str, Any] = {}
    score: float | None = None
    """How well it answers the query, from 0 to 1. None with no query."""

    def __hash__(self) -> int:
        return hash(self.entry_id)

    def __repr__(self) -> str:
        marks = [name for name in ("uncertain", "pending", "stale") if getattr(self, name)]
        return f"<Claim {' '.join([self.entry_id, repr(self.statement[:60]), *marks])}>"
