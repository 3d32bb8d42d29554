"""Fits a new record into its key's timeline."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.beliefs import records
from belief_journal.beliefs.values import BeliefPolicy, Record, Resolution
from belief_journal.core import kinds
from belief_journal.core.classes import Node
from belief_journal.core.spans import around, intersect, subtract
from belief_journal.core.stored import BRANCH, KEYED, Body
from belief_journal.core.view import View
from belief_journal.exceptions import InvalidEntry, MemoryContradictionError
from belief_journal.search import documents
from belief_journal.store.journal import Item, Raced
from belief_journal.writing.draft import Draft

_NEW_VERSION = "new-version"


def neighbours(draft: Draft, view: View, key: str, start: int) -> list[Node]:
    """The key's records that hold at an instant or later, oldest first."""
    snapshot = draft.snapshot
    found = records.candidates(snapshot, key, start, draft.now)
    if any(
        int.from_bytes(document[documents.SEQ], "big") > snapshot.state.position
        for document in found
    ):
        raise Raced
    return [node for node in records.nodes_of(snapshot, view, found) if not node.retracted]


def insert(
    draft: Draft,
    view: View,
    item: Item,
    others: Sequence[Node],
    resolves: Sequence[str],
    policy: BeliefPolicy,
    note: Body,
) -> Record:
    """Adds a record, closes what it replaces, ends it where a later one begins, marks branches."""
    fold = draft.fold
    held = {node.header.id: fold.class_of(node.header.id).held(node) for node in others}
    new = draft.add(item)
    incoming = records.record(draft.snapshot, view, Node([new], 0))
    left = [(new.start, new.end)]
    for entry_id in resolves:
        if not intersect(held.get(entry_id, []), left) or not view.sees(fold.node(entry_id)):
            raise InvalidEntry("resolves", f"{entry_id[:40]!r} is not a live record of this key.")

    branches = []
    for node in others:
        spans = held[node.header.id]
        named = node.header.id in resolves
        if not intersect(spans, left) and not named:
            continue
        resolution = Resolution.SUPERSEDE if named else Resolution.BRANCH
        if not named and view.sees(node):
            existing = records.record(draft.snapshot, view, node)
            resolution = Resolution(policy.resolve(existing, incoming))
            if resolution is Resolution.REJECT:
                raise MemoryContradictionError(
                    f"The policy rejected the write; record {existing.id} stands.",
                    records.contradiction([existing]),
                )
        if resolution is Resolution.BRANCH:
            branches.append(node)
        elif named or around(spans, new.start):
            draft.close(node.header, item, note, rule=_NEW_VERSION, origin=KEYED)
        else:
            ends = intersect(spans, left)[0][0]
            left = subtract(left, [(ends, new.end)])
            draft.annotate(
                kinds.SUPERSEDE, new, note,
                other=node.header.id, start=ends, rule=_NEW_VERSION, origin=KEYED,
            )  # fmt: skip
    for node in branches:
        if intersect(held[node.header.id], left):
            draft.annotate(
                kinds.DISJOIN, new, note, other=node.header.id, rule=BRANCH, origin=KEYED
            )
    return incoming
