"""Imports chat transcripts: a conversation to a row, or a message to a row."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

import msgspec

from belief_journal.capture.messages import read_messages
from belief_journal.exceptions import InvalidEntry, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.store.snapshot import Snapshot
from belief_journal.transfer.loading import Done, Job, Row

TIME_FIELDS = ("captured_at", "timestamp", "created_at")


_CHECKED = ("user", "assistant")


class _Conversation(NamedTuple):
    agent_id: str
    name: str | None
    timezone: Any
    row: str | None
    """The location of a row that is a whole conversation."""


class TranscriptLoader:
    def __init__(self, job: Job) -> None:
        self.job = job
        job.scratch.execute("CREATE TABLE ids (id PRIMARY KEY) WITHOUT ROWID")

    def check(self, values: dict[str, Any]) -> None:
        about = self._conversation(Row("", values))
        for index, message in enumerate(_messages(values)):
            try:
                agent_id = Journal(about.agent_id).agent_id
                read_messages(agent_id, (), [message], about.name, about.timezone, _CHECKED)
                if message["id"] is not None:
                    self._note_id(repr((about.agent_id, about.name, message["id"])))
            except (InvalidEntry, NeverRecordError) as error:
                own = f"messages[{index}]." if "messages" in values else ""
                field = error.field.replace("messages[0].", own)
                raise InvalidEntry(field, str(error).partition(": ")[2]) from None

    def check_whole(self) -> None:
        """Each row stands alone."""

    def write(self, rows: Iterable[Row]) -> Iterator[Done]:
        for about, together in groupby(rows, self._conversation):
            journal, remaining = Journal(about.agent_id), _identified(about.name, together)
            while part := list(islice(remaining, fields.MAX_BATCH)):
                before = Snapshot(journal._store).state.position
                turns = journal.capture_messages(
                    [m for _, m in part], conversation_id=about.name, timezone=about.timezone
                )
                new = [entry.seq > before for turn in turns for entry in turn.entries]
                locations = {location for location, _ in part}
                yield Done(part[-1][0], len(locations), sum(new), len(new) - sum(new))

    def _note_id(self, name: str) -> None:
        if not self.job.scratch.execute("INSERT OR IGNORE INTO ids VALUES (?)", (name,)).rowcount:
            problem = "is also that of an earlier message. Give a conversation_id, or other ids."
            raise InvalidEntry("messages[0].id", problem)

    def _conversation(self, row: Row) -> _Conversation:
        get = row.values.get
        return _Conversation(
            self.job.journal(get("agent_id")).agent_id,
            fields.optional("conversation_id", _as_text(get("conversation_id")), 200),
            get("timezone") or self.job.timezone,
            row.location if "messages" in row.values else None,
        )


def _as_text(name: object) -> object:
    return str(name) if type(name) is int else name


def _messages(values: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A message with no time of its own has its conversation's."""
    listed = values.get("messages", [values])
    if not isinstance(listed, list) or not all(isinstance(message, dict) for message in listed):
        raise InvalidEntry("messages", "must be a list of objects with a role and content.")
    for message in listed:
        times = (source.get(name) for source in (message, values) for name in TIME_FIELDS)
        said = next((time for time in times if time is not None), None)
        yield message | {"captured_at": said, "id": _as_text(message.get("id"))}


def _identified(conversation: str | None, rows: Iterable[Row]) -> Iterator[tuple[str, Any]]:
    """Gives each message an id that is the same in a later, longer copy of the transcript."""
    so_far = hashlib.blake2b(digest_size=10)
    located = ((row.location, message) for row in rows for message in _messages(row.values))
    for index, (location, message) in enumerate(located):
        said = [message.get(name) for name in ("role", "name", "content", "captured_at")]
        so_far.update(msgspec.json.encode(said))
        if conversation:
            message["id"] = f"{conversation}:{index if message['id'] is None else message['id']}"
        elif message["id"] is None:
            message["id"] = so_far.hexdigest()
        yield location, message
