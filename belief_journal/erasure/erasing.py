"""The writes that carry out a job. Each is safe to repeat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from belief_journal import signals
from belief_journal.capture.fingerprints import fingerprints_of
from belief_journal.core import kinds
from belief_journal.core.classes import Node
from belief_journal.core.fold import EntrySource
from belief_journal.core.stored import KEYED, Body, Header, unpack
from belief_journal.erasure.jobs import Job
from belief_journal.erasure.redaction import Redaction, redacted, version_of
from belief_journal.search import documents
from belief_journal.store import bodies, erasures, meta, retries, turns, versions
from belief_journal.store.journal import Store
from belief_journal.store.search import propose
from belief_journal.store.snapshot import Snapshot
from belief_journal.store.versions import live_version
from belief_journal.writing.draft import Draft
from belief_journal.writing.write import Write

_ENTRIES_PER_WRITE = 40
_LOG_PAGE = 1000


def carry_out(store: Store, job: Job, note: Body) -> None:
    ids = _begun_by(store, job.through, note) if job.entry_ids is None else job.entry_ids
    for start in range(0, len(job.redactions), _ENTRIES_PER_WRITE):
        cuts = job.redactions[start : start + _ENTRIES_PER_WRITE]
        build = partial(_redact, cuts, job.through, note)
        Write(store).transact([each.entry_id for each in cuts], build, when_full=True)
    for start in range(0, len(ids), _ENTRIES_PER_WRITE):
        part = ids[start : start + _ENTRIES_PER_WRITE]
        build = partial(_erase, part, job.through, note)
        written = Write(store).transact(part, build, when_full=True)
        if targets := tuple(entry.target for entry in written if entry.target):
            announce(store, targets)


def erase_everything(draft: Draft, note: Body) -> None:
    """One write, whatever the journal's size."""
    erasure = draft.annotate(kinds.ERASE, None, note, rule="everything")
    draft.steps += [*erasures.everything(), bodies.put(erasure.id, note)]


def announce(store: Store, entry_ids: tuple[str, ...] | None) -> None:
    signals.entries_erased.send_robust(signals.SENDER, agent_id=store.agent_id, entry_ids=entry_ids)


def unerased(snapshot: Snapshot, source: EntrySource, ids: Sequence[str]) -> Iterator[Header]:
    for headers in filter(None, map(source.headers, ids)):
        header = headers[0]
        has_text = source.body(header.id) is not None or header.id in snapshot.damaged
        if has_text and not Node(headers, source.erased_through).erased:
            yield header


def annotations_of(source: EntrySource, doomed: Sequence[Header]) -> dict[str, Header]:
    """Those that go with some entries. Who made an erasure stays on record."""
    filed = (other for header in doomed for other in source.headers(header.id)[1:])
    return {other.id: other for other in filed if other.kind != kinds.ERASE}


def _begun_by(store: Store, through: int, note: Body) -> list[str]:
    """Erases a journal again as it was at an instant. Returns what must go one by one."""

    def build(draft: Draft) -> None:
        state = draft.snapshot.state
        if state.last <= through:
            draft.steps.append(meta.expect_position(state.position))
            erase_everything(draft, note)

    if Write(store).transact([], build, when_full=True):
        announce(store, None)
    # It has been written to since it was restored, and that must stay.
    state, ids = Snapshot(store).state, list[str]()
    for after in range(state.erased_through, state.position, _LOG_PAGE):
        page = Snapshot(store).log(after, _LOG_PAGE)
        ids += (h.id for h in page if h.recorded <= through and h.target is None)
        if page and page[-1].recorded > through:
            break
    return ids


def _erase(ids: Sequence[str], through: int, note: Body, draft: Draft) -> None:
    doomed = [h for h in unerased(draft.snapshot, draft, ids) if h.recorded <= through]
    filed = annotations_of(draft, doomed)
    _forget_emptied_keys(draft, doomed)
    claims = {h.id: draft.body(h.id) for h in doomed if h.kind == kinds.ASSERT}
    for header in doomed:
        draft.annotate(kinds.ERASE, header, note)
        draft.steps += [erasures.remove_from_search(header.id), retries.done(header.id)]
        if header.kind == kinds.TURN:
            draft.steps.append(turns.remove(header.id))
        elif body := claims.get(header.id):
            marks = fingerprints_of(draft.snapshot.store, body)
            draft.steps.append(erasures.keep_fingerprints(marks))
    draft.steps += bodies.delete([*(header.id for header in doomed), *filed])


def _redact(redactions: Sequence[Redaction], through: int, note: Body, draft: Draft) -> None:
    for cuts in redactions:
        headers, old = draft.headers(cuts.entry_id), draft.body(cuts.entry_id)
        if old is None or headers[0].recorded > through or version_of(old) != cuts.version:
            continue
        header, new = headers[0], redacted(old, cuts)
        draft.annotate(kinds.REDACTED, header, note)
        draft.steps += [bodies.expect(header.id, old), bodies.put(header.id, new)]
        if header.kind == kinds.ASSERT:
            draft.steps.append(erasures.replace_terms(header.id, documents.terms_of(header, new)))
        if new.statement != old.statement:
            draft.steps.append(erasures.remove_vector(documents.sort_key_of(header)))


def _forget_emptied_keys(draft: Draft, doomed: Sequence[Header]) -> None:
    """A key's name goes with its last record."""
    keyed = (draft.body(h.id) for h in doomed if h.origin == KEYED and h.kind == kinds.ASSERT)
    for key, count in Counter(unpack(body.detail)["key"] for body in keyed if body).items():
        version, term = live_version(draft.snapshot.store, key), documents.key_term(key)
        draft.steps.append(versions.expect(key, version))
        if propose(draft.snapshot, {"k": [term]}, few=1).counts[term] == count:
            draft.steps.append(versions.forget(key))
