"""The sheet: what is believed, as a value."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import asdict

from belief_journal.core import prompt
from belief_journal.core.claim import Claim

_NOT_CANONICAL = frozenset({"timezone", "speaker", "turn_id", "captured_at", "metadata", "score"})
"""Fields of a claim that the bytes of a receipt from format 1 do not have."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Sheet:
    claims: tuple[Claim, ...]
    warnings: tuple[str, ...]
    metadata: dict[str, Any]
    sign: Callable[[Sheet], str] = field(compare=False)
    max_chars: int | None = None
    """The prompt's budget, which the receipt records. See `within`."""
    following: Callable[[], str] | None = field(default=None, compare=False)

    @property
    def next(self) -> str | None:
        """Give it as `after` for the following page, which may be empty. None at the end."""
        return self.following() if self.following else None

    @cached_property
    def receipt(self) -> str:
        """Signed text from which `sheet_from_receipt` gives this sheet again."""
        return self.sign(self)

    def serialize(self) -> bytes:
        """Canonical JSON. The clock and the counts of work done are left out."""
        content = {key: self.metadata[key] for key in ("policy", "reader")}
        claims = [
            {name: value for name, value in asdict(claim).items() if name not in _NOT_CANONICAL}
            for claim in self.claims
        ]
        content |= {"claims": claims, "warnings": self.warnings}
        return msgspec.json.encode(content, order="sorted")

    def within(self, max_chars: int | None) -> Sheet:
        """The sheet with a budget for its prompt, so that its receipt tells what was left out."""
        prompt.render((), max_chars)
        return replace(self, max_chars=max_chars)

    def to_prompt(self, max_chars: int | None = None) -> str:
        """Text for a model's context: whole claims, best first, within `max_chars`."""
        budget = self.max_chars if max_chars is None else max_chars
        return prompt.render(prompt.blocks(self.claims, self.metadata), budget)

    def __repr__(self) -> str:
        return f"<Sheet of {len(self.claims)} claims, {len(self.warnings)} warnings>"
