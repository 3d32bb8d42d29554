"""The sheet, the context, the sheet of a receipt, and what changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from belief_journal.api import paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.operation import Operation
from belief_journal.core import context, sheet
from belief_journal.core.claim import Claim
from belief_journal.core.fold import PREFERENCES
from belief_journal.inputs import fields
from belief_journal.journal.recalling import DEFAULT_TOKENS
from belief_journal.reading.changes import Change
from belief_journal.reading.request import metadata_in

MAX_WAIT = 60
_IN_PYTHON = {
    "q": "query",
    "subject": "subjects",
    "claim_type": "claim_types",
    "tag": "tags",
    "speaker": "speakers",
}

Budget = Annotated[int, Meta(ge=0, description="Adds `prompt`, of at most this many characters.")]


class Asking(shapes.Clocks, kw_only=True):
    q: Annotated[str, Meta(description="Ranks the claims. Without it, the latest come first.")] = ""
    subject: shapes.Names = []
    claim_type: shapes.Names = []
    tag: Annotated[shapes.Names, Meta(description="Can only narrow the key's own tags.")] = []
    tag_match: Literal["any", "all"] = "any"
    purpose: Annotated[str, Meta(description="Recorded in the receipt.")] = ""
    limit: Annotated[int, Meta(ge=0, le=1000)] = 20
    now: Annotated[str, Meta(description="The time that decay is measured at.")] = ""
    prefer: Annotated[str, Meta(description=f"One of {', '.join(PREFERENCES)}.")] = ""
    wait: Annotated[float, Meta(ge=0, le=MAX_WAIT, description="Seconds to wait to reconcile.")] = 0
    on_error: Literal["raise", "empty"] = "raise"
    max_chars: Budget = 0
    metadata: Annotated[
        str, Meta(description="A JSON object: for each key, a value or a list of any-of values.")
    ] = ""
    speaker: shapes.Names = []
    since: Annotated[str, Meta(description="Only what was said from this time on.")] = ""
    until: Annotated[str, Meta(description="Only what was said before this time.")] = ""
    after: Annotated[str, Meta(description="The `next` of the page before.")] = ""


class Briefing(shapes.Fields, kw_only=True):
    query: Annotated[str | None, Meta(description="The message that is to be answered.")] = None
    subject: Annotated[shapes.Name | None, Meta(description="Who asks, in a shared journal.")] = (
        None
    )
    max_tokens: Annotated[int, Meta(ge=0)] = DEFAULT_TOKENS
    claim_types: shapes.Names | None = None
    metadata: dict[str, Any] | None = None
    speakers: shapes.Names | None = None
    since: shapes.Time | None = None
    until: shapes.Time | None = None
    tags: shapes.Names | None = None
    tag_match: Literal["any", "all"] = "any"
    purpose: shapes.Label | None = None
    as_of: shapes.Time | None = None
    known_at: shapes.Time | None = None
    wait: Annotated[float, Meta(ge=0, le=MAX_WAIT)] = 0
    on_error: Literal["raise", "empty"] = "raise"


class Context(Struct):
    """What a model should know before it answers."""

    text: str
    claims: Sequence[Claim]
    sections: dict[str, str]
    warnings: Sequence[str]
    receipt: str


class Replay(shapes.Fields, kw_only=True):
    receipt: str
    max_chars: Budget | None = None


class Period(paging.Paged, kw_only=True):
    since: Annotated[str, Meta(examples=["2026-03-01"])]
    until: str = ""


class Sheet(Struct, omit_defaults=True):
    """What is believed."""

    claims: Sequence[Claim]
    warnings: Sequence[str]
    metadata: dict[str, Any]
    receipt: str
    prompt: str | None = None
    next: str | None = None


class CurrentSheet(JournalView):
    @Operation("sheet", ("read",), Sheet, query=Asking)
    def get(self, prefer: str | None = None, max_chars: int | None = None, **given: Any) -> Sheet:
        """What is believed: the best matches for a query, or the latest claims."""
        asked = {_IN_PYTHON.get(name, name): value for name, value in given.items()}
        asked["metadata"] = metadata_in(given.get("metadata", ""))
        if prefer is not None:
            asked["policy"] = {"prefer": fields.one_of("prefer", prefer, PREFERENCES)}
        return _present(self.journal.sheet(**asked), max_chars)


class CurrentContext(JournalView):
    @Operation("context", ("read",), Context, body=Briefing, example={"query": "dinner tonight?"})
    def post(self, wait: Any = 0, **given: Any) -> Context:
        """Text for a system prompt: standing facts, matches and questions. It writes nothing."""
        found = self.journal.context(wait=fields.number("wait", wait, MAX_WAIT), **given)
        return Context(found.text, found.claims, {**found.sections}, found.warnings, found.receipt)


class Receipts(JournalView):
    @Operation("sheet_from_receipt", ("read",), Sheet, body=Replay)
    def post(self, receipt: str, max_chars: int | None = None) -> Sheet:
        """The sheet that a receipt was given for. It writes nothing."""
        return _present(self.journal.sheet_from_receipt(receipt), max_chars)


class Changes(JournalView):
    @Operation("changes", ("read",), paging.Page[Change], query=Period)
    def get(self, after: int = 0, limit: int = paging.SIZE, **given: Any) -> paging.Page[Change]:
        """What became believed, ended or became disputed in a period, and why."""
        found = [change for change in self.journal.changes(**given) if change.entry.seq > after]
        return paging.page(self.request, found, limit, lambda change: change.entry.seq)


def _present(found: sheet.Sheet, max_chars: int | None) -> Sheet:
    found = found if max_chars is None else found.within(max_chars)
    worded = found.max_chars is not None or isinstance(found, context.Context)
    prompt = found.to_prompt() if worded else None
    return Sheet(found.claims, found.warnings, found.metadata, found.receipt, prompt, found.next)
