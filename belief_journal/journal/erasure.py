"""The methods of `Journal` that erase. Ids, times and edges stay; everything else goes for good."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.capture.waiting import release_for_erasure
from belief_journal.core import kinds
from belief_journal.core.fold import Fold
from belief_journal.core.gate import admits
from belief_journal.erasure.erasing import erase_entries, erase_everything
from belief_journal.erasure.receipts import ErasureReceipt, receipt_for
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.fields import clean_key
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot


class Erasing(JournalBase):
    def erase(
        self, entry_id: str, *, whole_class: bool = False, by: str | None = None
    ) -> ErasureReceipt:
        """Erases one entry, or with `whole_class` its restatements too. It cannot be undone."""
        return self._erase(self._entry_and_class(entry_id, whole_class), by)

    def erase_key(self, key: str, *, by: str | None = None) -> ErasureReceipt:
        """Erases every version of a keyed belief."""
        return self._erase(self.erasure_preview(key=clean_key(key)), by)

    def erase_subject(self, subject: str, *, by: str | None = None) -> ErasureReceipt:
        """Erases every claim that has this subject, whether it holds or not."""
        self._note(by=by)
        waiting = release_for_erasure(self._store, self._gate, fields.plain("subject", subject))
        return self._erase([*self.erasure_preview(subject=subject), *waiting], by)

    def erase_all(self, *, by: str | None = None) -> ErasureReceipt:
        """Erases the journal. Through a journal with tags, only what those tags can see."""
        if self._gate:
            held = self.erasure_preview()
            return self._erase([*held, *release_for_erasure(self._store, self._gate, None)], by)
        return receipt_for(self._store, None, erase_everything(self._store, self._note(by=by)))

    def erasure_preview(
        self,
        *,
        entry_id: str | None = None,
        whole_class: bool = False,
        key: str | None = None,
        subject: str | None = None,
    ) -> list[str]:
        """The ids that erasing an entry, a key, a subject or (with none) everything would take."""
        if [entry_id, key, subject].count(None) < 2:
            raise InvalidEntry("entry_id", "give one of entry_id, key and subject, not several.")
        if entry_id is not None:
            return self._entry_and_class(entry_id, whole_class)
        snapshot, term = Snapshot(self._store), documents.EVERYTHING
        if key is not None:
            term = documents.key_term(clean_key(key))
        elif subject is not None:
            term = documents.subject_term(fields.plain("subject", subject))
        return self._visible(snapshot, [documents.id_of(c) for c in every(snapshot, {"e": [term]})])

    aerase = async_version(erase, uses_orm=True)
    aerase_key = async_version(erase_key, uses_orm=True)
    aerase_subject = async_version(erase_subject, uses_orm=True)
    aerase_all = async_version(erase_all, uses_orm=True)
    aerasure_preview = async_version(erasure_preview)

    def _entry_and_class(self, entry_id: object, whole_class: object) -> list[str]:
        snapshot = Snapshot(self._store)
        header = self._find(snapshot, "entry_id", entry_id)
        if not fields.flag("whole_class", whole_class) or header.kind != kinds.ASSERT:
            return [header.id]
        # Also those that were retracted, or that a closure set apart: they say it too.
        return self._visible(
            snapshot, [node.header.id for node in Fold(snapshot).family(header.id)]
        )

    def _visible(self, snapshot: Snapshot, ids: list[str]) -> list[str]:
        if not self._gate:
            return ids
        snapshot.load_bodies(ids)
        return [i for i in ids if admits(self._gate, snapshot.body(i))]

    def _erase(self, ids: Sequence[str], by: object) -> ErasureReceipt:
        return receipt_for(
            self._store, *erase_entries(self._store, ids, self._note(by=by), self._gate)
        )
