"""Appending, browsing and annotating entries."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from belief_journal.api import paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.operation import Operation
from belief_journal.core.entries import Entry
from belief_journal.core.explanation import Explanation
from belief_journal.erasure.receipts import ErasureReceipt
from belief_journal.inputs.fields import MAX_BATCH
from belief_journal.journal import Journal


class Browsing(paging.Paged, kw_only=True):
    kind: Annotated[list[str], Meta(description="Only these kinds, such as `assert`.")] = []
    before: paging.After = 0
    newest_first: bool = False
    turn_id: Annotated[str, Meta(description="Only the claims of this turn.")] = ""
    conversation_id: Annotated[str, Meta(description="Only this conversation's claims.")] = ""


class Erasure(shapes.Fields, kw_only=True):
    whole_class: Annotated[bool, Meta(description="Also the entries that say the same.")] = False


class Annotation(shapes.Write, kw_only=True):
    reason: str | None = None
    metadata: dict[str, Any] | None = None


class Confirmation(Annotation, kw_only=True):
    stated: bool | None = True
    speaker: shapes.Label | None = None
    turn_id: shapes.Label | None = None


class Retraction(Annotation, kw_only=True):
    whole_class: bool | None = False


class Replacement(shapes.NewClaim, kw_only=True):
    reason: str | None = None


class NewClaims(shapes.Write, kw_only=True):
    claims: Annotated[list[shapes.NewClaim], Meta(max_length=MAX_BATCH)]


class Entries(JournalView):
    @Operation("list_entries", ("read",), paging.Page[Entry], query=Browsing)
    def get(self, kind: Any = None, limit: int = paging.SIZE, **given: Any) -> paging.Page[Entry]:
        """The log, annotations included."""
        found = self.journal.entries(kinds=kind, limit=limit + 1, **given)
        cursor = "before" if given.get("newest_first") else "after"
        return paging.page(self.request, found, limit, lambda entry: entry.seq, cursor)

    @Operation(
        "append",
        ("write",),
        Entry,
        201,
        body=shapes.NewClaim,
        many="claims",
        example={
            "statement": "Dana prefers morning meetings",
            "subjects": ["dana"],
            "claim_type": "preference",
        },
    )
    def post(self, claims: list[Any] | None = None, **given: Any) -> Entry | list[Entry]:
        """Append a claim."""
        if claims is None:
            return self.journal.append(**given)
        return _append_many(self.journal, claims, **given)


class Batch(JournalView):
    @Operation(
        "append_many",
        ("write",),
        list[Entry],
        201,
        body=NewClaims,
        example={"claims": [{"statement": "Dana lives in Lima"}, {"statement": "Sam sings"}]},
    )
    def post(self, **given: Any) -> list[Entry]:
        """Append several claims: all of them or none."""
        return _append_many(self.journal, **given)


class OneEntry(JournalView):
    @Operation("get_entry", ("read",), Entry)
    def get(self, entry_id: str) -> Entry:
        """One entry."""
        return self.journal.get(entry_id)

    @Operation("erase_entry", ("erase",), ErasureReceipt, query=Erasure)
    def delete(self, entry_id: str, **given: Any) -> ErasureReceipt:
        """Erase an entry for good."""
        return self.journal.erase(entry_id, by=self.by, **given)


class Annotations(JournalView):
    @Operation("list_annotations", ("read",), paging.Page[Entry], query=paging.Paged)
    def get(self, entry_id: str, after: int = 0, limit: int = paging.SIZE) -> paging.Page[Entry]:
        """The annotations that name an entry, oldest first."""
        found = [note for note in self.journal.annotations(entry_id) if note.seq > after]
        return paging.page(self.request, found, limit, lambda entry: entry.seq)


class Explain(JournalView):
    @Operation("explain", ("read",), Explanation, query=shapes.Clocks)
    def get(self, entry_id: str, **given: Any) -> Explanation:
        """Why an entry holds or does not, step by step."""
        return self.journal.explain(entry_id, **given)


class Confirm(JournalView):
    @Operation("confirm", ("write",), Entry, 201, body=Confirmation, example={"speaker": "dana"})
    def post(self, entry_id: str, **given: Any) -> Entry:
        """Say that a claim is still so."""
        return self.journal.confirm(entry_id, **given)


class Supersede(JournalView):
    @Operation(
        "supersede",
        ("write",),
        Entry,
        201,
        body=Replacement,
        example={"statement": "Dana prefers afternoon meetings"},
    )
    def post(self, entry_id: str, **given: Any) -> Entry:
        """Replace a claim, and get the new one."""
        return self.journal.supersede(entry_id, **given)


class Retract(JournalView):
    @Operation("retract", ("write",), Entry, 201, body=Retraction, example={"reason": "misheard"})
    def post(self, entry_id: str, **given: Any) -> Entry:
        """Say that a claim was never true, or undo an annotation."""
        return self.journal.retract(entry_id, **given)


def _append_many(journal: Journal, claims: Any, by: str | None, **given: Any) -> list[Entry]:
    if isinstance(claims, list):
        claims = [{"by": by} | claim if isinstance(claim, dict) else claim for claim in claims]
    return journal.append_many(claims, **given)
