"""A claim with its annotations, and a class of claims with the closures that end it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from belief_journal.core import kinds
from belief_journal.core.spans import FOREVER, Spans, subtract, union
from belief_journal.core.stored import KEYED, UNDONE, Header


class Node:
    """One entry, and which of the annotations filed under it still stand."""

    __slots__ = (
        "confirms", "edges", "erased", "header", "overruled", "pending", "retracted", "undone",
    )  # fmt: skip

    def __init__(self, headers: Sequence[Header], erased_through: int) -> None:
        self.header = headers[0]
        self.edges: list[Header] = []
        """Standing merges, supersessions and disjoins, at either end."""
        self.confirms: list[Header] = []
        self.undone: list[Header] = []
        self.overruled: list[Header] = []
        """The undone edges that a person decided against, and that no undo merely took back."""
        self.erased = self.header.seq <= erased_through
        pending = None
        void: dict[str | None, Header] = {}
        # Newest first, so that an undo is seen before what it undoes.
        for header in headers[:0:-1]:
            kind = header.kind
            if header.id in void:
                self.undone.append(header)
                if header.other and void[header.id].rule != UNDONE:
                    self.overruled.append(header)
            elif kind in (kinds.RETRACT, kinds.SETTLE):
                void[header.target] = header
            elif kind == kinds.CONFIRM:
                self.confirms.append(header)
            elif kind in (kinds.MERGE, kinds.SUPERSEDE, kinds.DISJOIN):
                self.edges.append(header)
            elif kind == kinds.ERASE and header.target == self.header.id:
                self.erased = True
            if pending is None and kind in (kinds.RECONCILED, kinds.REQUEUE):
                pending = kind == kinds.REQUEUE
        self.pending = pending is not False
        self.retracted = self.header.id in void

    @property
    def shown_as_pending(self) -> bool:
        """The reconciler has yet to see it, and could change it. It never changes a keyed one."""
        return self.pending and self.header.origin != KEYED and not (self.erased or self.retracted)


class Closure(NamedTuple):
    """A `supersede` in force. In a chain with a retracted link, the winner is a later one."""

    at: int
    until: int
    winner: str
    header: Header


class FoldedClass:
    """The entries that say the same thing and end together, ordered by when they began."""

    __slots__ = ("_claimed", "closures", "edges", "id", "members", "nodes")

    def __init__(self, nodes: list[Node], closures: dict[str, list[Closure]]) -> None:
        self.nodes = nodes
        self.closures = closures
        """By the id of each entry that they end."""
        self.members = [node for node in nodes if not (node.retracted or node.erased)]
        self._claimed: Spans | None = None
        if len(nodes) == 1:
            self.id, self.edges = nodes[0].header.id, nodes[0].edges
        else:
            self.id = min(nodes, key=lambda node: node.header.seq).header.id
            self.edges = list({edge.id: edge for node in nodes for edge in node.edges}.values())

    def held(self, node: Node) -> Spans:
        """When one entry holds, were its class never outvoted."""
        header = node.header
        whole = [(header.start, header.end)] if header.start < header.end else []
        closures = self.closures.get(header.id)
        return subtract(whole, ((c.at, c.until) for c in closures)) if closures else whole

    def cover(self, nodes: Iterable[Node]) -> Spans:
        return union(span for node in nodes for span in self.held(node))

    @property
    def claimed(self) -> Spans:
        """When the class holds or is outvoted."""
        if self._claimed is None:
            members = self.members
            self._claimed = self.held(members[0]) if len(members) == 1 else self.cover(members)
        return self._claimed


def divide(family: list[Node], closures: list[Closure]) -> list[FoldedClass]:
    """Applies closures to merged entries. Those that began after one carry on as a class apart."""
    family = sorted(family, key=lambda node: (node.header.start, node.header.seq))
    ended: dict[str, list[Closure]] = {}
    groups = [family]
    for closure in sorted(closures, key=lambda closure: (closure.at, closure.header.seq)):
        group, named = next(
            (group, node)
            for group in groups
            for node in group
            if node.header.id == closure.header.target
        )
        cut = max(closure.at, named.header.start)
        before: list[Node] = []
        after: list[Node] = []
        for node in group:
            if node.header.start <= cut and node.header.id != closure.winner:
                ended.setdefault(node.header.id, []).append(closure)
                before.append(node)
            else:
                after.append(node)
        if before and after and closure.until == FOREVER:
            group[:] = before
            groups.append(after)
    return [FoldedClass(group, ended) for group in groups]


class Standing(NamedTuple):
    """What a class has going for it when it meets another."""

    stated: bool
    confirmations: int
    latest: int
    """When its newest member began."""
    given: bool
    """Whether that beginning was given outright."""
    refreshed: int
    """When it was last said or confirmed."""


def standing(members: Sequence[Node], until: int = FOREVER) -> Standing:
    """Counts confirmations up to an instant. An inference adds none to what was stated."""
    newest = members[-1].header
    said = [node.header for node in members]
    stated = any(header.stated for header in said)
    said += [header for node in members for header in node.confirms if header.start <= until]
    votes = [header.start for header in said if header.stated or not stated]
    return Standing(stated, len(votes) - 1, newest.start, newest.given, max(votes))


def by_rank(members: Sequence[Node]) -> Sequence[Node]:
    """The best representative first: stated, then most confirmed, then latest."""
    if len(members) == 1:
        return members
    return sorted(
        members,
        key=lambda node: (
            node.header.stated,
            len(node.confirms),
            node.header.start,
            node.header.seq,
        ),
        reverse=True,
    )
