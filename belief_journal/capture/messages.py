"""Reads a chat transcript as turns, each with the messages before it as its window."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

from belief_journal.capture.claims import Intake, take_in
from belief_journal.capture.context import MAX_TURN_TEXT, WINDOW_MAX_TURNS, TurnContext
from belief_journal.capture.message_forms import read_message
from belief_journal.core.turns import WindowTurn, is_agent
from belief_journal.exceptions import InvalidEntry, LimitExceeded, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.writing.claims import new_ids

DEFAULT_ROLES = ("user",)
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
    stored = stored_roles(roles)
    shared["conversation_id"] = fields.optional("conversation_id", conversation_id, 200)
    namer = _Namer(shared["conversation_id"] or next(new_ids()))
    intakes: dict[str, Intake] = {}
    window: list[WindowTurn] = []
    for index, given in enumerate(messages):
        with message_at(f"messages[{index}]"):
            if (message := read_message(given)) is None:
                continue
            role, text, turn_id = message.role, message.content, message.id
            speaker = fields.optional("speaker", message.name) or role
            if turn_id is None:
                turn_id = namer.name(speaker, text)
            if side_of(role) in stored:
                said_at = {"captured_at": message.captured_at} if message.captured_at else {}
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


def side_of(role: str) -> str:
    """Transcripts have many words for the two sides of a chat, such as "human" and "ai"."""
    return "assistant" if is_agent(role) else "user"


def stored_roles(roles: object) -> list[str]:
    given = {role.lower() for role in fields.names("roles", roles, stored=False)}
    if not given or not given <= {"user", "assistant"}:
        raise InvalidEntry("roles", "must be a list of 'user', 'assistant' or both.")
    return sorted(given)


class _Namer:
    """Gives a message that has no id one made of its conversation and words, never its position."""

    def __init__(self, conversation: str) -> None:
        self._conversation = conversation
        self._times_said = Counter[str]()

    def name(self, speaker: str, text: str) -> str:
        words = f"{speaker}\0{text.strip()}".encode(errors="surrogatepass")
        digest = blake2b(words, digest_size=8).hexdigest()
        self._times_said[digest] += 1
        times = self._times_said[digest]
        return f"{self._conversation}:{digest}" + (f"-{times}" if times > 1 else "")


@contextmanager
def message_at(place: str) -> Iterator[None]:
    """Makes an error name the message at fault."""
    try:
        yield
    except (InvalidEntry, NeverRecordError) as error:
        if error.field in ("tags", "metadata", "timezone"):
            raise
        own = error.field.removeprefix("messages[0].")
        field = f"{place}.{_MESSAGE_FIELDS.get(own, own)}".strip(".")
        raise type(error)(
            field, error.rule if isinstance(error, NeverRecordError) else error.problem
        ) from None
