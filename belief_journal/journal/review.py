"""The methods of `Journal` with which a person lists disjuncts and settles them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from belief_journal.capture.questions import is_open, questions_of
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.stored import OUTVOTED, to_entry
from belief_journal.exceptions import AlreadySettled, InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reconciliation.review import Disjunct, Tangle, link_of, open_disjuncts
from belief_journal.reconciliation.settling import Settling
from belief_journal.store import review_queue
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.draft import Draft

OUTCOMES = ("winner", "same", "both", "neither", "correction")


class Reviewing(JournalBase):
    def disjuncts(
        self, *, ids: Iterable[str] | None = None, after: int = 0, limit: int | None = None
    ) -> list[Disjunct]:
        """The open disjuncts, contests and keyed branches, oldest first. `after` is a `seq`.

        Disjuncts that share sides come as one, with all of the sides.
        """
        fields.whole("after", after)
        most = None if limit is None else fields.whole("limit", limit)
        if ids is not None and (isinstance(ids, str) or not isinstance(ids, Iterable)):
            raise InvalidEntry("ids", f"must be a list of ids, not {type(ids).__name__}.")
        listed = review_queue.ids(self._store) if ids is None else ids
        return list(islice(open_disjuncts(Snapshot(self._store), self._gate, listed, after), most))

    def settle(
        self,
        disjunct_id: str,
        outcome: str,
        *,
        winner: str | None = None,
        statement: str | None = None,
        tags: Sequence[str] | None = None,
        by: str | None = None,
        reason: str | None = None,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Records a person's decision, which the reconciler never redoes.

        A correction has the tags that all sides share, unless it is given `tags`. To `undo` the
        entry that it returns opens the disjunct again.
        Raises `AlreadySettled` if it is not open, or has changed since `version`.
        """
        outcome = fields.one_of("outcome", outcome, OUTCOMES)
        for name, value, needs in (
            ("winner", winner, "winner"),
            ("statement", statement, "correction"),
        ):
            if (value is not None) != (outcome == needs):
                raise InvalidEntry(name, f"is given with the outcome {needs!r}, and only with it.")
        if tags is not None and outcome != "correction":
            raise InvalidEntry("tags", "are given only with the outcome 'correction'.")
        note = self._note(reason, by)

        def build(draft: Draft) -> None:
            header = self._find(draft, "disjunct_id", disjunct_id)
            if header.kind != kinds.DISJOIN and header.rule != OUTVOTED:
                raise InvalidEntry(
                    "disjunct_id", f"{header.id} is a {header.kind}, not a disjunct."
                )
            link = link_of(draft.fold, header)
            tangle = link and Tangle.around(self._gate, draft.fold, link, draft.now)
            if not tangle:
                raise AlreadySettled("disjunct_id", "it was settled, or a side no longer holds.")
            if version is not None and version != tangle.version(draft.fold):
                raise AlreadySettled("version", "a side has changed since it was read.")
            settling = Settling(draft, self._gate, tangle, note)
            if outcome == "winner":
                settling.winner(self._find(draft, "winner", winner))
            elif outcome == "correction":
                said = {"statement": statement, "tags": tags, "by": note.by}
                settling.correction(said)
            else:
                getattr(settling, outcome)()

        request = (disjunct_id, outcome, winner, statement, note, *([tags] if tags else ()))
        return self._write(idempotency_key, *request).transact([disjunct_id], build)[0]

    def dismiss(
        self, question_id: str, *, by: str | None = None, idempotency_key: str | None = None
    ) -> Entry:
        """Retracts a claim in place of answering its question. Returns the retraction.

        Raises `AlreadySettled` if the question was answered, or the claim no longer holds.
        """
        entry_id = fields.plain("question_id", question_id).partition("-")[0]
        note = self._note(by=by)

        def build(draft: Draft) -> None:
            claim = self._find(draft, "question_id", entry_id)
            if not questions_of(to_entry(claim, draft.body(claim.id))):
                raise InvalidEntry("question_id", f"{entry_id} has no question.")
            if not is_open(draft.fold, claim.id, draft.now):
                raise AlreadySettled("question_id", "was answered, or its claim no longer holds.")
            draft.annotate(kinds.RETRACT, claim, note)

        return self._write(idempotency_key, "dismiss", entry_id, note).transact([entry_id], build)[
            0
        ]

    def representative(self, class_id: str) -> tuple[Entry | None, bool]:
        """The entry that speaks for a class (None unless it holds), and if it is uncertain."""
        snapshot = Snapshot(self._store)
        header = self._find(snapshot, "class_id", class_id)
        view = self._view(snapshot, None, None)
        claim = view.claim(view.fold.class_of(header.id)) if header.kind == kinds.ASSERT else None
        if claim is None:
            return None, False
        return snapshot.entries(snapshot.headers(claim.entry_id)[:1])[0], claim.uncertain

    adisjuncts = async_version(disjuncts)
    asettle = async_version(settle)
    adismiss = async_version(dismiss)
    arepresentative = async_version(representative)
