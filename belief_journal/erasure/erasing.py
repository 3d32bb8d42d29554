"""The writes that erase some entries, or a whole journal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from belief_journal import signals
from belief_journal.capture.fingerprints import fingerprints_of
from belief_journal.core import kinds
from belief_journal.core.gate import Gate, can_see
from belief_journal.core.stored import KEYED, Body, Header, unpack
from belief_journal.search import documents
from belief_journal.store import bodies, erasures, retries, turns, versions
from belief_journal.store.journal import Store
from belief_journal.store.search import propose
from belief_journal.store.versions import live_version
from belief_journal.writing.draft import Draft
from belief_journal.writing.write import Write

_ENTRIES_PER_WRITE = 40


def erase_entries(
    store: Store, ids: Sequence[str], note: Body, gate: Gate = ()
) -> tuple[list[str], Counter[str]]:
    """Returns the ids that were not erased already, and how many entries and annotations went.

    It counts only the annotations that the `gate` shows.
    """
    # If it takes several writes, it is noted first for a worker to finish after a crash.
    job = erasures.begin(store, ids) if len(ids) > _ENTRIES_PER_WRITE else None
    return _erase_in_writes(store, ids, note, job, gate)


def erase_everything(store: Store, note: Body) -> Counter[str]:
    """One write, whatever the journal's size. Returns how many entries and annotations went."""
    counts = Counter[str]()

    def build(draft: Draft) -> None:
        counts["entries"] = propose(draft.snapshot, {}, few=1).total
        stored, position = bodies.count(store), draft.snapshot.state.position
        repeat = position <= draft.erased_through + 1 and not counts["entries"]
        counts["annotations"] = 0 if repeat else max(stored - counts["entries"], 0)
        if position:
            erasure = draft.annotate(kinds.ERASE, None, note, rule="everything")
            draft.steps += [*erasures.everything(), bodies.put(erasure.id, note)]

    if Write(store).transact([], build, when_full=True):
        _announce(store, None)
    return counts


def finish_erasures(store: Store) -> None:
    """Completes those that a crash cut short."""
    for job, ids in erasures.unfinished(store).items():
        _erase_in_writes(store, ids, Body(), job)


def _erase_in_writes(
    store: Store, ids: Sequence[str], note: Body, job: str | None, gate: Gate = ()
) -> tuple[list[str], Counter[str]]:
    erased, totals = [], Counter[str]()
    for start in range(0, len(ids), _ENTRIES_PER_WRITE):
        part, counts = ids[start : start + _ENTRIES_PER_WRITE], Counter[str]()
        build = _Eraser(part, note, counts, gate)
        done = [e.target for e in Write(store).transact(part, build, when_full=True)]
        if targets := [target for target in done if target]:
            _announce(store, tuple(targets))
            erased += targets
            totals += counts
    if job:
        erasures.finish(store, job)
    return erased, totals


def _announce(store: Store, entry_ids: tuple[str, ...] | None) -> None:
    signals.entries_erased.send_robust(signals.SENDER, agent_id=store.agent_id, entry_ids=entry_ids)


class _Eraser:
    """Builds the write that erases some entries, and counts what it takes."""

    def __init__(self, ids: Sequence[str], note: Body, counts: Counter[str], gate: Gate) -> None:
        self.ids, self.note, self.counts, self.gate = ids, note, counts, gate

    def __call__(self, draft: Draft) -> None:
        doomed = [header for i in self.ids if (header := _unerased(draft, i))]
        filed = {
            other.id: other
            for header in doomed
            for other in draft.headers(header.id)[1:]
            if other.kind != kinds.ERASE
        }
        draft.snapshot.load_bodies(filed)
        self.counts["entries"] = len(doomed)
        self.counts["annotations"] = sum(
            draft.body(i) is not None and can_see(self.gate, draft, other)
            for i, other in filed.items()
        )
        _forget_emptied_keys(draft, doomed)
        claims = {h.id: draft.body(h.id) for h in doomed if h.kind == kinds.ASSERT}
        for header in doomed:
            draft.annotate(kinds.ERASE, header, self.note)
            draft.steps += [erasures.remove_from_search(header.id), retries.done(header.id)]
            if header.kind == kinds.TURN:
                draft.steps.append(turns.remove(header.id))
            elif body := claims.get(header.id):
                marks = fingerprints_of(draft.snapshot.store, body)
                draft.steps.append(erasures.keep_fingerprints(marks))
        draft.steps += bodies.delete([*(header.id for header in doomed), *filed])


def _unerased(draft: Draft, entry_id: str) -> Header | None:
    node = draft.fold.node(entry_id)
    if node is None or node.erased:
        return None
    damaged = draft.body(entry_id) is None and entry_id in draft.snapshot.damaged
    return node.header if damaged or draft.body(entry_id) else None


def _forget_emptied_keys(draft: Draft, doomed: Sequence[Header]) -> None:
    """A key's name goes with its last record."""
    keyed = (draft.body(h.id) for h in doomed if h.origin == KEYED and h.kind == kinds.ASSERT)
    for key, count in Counter(unpack(body.detail)["key"] for body in keyed if body).items():
        version, term = live_version(draft.snapshot.store, key), documents.key_term(key)
        draft.steps.append(versions.expect(key, version))
        if propose(draft.snapshot, {"k": [term]}, few=1).counts[term] == count:
            draft.steps.append(versions.forget(key))
