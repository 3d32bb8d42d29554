"""Erasing a person or a conversation, and the receipts. Names go in a body, which no log keeps."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta

from belief_journal.api import paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.operation import Operation
from belief_journal.erasure.finding import PersonPreview
from belief_journal.erasure.receipts import ErasureReceipt


class Person(shapes.Fields, kw_only=True):
    name: shapes.Label
    aliases: shapes.Names | None = None


class PersonErasure(Person, kw_only=True):
    idempotency_key: shapes.IdempotencyKey | None = None


class ConversationErasure(shapes.Fields, kw_only=True):
    conversation_id: shapes.Label
    idempotency_key: shapes.IdempotencyKey | None = None


class ErasureListing(shapes.Fields, kw_only=True):
    after: Annotated[int, Meta(ge=0, description="The cursor: a count. `next` sets it.")] = 0
    limit: paging.Limit = paging.SIZE


class Erasures(JournalView):
    @Operation(
        "list_erasures", ("read", "erase"), paging.Page[ErasureReceipt], query=ErasureListing
    )
    def get(self, after: int = 0, limit: int = paging.SIZE) -> paging.Page[ErasureReceipt]:
        """Every erasure's receipt as it stands now, oldest first."""
        found = self.journal.erasures(after=after, limit=limit + 1)
        numbers = {receipt.id: number for number, receipt in enumerate(found, after + 1)}
        return paging.page(self.request, found, limit, lambda receipt: numbers[receipt.id])


class OfAPerson(JournalView):
    @Operation(
        "erase_person",
        ("erase",),
        ErasureReceipt,
        body=PersonErasure,
        example={"name": "Priya", "aliases": ["Ms Raman"]},
    )
    def post(self, **given: Any) -> ErasureReceipt:
        """Erase every claim about a person or naming them, and their name from all else."""
        return self.journal.erase_person(**given, by=self.by)


class PreviewOfAPerson(JournalView):
    @Operation("preview_person", ("read",), PersonPreview, body=Person, example={"name": "Priya"})
    def post(self, **given: Any) -> PersonPreview:
        """What erasing a person would do, and other spellings. It changes nothing."""
        return self.journal.person_preview(**given)


class OfAConversation(JournalView):
    @Operation(
        "erase_conversation",
        ("erase",),
        ErasureReceipt,
        body=ConversationErasure,
        example={"conversation_id": "c-7"},
    )
    def post(self, **given: Any) -> ErasureReceipt:
        """Erase every claim that was said in a conversation, and its waiting turns."""
        return self.journal.erase_conversation(**given, by=self.by)
