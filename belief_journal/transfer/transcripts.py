"""Imports chat transcripts: a conversation to a row, or a message to a row."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from belief_journal.capture.context import MAX_TURN_TEXT, TurnContext
from belief_journal.capture.message_forms import Message, read_message, time_of
from belief_journal.capture.messages import message_at, read_messages, side_of
from belief_journal.exceptions import InvalidEntry, LimitExceeded
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.store.snapshot import Snapshot
from belief_journal.transfer.chat_exports import is_chat_export, plain_conversation
from belief_journal.transfer.loading import ACCEPTED, Done, Job, Row

_TABLES = """
CREATE TABLE ids (id PRIMARY KEY, words) WITHOUT ROWID;
CREATE TABLE messages (about, said_at, message);
CREATE INDEX conversations ON messages (about);
"""
_OLDEST_FIRST = """
SELECT about FROM messages GROUP BY about ORDER BY min(said_at) NULLS LAST, min(rowid)
"""


class _Conversation(NamedTuple):
    """Messages that are captured together. Those with other tags are no context for each other."""

    agent_id: str
    name: str | None
    timezone: str
    tags: tuple[str, ...]
    row: int | None
    """The number of a row that is a whole conversation."""


class TranscriptLoader:
    """Checking sorts the messages into conversations, on disk, so rows may come in any order."""

    def __init__(self, job: Job) -> None:
        self.job, self._rows = job, 0
        job.scratch.executescript(_TABLES)

    def check(self, values: dict[str, Any]) -> None:
        self._rows += 1
        exported = is_chat_export(values)
        values = plain_conversation(values) if exported else values
        whole = "messages" in values
        if not isinstance(listed := values["messages"] if whole else [values], list):
            raise InvalidEntry("messages", "must be a list of objects with a role and content.")
        about, began = self._conversation(values), time_of(values)
        for index, given in enumerate(listed):
            try:
                with message_at(f"messages[{index}]" if whole else ""):
                    if message := read_message(given):
                        if exported:
                            message = message._replace(content=fields.storable(message.content))
                        tags = fields.names("tags", given.get("tags")) or about.tags
                        self._keep(about._replace(tags=tags), message, began)
            except LimitExceeded as error:
                if not exported:
                    raise
                # Nobody can be asked to edit an export, and such a message is a pasted document.
                self.job.warn(f"item {self._rows}: a message was left out ({error.problem})")

    def check_whole(self) -> None:
        if not self.job.scratch.execute("SELECT 1 FROM messages").fetchone():
            raise InvalidEntry("file", f"has no message with any text. {ACCEPTED}")

    def write(self, rows: Iterable[Row]) -> Iterator[Done]:
        """The messages were kept when they were checked, so the rows are not read again."""
        scratch, counted = self.job.scratch, 0
        [(total, kept)] = scratch.execute("SELECT count(DISTINCT about), count(*) FROM messages")
        written = 0
        for number, (encoded,) in enumerate(scratch.execute(_OLDEST_FIRST), 1):
            about = _Conversation(*msgspec.json.decode(encoded))
            query = "SELECT message FROM messages WHERE about = ? ORDER BY rowid"
            messages = (
                Message(*msgspec.json.decode(m)) for (m,) in scratch.execute(query, [encoded])
            )
            journal, remaining, new = Journal(about.agent_id), _identified(about, messages), []
            while part := list(islice(remaining, fields.MAX_BATCH)):
                before = Snapshot(journal._store).state.position
                turns = journal.capture_messages(part, **self._options(about))
                new += [entry.seq > before for turn in turns for entry in turn.entries]
                written += len(part)
            share = self._rows * written // kept - counted
            counted += share
            yield Done(f"conversation {number:,} of {total:,}", share, sum(new), new.count(False))

    def _keep(self, about: _Conversation, message: Message, began: datetime | None) -> None:
        """A message with no time of its own has its conversation's."""
        own_id = _as_text(message.id)
        if own_id is not None and about.name:
            own_id = f"{about.name}:{fields.plain('id', own_id)}"
        nameless = self.job.speaker if side_of(message.role) == "user" else None
        said_at = message.captured_at or began
        message = message._replace(id=own_id, name=message.name or nameless, captured_at=said_at)
        read_messages(about.agent_id, (), [message._asdict()], **self._options(about))
        # It is the window of the messages after it, whether it is stored or not.
        fields.plain("content", message.content[-MAX_TURN_TEXT:], MAX_TURN_TEXT)
        if own_id is None or self._is_first_use(about, message):
            self.job.scratch.execute(
                "INSERT INTO messages VALUES (?, ?, ?)",
                (
                    msgspec.json.encode(about),
                    said_at and said_at.timestamp(),
                    msgspec.json.encode(message._replace(content=message.content[-MAX_TURN_TEXT:])),
                ),
            )

    def _is_first_use(self, about: _Conversation, message: Message) -> bool:
        """A message may be in a file twice, but other words may not have its id."""
        name = repr((about.agent_id, message.id))
        words = hashlib.blake2b(repr(message[:3]).encode(), digest_size=10).digest()
        scratch = self.job.scratch
        if scratch.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", (name, words)).rowcount:
            return True
        if scratch.execute("SELECT words FROM ids WHERE id = ?", (name,)).fetchone() == (words,):
            return False
        problem = "is also that of an earlier message. Give a conversation_id, or other ids."
        raise InvalidEntry("id", problem)

    def _options(self, about: _Conversation) -> dict[str, Any]:
        shared = {"timezone": about.timezone, "tags": about.tags}
        return shared | {"conversation_id": about.name, "roles": self.job.roles}

    def _conversation(self, values: dict[str, Any]) -> _Conversation:
        get, whole = values.get, "messages" in values
        return _Conversation(
            self.job.journal(get("agent_id")).agent_id,
            fields.optional("conversation_id", _as_text(get("conversation_id")), 200),
            TurnContext(timezone=get("timezone") or self.job.timezone).timezone,
            fields.names("tags", get("tags")),
            self._rows if whole else None,
        )


def _as_text(name: object) -> object:
    return str(name) if type(name) is int else name


def _identified(about: _Conversation, messages: Iterable[Message]) -> Iterator[dict[str, Any]]:
    """Where neither it nor its conversation has an id, a message is known by all said up to it."""
    so_far = hashlib.blake2b(digest_size=10)
    for message in messages:
        so_far.update(msgspec.json.encode(message))
        known = about.name or message.id is not None
        yield message._asdict() | ({} if known else {"id": so_far.hexdigest()})
