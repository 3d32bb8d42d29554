"""The values of keyed beliefs, and the policy that says what a new one does to an old one."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import Any, Protocol

import msgspec

from belief_journal.core.entries import Entry
from belief_journal.language.text import normalize


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """One version of a key. Its `id` is that of its entry."""

    id: str
    key: str
    value: Any
    version: int
    subject: str | None
    predicate: tuple[str, ...]
    valid_from: datetime
    valid_to: datetime | None
    recorded_at: datetime
    superseded_by: str | None
    retracted: bool
    confidence: float | None
    source: str | None
    speaker: str | None
    turn_id: str | None
    entry: Entry

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Record {self.id} {self.key!r} v{self.version} = {self.value!r:.60}>"


class Contradiction(msgspec.Struct, frozen=True, kw_only=True):
    """The records of one key that are live together, oldest first."""

    key: str
    subject: str | None
    holds: tuple[Record, ...]


class Resolution(StrEnum):
    SUPERSEDE = "supersede"
    BRANCH = "branch"
    REJECT = "reject"


class Written(msgspec.Struct, frozen=True, kw_only=True):
    record: Record
    superseded: Record | None
    """The record that it closed; the newest, if it closed several."""
    resolution: Resolution
    contradiction: Contradiction | None


class Belief(msgspec.Struct, frozen=True, kw_only=True):
    record: Record | None
    """None if there is none, if there are several, or if decay has silenced it."""
    version: int
    contradiction: Contradiction | None = None
    decayed: tuple[Record, ...] = ()
    weight: float = 1.0


class BeliefPolicy(Protocol):
    def resolve(self, existing: Record, incoming: Record) -> Resolution:
        """It may be asked again for one write, so it must have no effects."""
        ...


class SupersedeMatching:
    """Supersedes where subject and predicate both match, and otherwise branches."""

    def resolve(self, existing: Record, incoming: Record) -> Resolution:
        return Resolution.SUPERSEDE if _about(existing) == _about(incoming) else Resolution.BRANCH


def _about(record: Record) -> tuple[str, set[str]]:
    return normalize(record.subject or ""), set(map(normalize, record.predicate))
