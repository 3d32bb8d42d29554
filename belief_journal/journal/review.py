"""The methods of `Journal` with which a person lists disjuncts and settles them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import PREFERENCES, Fold, FoldedDisjunct
from belief_journal.core.spans import FOREVER, to_datetime
from belief_journal.core.stored import (
    BLANK,
    OUTVOTED,
    REVIEWER,
    Body,
    Header,
    is_entry_id,
    unpack,
)
from belief_journal.core.view import View
from belief_journal.exceptions import AlreadySettled, EntryNotFound, InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reconciliation.review import (
    Disjunct,
    present,
    still_open,
    version_of,
    visible_members,
)
from belief_journal.store import review_queue
from belief_journal.store.snapshot import Snapshot
from belief_journal.store.versions import live_version
from belief_journal.writing.claims import claim_item
from belief_journal.writing.draft import Draft, inherit, link_effects
from belief_journal.writing.keyed import keyed_item

OUTCOMES = ("winner", "same", "both", "neither", "correction")
_SETTLED = "settled"
_PAGE = 200


class Reviewing(JournalBase):
    def disjuncts(
        self, *, ids: Iterable[str] | None = None, after: int = 0, limit: int | None = None
    ) -> list[Disjunct]:
        """The open disjuncts, contests and keyed branches, oldest first. `after` is a `seq`."""
        fields.whole("after", after)
        wanted = FOREVER if limit is None else fields.whole("limit", limit)
        if ids is None:
            ids = review_queue.ids(self._store)
        listed = [i for i in ids if isinstance(i, str) and is_entry_id(i)]
        snapshot = Snapshot(self._store)
        snapshot.load(listed)
        headers = [found[0] for i in listed if (found := snapshot.headers(i))]
        headers = sorted(
            (header for header in headers if header.seq > after), key=lambda header: header.seq
        )
        fold, result = Fold(snapshot), list[Disjunct]()
        for position, header in enumerate(headers):
            if len(result) >= wanted:
                break
            if position % _PAGE == 0:
                snapshot.load(
                    i for ahead in headers[position : position + _PAGE] for i in ahead.under
                )
            disjunct = still_open(fold, header, snapshot.state.now)
            if disjunct and (shown := present(self._gate, fold, disjunct)):
                result.append(shown)
        return result

    def settle(
        self,
        disjunct_id: str,
        outcome: str,
        *,
        winner: str | None = None,
        statement: str | None = None,
        by: str | None = None,
        reason: str | None = None,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Records a person's decision, which the reconciler never redoes.

        Retracting the entry that it returns undoes all of it and opens the disjunct again.
        Raises `AlreadySettled` if it is not open, or has changed since `version`.
        """
        outcome = fields.one_of("outcome", outcome, OUTCOMES)
        for name, value, needs in (
            ("winner", winner, "winner"),
            ("statement", statement, "correction"),
        ):
            if (value is not None) != (outcome == needs):
                raise InvalidEntry(name, f"is given with the outcome {needs!r}, and only with it.")
        note = self._note(reason, by)

        def build(draft: Draft) -> None:
            header = self._find(draft, "disjunct_id", disjunct_id)
            if header.kind != kinds.DISJOIN and header.rule != OUTVOTED:
                raise InvalidEntry(
                    "disjunct_id", f"{header.id} is a {header.kind}, not a disjunct."
                )
            disjunct = still_open(draft.fold, header, draft.now)
            if disjunct is None:
                raise AlreadySettled("disjunct_id", "it was settled, or a side no longer holds.")
            if version is not None and version != version_of(draft.fold, disjunct):
                raise AlreadySettled("version", "a side has changed since it was read.")
            draft.annotate(kinds.SETTLE, header, note, rule=outcome, origin=REVIEWER)
            self._apply(draft, disjunct, outcome, winner, statement, note)
            link_effects(draft)

        write = self._write(idempotency_key, disjunct_id, outcome, winner, statement, note)
        return write.transact([disjunct_id], build)[0]

    def representative(self, class_id: str) -> tuple[Entry | None, bool]:
        """The entry that speaks for a class (None unless it holds), and if it is uncertain."""
        snapshot = Snapshot(self._store)
        header = self._find(snapshot, "class_id", class_id)
        view = View(Fold(snapshot), snapshot.state.now, PREFERENCES[0], self._gate)
        claim = view.claim(view.fold.class_of(header.id)) if header.kind == kinds.ASSERT else None
        if claim is None:
            return None, False
        return snapshot.entries(snapshot.headers(claim.entry_id)[:1])[0], claim.uncertain

    adisjuncts = async_version(disjuncts)
    asettle = async_version(settle)
    arepresentative = async_version(representative)

    def _apply(
        self,
        draft: Draft,
        disjunct: FoldedDisjunct,
        outcome: str,
        winner: str | None,
        statement: str | None,
        note: Body,
    ) -> None:
        first, second = sorted(disjunct.sides, key=lambda side: side.members[-1].header.start)
        older, newer = first.members[-1].header, second.members[-1].header
        seen = [visible_members(self._gate, draft.fold, side) for side in (first, second)]
        if not all(seen):
            raise EntryNotFound("disjunct_id", disjunct.header.id)
        beliefs = [unpack((draft.body(side[-1].header.id) or BLANK).detail) for side in seen]
        one_key = "key" in beliefs[0] and beliefs[0]["key"] == beliefs[1].get("key")
        at = disjunct.overlap[0][0]

        def close(loser: Header, by: Header, until: int = FOREVER) -> None:
            how: dict[str, Any] = {"other": by.id, "rule": _SETTLED, "origin": REVIEWER}
            draft.annotate(kinds.SUPERSEDE, loser, note, start=at, end=until, **how)

        if outcome == "winner":
            chosen = self._find(draft, "winner", winner)
            won = next(
                (s for s in (first, second) if chosen in [n.header for n in s.members]), None
            )
            if won is None:
                raise InvalidEntry("winner", f"{winner} is not a side of this disjunct.")
            close(newer if won is first else older, chosen, max(n.header.end for n in won.members))
        elif one_key and outcome == "both":
            raise InvalidEntry("outcome", "a key holds one value. Give a correction that has both.")
        elif one_key and outcome == "same":
            close(older, newer)
        elif outcome == "same":
            draft.annotate(kinds.MERGE, newer, note, other=older.id, rule=_SETTLED, origin=REVIEWER)
        elif outcome == "neither":
            for node in (*seen[0], *seen[1]):
                draft.annotate(kinds.RETRACT, node.header, note, origin=REVIEWER)
        elif outcome == "correction":
            said = {"statement": statement, "valid_from": to_datetime(at), "by": note.by}
            other, given = (inherit(draft, side[-1].header, said) for side in seen)
            for name in ("subjects", "tags"):
                given[name] = [*other[name], *given[name]]
            if belief := next((b for b in reversed(beliefs) if "key" in b), None):
                belief |= {"value": fields.text("statement", statement), "source": None}
                version = live_version(self._store, belief["key"])
                item = keyed_item(draft, version, belief, given, self.tags)
            else:
                item = claim_item(next(draft.ids), given, now=draft.now, own_tags=self.tags)
            corrected = draft.add(item)
            close(older, corrected)
            close(newer, corrected)
