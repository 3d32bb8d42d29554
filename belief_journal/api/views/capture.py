"""Turns and transcripts, and the questions that they leave open."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta

from belief_journal.api import paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.operation import Operation
from belief_journal.capture.claims import Captured
from belief_journal.capture.context import TurnContext
from belief_journal.capture.questions import Question
from belief_journal.core.entries import Entry
from belief_journal.exceptions import InvalidEntry
from belief_journal.writing.claims import refuse_unknown

Zone = Annotated[str, Meta(description="An IANA time zone.", examples=["Europe/Oslo"])]


class WindowTurn(shapes.Fields, kw_only=True):
    text: str
    turn_id: shapes.Label | None = None
    speaker: shapes.Label | None = None


class Context(shapes.Fields, kw_only=True):
    speaker: shapes.Label | None = None
    captured_at: shapes.Time | None = None
    timezone: Zone | None = "UTC"
    window: Annotated[list[WindowTurn] | None, Meta(description="The turns before it.")] = None


class NewTurn(Context, kw_only=True):
    """The fields of `context` may also be given beside `text`."""

    text: str
    turn_id: Annotated[shapes.Name | None, Meta(description="A repeat writes nothing.")] = None
    context: Context | None = None
    defer: Annotated[bool | None, Meta(description="Leave it for the worker to resolve.")] = False
    tags: shapes.Names | None = None
    stated: bool | None = None
    metadata: dict[str, Any] | None = None
    idempotency_key: Annotated[
        shapes.IdempotencyKey | None, Meta(description="The default turn_id.")
    ] = None


class Transcript(shapes.Fields, kw_only=True):
    messages: list[shapes.Message]
    conversation_id: Annotated[str, Meta(max_length=shapes.MAX_IDEMPOTENCY_KEY)] | None = None
    timezone: Zone | None = "UTC"
    roles: Annotated[
        list[Literal["user", "assistant"]] | None,
        Meta(description="Whose messages are stored. The default is the user's alone."),
    ] = None
    defer: bool | None = False
    tags: shapes.Names | None = None
    metadata: dict[str, Any] | None = None
    idempotency_key: Annotated[
        shapes.IdempotencyKey | None, Meta(description="The default conversation_id.")
    ] = None


class RetractTurn(shapes.Fields, kw_only=True):
    turn_id: shapes.Name
    reason: str | None = None
    by: shapes.Label | None = None


class Open(shapes.Fields, kw_only=True):
    before: paging.After = 0
    limit: paging.Limit = paging.SIZE


class Answer(shapes.Write, kw_only=True):
    answer: shapes.Name


class Turns(JournalView):
    @Operation(
        "capture",
        ("write",),
        Captured,
        201,
        body=NewTurn,
        example={"text": "I moved to Lima in March.", "context": {"speaker": "dana"}},
    )
    def post(self, context: object = None, idempotency_key: Any = None, **given: Any) -> Captured:
        """Store what a turn of conversation asserts."""
        beside = {name: given.pop(name) for name in Context.__struct_fields__ if name in given}
        within = {} if context is None else _object("context", context, Context)
        if twice := beside.keys() & within.keys():
            raise InvalidEntry(min(twice), "is given both in context and beside it.")
        header = beside | within
        if isinstance(window := header.get("window"), list):
            header["window"] = [
                _object(f"window[{index}]", turn, WindowTurn) for index, turn in enumerate(window)
            ]
        given.setdefault("turn_id", idempotency_key)
        return self.journal.capture(context=TurnContext(**header), **given)


class Messages(JournalView):
    @Operation(
        "capture_messages",
        ("write",),
        list[Captured],
        201,
        body=Transcript,
        example={"messages": [{"role": "user", "name": "dana", "content": "I live in Lima."}]},
    )
    def post(self, idempotency_key: Any = None, **given: Any) -> list[Captured]:
        """Capture the user's messages of a transcript, each with those before it as context."""
        given.setdefault("conversation_id", idempotency_key)
        return self.journal.capture_messages(**given)


class RetractedTurns(JournalView):
    @Operation(
        "retract_turn", ("write",), list[Entry], body=RetractTurn, example={"turn_id": "t-41"}
    )
    def post(self, **given: Any) -> list[Entry]:
        """Retract every claim of a turn that was edited or deleted."""
        return self.journal.retract_turn(**given)


class Questions(JournalView):
    @Operation("list_questions", ("read", "review"), paging.Page[Question], query=Open)
    def get(self, before: int | None = None, limit: int = paging.SIZE) -> paging.Page[Question]:
        """The open clarifying questions, the last written first."""
        asked = self.journal.questions()
        entries = self.journal.get_many([question.entry_id for question in asked])

        def position(question: Question) -> int:
            return entries[question.entry_id].seq

        found = [
            q for q in asked if q.entry_id in entries and (before is None or position(q) < before)
        ]
        found.sort(key=position, reverse=True)
        return paging.page(self.request, found, limit, position, "before")


class Answers(JournalView):
    @Operation("answer", ("write", "review"), Entry, 201, body=Answer, example={"answer": "Dana"})
    def post(self, question_id: str, **given: Any) -> Entry:
        """Answer a question, and get the claim that has the answer in place."""
        return self.journal.answer(question_id, **given)


def _object(field: str, value: object, shape: type[shapes.Fields]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidEntry(field, f"must be an object, not {type(value).__name__}.")
    try:
        refuse_unknown(value, frozenset(shape.__struct_fields__))
    except InvalidEntry as error:
        raise InvalidEntry(f"{field}.{error.field}", error.problem) from None
    return {name: item for name, item in value.items() if item is not None}
