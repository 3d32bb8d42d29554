"""Keyed beliefs."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from belief_journal.api import paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.errors import Refusal
from belief_journal.api.operation import Operation
from belief_journal.beliefs import Belief, Record, Written
from belief_journal.erasure.receipts import ErasureReceipt


class NewValue(shapes.WriteWithOrigin, kw_only=True):
    value: Annotated[Any, Meta(description="Any JSON.")]
    subject: shapes.Label | None = None
    predicate: shapes.Names | None = None
    expected_version: Annotated[
        shapes.Version | None, Meta(description="409 unless it is live. 0: the key must be new.")
    ] = None
    resolves: Annotated[shapes.Names | None, Meta(description="A branch's record ids.")] = None
    claim_type: shapes.ClaimType | None = None
    source: str | None = None
    reason: str | None = None


class Keys(shapes.Clocks, kw_only=True):
    after: Annotated[str, Meta(description="The cursor: a key. `next` sets it.")] = ""
    limit: paging.Limit = paging.SIZE


class Versions(paging.Paged, kw_only=True):
    known_at: str = ""


class CurrentBeliefs(JournalView):
    @Operation("list_beliefs", ("read",), paging.Page[Belief], query=Keys)
    def get(self, after: str = "", limit: int = paging.SIZE, **given: Any) -> paging.Page[Belief]:
        """Every key that has a live record, in order of key."""
        found = [held for key, held in self.journal.beliefs.current(**given).items() if key > after]
        return paging.page(self.request, found, limit, _key_of)


class OneBelief(JournalView):
    @Operation("get_belief", ("read",), Belief, query=shapes.Clocks)
    def get(self, key: str, **given: Any) -> Belief:
        """A key's live record and version. 404 if it has none, 409 if it has several."""
        held = self.journal.beliefs.belief(key, **given)
        about: dict[str, Any] = {"field": "key", "live_version": held.version}
        if held.contradiction:
            detail = "The key has several live records. PUT one with `resolves` to settle it."
            raise Refusal(409, "contradiction", detail, contradiction=held.contradiction, **about)
        if not held.record and not held.decayed:
            raise Refusal(404, "not_found", "The key has no live record.", **about)
        return held

    @Operation(
        "put_belief",
        ("write",),
        Written,
        body=NewValue,
        example={"value": "vegetarian", "subject": "user", "predicate": ["diet"]},
    )
    def put(self, key: str, **given: Any) -> Written:
        """Write a key's next version."""
        return self.journal.beliefs.upsert(key, **given)

    @Operation("erase_belief", ("erase",), ErasureReceipt)
    def delete(self, key: str) -> ErasureReceipt:
        """Erase every version of a key for good."""
        return self.journal.erase_key(key, by=self.by)


class History(JournalView):
    @Operation("belief_history", ("read",), paging.Page[Record], query=Versions)
    def get(
        self, key: str, after: int = 0, limit: int = paging.SIZE, **given: Any
    ) -> paging.Page[Record]:
        """Every version of a key, in the order that they were written."""
        found = [r for r in self.journal.beliefs.history(key, **given) if r.entry.seq > after]
        return paging.page(self.request, sorted(found, key=_seq_of), limit, _seq_of)


def _seq_of(record: Record) -> int:
    return record.entry.seq


def _key_of(held: Belief) -> str:
    return (held.record or held.contradiction or held.decayed[0]).key
