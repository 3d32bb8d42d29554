"""The methods of `Journal` that put the record right: correcting a claim, and undoing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Unpack

from belief_journal.capture.subjects import corrected_subjects
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.gate import can_see
from belief_journal.core.spans import end_of, to_datetime, to_end
from belief_journal.core.stored import BLANK, KEYED, MISRECORDED
from belief_journal.exceptions import EntryNotFound, InvalidEntry, LimitExceeded
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.language.text import normalize
from belief_journal.reconciliation.review import visible_members
from belief_journal.writing import correcting, undoing
from belief_journal.writing.claims import ClaimFields
from belief_journal.writing.draft import Draft

MAX_UNDONE = 100


class Correcting(JournalBase):
    def correct(
        self,
        target: str,
        statement: str,
        *,
        open_ended: bool = False,
        reason: str | None = None,
        idempotency_key: str | None = None,
        **claim: Unpack[ClaimFields],
    ) -> Entry:
        """Says that a claim was recorded wrongly. Returns the one that takes its place.

        That one stands for the claim and its restatements over all of their time, and keeps what
        is not given: dates, type, topic, tags, and the subjects unless it names someone else.
        With `open_ended` it has no end. For a keyed belief, `statement` is the value.
        """
        note = self._note(reason, claim.get("by"))
        fields.text("statement", statement)
        if fields.flag("open_ended", open_ended) and claim.get("valid_to") is not None:
            raise InvalidEntry("valid_to", "cannot be given with open_ended.")
        keeps_end = not open_ended and claim.get("valid_to") is None

        def build(draft: Draft) -> None:
            old = self._target(draft, target, claim=True)
            folded, body = draft.fold.class_of(old.id), draft.body(old.id) or BLANK
            members = visible_members(self._gate, draft.fold, folded)
            if draft.fold.is_undone(old) or not folded.claimed:
                raise InvalidEntry("target", f"{old.id} was retracted or corrected already.")
            start = members[0].header.start
            wrong = [members[-1].header, *correcting.waiting_repeats(draft, folded, self._gate)]

            given: dict[str, Any] = {name: v for name, v in claim.items() if v is not None}
            if "subjects" not in given and old.origin != KEYED:
                given["subjects"] = corrected_subjects(body.statement, body.subjects, statement)
            named = fields.names("subjects", given.get("subjects", body.subjects))
            same_subjects = {*map(normalize, body.subjects)} <= {*map(normalize, named)}
            same_subjects |= old.origin == KEYED
            own_end = max(node.header.end for node in members)
            end = own_end if same_subjects else end_of(folded.claimed)
            kept = {
                "valid_from": to_datetime(start),
                "valid_to": to_end(end) if keeps_end else None,
            }

            dated = "valid_from" in given or members[0].header.given
            given = {"statement": statement, **kept, **given}
            new = correcting.add_correction(draft, [old], given, self._gate, dated=dated)
            for header in wrong:
                draft.annotate(
                    kinds.SUPERSEDE, header, note, start=start, other=new.id, rule=MISRECORDED
                )
            correcting.take_over(
                draft, folded, new, note, same_subjects=same_subjects, ends=keeps_end
            )
            if not draft.fold.class_of(new.id).claimed:
                raise InvalidEntry(
                    "valid_from", "is after the claim was replaced. Give an end too."
                )

        write = self._write(
            idempotency_key, "correct", target, statement, open_ended, reason, claim
        )
        return write.transact([target], build)[0]

    def undo(
        self,
        target: str | Sequence[str],
        *,
        reason: str | None = None,
        by: str | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Takes back a decision, with what the reconciler did because of it.

        `target` is any entry that the decision wrote, or a list for several: all of them or none.
        Raises `CannotUndo` if a later decision rests on it, or part of it was erased. The entry
        that it returns can be undone in turn.
        """
        targets = list(target) if isinstance(target, list | tuple) and target else [target]
        if len(targets) > MAX_UNDONE:
            raise LimitExceeded("target", f"at most {MAX_UNDONE} decisions are undone at once.")
        note = self._note(reason, by)

        def build(draft: Draft) -> None:
            headers = [self._find(draft, "target", entry_id) for entry_id in targets]
            decisions = [undoing.decision_of(draft.snapshot, h) or [h] for h in headers]
            for header, decision in zip(headers, decisions, strict=True):
                if not all(can_see(self._gate, draft, part) for part in decision):
                    raise EntryNotFound("target", header.id)
            undoing.undo(draft, self._gate, decisions, note)

        return self._write(idempotency_key, "undo", targets, note).transact(targets, build)[0]

    acorrect = async_version(correct)
    aundo = async_version(undo)
