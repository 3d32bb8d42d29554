"""A judge on labelled pairs, each asked in both orders as the reconciler would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from belief_journal.core.entries import Entry, Verdict

Pair = tuple[Entry, Entry]
Compare = Callable[[Sequence[Pair]], Sequence[Verdict | None]]

UNANSWERED = "unanswered"
_START = datetime(2026, 1, 1, tzinfo=UTC)
_PAIRS_PER_CALL = 64
_EFFECTS: dict[str | None, str] = {
    "same": "same",
    "conflict": "conflict",
    "update": "conflict",
    None: UNANSWERED,
}


def claim(statement: str, seq: int = 1, **fields: Any) -> Entry:
    """A claim made `seq` days after a fixed start, so a higher `seq` is later."""
    at = _START + timedelta(days=seq)
    defaults: dict[str, Any] = {"recorded_at": at, "captured_at": at, "valid_from": at}
    defaults["claim_type"] = "trait"  # The reconciler would never close a note.
    return Entry(id=f"e{seq}", seq=seq, kind="assert", statement=statement, **defaults | fields)


def effects(
    judge: Any, rows: Sequence[dict[str, Any]], compare: Compare | None = None
) -> list[str]:
    """For each row "same" if it would merge, "conflict" if it would close, else "compatible".

    `compare` stands in for the judge's own method, and gives None where it has no answer.
    """
    pairs = [(claim(r["a"], 2 * n + 1), claim(r["b"], 2 * n + 2)) for n, r in enumerate(rows)]
    rules_out, compare = getattr(judge, "rules_out", None), compare or judge.compare
    asked = [pair for pair in pairs if not (rules_out and rules_out(*pair))]
    size, found = getattr(judge, "batch_size", _PAIRS_PER_CALL), {}
    for start in range(0, len(asked), size):
        part = asked[start : start + size]
        answers = zip(part, compare([(b, a) for a, b in part]), compare(part), strict=True)
        for pair, *verdicts in answers:
            both = {_EFFECTS.get(verdict, "compatible") for verdict in verdicts}
            agreed = both.pop() if len(both) == 1 else "compatible"
            found[pair] = UNANSWERED if None in verdicts else agreed
    return [found.get(pair, "compatible") for pair in pairs]


def is_harmful(label: str, effect: str) -> bool:
    """A `different` pair may or may not conflict, so only a merge is known to be wrong."""
    harmless = effect in (label, "compatible", UNANSWERED)
    return not harmless and (label, effect) != ("different", "conflict")
