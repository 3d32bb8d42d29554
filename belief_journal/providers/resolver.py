"""What capture asks of a resolver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from belief_journal.core.turns import Answer, Candidate, Turn


class Resolver(Protocol):
    """Selects a turn's claims and resolves their references. One that raises is unavailable.

    A resolver that calls out to nothing may set `instant = True`, and is then not metered.
    """

    def resolve(self, turn: Turn, candidates: Sequence[Candidate]) -> Sequence[Answer]:
        """For each candidate in order: an interpretation, a list of them, or None."""
        ...
