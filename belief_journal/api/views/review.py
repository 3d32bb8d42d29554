"""Listing and settling disjuncts, correcting claims, and undoing decisions."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from belief_journal.api import paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.operation import Operation
from belief_journal.core.entries import Entry
from belief_journal.inputs import fields
from belief_journal.journal.review import OUTCOMES
from belief_journal.reconciliation.review import Disjunct


class Settlement(shapes.Write, kw_only=True):
    outcome: Annotated[str, Meta(description=f"One of {', '.join(OUTCOMES)}.")]
    winner: Annotated[str | None, Meta(description="An entry id, for `winner`.")] = None
    statement: Annotated[shapes.Text | None, Meta(description="For `correction`.")] = None
    tags: Annotated[
        shapes.Names | None,
        Meta(description="For `correction`. Default: those that all sides have."),
    ] = None
    reason: str | None = None
    version: Annotated[
        shapes.Version | None, Meta(description="409 if the disjunct has changed since.")
    ] = None


class Correction(shapes.NewClaim, kw_only=True):
    open_ended: Annotated[bool | None, Meta(description="Drop the old claim's end.")] = False
    reason: str | None = None


class Undoing(shapes.Write, kw_only=True):
    together_with: Annotated[
        list[str] | None, Meta(description="More decisions, which are undone all or none.")
    ] = None
    reason: str | None = None


class Disjuncts(JournalView):
    @Operation("list_disjuncts", ("read", "review"), paging.Page[Disjunct], query=paging.Paged)
    def get(self, after: int = 0, limit: int = paging.SIZE) -> paging.Page[Disjunct]:
        """The open disjuncts, oldest first. Those that share sides come as one."""
        found = self.journal.disjuncts(after=after, limit=limit + 1)
        return paging.page(self.request, found, limit, lambda disjunct: disjunct.seq)


class Settle(JournalView):
    @Operation("settle", ("review",), Entry, 201, body=Settlement, example={"outcome": "both"})
    def post(self, disjunct_id: str, **given: Any) -> Entry:
        """Record a person's decision. Undo the entry that it returns to take it back."""
        if "version" in given:
            fields.whole("version", given["version"])
        return self.journal.settle(disjunct_id, **given)


class Correct(JournalView):
    @Operation(
        "correct",
        ("write", "review"),
        Entry,
        201,
        body=Correction,
        example={"statement": "Dana prefers evening meetings"},
    )
    def post(self, entry_id: str, **given: Any) -> Entry:
        """Say that a claim was recorded wrongly, and get the one that takes its place."""
        return self.journal.correct(entry_id, **given)


class Undo(JournalView):
    @Operation("undo", ("write", "review"), Entry, 201, body=Undoing, example={"reason": "a slip"})
    def post(self, entry_id: str, together_with: Any = (), **given: Any) -> Entry:
        """Take back a decision, with what the reconciler did because of it."""
        others = fields.names("together_with", together_with, stored=False)
        return self.journal.undo([entry_id, *others], **given)
