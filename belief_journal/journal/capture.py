"""The methods of `Journal` that turn conversation into claims."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from belief_journal.capture import waiting
from belief_journal.capture.claims import (
    Captured,
    Intake,
    claim_items,
    earlier_outcome,
    outcome,
    take_in,
)
from belief_journal.capture.context import TurnContext
from belief_journal.capture.messages import read_messages
from belief_journal.capture.questions import (
    Question,
    answered,
    is_open,
    open_questions,
    questions_of,
)
from belief_journal.capture.resolution import active_resolver, ask, is_remote, resolutions
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.stored import ANSWERED, to_entry
from belief_journal.exceptions import AlreadySettled, InvalidEntry, JournalUnavailable
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.store.journal import AlreadyWritten
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import KeptTags, claim_item
from belief_journal.writing.draft import Draft


class Capturing(JournalBase):
    def capture(
        self,
        text: str,
        *,
        turn_id: str | None = None,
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
        )
        return self._capture(intake, fields.flag("defer", defer))

    def capture_messages(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        conversation_id: str | None = None,
        timezone: str = "UTC",
        defer: bool = False,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> list[Captured]:
        """Captures each user and assistant message of a transcript, with the window before it.

        A message has a `role` and `content`, and may have a `name`, an `id` and `captured_at`.
        Given ids or a `conversation_id`, a transcript may be sent again as it grows.
        """
        fields.flag("defer", defer)
        intakes = read_messages(
            self.agent_id,
            self.tags,
            messages,
            conversation_id,
            timezone,
            tags=tags,
            metadata=metadata,
        )
        return [self._capture(intake, defer) for intake in intakes]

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
    aquestions = async_version(questions)
    aanswer = async_version(answer)

    def _capture(self, intake: Intake, defer: bool) -> Captured:
        intake = replace(intake, writer=self._gate)
        if not intake.candidates:
            return outcome(intake, (), {})
        try:
            if not defer:
                return self._capture_now(intake)
            waiting.enqueue(self._store, intake)
        except AlreadyWritten:
            if earlier := earlier_outcome(self._store, intake):
                return earlier
            raise JournalUnavailable("Redis went back to an earlier state. Try again.") from None
        return Captured(turn_id=intake.turn.turn_id, skipped=intake.refused, deferred=True)

    def _capture_now(self, intake: Intake) -> Captured:
        store, resolver = self._store, active_resolver()
        # A round trip is cheaper than asking a model again.
        if is_remote(resolver) and (earlier := earlier_outcome(store, intake)):
            return earlier
        answers = ask(resolver, intake.turn, intake.candidates, store)
        resolved = resolutions(intake.turn, intake.candidates, answers)
        items = claim_items(
            intake, resolved, intake.ids(), store.now(), audited=resolver is not None
        )
        headers = store.write(items) if items else []
        entries = [to_entry(header, item.body) for header, item in zip(headers, items, strict=True)]
        return outcome(intake, entries, {found.candidate_id: found.skip for found in resolved})
