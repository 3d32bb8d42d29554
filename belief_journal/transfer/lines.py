"""The lines of an export: a header, one line for each entry in the log's order, and a footer."""

from __future__ import annotations

import re
import sys
from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from belief_journal.capture.claims import Intake
from belief_journal.core import kinds
from belief_journal.core.aliases import Link
from belief_journal.core.entries import normalize_claim_type
from belief_journal.core.gate import Gate
from belief_journal.core.spans import FOREVER, to_datetime, to_end
from belief_journal.core.stored import BLANK, KEYED, MAX_DIGEST, Body, Header, pack, unpack
from belief_journal.core.turns import Reference, ResolutionStatus
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import optional_instant, read_instant
from belief_journal.store.journal import KEPT, Item
from belief_journal.writing.claims import BODY_CHECKS

FORMAT = "belief-journal"
VERSION = 1

T = TypeVar("T")
Id = Annotated[str, Meta(pattern=r"^[0-9a-f]{20}\Z")]
Code = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_.-]{0,39}\Z")]
Count = Annotated[int, Meta(ge=0, lt=2**32)]
Time = Annotated[datetime, Meta(tz=True)]


class ExportHeader(Struct, kw_only=True, forbid_unknown_fields=True):
    format: str
    version: int
    agent_id: str
    subject: str | None = None
    position: Count
    erased_through: Count = 0
    begins_after: Count = 0
    """The entries up to this seq went when the journal was erased."""
    epoch: Annotated[int, Meta(ge=0, lt=2**53)] = 0
    reconciled_through: Count = 0
    awaiting_judge: tuple[Id, ...] = ()


class ExportFooter(Struct, kw_only=True, forbid_unknown_fields=True):
    """It shows that the file is whole."""

    entries: Count
    key_versions: dict[str, Count]


class Line(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The fields of an `Entry`, and the few more that the store keeps."""

    seq: Count
    id: Id
    kind: Code
    statement: str = ""
    subjects: tuple[str, ...] = ()
    claim_type: str = "note"
    topic: str | None = None
    tags: tuple[str, ...] = ()
    stated: bool = True
    speaker: str | None = None
    turn_id: str | None = None
    conversation_id: str | None = None
    verbatim: str | None = None
    confidence: float | None = None
    metadata: dict[str, Any] = {}
    recorded_at: Time
    captured_at: Time | None = None
    valid_from: Time
    valid_from_given: bool = False
    valid_to: Time | None = None
    erased: bool = False
    target: Id | None = None
    other: Id | None = None
    rule: Code | None = None
    reason: str | None = None
    by: str | None = None
    detail: dict[str, Any] = {}
    origin: Literal["", "reconciler", "reviewer", "keyed"] = ""
    lag: Count = 0
    covers: Id | None = None
    digest: Annotated[bytes, Meta(max_length=MAX_DIGEST)] = b""
    request: Annotated[bytes, Meta(max_length=12)] = b""


_HEADER_FIELDS = (
    "seq",
    "id",
    "kind",
    "stated",
    "target",
    "other",
    "rule",
    "origin",
    "lag",
    "covers",
    "digest",
)
_OF_THE_BODY = ("statement", "subjects", "tags", "reason", "request", *BODY_CHECKS)


def to_line(header: Header, body: Body | None) -> Line:
    said = body or BLANK
    return Line(
        **{name: getattr(header, name) for name in _HEADER_FIELDS},
        **{name: getattr(said, name) for name in _OF_THE_BODY},
        claim_type=sys.intern(said.claim_type),  # A default is left out only if it is that object.
        recorded_at=to_datetime(header.recorded),
        captured_at=None if said.captured is None else to_datetime(said.captured),
        valid_from=to_datetime(header.start),
        valid_from_given=header.given,
        valid_to=to_end(header.end),
        erased=body is None,
        metadata=unpack(said.metadata),
        detail=unpack(said.detail),
    )


def to_item(line: Line) -> Item:
    """Its text passes the same limits and firewall as any write. `roots` is left to be filled."""
    header = Header(
        **{name: getattr(line, name) for name in _HEADER_FIELDS},
        recorded=read_instant("recorded_at", line.recorded_at),
        start=read_instant("valid_from", line.valid_from),
        given=line.valid_from_given,
        end=FOREVER if line.valid_to is None else read_instant("valid_to", line.valid_to),
    )
    if line.erased:
        return Item(header, None, KEPT)
    given = {name: value for name in BODY_CHECKS if (value := getattr(line, name)) is not None}
    said = {name: BODY_CHECKS[name](name, value) for name, value in given.items()}
    said["reason"] = fields.optional("reason", line.reason, fields.MAX_TEXT)
    if line.statement or line.kind == kinds.ASSERT:
        said["statement"] = fields.text("statement", line.statement)
    body = Body(
        **said,
        subjects=fields.names("subjects", line.subjects),
        claim_type=normalize_claim_type(line.claim_type),
        tags=fields.names("tags", line.tags),
        captured=optional_instant("captured_at", line.captured_at),
        metadata=fields.metadata(line.metadata),
        detail=_checked_detail(line),
        request=line.request,
    )
    return Item(header, body, KEPT)


def read_as(shape: type[T], row: object, field: str = "") -> T:
    try:
        return msgspec.convert(row, shape)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        named = re.search(r"field `(.{1,40})`", problem)
        at = field + path.rstrip("`") + (f".{named[1]}" if named else "")
        raise InvalidEntry(at.strip(".") or "row", f"{problem}.") from None


class _Keyed(Struct):
    key: str
    value: Any
    version: int
    subject: str | None
    predicate: list[str]
    source: str | None
    writer: Gate = ()


class _Resolution(Struct):
    candidate_id: Annotated[str, Meta(max_length=fields.MAX_NAME + 40)]
    status: ResolutionStatus
    degraded: bool
    timezone: Annotated[str, Meta(max_length=64)]
    window_truncated: bool
    references: list[Reference]


class _Evidence(Struct):
    """The parts of a `detail` that the app reads again."""

    effects: list[Id] = []
    resolution: _Resolution | None = None
    search_words: list[str] = []
    alias: Link | None = None
    writer: Gate = ()


def _checked_detail(line: Line) -> bytes:
    if line.kind == kinds.ASSERT and line.origin == KEYED:
        fields.json_value("detail.value", read_as(_Keyed, line.detail, "detail").value)
    elif line.detail:
        read_as(Intake if line.kind == kinds.TURN else _Evidence, line.detail, "detail")
    queue: list[Any] = [line.detail]
    for item in queue:
        if isinstance(item, str):
            fields.screen("detail", item)
        elif isinstance(item, dict | list):
            queue += item.values() if isinstance(item, dict) else item
    return pack(line.detail)
