"""The methods of `Journal` that add claims and annotate them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Unpack

import msgspec

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.gate import admits, can_see
from belief_journal.core.stored import BLANK, CALLER, REVIEWER
from belief_journal.exceptions import InvalidEntry, LimitExceeded, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.writing import undoing
from belief_journal.writing.claims import ClaimFields, claim_item
from belief_journal.writing.draft import Draft, inherit


class Writing(JournalBase):
    def append(
        self, statement: str, *, idempotency_key: str | None = None, **claim: Unpack[ClaimFields]
    ) -> Entry:
        """Adds a claim, in one round trip. It is on the next sheet, `pending` until reconciled."""
        given = {"statement": statement, **claim}
        write = self._write(idempotency_key, [given])
        item = claim_item(next(write.ids()), given, now=self._store.now(), writer=self._gate)
        return write.append([item])[0]

    def append_many(
        self, claims: Iterable[Mapping[str, Any]], *, idempotency_key: str | None = None
    ) -> list[Entry]:
        """Adds all of the claims or none. Each is a dict of `append`'s arguments."""
        if isinstance(claims, str | bytes | Mapping) or not isinstance(claims, Iterable):
            raise InvalidEntry("claims", f"must be a list of objects, not {type(claims).__name__}.")
        batch = list(islice(claims, fields.MAX_BATCH + 1))
        if len(batch) > fields.MAX_BATCH:
            raise LimitExceeded("claims", f"a batch holds at most {fields.MAX_BATCH:,} claims.")
        write = self._write(idempotency_key, batch)
        now, items, size = self._store.now(), [], 0
        for index, (entry_id, given) in enumerate(zip(write.ids(), batch, strict=False)):
            if not isinstance(given, Mapping):
                raise InvalidEntry(f"claims[{index}]", "must be an object with a statement.")
            try:
                items.append(item := claim_item(entry_id, given, now=now, writer=self._gate))
            except InvalidEntry as error:
                raise type(error)(f"claims[{index}].{error.field}", error.problem) from None
            except NeverRecordError as error:
                raise NeverRecordError(f"claims[{index}].{error.field}", error.rule) from None
            body = item.body or BLANK
            size += len(body.statement) + len(body.verbatim or "") + len(body.metadata)
            if size > fields.MAX_BATCH_TEXT:
                raise LimitExceeded(
                    "claims", f"a batch holds at most {fields.MAX_BATCH_TEXT:,} characters."
                )
        return write.append(items) if items else []

    def confirm(
        self,
        target: str,
        *,
        stated: bool = True,
        speaker: str | None = None,
        turn_id: str | None = None,
        reason: str | None = None,
        by: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Says that a claim is still so. It counts for the claim's class and refreshes it."""
        body = msgspec.structs.replace(
            self._note(reason, by, metadata),
            speaker=fields.optional("speaker", speaker),
            turn_id=fields.optional("turn_id", turn_id),
        )
        fields.flag("stated", stated)

        def build(draft: Draft) -> None:
            claim = self._target(draft, target, claim=True)
            draft.annotate(kinds.CONFIRM, claim, body, stated=stated)
            if draft.fold.outvotes(draft.fold.class_of(claim.id)):
                draft.annotate(kinds.REQUEUE, claim, rule="confirmed")

        write = self._write(idempotency_key, kinds.CONFIRM, target, stated, body)
        return write.transact([target], build)[0]

    def supersede(
        self,
        target: str,
        statement: str,
        *,
        reason: str | None = None,
        idempotency_key: str | None = None,
        **claim: Unpack[ClaimFields],
    ) -> Entry:
        """Replaces a claim, and its restatements, from when the new one begins. Returns that one.

        It keeps the old one's subjects, type, topic and tags unless given others.
        """
        note = self._note(reason, claim.get("by"))

        def build(draft: Draft) -> None:
            old = self._target(draft, target, claim=True)
            given = inherit(draft, old, {"statement": statement, **claim})
            new = claim_item(next(draft.ids), given, now=draft.now, writer=self._gate)
            draft.add(new)
            # As a caller's, it would be a rival of earlier replacements, and outrank a hidden one.
            edges = draft.fold.class_of(old.id).edges
            others = (edge.other for edge in edges if edge.kind == kinds.SUPERSEDE and edge.other)
            blind = self._gate and not all(admits(self._gate, draft.body(i)) for i in others)
            draft.close(old, new, note, rule="corrected", origin=REVIEWER if blind else CALLER)

        write = self._write(idempotency_key, kinds.SUPERSEDE, target, statement, reason, claim)
        return write.transact([target], build)[0]

    def retract(
        self,
        target: str,
        *,
        reason: str | None = None,
        whole_class: bool = False,
        by: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Says that a claim was never true, or voids an annotation. Returns the retraction.

        To take back a decision with all that followed from it, use `undo`.
        """
        note = self._note(reason, by, metadata)
        fields.flag("whole_class", whole_class)

        def build(draft: Draft) -> None:
            header = self._target(draft, target)
            if kinds.is_permanent(header.kind):
                raise InvalidEntry("target", f"an entry of kind {header.kind} cannot be undone.")
            if header.kind == kinds.ASSERT and whole_class:
                others = [node.header for node in draft.fold.class_of(header.id).members]
            elif header.kind in (kinds.SETTLE, kinds.RETRACT) and not header.lag:
                others = undoing.decision_of(draft.snapshot, header)
            else:
                others = []
            stood = not draft.fold.is_undone(header)
            draft.snapshot.load(end for other in others for end in (other.id, *other.under))
            for entry in dict.fromkeys([header, *others]):
                if can_see(self._gate, draft, entry):
                    draft.annotate(kinds.RETRACT, entry, note)
            undoing.refuse_opposites(draft)
            if stood:
                undoing.reopen_key(draft, header, note)

        write = self._write(idempotency_key, kinds.RETRACT, target, whole_class, note)
        return write.transact([target], build)[0]

    def annotate(
        self,
        kind: str,
        target: str | None = None,
        *,
        reason: str | None = None,
        by: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Writes an annotation of a kind that was given to `register_kind`."""
        if kinds.registered(kind).targetless != (target is None):
            raise InvalidEntry(
                "target", f"a {kind} {'needs one' if target is None else 'has none'}."
            )
        note = self._note(reason, by, metadata)

        def build(draft: Draft) -> None:
            draft.annotate(kind, None if target is None else self._target(draft, target), note)

        return self._write(idempotency_key, kind, target, note).transact([target], build)[0]

    aappend = async_version(append)
    aappend_many = async_version(append_many)
    aconfirm = async_version(confirm)
    asupersede = async_version(supersede)
    aretract = async_version(retract)
    aannotate = async_version(annotate)
