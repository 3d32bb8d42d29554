"""What capture asks of a resolver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from belief_journal.core.turns import Answer, Candidate, Turn


class Job(NamedTuple):
    """A turn, and those of its sentences that are to be resolved."""

    turn: Turn
    candidates: Sequence[Candidate]


class Resolver(Protocol):
    """Selects a turn's claims and resolves their references. One that raises is unavailable.

    A resolver that calls out to nothing may set `instant = True`, and is then not metered.
    One that can take several turns in a call has `resolve_many(jobs)`, which returns for each `Job`
    what `resolve` would, and a `batch_size`, the most sentences that it is given at once.
    """

    def resolve(self, turn: Turn, candidates: Sequence[Candidate]) -> Sequence[Answer]:
        """For each candidate in order: an interpretation, a list of them, or None."""
        ...
