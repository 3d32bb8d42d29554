"""What the reconciler asks of a judge."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from belief_journal.core.entries import Entry, Verdict


class Judge(Protocol):
    """Compares claims. One that raises is unavailable, and is asked again later.

    These members are optional:

    - `name`, recorded with each decision in place of the class's name;
    - `instant = True`, for a judge so cheap that sharing calls between claims gains nothing;
    - `related(entry)`, which gives words that a rival of the entry may use ("lives" for "moved"),
      so that the shortlist finds one that shares none of the entry's own;
    - `rules_out(a, b)`, true for two claims that are compatible and need not be asked about;
    - `batch_size`, the most pairs that it is given at once.
    """

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> Sequence[Verdict]:
        """One verdict a pair, in order. "Later" means `valid_from`, not the place in the pair."""
        ...
