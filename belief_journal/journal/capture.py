"""The methods of `Journal` that turn conversation into claims."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from belief_journal.capture import waiting
from belief_journal.capture.claims import (
    Captured,
    take_in,
)
from belief_journal.capture.context import TurnContext
from belief_journal.capture.messages import DEFAULT_ROLES, read_messages
from belief_journal.capture.questions import (
    Question,
    answered,
    is_open,
    open_questions,
    questions_of,
)
from belief_journal.capture.storing import store_messages, store_turn
from belief_journal.capture.withdrawing import TURN_RETRACTED, withdraw
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.gate import can_see
from belief_journal.core.stored import ANSWERED, to_entry
from belief_journal.exceptions import AlreadySettled, InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.store.search import said_in
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import KeptTags, claim_item
from belief_journal.writing.draft import Draft


class Capturing(JournalBase):
    def capture(
        self,
        text: str,
        *,
        turn_id: str | None = None,
        conversation_id: str | None = None,
        context: TurnContext | None = None,
        defer: bool = False,
        tags: Sequence[str] | None = None,
        stated: bool | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Captured:
        """Stores what a turn asserts, as claims that stand alone: all of them or none.

        A repeat with the same `turn_id` writes nothing. With `defer`, the turn is stored in one
        round trip and the worker resolves it. What the agent itself says is inferred, not `stated`.
        """
        intake = take_in(
            self.agent_id,
            self.tags,
            text,
            turn_id,
            context,
            tags=tags,
            stated=stated,
            metadata=metadata,
            conversation_id=fields.optional("conversation_id", conversation_id),
            writer=self._gate,
        )
        return store_turn(self._store, intake, defer=fields.flag("defer", defer))

    def capture_messages(
        self,
        messages: Sequence[object],
        *,
        conversation_id: str | None = None,
        timezone: str = "UTC",
        roles: Sequence[str] = DEFAULT_ROLES,
        defer: bool = False,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> list[Captured]:
        """Captures the user's messages of a transcript. The others are context, unless in `roles`.

        A message has a `role` and `content`, and may have a `name`, an `id` and `captured_at`.
        LangChain's messages and the items of OpenAI's Responses API are read too.
        Given ids or a `conversation_id`, a transcript may be sent again, whole or in part. A
        message with a known id and other words is an edit, and replaces the earlier one.
        """
        fields.flag("defer", defer)
        intakes = read_messages(
            self.agent_id,
            self.tags,
            messages,
            conversation_id,
            timezone,
            roles,
            tags=tags,
            metadata=metadata,
            writer=self._gate,
        )
        return store_messages(self._store, intakes, defer=defer)

    def retract_turn(
        self, turn_id: str, *, reason: str | None = None, by: str | None = None
    ) -> list[Entry]:
        """Retracts every claim of a turn that was edited or deleted. Returns the retractions.

        A turn that still waits for the worker is dropped. Its id can then be used for other words.
        """
        name, note = fields.plain("turn_id", turn_id), self._note(reason, by)
        # Waiting turns are read first, so that one which is resolved meanwhile is not missed.
        withdraw(self._store, waiting.with_id(self._store, self._gate, name), TURN_RETRACTED)
        snapshot = Snapshot(self._store)
        said = [h.id for h in said_in(snapshot, turn_id=name) if can_see(self._gate, snapshot, h)]
        return withdraw(self._store, said, TURN_RETRACTED, note)

    def questions(self, *, limit: int | None = None) -> list[Question]:
        """The clarifying questions of the claims that still hold, latest first."""
        most = None if limit is None else fields.whole("limit", limit)
        return open_questions(Snapshot(self._store), self._gate, most)

    def answer(
        self,
        question_id: str,
        answer: str,
        *,
        by: str | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Replaces a claim, from when it began, by one with the answer in place. Returns that one.

        The answer is one of the question's candidates, or any other name for what was meant.
        A claim's own id stands for its first question.
        """
        entry_id = fields.plain("question_id", question_id).partition("-")[0]
        meaning, note = fields.text("answer", answer, fields.MAX_NAME), self._note(by=by)

        def build(draft: Draft) -> None:
            old = self._find(draft, "question_id", entry_id)
            entry = to_entry(old, draft.body(old.id))
            asked = questions_of(entry).items()
            index = next((at for at, q in asked if question_id in (q.id, q.entry_id)), None)
            if index is None:
                raise InvalidEntry("question_id", f"{entry_id} has no such question.")
            if not is_open(draft.fold, old.id, draft.now):
                raise AlreadySettled("question_id", "was answered, or its claim no longer holds.")
            claim, detail = answered(entry, index, meaning)
            new = claim_item(
                next(draft.ids),
                claim | {"by": by, "tags": KeptTags(claim["tags"])},
                now=draft.now,
                writer=self._gate,
                detail=detail,
            )
            draft.add(new)
            draft.annotate(
                kinds.SUPERSEDE, old, note, start=old.start, other=new.header.id, rule=ANSWERED
            )

        write = self._write(idempotency_key, "answer", question_id, answer, note)
        return write.transact([entry_id], build)[0]

    acapture = async_version(capture)
    acapture_messages = async_version(capture_messages)
    aretract_turn = async_version(retract_turn)
    aquestions = async_version(questions)
    aanswer = async_version(answer)
