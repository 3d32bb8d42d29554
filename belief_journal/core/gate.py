"""The reader gate: which claims a reader with tags may see."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from belief_journal.core.fold import EntrySource
from belief_journal.core.stored import Body, Header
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


def can_see(gate: Gate, source: EntrySource, header: Header) -> bool:
    """An annotation shows if all of its claims do, and no other reader's tags are on it."""
    if not gate:
        return True
    body = source.body(header.id)
    if not header.under:
        return admits(gate, body)
    own = body is not None and (not body.tags or admits(gate, body))
    return own and all(admits(gate, source.body(claim_id)) for claim_id in header.under)
