"""Finds a key's records, and reads them off the fold."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from belief_journal.beliefs.values import Contradiction, Record
from belief_journal.beliefs.versions import changes_seen
from belief_journal.core.classes import Node
from belief_journal.core.gate import hidden_from_writers
from belief_journal.core.spans import FOREVER, to_end
from belief_journal.core.stored import BLANK, to_entry, unpack
from belief_journal.core.view import View
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot


def candidates(
    snapshot: Snapshot, key: str | None, at: int, known_at: int
) -> list[documents.Document]:
    """The documents of a key, or of all, that may hold at an instant or later, oldest first."""
    known = min(known_at, snapshot.state.now)
    instants = documents.sortable(at), documents.sortable(known)
    found = every(snapshot, {"k": [documents.key_term(key)]}, min(at, known))
    return [document for document in found if not documents.is_spent(document, *instants)][::-1]


def nodes_of(snapshot: Snapshot, view: View, found: Iterable[documents.Document]) -> list[Node]:
    ids = [documents.id_of(document) for document in found]
    snapshot.load(ids)
    return [node for node in map(view.fold.node, ids) if node and not node.erased]


def holds(view: View, node: Node) -> bool:
    return node in view.fold.holding(view.fold.class_of(node.header.id), view.at, view.prefer)


def live(snapshot: Snapshot, view: View, key: str | None) -> list[Record]:
    """The records that hold in a view, oldest first."""
    begun = documents.sortable(view.at)
    found = candidates(snapshot, key, view.at, view.fold.known_at)
    nodes = nodes_of(
        snapshot, view, (document for document in found if document[documents.START] <= begun)
    )
    return records(snapshot, view, prevailing(view, [node for node in nodes if holds(view, node)]))


def prevailing(view: View, nodes: Sequence[Node]) -> list[Node]:
    """The visible records, without those written blind to another, which go to review instead.

    Of two that were each written blind to the other, the first prevails.
    """
    bodies = {n: view.fold.source.body(n.header.id) or BLANK for n in nodes if view.sees(n)}
    by_key: dict[str, list[Node]] = {}
    for node, body in bodies.items():
        by_key.setdefault(unpack(body.detail).get("key", ""), []).append(node)

    def is_blind(node: Node, other: Node) -> bool:
        return other is not node and hidden_from_writers([bodies[node]], [bodies[other]])

    def yields(node: Node, other: Node) -> bool:
        later = node.header.seq > other.header.seq
        return is_blind(node, other) and (later or not is_blind(other, node))

    return [
        node
        for own in by_key.values()
        for node in [n for n in own if not any(yields(n, other) for other in own)] or own
    ]


def records(snapshot: Snapshot, view: View, nodes: Iterable[Node]) -> list[Record]:
    """Those that the reader may see."""
    source = view.fold.source
    return [
        record(snapshot, view, node)
        for node in nodes
        if view.sees(node) and source.body(node.header.id)
    ]


def record(snapshot: Snapshot, view: View, node: Node) -> Record:
    header = node.header
    body = view.fold.source.body(header.id) or BLANK
    entry, version = to_entry(header, body), unpack(body.detail)["version"]
    if view.gate:
        version = 1 + bisect_left(
            changes_seen(snapshot, view.gate, entry.detail["key"]), header.seq
        )
    closures = [
        c for c in view.fold.class_of(header.id).closures.get(header.id, ()) if c.until == FOREVER
    ]
    ending = min(closures, key=lambda closure: closure.at, default=None)
    hidden = ending and view.gate and not view.sees(view.fold.node(ending.winner))
    return Record(
        id=header.id,
        key=entry.detail["key"],
        value=entry.detail["value"],
        version=version,
        subject=entry.detail["subject"],
        predicate=tuple(entry.detail["predicate"]),
        valid_from=entry.valid_from,
        valid_to=to_end(min(header.end, max(ending.at, header.start)) if ending else header.end),
        recorded_at=entry.recorded_at,
        superseded_by=ending.winner if ending and not hidden else None,
        retracted=node.retracted,
        confidence=entry.confidence,
        source=entry.detail["source"],
        speaker=entry.speaker,
        turn_id=entry.turn_id,
        entry=entry,
    )


def contradiction(together: Sequence[Record]) -> Contradiction:
    return Contradiction(key=together[0].key, subject=together[0].subject, holds=tuple(together))
