"""The sheet: what is believed, as a value."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

from belief_journal.core import prompt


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

    def __repr__(self) -> str:
        marks = [name for name in ("uncertain", "pending", "stale") if getattr(self, name)]
        return f"<Claim {' '.join([self.entry_id, repr(self.statement[:60]), *marks])}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class Sheet:
    claims: tuple[Claim, ...]
    warnings: tuple[str, ...]
    metadata: dict[str, Any]
    sign: Callable[[Sheet], str] = field(compare=False)

    @cached_property
    def receipt(self) -> str:
        """Signed text from which `sheet_from_receipt` gives this sheet again."""
        return self.sign(self)

    def serialize(self) -> bytes:
        """Canonical JSON. The clock and the counts of work done are left out."""
        content = {key: self.metadata[key] for key in ("policy", "reader")}
        content |= {"claims": self.claims, "warnings": self.warnings}
        return msgspec.json.encode(content, order="sorted")

    def to_prompt(self, max_chars: int | None = None) -> str:
        """Text for a model's context: whole claims, best first, within `max_chars`."""
        return prompt.render(prompt.blocks(self), max_chars)

    def __repr__(self) -> str:
        return f"<Sheet of {len(self.claims)} claims, {len(self.warnings)} warnings>"
