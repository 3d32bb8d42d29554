"""A key's versions as a reader with tags counts them: only the changes that it can see."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from belief_journal.core import kinds
from belief_journal.core.gate import Gate, admits, can_see
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot

_CHANGES = (kinds.SUPERSEDE, kinds.RETRACT, kinds.MERGE, kinds.DISJOIN, kinds.SETTLE)
_counted: WeakKeyDictionary[Snapshot, dict[tuple[Gate, str], list[int]]] = WeakKeyDictionary()


def changes_seen(snapshot: Snapshot, gate: Gate, key: str) -> list[int]:
    """The seq at which each of those writes began, in order. It reads the key's whole history."""
    counted = _counted.setdefault(snapshot, {})
    if (gate, key) not in counted:
        tags = [documents.tag_term(tag) for tag in gate[0].tags]
        found = every(snapshot, {"k": [documents.key_term(key)], "t": tags})
        snapshot.load(ids := [documents.id_of(document) for document in found])
        filed = [snapshot.headers(i) for i in ids if admits(gate, snapshot.body(i))]
        notes = [(h[0], note) for h in filed for note in h[1:] if note.kind in _CHANGES]
        snapshot.load_bodies(i for _, note in notes for i in (note.id, *note.under))
        counted[gate, key] = sorted(
            {headers[0].seq for headers in filed if headers}
            | {
                note.seq - note.lag
                for record, note in notes
                if can_see(gate, snapshot, note)
                or (note.kind == kinds.SUPERSEDE and note.target == record.id)
            }
        )
    return counted[gate, key]
