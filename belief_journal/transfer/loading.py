"""What all kinds of import share."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from belief_journal.exceptions import InvalidEntry
from belief_journal.journal import Journal

ROWS_PER_WRITE = 250
USER_ID = "{user_id}"
"""In an option's value, it stands for the user of each of mem0's memories."""
ACCEPTED = """These can be imported:
- a file that belief_export wrote
- claims, as JSON or CSV, each with a statement
- chat messages, as JSON or CSV, each with a role and content; or conversations with messages
- LangChain's messages, or the items of OpenAI's Responses API
- ChatGPT's or Claude's data export, as the zip or its conversations.json
- mem0's memories, as a list or under results
- the MCP memory server's memory.jsonl"""

_MOST_WARNINGS = 20


class Row(NamedTuple):
    location: str
    """Where it is in the file, as "line 12"."""
    values: dict[str, Any]
    problem: Exception | None = None
    """Why it could not be read."""


class Done(NamedTuple):
    """Every row up to `location` is in the journal. The counts are since the last report."""

    location: str
    rows: int
    added: int
    present: int


@dataclass(frozen=True)
class Job:
    agent_id: str | None
    timezone: str
    scratch: sqlite3.Connection
    """A temporary database, for what would otherwise grow in memory with the file."""
    roles: Sequence[str]
    speaker: str | None
    """The user's name, where the file gives none."""
    warnings: dict[str, None] = field(default_factory=dict)
    """In order, without repeats."""

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            full = len(self.warnings) >= _MOST_WARNINGS
            self.warnings["There are more warnings like these." if full else text] = None

    def journal(self, named: object) -> Journal:
        """The journal that a row names, or else the one that was asked for."""
        if isinstance(named, int) and not isinstance(named, bool):
            named = str(named)
        if named is None and self.agent_id is None:
            raise InvalidEntry("agent_id", "is missing. Give one in each row, or use --agent.")
        if named is not None and self.agent_id not in (None, named):
            raise InvalidEntry("agent_id", f"is not {self.agent_id!r}. Leave --agent out.")
        return Journal(self.agent_id if named is None else named)  # type: ignore[arg-type]


class Loader(Protocol):
    """Every row is checked before any is written."""

    def check(self, values: dict[str, Any]) -> object: ...

    def check_whole(self) -> None: ...

    def write(self, rows: Iterable[Row]) -> Iterator[Done]: ...
