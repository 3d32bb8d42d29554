"""The methods of `Journal` that erase, and the receipts of what they did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from belief_journal.core import kinds
from belief_journal.core.gate import admits
from belief_journal.erasure import finding, forgetting, ledger, related, turns
from belief_journal.erasure.finding import PersonPreview
from belief_journal.erasure.jobs import Kind
from belief_journal.erasure.names import checked_names
from belief_journal.erasure.receipts import ErasureReceipt, as_they_stand
from belief_journal.erasure.requests import Request, id_for, readers_of
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.fields import clean_key
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reading.aliases import names_of
from belief_journal.search import documents
from belief_journal.store.search import every, said_in
from belief_journal.store.snapshot import Snapshot


class Erasing(JournalBase):
    """An erasure cannot be undone. Sent again with its `idempotency_key`, it gives its receipt."""

    def erase(
        self,
        entry_id: str,
        *,
        whole_class: bool = False,
        by: str | None = None,
        idempotency_key: str | None = None,
    ) -> ErasureReceipt:
        """Erases one entry, or with `whole_class` its restatements too."""
        kind: Kind = "class" if fields.flag("whole_class", whole_class) else "entry"
        return self._erase(
            kind, entry_id, by, idempotency_key, lambda: self._with_related(entry_id, whole_class)
        )

    def erase_key(
        self, key: str, *, by: str | None = None, idempotency_key: str | None = None
    ) -> ErasureReceipt:
        """Erases every version of a keyed belief."""
        name = clean_key(key)
        return self._erase("key", name, by, idempotency_key, lambda: self.erasure_preview(key=name))

    def erase_subject(
        self, subject: str, *, by: str | None = None, idempotency_key: str | None = None
    ) -> ErasureReceipt:
        """Erases every claim that has this subject or an alias of it, whether it holds or not."""
        name = fields.plain("subject", subject)

        def find() -> list[str]:
            names = names_of(Snapshot(self._store), self._gate, name)
            waiting = turns.naming(self._store, self._gate, names)
            return [*self.erasure_preview(subject=name), *waiting]

        return self._erase("subject", name, by, idempotency_key, find)

    def erase_person(
        self,
        name: str,
        *,
        aliases: Sequence[str] = (),
        by: str | None = None,
        idempotency_key: str | None = None,
    ) -> ErasureReceipt:
        """Erases every claim about a person or naming them, and their name from all else."""
        names = checked_names(name, aliases)
        key = _key(idempotency_key, names)
        return forgetting.erase_person(self._store, self._gate, names, self._note(by=by), key)

    def erase_conversation(
        self, conversation_id: str, *, by: str | None = None, idempotency_key: str | None = None
    ) -> ErasureReceipt:
        """Erases every claim that was said in a conversation, and its waiting turns."""
        name = fields.plain("conversation_id", conversation_id)
        find = partial(self.erasure_preview, conversation_id=name)
        return self._erase("conversation", name, by, idempotency_key, find)

    def erase_all(
        self, *, by: str | None = None, idempotency_key: str | None = None
    ) -> ErasureReceipt:
        """Erases the journal. Through a journal with tags, only what those tags can see."""
        request = self._erasure_request("journal", None, by, idempotency_key)
        if receipt := request.earlier() or (None if self._gate else request.erase_everything()):
            return receipt
        waiting = turns.chosen(self._store, self._gate)
        return request.erase([*self.erasure_preview(), *waiting])

    def erasure_preview(
        self,
        *,
        entry_id: str | None = None,
        whole_class: bool = False,
        key: str | None = None,
        subject: str | None = None,
        conversation_id: str | None = None,
    ) -> list[str]:
        """The ids that erasing one of these, or (with none) everything, would take."""
        if [entry_id, key, subject, conversation_id].count(None) < 3:
            raise InvalidEntry(
                "entry_id", "give one of entry_id, key, subject and conversation_id, not several."
            )
        if entry_id is not None:
            return self._with_related(entry_id, fields.flag("whole_class", whole_class))
        if conversation_id is not None:
            name = fields.plain("conversation_id", conversation_id)
            # Waiting turns are read first, so that one which is resolved meanwhile is not missed.
            waiting = turns.chosen(self._store, self._gate, lambda _, b: b.conversation_id == name)
            snapshot = Snapshot(self._store)
            said = [header.id for header in said_in(snapshot, conversation_id=name)]
            return [*self._visible(snapshot, said), *waiting]
        snapshot, terms = Snapshot(self._store), [documents.EVERYTHING]
        if key is not None:
            terms = [documents.key_term(clean_key(key))]
        elif subject is not None:
            names = names_of(snapshot, self._gate, fields.plain("subject", subject))
            terms = list(map(documents.subject_term, names))
        ids = self._visible(snapshot, [documents.id_of(d) for d in every(snapshot, {"e": terms})])
        return ids if subject is None else related.first_wordings(snapshot, self._gate, ids)

    def person_preview(self, name: str, *, aliases: Sequence[str] = ()) -> PersonPreview:
        """What `erase_person` would do, and other spellings that may be the same person's."""
        return finding.preview(self._store, self._gate, checked_names(name, aliases))

    def erasures(
        self, *, after: int = 0, limit: int | None = None, newest_first: bool = False
    ) -> list[ErasureReceipt]:
        """The receipts as they stand now, oldest first, without the first `after` of them.

        A journal with tags lists those that were asked for through the same tags.
        """
        rows = ledger.rows(self.agent_id, readers_of(self._store, self.tags))
        rows = rows.order_by("-pk" if fields.flag("newest_first", newest_first) else "pk")
        start = fields.whole("after", after)
        stop = None if limit is None else start + fields.whole("limit", limit)
        return as_they_stand(self._store, rows[start:stop])

    def erasure(
        self, receipt_id: str | None = None, *, idempotency_key: str | None = None
    ) -> ErasureReceipt | None:
        """One receipt as it stands now, by its id or its request's key. None if there is none."""
        readers = readers_of(self._store, self.tags)
        if idempotency_key is not None:
            key = fields.plain("idempotency_key", idempotency_key)
            receipt_id = id_for(self._store, readers, key)
        rows = ledger.rows(self.agent_id, readers)
        named = rows.filter(receipt_id=fields.plain("receipt_id", receipt_id))
        return next(iter(as_they_stand(self._store, named)), None)

    aerase = async_version(erase, uses_orm=True)
    aerase_key = async_version(erase_key, uses_orm=True)
    aerase_subject = async_version(erase_subject, uses_orm=True)
    aerase_person = async_version(erase_person, uses_orm=True)
    aerase_conversation = async_version(erase_conversation, uses_orm=True)
    aerase_all = async_version(erase_all, uses_orm=True)
    aerasures = async_version(erasures, uses_orm=True)
    aerasure = async_version(erasure, uses_orm=True)
    aerasure_preview = async_version(erasure_preview)
    aperson_preview = async_version(person_preview)

    def _with_related(self, entry_id: object, whole_class: bool) -> list[str]:
        snapshot = Snapshot(self._store)
        header = self._find(snapshot, "entry_id", entry_id)
        if header.kind != kinds.ASSERT:
            return [header.id]
        if whole_class:
            return related.whole_class(snapshot, self._gate, header.id)
        return related.first_wordings(snapshot, self._gate, [header.id])

    def _visible(self, snapshot: Snapshot, ids: list[str]) -> list[str]:
        if not self._gate:
            return ids
        snapshot.load_bodies(ids)
        return [i for i in ids if admits(self._gate, snapshot.body(i))]

    def _erasure_request(self, kind: Kind, what: object, by: object, key: object) -> Request:
        return Request(self._store, kind, self._note(by=by), self._gate, _key(key, what))

    def _erase(
        self, kind: Kind, what: object, by: object, key: object, find: Callable[[], list[str]]
    ) -> ErasureReceipt:
        request = self._erasure_request(kind, what, by, key)
        return request.earlier() or request.erase(find())


def _key(idempotency_key: object, what: object) -> tuple[str, ...]:
    if idempotency_key is None:
        return ()
    return fields.plain("idempotency_key", idempotency_key), repr(what)
