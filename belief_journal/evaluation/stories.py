"""Short chats through capture and the reconciler, each in a journal of its own.

A story marks words of its turns: those that must hold, have ended, or never be believed.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from belief_journal.journal import Journal

_FIRST_TURN = datetime(2026, 3, 2, 12, tzinfo=UTC)
_READ_AT = datetime(2026, 9, 1, tzinfo=UTC)


class Mark(NamedTuple):
    sort: str
    words: str
    met: bool
    served: tuple[str, ...]


def play(story: dict[str, Any], journal: Journal) -> Iterator[Mark]:
    """Sends the story as one transcript, with a week between its turns, and checks its marks."""
    journal.capture_messages([_message(at, turn) for at, turn in enumerate(story["turns"])])
    journal.reconcile()
    claims = journal.sheet(limit=100, as_of=_READ_AT).claims
    served = tuple(claim.statement for claim in claims)
    # A claim that was merged into another is served only as far as that one says the same.
    turns = [
        {journal.get(member).turn_id for member in (claim.entry_id, *claim.provenance.members)}
        for claim in claims
    ]
    for sort in ("holds", "ended", "never"):
        for turn, words in story[sort]:
            found = [
                claim
                for claim, said_in in zip(claims, turns, strict=True)
                if str(turn) in said_in and words.casefold() in claim.statement.casefold()
            ]
            unmarked = any(not claim.uncertain for claim in found)
            met = {"holds": bool(found), "ended": not unmarked, "never": not found}[sort]
            yield Mark(sort, words, met, served)


def _message(at: int, turn: dict[str, str]) -> dict[str, Any]:
    return {
        "id": str(at),
        "role": "assistant" if turn["speaker"] == "assistant" else "user",
        "name": turn["speaker"],
        "content": turn["text"],
        "captured_at": _FIRST_TURN + timedelta(weeks=at),
    }
