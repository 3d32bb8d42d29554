"""An entry as it is stored: a header with no text, and a body that erasure can delete.

Both are positional MessagePack arrays, so the order of their fields is part of the format. Either
may gain fields at its end, such as a hash that chains the log. A reader skips those it lacks.
"""

from __future__ import annotations

import re
from typing import Any

import msgspec

from belief_journal.core.entries import Entry
from belief_journal.core.spans import FOREVER, to_datetime, to_end

# Who made an entry.
CALLER = ""
RECONCILER = "reconciler"
REVIEWER = "reviewer"
KEYED = "keyed"

OUTVOTED = "outvoted"
"""The rule of a `supersede` whose loser only waits, for as long as the winner holds."""
ANSWERED = "answered"
BRANCH = "branch"
MISRECORDED = "misrecorded"
SETTLED = "settled"
UNDONE = "undone"
"""The rule of a `retract` that leaves things as if its target had never been written."""

ID_LENGTH = 20
MAX_DIGEST = 16
_FIRST_FIELDS = 15


class Header(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Ids, kinds, times and codes: all that the fold needs."""

    seq: int
    recorded: int
    start: int
    id: str
    kind: str
    target: str | None = None
    other: str | None = None
    lag: int = 0
    """An annotation's position in its write. It is known from that write's first instant."""
    rule: str | None = None
    origin: str = CALLER
    given: bool = False
    stated: bool = True
    end: int = FOREVER
    roots: tuple[str, ...] = ()
    """For an annotation on an annotation, the claims that it is about in the end."""
    covers: str | None = None
    """For a merge, an earlier member that a search need not find, since it finds this one. For a
    `disjoin`, a further side of the tangle, which has no edge of its own to this claim."""
    digest: bytes = b""
    """A few opaque bytes. They outlive erasure, so they must be too few to give away a text."""

    @property
    def written_at(self) -> int:
        """The seq at which an annotation's write began."""
        return self.seq - self.lag

    @property
    def under(self) -> tuple[str, ...]:
        """The claims that an annotation is filed under."""
        if self.roots or self.target is None:
            return self.roots
        return (self.target,) if self.other is None else (self.target, self.other)


class Body(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Everything that a caller said."""

    statement: str = ""
    subjects: tuple[str, ...] = ()
    claim_type: str = "note"
    detail: bytes = b""
    tags: tuple[str, ...] = ()
    captured: int | None = None
    speaker: str | None = None
    turn_id: str | None = None
    topic: str | None = None
    verbatim: str | None = None
    confidence: float | None = None
    metadata: bytes = b""
    reason: str | None = None
    by: str | None = None
    request: bytes = b""
    """A digest of the call, kept beside an idempotency key to tell a retry from a reuse."""
    conversation_id: str | None = None


BLANK = Body()


def as_array(body: Body) -> tuple[Any, ...]:
    """The fields to store or to digest. Empty ones past the first 15 are left off.

    So a new field, whose default must be empty, changes no bytes of an entry that lacks it, and
    the idempotency keys of an earlier release still match.
    """
    array = msgspec.structs.astuple(body)
    while len(array) > _FIRST_FIELDS and not array[-1]:
        array = array[:-1]
    return array


def unpack(json: bytes) -> dict[str, Any]:
    """The value of a body's `detail` or `metadata`."""
    return msgspec.json.decode(json, type=dict) if json else {}


def pack(value: dict[str, Any]) -> bytes:
    return msgspec.json.encode(value) if value else b""


def to_entry(header: Header, body: Body | None) -> Entry:
    """The entry that callers see. Without a body it is an erased one."""
    recorded = to_datetime(header.recorded)
    said = body or BLANK
    detail = unpack(said.detail)
    if said.tags:
        # A key's stored version also counts the records that are hidden from this one's readers.
        detail = {
            name: value for name, value in detail.items() if name not in ("version", "writer")
        }
    return Entry(
        id=header.id,
        seq=header.seq,
        kind=header.kind,
        recorded_at=recorded,
        captured_at=recorded if said.captured is None else to_datetime(said.captured),
        valid_from=recorded if header.start == header.recorded else to_datetime(header.start),
        valid_to=to_end(header.end),
        valid_from_given=header.given,
        statement=said.statement,
        subjects=said.subjects,
        claim_type=said.claim_type,
        stated=header.stated,
        topic=said.topic,
        tags=said.tags,
        speaker=said.speaker,
        turn_id=said.turn_id,
        conversation_id=said.conversation_id,
        verbatim=said.verbatim,
        confidence=said.confidence,
        metadata=unpack(said.metadata),
        erased=body is None,
        target=header.target,
        other=header.other,
        rule=header.rule,
        reason=said.reason,
        by=said.by,
        detail=detail,
    )


is_entry_id = re.compile(f"[0-9a-f]{{{ID_LENGTH}}}").fullmatch
