"""The methods of `Journal.beliefs`, which write and read keyed beliefs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Unpack

from msgspec.structs import replace

from belief_journal import conf
from belief_journal.beliefs import records, timeline
from belief_journal.beliefs.values import (
    Belief,
    BeliefPolicy,
    Record,
    Resolution,
    SupersedeMatching,
    Written,
)
from belief_journal.beliefs.versions import changes_seen
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import admits, writer_of
from belief_journal.core.stored import BLANK, Body, unpack
from belief_journal.core.view import View
from belief_journal.exceptions import (
    IdempotencyConflict,
    InvalidEntry,
    MemoryConflictError,
    MemoryContradictionError,
)
from belief_journal.inputs import fields
from belief_journal.inputs.fields import clean_key
from belief_journal.inputs.instants import Instant, optional_instant
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reading.request import CONFIGURED, decay_for, preference
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot
from belief_journal.store.versions import live_version, live_versions
from belief_journal.writing.claims import KeptTags, OriginFields, refuse_unknown
from belief_journal.writing.draft import Draft
from belief_journal.writing.keyed import keyed_item

_SOURCE_FIELDS = frozenset(OriginFields.__annotations__)


@conf.from_settings
def configured_policy() -> BeliefPolicy:
    policy: BeliefPolicy = conf.instance("BELIEF_POLICY", conf.settings().BELIEF_POLICY)
    return policy or SupersedeMatching()


class Beliefs:
    def __init__(self, journal: JournalBase) -> None:
        self._journal = journal
        self._store = journal._store

    def supersede(
        self,
        key: str,
        value: Any,
        *,
        subject: str | None = None,
        predicate: Sequence[str] | None = None,
        expected_version: int | None = None,
        resolves: Sequence[str] | None = None,
        policy: BeliefPolicy | None = None,
        claim_type: str | None = None,
        source: str | None = None,
        reason: str | None = None,
        idempotency_key: str | None = None,
        **claim: Unpack[OriginFields],
    ) -> Written:
        """Writes a key's next version, and closes the one that it replaces when this one begins.

        Subject, predicate, type and tags that are not given are those of the record it follows,
        except for tags that a bound writer gave.
        `expected_version=0` says that the key must be new.
        """
        journal = self._journal
        refuse_unknown(claim, _SOURCE_FIELDS)
        # It is screened as it was written too, since some secrets are known by their case.
        key = fields.text("key", clean_key(fields.text("key", key, fields.MAX_NAME)))
        belief = {
            "key": key,
            "value": value,
            "subject": fields.optional("subject", subject),
            "predicate": None if predicate is None else fields.names("predicate", predicate),
            "source": fields.optional("source", source, fields.MAX_TEXT),
        }
        named = fields.names("resolves", resolves, stored=False)
        note = journal._note(reason, claim.get("by"))
        if policy is not None and (isinstance(policy, type) or not hasattr(policy, "resolve")):
            raise InvalidEntry("policy", "must be an object with resolve(existing, incoming).")
        if expected_version is not None:
            fields.whole("expected_version", expected_version)
        times = [optional_instant(name, claim.get(name)) for name in ("valid_from", "captured_at")]

        readers = Body(tags=() if journal.tags else fields.names("tags", claim.get("tags")))
        drafted: list[Record] = []

        def follows(draft: Draft, entry_id: str) -> bool:
            """What a bound writer gave a key is not copied into a record for other readers."""
            return not readers.tags or admits(writer_of(draft.body(entry_id) or BLANK), readers)

        def build(draft: Draft) -> None:
            version = live_version(self._store, key)
            seen = self._version(draft.snapshot, key, version)
            if expected_version is not None and expected_version != seen:
                raise MemoryConflictError(key, expected_version, seen)
            view = View(draft.fold, draft.now, preference(), journal._gate)
            start = min([draft.now, *(time for time in times if time is not None)])
            others = timeline.neighbours(draft, view, key, start)
            visible = records.prevailing(view, [n for n in others if follows(draft, n.header.id)])
            begun = [node for node in visible if node.header.start <= draft.now]
            last = [draft.body(node.header.id) for node in begun[-1:] or visible[:1]]
            kept = _kept(last[0]) if last and last[0] else {"predicate": ()}
            own = {**belief, **claim, "claim_type": claim_type}
            own |= {name: old for name, old in kept.items() if own.get(name) is None}
            given = {name: own.pop(name) for name in own.keys() - belief.keys()}
            item = keyed_item(draft, version, own, given, journal._gate)
            drafted[:] = [
                timeline.insert(
                    draft, view, item, others, named, policy or configured_policy(), note
                )
            ]

        request = (belief, claim, claim_type, expected_version, named, reason)
        return self._written(journal._write(idempotency_key, *request).transact([], build), drafted)

    upsert = supersede
    """The same call: it makes a key that is new, and supersedes one that is not."""

    def belief(
        self,
        key: str,
        *,
        as_of: Instant | None = None,
        known_at: Instant | None = None,
        now: Instant | None = None,
        decay: Any = CONFIGURED,
    ) -> Belief:
        """All that there is to say of a key. A branch is reported, not raised."""
        key = clean_key(key)
        # Read first, so that the version is never newer than the records that come with it.
        version = live_version(self._store, key)
        snapshot = Snapshot(self._store)
        view = self._journal._view(snapshot, as_of, known_at)
        version = self._version(snapshot, key, version)
        return _belief(view, records.live(snapshot, view, key), version, decay, now)

    def profile(
        self,
        key: str,
        *,
        as_of: Instant | None = None,
        known_at: Instant | None = None,
        now: Instant | None = None,
        decay: Any = CONFIGURED,
    ) -> Record | None:
        """The one live record, or None. Raises `MemoryContradictionError` on a branch."""
        held = self.belief(key, as_of=as_of, known_at=known_at, now=now, decay=decay)
        if held.contradiction:
            ids = ", ".join(record.id for record in held.contradiction.holds)
            raise MemoryContradictionError(
                f"{key!r} has several live records ({ids}). Write one with resolves= to settle it.",
                held.contradiction,
            )
        return held.record

    def current(
        self,
        *,
        as_of: Instant | None = None,
        known_at: Instant | None = None,
        now: Instant | None = None,
        decay: Any = CONFIGURED,
    ) -> dict[str, Belief]:
        """Every key that has a live record."""
        versions = live_versions(self._store)
        snapshot = Snapshot(self._store)
        view = self._journal._view(snapshot, as_of, known_at)
        found = sorted(records.live(snapshot, view, None), key=lambda record: record.key)
        return {
            key: _belief(
                view, list(together), self._version(snapshot, key, versions.get(key, 0)), decay, now
            )
            for key, together in groupby(found, key=lambda record: record.key)
        }

    def history(self, key: str | None = None, *, known_at: Instant | None = None) -> list[Record]:
        """Every version of one key, or of all, oldest first. Only erasure removes one."""
        snapshot = Snapshot(self._store)
        view = self._journal._view(snapshot, None, known_at)
        term = documents.key_term(None if key is None else clean_key(key))
        found = list(every(snapshot, {"k": [term]}))[::-1]
        return records.records(snapshot, view, records.nodes_of(snapshot, view, found))

    asupersede = async_version(supersede)
    aupsert = async_version(supersede)
    abelief = async_version(belief)
    aprofile = async_version(profile)
    acurrent = async_version(current)
    ahistory = async_version(history)

    def _version(self, snapshot: Snapshot, key: str, stored: int) -> int:
        gate = self._journal._gate
        return len(changes_seen(snapshot, gate, key)) if gate else stored

    def _written(self, entries: Sequence[Entry], drafted: Sequence[Record]) -> Written:
        """The write as it stood when it landed, whatever has followed."""
        new, *notes = entries
        snapshot = Snapshot(self._store, entries[-1].seq)
        snapshot.load([new.id])
        view = View(Fold(snapshot), snapshot.state.now, preference(), self._journal._gate)

        def found(ids: Sequence[str | None]) -> list[Record]:
            return records.records(
                snapshot, view, [node for i in ids if (node := view.fold.node(i))]
            )

        closed = found([n.target for n in notes if n.kind == kinds.SUPERSEDE and n.other == new.id])
        beside = found([note.other for note in notes if note.kind == kinds.DISJOIN])
        # An erasure may have taken the record since it landed.
        own = found([new.id]) or [
            replace(r, entry=new, recorded_at=new.recorded_at) for r in drafted
        ]
        if not own:
            raise IdempotencyConflict("idempotency_key", "what it wrote has been erased.")
        together = [*beside, *own]
        return Written(
            record=together[-1],
            superseded=closed[-1] if closed else None,
            resolution=Resolution.BRANCH if beside else Resolution.SUPERSEDE,
            contradiction=records.contradiction(together) if len(together) > 1 else None,
        )


def _kept(body: Body) -> dict[str, Any]:
    belief = unpack(body.detail)
    return {
        "subject": belief["subject"],
        "predicate": belief["predicate"],
        "claim_type": body.claim_type,
        # Or a bound writer could read every later value of a key by writing it first.
        "tags": None if writer_of(body) else KeptTags(body.tags),
    }


def _belief(view: View, live: list[Record], version: int, decay: object, now: object) -> Belief:
    policies, instant = decay_for(decay), optional_instant("now", now)
    weighed = (view.weight(r.id, policies, view.at if instant is None else instant) for r in live)
    weights = [1.0 if weight is None else weight for weight in weighed]
    recalled = [record for record, weight in zip(live, weights, strict=True) if weight]
    # A branch stays one however faint a side has grown: decay must not settle it.
    branch = len(live) > 1 and bool(recalled)
    return Belief(
        record=recalled[0] if recalled and not branch else None,
        version=max([version, *(record.version for record in live)]),
        contradiction=records.contradiction(live) if branch else None,
        decayed=tuple(record for record in live if record not in recalled),
        weight=max(weights, default=1.0),
    )
