"""The reader gate: which claims a reader with tags may see, and a writer with tags may change."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from belief_journal.core import kinds
from belief_journal.core.classes import Node
from belief_journal.core.fold import EntrySource
from belief_journal.core.stored import BLANK, Body, Header, unpack
from belief_journal.core.turns import TAG_PREFIX
from belief_journal.language.text import normalize


class TagRule(NamedTuple):
    tags: tuple[str, ...]
    match: str
    """`any` or `all`."""

    def allows(self, tags: Iterable[str]) -> bool:
        wanted, present = set(map(normalize, self.tags)), set(map(normalize, tags))
        return wanted <= present if self.match == "all" else not wanted.isdisjoint(present)


Gate = tuple[TagRule, ...]
"""Every rule must allow a claim, so adding one can only narrow. No rules let everything by."""


def admits(gate: Gate, body: Body | None) -> bool:
    return body is not None and all(rule.allows(body.tags) for rule in gate)


def audience(tags: Iterable[str]) -> frozenset[str]:
    """The tags that say who may read a claim, without those that say how it was resolved."""
    return frozenset(tag for tag in map(normalize, tags) if not tag.startswith(TAG_PREFIX))


def writer_of(body: Body) -> Gate:
    """The gate of the journal that a claim was written through."""
    rules = unpack(body.detail).get("writer", ()) if b'"writer"' in body.detail else ()
    return tuple(TagRule(tuple(tags), match) for tags, match in rules)


def hidden_from_writers(own: Iterable[Body], others: Iterable[Body]) -> bool:
    """Whether any of some claims was written by a writer who may not see one of the others."""
    gates = {gate for body in own if (gate := writer_of(body))}
    return any(not admits(gate, other) for other in others for gate in gates)


def may_close(source: EntrySource, own: Sequence[Node], others: Sequence[Node]) -> bool:
    """Whether all who wrote or confirmed some claims may see the others."""
    ours, theirs = ([source.body(n.header.id) or BLANK for n in side] for side in (own, others))
    if len({audience(body.tags) for body in (*ours, *theirs)}) == 1:
        return True
    # A confirmation carries its writer's tags, but not how they match.
    voters = (source.body(header.id) or BLANK for node in own for header in node.confirms)
    rules = {TagRule(body.tags, "all") for body in voters if body.tags}
    return not hidden_from_writers(ours, theirs) and all(admits(tuple(rules), b) for b in theirs)


def can_see(gate: Gate, source: EntrySource, header: Header) -> bool:
    """An annotation shows if all of its claims do, and no other reader's tags are on it."""
    if not gate:
        return True
    if header.kind in (kinds.RECONCILED, kinds.REQUEUE, kinds.REDACTED):
        return False  # They tell what else a claim was compared with, or who else annotated it.
    body = source.body(header.id)
    if not header.under:
        return admits(gate, body)
    own = body is not None and (not body.tags or admits(gate, body))
    return own and all(admits(gate, source.body(claim_id)) for claim_id in header.under)
