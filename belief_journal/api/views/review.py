"""Listing and settling disjuncts."""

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
    reason: str | None = None
    version: Annotated[
        shapes.Version | None, Meta(description="409 if the disjunct has changed since.")
    ] = None


class Disjuncts(JournalView):
    @Operation("list_disjuncts", ("read", "review"), paging.Page[Disjunct], query=paging.Paged)
    def get(self, after: int = 0, limit: int = paging.SIZE) -> paging.Page[Disjunct]:
        """The open disjuncts, oldest first."""
        found = self.journal.disjuncts(after=after, limit=limit + 1)
        return paging.page(self.request, found, limit, lambda disjunct: disjunct.seq)


class Settle(JournalView):
    @Operation("settle", ("review",), Entry, 201, body=Settlement, example={"outcome": "both"})
    def post(self, disjunct_id: str, **given: Any) -> Entry:
        """Record a person's decision. Retracting the entry that it returns undoes it."""
        if "version" in given:
            fields.whole("version", given["version"])
        return self.journal.settle(disjunct_id, **given)
