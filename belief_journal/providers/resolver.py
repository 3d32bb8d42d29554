"""What capture asks of a resolver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from belief_journal.core.turns import Candidate, Interpretation, Turn


class Resolver(Protocol):
    """Selects a turn's claims and resolves their references. One that raises is unavailable.

    A resolver that calls out to nothing may set `instant = True`, and is then not metered.
    """

    def resolve(
        self, turn: Turn, candidates: Sequence[Candidate]
    ) -> Sequence[Interpretation | None]:
        """One interpretation a candidate, in order. None leaves that one as it was said."""
        ...
