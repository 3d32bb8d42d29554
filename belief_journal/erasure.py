"""The methods of `Journal` that erase. Ids, times and edges stay; everything else goes for good."""

from __future__ import annotations

import logging
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

import msgspec
from django.db import Error as DatabaseError

from belief_journal import signals
from belief_journal.beliefs.door import clean_key
from belief_journal.capture.door import Capturing
from belief_journal.core import cards, kinds
from belief_journal.core.fold import Fold
from belief_journal.core.gate import admits
from belief_journal.core.spans import to_datetime
from belief_journal.core.stored import KEYED, Body, Head, unpack
from belief_journal.door import Write, twin
from belief_journal.exceptions import InvalidEntry
from belief_journal.reconciliation import index
from belief_journal.store import retries
from belief_journal.store.journal import LeaseLost, expect_step, run_step
from belief_journal.store.keys import Key
from belief_journal.store.lease import Lease
from belief_journal.store.search import every, propose
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing import fields
from belief_journal.writing.draft import Draft
from belief_journal.writing.keyed import live_version

logger = logging.getLogger("belief_journal")

_ENTRIES_A_WRITE = 40
_ID = 20
_DERIVED = (Key.cards, Key.postings, Key.vectors, Key.versions, Key.disputes, Key.retries)


class ErasureReceipt(msgspec.Struct, frozen=True, kw_only=True):
    """What one call erased. It holds no content. A repeated call counts nothing."""

    agent_id: str
    erased_at: datetime
    entries: int
    annotations: int
    entry_ids: tuple[str, ...] | None
    """None if the whole journal was erased."""
    index_cleared: bool
    """False if a worker holds the journal or the database is down. A worker then finishes it."""


class Erasing(Capturing):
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
        waiting = self._before_erasing(fields.plain("subject", subject))
        return self._erase([*self.erasure_preview(subject=subject), *waiting], by)

    def erase_all(self, *, by: str | None = None) -> ErasureReceipt:
        """Erases the journal. Through a journal with tags, only what those tags can see."""
        if self._gate:
            return self._erase([*self.erasure_preview(), *self._before_erasing(None)], by)
        note, counts = self._note(by=by), Counter[str]()

        def build(draft: Draft) -> None:
            counts["entries"] = propose(draft.snapshot, {}, few=1).total
            bodies = self._store.command("HLEN", Key.content)
            repeat = (
                draft.snapshot.state.position <= draft.erased_through + 1 and not counts["entries"]
            )
            counts["annotations"] = 0 if repeat else max(bodies - counts["entries"], 0)
            if draft.snapshot.state.position:
                erasure = draft.annotate(kinds.ERASE, None, note, rule="everything")
                # UNLINK frees memory in the background, so any size takes the same short time.
                gone = (Key.content, *_DERIVED, Key.turns, Key.erasures)
                draft.steps += [("floor",), *(run_step("UNLINK", key) for key in gone)]
                kept = msgspec.msgpack.encode(note)
                draft.steps.append(run_step("HSET", Key.content, erasure.id, kept))

        if Write(self, None).transact([], build, when_full=True):
            self._announce_erasure(None)
        return self._receipt(None, counts)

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
        snapshot, term = Snapshot(self._store), cards.EVERYTHING
        if key is not None:
            term = cards.key_term(clean_key(key))
        elif subject is not None:
            term = cards.subject_term(fields.plain("subject", subject))
        return self._visible(snapshot, [cards.id_of(c) for c in every(snapshot, {"e": [term]})])

    aerase = twin(erase, uses_orm=True)
    aerase_key = twin(erase_key, uses_orm=True)
    aerase_subject = twin(erase_subject, uses_orm=True)
    aerase_all = twin(erase_all, uses_orm=True)
    aerasure_preview = twin(erasure_preview)

    def _entry_and_class(self, entry_id: object, whole_class: object) -> list[str]:
        snapshot = Snapshot(self._store)
        head = self._find(snapshot, "entry_id", entry_id)
        if not fields.flag("whole_class", whole_class) or head.kind != kinds.ASSERT:
            return [head.id]
        # Also those that were retracted, or that a closure set apart: they say it too.
        return self._visible(snapshot, [node.head.id for node in Fold(snapshot).family(head.id)])

    def _visible(self, snapshot: Snapshot, ids: list[str]) -> list[str]:
        if not self._gate:
            return ids
        snapshot.load_bodies(ids)
        return [i for i in ids if admits(self._gate, snapshot.body(i))]

    def _erase(self, ids: Sequence[str], by: object) -> ErasureReceipt:
        note, job = self._note(by=by), None
        if len(ids) > _ENTRIES_A_WRITE:
            # It takes several writes, so it is noted first for a worker to finish after a crash.
            job, second = secrets.token_hex(8), self._store.server.second()
            steps = [
                run_step("HSET", Key.erasures, job, "".join(ids)),
                run_step("ZADD", Key.due, "LT", second, self.agent_id),
            ]
            self._store.write([], steps, when_full=True)
        erased, counts = self._erase_in_writes(ids, note, job)
        return self._receipt(erased, counts)

    def _finish_erasures(self) -> None:
        for job, packed in self._store.command("HGETALL", Key.erasures).items():
            ids = [packed[i : i + _ID].decode() for i in range(0, len(packed), _ID)]
            self._erase_in_writes(ids, Body(), job)

    def _erase_in_writes(
        self, ids: Sequence[str], note: Body, job: object
    ) -> tuple[list[str], Counter[str]]:
        erased, totals = [], Counter[str]()
        for start in range(0, len(ids), _ENTRIES_A_WRITE):
            part, counts = ids[start : start + _ENTRIES_A_WRITE], Counter[str]()
            build = _Eraser(part, note, counts)
            done = [e.target for e in Write(self, None).transact(part, build, when_full=True)]
            if targets := [target for target in done if target]:
                self._announce_erasure(tuple(targets))
                erased += targets
                totals += counts
        if job:
            self._store.write([], [run_step("HDEL", Key.erasures, job)], when_full=True)
        return erased, totals

    def _announce_erasure(self, entry_ids: tuple[str, ...] | None) -> None:
        signals.entries_erased.send_robust(
            signals.SENDER, agent_id=self.agent_id, entry_ids=entry_ids
        )

    def _receipt(self, erased: Iterable[str] | None, counts: Counter[str]) -> ErasureReceipt:
        return ErasureReceipt(
            agent_id=self.agent_id,
            erased_at=to_datetime(self._store.now()),
            entries=counts["entries"],
            annotations=counts["annotations"],
            entry_ids=None if erased is None else tuple(erased),
            index_cleared=self._clear_index(),
        )

    def _clear_index(self) -> bool:
        lease = Lease.acquire(self._store)
        if lease is None:
            return False
        try:
            index.follow(lease)
        except (DatabaseError, LeaseLost) as error:
            logger.warning("The index of %r awaits an erasure (%s).", self.agent_id, type(error))
            return False
        finally:
            lease.hand_back()
        return True


class _Eraser:
    """Builds the write that erases some entries, and counts what it takes."""

    def __init__(self, ids: Sequence[str], note: Body, counts: Counter[str]) -> None:
        self.ids, self.note, self.counts = ids, note, counts

    def __call__(self, draft: Draft) -> None:
        doomed = [head for i in self.ids if (head := _unerased(draft, i))]
        filed = {
            other.id
            for head in doomed
            for other in draft.heads(head.id)[1:]
            if other.kind != kinds.ERASE
        }
        draft.snapshot.load_bodies(filed)
        self.counts["entries"] = len(doomed)
        self.counts["annotations"] = sum(draft.body(i) is not None for i in filed)
        _forget_emptied_keys(draft, doomed)
        for head in doomed:
            draft.annotate(kinds.ERASE, head, self.note)
            draft.steps += [("unlist", head.id, Key.vectors.value), retries.done(head.id)]
            if head.kind == kinds.TURN:
                draft.steps.append(run_step("ZREM", Key.turns, head.id))
        gone = [*(head.id for head in doomed), *filed]
        for start in range(0, len(gone), 1000):
            draft.steps.append(run_step("HDEL", Key.content, *gone[start : start + 1000]))


def _unerased(draft: Draft, entry_id: str) -> Head | None:
    node = draft.fold.node(entry_id)
    if node is None or node.erased:
        return None
    damaged = draft.body(entry_id) is None and entry_id in draft.snapshot.damaged
    return node.head if damaged or draft.body(entry_id) else None


def _forget_emptied_keys(draft: Draft, doomed: Sequence[Head]) -> None:
    """A key's name goes with its last record."""
    bodies = (draft.body(h.id) for h in doomed if h.origin == KEYED and h.kind == kinds.ASSERT)
    for key, count in Counter(unpack(body.detail)["key"] for body in bodies if body).items():
        version, term = live_version(draft.snapshot.store, key), cards.key_term(key)
        draft.steps.append(expect_step(Key.versions, key, version))
        if propose(draft.snapshot, {"k": [term]}, few=1).counts[term] == count:
            draft.steps.append(run_step("HDEL", Key.versions, key))
