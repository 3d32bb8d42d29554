"""The fields that several routes share, as the schema describes them."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Struct

from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.inputs.fields import MAX_NAME, MAX_NAMES, MAX_TEXT

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Names = Annotated[list[Name], Meta(max_length=MAX_NAMES)]
Text = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
Label = Annotated[str, Meta(max_length=MAX_NAME)]
MAX_IDEMPOTENCY_KEY = 200
"""A transcript's is also its conversation id, which can be no longer."""
IdempotencyKey = Annotated[str, Meta(min_length=1, max_length=MAX_IDEMPOTENCY_KEY)]
Version = Annotated[int, Meta(ge=0)]
Time = Annotated[
    str | float,
    Meta(description="ISO 8601, a bare date or epoch seconds.", examples=["2026-03-01T09:00:00Z"]),
]
ClaimType = Annotated[
    str, Meta(description=f"One of {', '.join(CLAIM_TYPES)}. Any other is a note.")
]
Message = Annotated[
    Any,
    Meta(
        description="A role and content, or a message as a model API or LangChain writes it.",
        extra_json_schema={
            # TypeScript lets an SDK's own message types pass only as the first of these.
            "anyOf": [
                {"type": "object", "properties": {"role": {"type": "string"}, "content": {}}},
                {"type": "object"},
            ]
        },
    ),
]


class Fields(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Clocks(Fields, kw_only=True):
    as_of: Annotated[str, Meta(description="What was true at this time.")] = ""
    known_at: Annotated[str, Meta(description="What the journal knew at this time.")] = ""


class Write(Fields, kw_only=True):
    by: Annotated[Label | None, Meta(description="Who did it. Default: the key's name.")] = None
    idempotency_key: Annotated[
        IdempotencyKey | None, Meta(description="The same as the header.")
    ] = None


class WriteWithOrigin(Write, kw_only=True):
    stated: Annotated[bool | None, Meta(description="False for an inference.")] = True
    tags: Names | None = None
    speaker: Label | None = None
    turn_id: Label | None = None
    conversation_id: Label | None = None
    verbatim: str | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    metadata: dict[str, Any] | None = None
    captured_at: Time | None = None
    valid_from: Time | None = None
    valid_to: Time | None = None


class NewClaim(WriteWithOrigin, kw_only=True):
    statement: Text
    subjects: Names | None = None
    claim_type: ClaimType | None = None
    topic: Annotated[Label | None, Meta(description="The one question that it answers.")] = None
