"""Reads a chat transcript in the role and content form that model APIs use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

from belief_journal.capture.claims import Intake, take_in
from belief_journal.capture.context import MAX_TURN_TEXT, WINDOW_MAX_TURNS, TurnContext
from belief_journal.core.turns import WindowTurn, is_agent
from belief_journal.exceptions import InvalidEntry, LimitExceeded, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.writing.claims import new_ids

DEFAULT_ROLES = ("user",)
_NOT_CONVERSATION = ("system", "developer", "tool", "function")
_MESSAGE_FIELDS = {"text": "content", "turn_id": "id", "speaker": "name"}


def read_messages(
    agent_id: str,
    journal_tags: tuple[str, ...],
    messages: object,
    conversation_id: object,
    timezone: str,
    roles: object = DEFAULT_ROLES,
    **shared: Any,
) -> list[Intake]:
    """Checks every message before any is captured. `shared` is `tags`, `metadata` and `writer`."""
    if isinstance(messages, str | bytes) or not isinstance(messages, Sequence):
        raise InvalidEntry("messages", f"must be a list of objects, not {type(messages).__name__}.")
    if len(messages) > fields.MAX_BATCH:
        raise LimitExceeded("messages", f"a call takes at most {fields.MAX_BATCH:,}.")
    stored = _stored_roles(roles)
    shared["conversation_id"] = fields.optional("conversation_id", conversation_id, 200)
    namer = _Namer(shared["conversation_id"] or next(new_ids()))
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
            speaker = fields.optional("speaker", message.get("name")) or role
            turn_id = message.get("id")
            if turn_id is None:
                turn_id = namer.name(speaker, fields.plain("text", text, MAX_TURN_TEXT))
            if _side(role) in stored:
                said_at = {
                    key: message[key] for key in ["captured_at"] if message.get(key) is not None
                }
                # One turn more than fits, so that the context can tell that its window was cut.
                recent = window[-WINDOW_MAX_TURNS - 1 :]
                context = TurnContext(speaker, timezone=timezone, window=recent, **said_at)
                intake = take_in(
                    agent_id,
                    journal_tags,
                    text,
                    turn_id,
                    context,
                    stated=not is_agent(role),
                    **shared,
                )
                if intakes.setdefault(turn_id, intake) is not intake:
                    raise InvalidEntry("turn_id", "is also that of an earlier message.")
            window.append(
                WindowTurn(fields.plain("turn_id", turn_id), speaker.strip(), text[-MAX_TURN_TEXT:])
            )
    return list(intakes.values())


def _side(role: str) -> str:
    """Transcripts have many words for the two sides of a chat, such as "human" and "ai"."""
    return "assistant" if is_agent(role) else "user"


def _stored_roles(roles: object) -> set[str]:
    given = {role.lower() for role in fields.names("roles", roles, stored=False)}
    if not given or not given <= {"user", "assistant"}:
        raise InvalidEntry("roles", "must be a list of 'user', 'assistant' or both.")
    return given


class _Namer:
    """Gives a message that has no id one made of its conversation and words, never its position."""

    def __init__(self, conversation: str) -> None:
        self._conversation = conversation
        self._times_said = Counter[str]()

    def name(self, speaker: str, text: str) -> str:
        digest = blake2b(f"{speaker}\0{text.strip()}".encode(), digest_size=8).hexdigest()
        self._times_said[digest] += 1
        times = self._times_said[digest]
        return f"{self._conversation}:{digest}" + (f"-{times}" if times > 1 else "")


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
