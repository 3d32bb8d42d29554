"""Claims made without a journal, for asking a judge directly."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Any

from belief_journal.core.entries import Entry

_START = datetime(2026, 1, 1, tzinfo=UTC)


def claim(statement: str, seq: int = 1, **fields: Any) -> Entry:
    """A claim made `seq` days after a fixed start, so a higher `seq` is later."""
    at = _START + timedelta(days=seq)
    defaults: dict[str, Any] = {"recorded_at": at, "captured_at": at, "valid_from": at}
    defaults["claim_type"] = "trait"  # The reconciler would never close a note.
    return Entry(id=f"e{seq}", seq=seq, kind="assert", statement=statement, **defaults | fields)
