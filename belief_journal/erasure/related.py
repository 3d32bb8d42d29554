"""The other claims that hold what an erased one says."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from belief_journal.core.classes import Node
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, admits
from belief_journal.core.stored import ANSWERED, Body
from belief_journal.language.text import normalize, wording
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot


def first_wordings(snapshot: Snapshot, gate: Gate, ids: Iterable[str]) -> list[str]:
    """These entries, and each as it stood before its question was answered."""
    return _reach(snapshot, gate, ids, _unanswered)


def restatements(snapshot: Snapshot, gate: Gate, ids: Iterable[str]) -> list[str]:
    """As `first_wordings`, with all that was merged with any of them, dead or alive."""
    return _reach(snapshot, gate, ids, _merged)


def whole_class(snapshot: Snapshot, gate: Gate, entry_id: str) -> list[str]:
    """As `restatements`, with their answers and the same words where no merge joins them yet."""
    searched: set[tuple[str, frozenset[str]]] = set()

    def onward(fold: Fold, node: Node) -> Iterator[str]:
        yield from _merged(fold, node)
        yield from (edge.other for edge in node.edges if edge.rule == ANSWERED and edge.other)
        body = snapshot.body(node.header.id)
        if body and admits(gate, body) and (said := _said(body)) not in searched:
            searched.add(said)
            found = every(snapshot, {"w": [documents.wording_term(body.statement)]})
            snapshot.load(ids := [documents.id_of(document) for document in found])
            yield from (i for i in ids if (twin := snapshot.body(i)) and _said(twin) == said)

    return _reach(snapshot, gate, [entry_id], onward)


def _said(body: Body) -> tuple[str, frozenset[str]]:
    return wording(body.statement), frozenset(map(normalize, body.subjects))


def _unanswered(fold: Fold, node: Node) -> Iterator[str]:
    """If the answer was retracted, the first wording is a claim in its own right again."""
    for edge in () if node.retracted else node.edges:
        if edge.rule == ANSWERED and edge.other == node.header.id and edge.target:
            yield edge.target


def _merged(fold: Fold, node: Node) -> Iterator[str]:
    yield from _unanswered(fold, node)
    family = fold.family(node.header.id)
    # Its first member names the rest, so that a large class is walked once.
    yield from (member.header.id for member in (family if node is family[0] else family[:1]))


def _reach(
    snapshot: Snapshot,
    gate: Gate,
    ids: Iterable[str],
    onward: Callable[[Fold, Node], Iterable[str]],
) -> list[str]:
    fold, queue = Fold(snapshot), list(dict.fromkeys(ids))
    snapshot.load(queue)
    given, seen = set(queue), set(queue)
    for entry_id in queue:
        for other in onward(fold, node) if (node := fold.node(entry_id)) else ():
            if other not in seen:
                seen.add(other)
                queue.append(other)
    snapshot.load_bodies(queue)
    return [i for i in queue if i in given or admits(gate, snapshot.body(i))]
