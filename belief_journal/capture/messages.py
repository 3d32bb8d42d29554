"""Reads a chat transcript in the role and content form that model APIs use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from belief_journal.capture.claims import Intake, take_in
from belief_journal.capture.context import WINDOW_MAX_TURNS, TurnContext
from belief_journal.core.turns import WindowTurn, is_agent
from belief_journal.exceptions import InvalidEntry, LimitExceeded, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.writing.claims import new_ids

_NOT_CONVERSATION = ("system", "developer", "tool", "function")
_MESSAGE_FIELDS = {"text": "content", "turn_id": "id", "speaker": "name"}


def read_messages(
    agent_id: str,
    journal_tags: tuple[str, ...],
    messages: object,
    conversation_id: object,
    timezone: str,
    **shared: object,
) -> list[Intake]:
    """Checks every message before any is captured. `shared` is `tags` and `metadata`."""
    if isinstance(messages, str | bytes) or not isinstance(messages, Sequence):
        raise InvalidEntry("messages", f"must be a list of objects, not {type(messages).__name__}.")
    if len(messages) > fields.MAX_BATCH:
        raise LimitExceeded("messages", f"a call takes at most {fields.MAX_BATCH:,}.")
    conversation = fields.optional("conversation_id", conversation_id, 200) or next(new_ids())
    intakes: dict[str, Intake] = {}
    window: list[WindowTurn] = []
    for index, message in enumerate(messages):
        if not isinstance(message, Mapping):
            raise InvalidEntry(f"messages[{index}]", "must be an object with a role and content.")
        with _located(index):
            role = fields.plain("role", message.get("role")).strip().lower()
            text = "" if role in _NOT_CONVERSATION else _text_of(message.get("content"))
            if not text.strip():
                continue
            turn_id = message.get("id")
            turn_id = f"{conversation}:{index}" if turn_id is None else turn_id
            said_at = (
                {}
                if message.get("captured_at") is None
                else {"captured_at": message["captured_at"]}
            )
            # One turn more than fits, so that the context can tell that its window was cut.
            recent = window[-WINDOW_MAX_TURNS - 1 :]
            context = TurnContext(
                message.get("name") or role, timezone=timezone, window=recent, **said_at
            )
            intake = take_in(
                agent_id, journal_tags, text, turn_id, context, stated=not is_agent(role), **shared
            )
            if intakes.setdefault(turn_id, intake) is not intake:
                raise InvalidEntry("turn_id", "is also that of an earlier message.")
        window.append(WindowTurn(turn_id, context.speaker, text))
    return list(intakes.values())


def _text_of(content: Any) -> str:
    """The text of a message, without its images, tool calls and thinking."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list | tuple):
        blocks = [{"text": block} if isinstance(block, str) else block for block in content]
        if all(isinstance(block, Mapping) for block in blocks):
            texts = [b.get("text") for b in blocks if str(b.get("type", "text")).endswith("text")]
            if all(isinstance(text, str) for text in texts):
                return "\n\n".join(map(str, texts))
    raise InvalidEntry("text", "must be text, or a list of blocks with a type and text.")


@contextmanager
def _located(index: int) -> Iterator[None]:
    """Makes an error name the message at fault."""
    try:
        yield
    except (InvalidEntry, NeverRecordError) as error:
        if error.field in ("tags", "metadata", "timezone"):
            raise
        field = f"messages[{index}].{_MESSAGE_FIELDS.get(error.field, error.field)}"
        raise type(error)(
            field, error.rule if isinstance(error, NeverRecordError) else error.problem
        ) from None
