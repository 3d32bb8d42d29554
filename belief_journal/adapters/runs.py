"""What every agent framework does around a run: recall before it, and capture after it."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict

from belief_journal.capture.context import MAX_TURN_TEXT, WINDOW_MAX_TURNS, TurnContext
from belief_journal.capture.message_forms import Message, read_message
from belief_journal.capture.messages import side_of
from belief_journal.core.turns import WindowTurn
from belief_journal.exceptions import InvalidEntry, LimitExceeded
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.tools import Result, Toolbox

if TYPE_CHECKING:
    from anthropic.types import ToolParam

logger = logging.getLogger("belief_journal")

JournalOf = Journal | Callable[[Any], Journal]
"""A journal, or a function from the run's own context to its user's journal."""


class Options(TypedDict, total=False):
    max_tokens: int
    scopes: Sequence[str]
    speaker: str | Callable[[Any], str]
    timezone: str | Callable[[Any], str]
    conversation_id: str | Callable[[Any], str]
    defer: bool
    reconcile: bool
    on_receipt: Callable[[Any, str], object]


@dataclass(frozen=True)
class RunMemory:
    """Each method takes `host`, the object that the host gave the run as its context."""

    journal: JournalOf
    max_tokens: int = 800
    scopes: Sequence[str] = ("read", "write")
    speaker: str | Callable[[Any], str] = ""
    timezone: str | Callable[[Any], str] = "UTC"
    conversation_id: str | Callable[[Any], str] = ""
    defer: bool = False
    reconcile: bool = False
    on_receipt: Callable[[Any, str], object] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.journal, Journal) and not callable(self.journal):
            raise InvalidEntry("journal", "must be a Journal, or a function that returns one.")

    def definitions(self) -> list[ToolParam]:
        """They are the same for every journal."""
        return Toolbox(Journal("any"), scopes=self.scopes).definitions()

    async def call(self, host: Any, name: str, arguments: object, call_id: str | None) -> Result:
        toolbox = Toolbox(self._journal(host), scopes=self.scopes, reconcile=self.reconcile)
        return await toolbox.arun(name, arguments, idempotency_key=call_id)

    async def recall(self, host: Any, transcript: Iterable[object]) -> str:
        """The text for the instructions, chosen for what the user has just said."""
        _, new = _split(transcript)
        query = " ".join(message.content for message in new)
        journal, subject = self._journal(host), _of(self.speaker, host) or None
        found = await journal.acontext(query, subject=subject, max_tokens=self.max_tokens)
        if self.on_receipt:
            self.on_receipt(host, found.receipt)
        return found.text

    async def capture(
        self, host: Any, transcript: Iterable[object], run_id: str, conversation: str | None = None
    ) -> None:
        """Stores the user's new messages. The history was stored before, and is their window."""
        journal, (history, new) = self._journal(host), _split(transcript)
        user, zone = _of(self.speaker, host) or "user", _of(self.timezone, host)
        window = [
            WindowTurn(
                f"{run_id}:{index - len(history)}",
                user if side_of(message.role) == "user" else message.role,
                message.content[-MAX_TURN_TEXT:],
            )
            for index, message in enumerate([*history, *new])
        ]
        for index, message in enumerate(new, len(history)):
            context = TurnContext(
                user, timezone=zone, window=window[:index][-WINDOW_MAX_TURNS - 1 :]
            )
            try:
                await journal.acapture(
                    message.content,
                    turn_id=window[index].turn_id,
                    conversation_id=_of(self.conversation_id, host) or conversation,
                    context=context,
                    defer=self.defer,
                )
            except LimitExceeded as error:
                # A pasted document must not cost the user the answer.
                logger.warning("A message to %r was not captured. %s", journal.agent_id, error)
        if self.reconcile:
            await journal.adrain()

    def _journal(self, host: Any) -> Journal:
        return self.journal if isinstance(self.journal, Journal) else self.journal(host)


def _of(option: str | Callable[[Any], str], host: Any) -> str:
    return option(host) if callable(option) else option


def _split(transcript: Iterable[object]) -> tuple[list[Message], list[Message]]:
    """The history, and the user's messages that nothing has followed yet."""
    read = [read_message(item) for item in transcript]
    messages = [m and m._replace(content=fields.storable(m.content)) for m in read]
    start = len(messages)
    while start and (last := messages[start - 1]) and side_of(last.role) == "user":
        start -= 1
    return list(filter(None, messages[:start])), list(filter(None, messages[start:]))
