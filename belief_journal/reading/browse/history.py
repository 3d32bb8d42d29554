"""A page of a journal's history: its log, or the claims that the postings find."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from belief_journal.core import kinds
from belief_journal.core.spans import DAWN, FOREVER
from belief_journal.core.stored import BLANK, Head
from belief_journal.language.text import normalize
from belief_journal.reading.browse.browser import BOOKKEEPING, Browser
from belief_journal.reading.history import positions_at
from belief_journal.search import cards
from belief_journal.store.search import propose
from belief_journal.store.snapshot import Snapshot

ANY_KIND = "*"
_LOG_STRIDES = (500, 10_000, 25_000, 25_000)
_CARDS_A_PAGE = 2000
_BODIES_A_PAGE = 2000
_CLAIMS_A_PAGE = 400


@dataclass(frozen=True, kw_only=True)
class Filter:
    terms: Sequence[str] = ()
    """A claim must have every one. See `core.cards`."""
    kind: str = ""
    """One kind, `ANY_KIND`, or blank for all but the bookkeeping."""
    speaker: str = ""
    """Who said it, or who did it."""
    recorded: tuple[int, int] = (DAWN, FOREVER)
    began: tuple[int, int] = (DAWN, FOREVER)

    @property
    def finds_claims(self) -> bool:
        """Then the page is of claims, ordered by when they became true."""
        return bool(self.terms) or self.began != (DAWN, FOREVER)


class Found(NamedTuple):
    heads: list[Head]
    cursor: bytes
    """Where to go on from, or empty. A page may be short if its bounded search ran out first."""
    total: int | None = None
    """How many claims have the rarest term."""


def page(browser: Browser, wanted: Filter, cursor: bytes, size: int) -> Found:
    """Newest first. The browser has read ahead for what is found."""
    seqs = _seqs_between(browser.snapshot, *wanted.recorded)
    found = (_claims if wanted.finds_claims else _log)(browser, wanted, seqs, cursor, size)
    browser.open(head.id for head in found.heads)
    return found


def _seqs_between(snapshot: Snapshot, since: int, until: int) -> range:
    before, last = positions_at(snapshot, [since - 1, until - 1])
    return range(before + 1, last + 1)


def _log(browser: Browser, wanted: Filter, seqs: range, cursor: bytes, size: int) -> Found:
    low, high = seqs.start - 1, seqs.stop - 1
    if cursor:
        high = min(high, int.from_bytes(cursor, "big") - 1)
    room = _BODIES_A_PAGE if wanted.speaker else size + 1
    heads: list[Head] = []
    for stride in _LOG_STRIDES:
        if high <= low or len(heads) >= room:
            break
        count = min(stride, high - low)
        high -= count
        heads += [h for h in reversed(browser.snapshot.log(high, count)) if _is_kind(h, wanted)]
    if len(heads) > room:
        heads, high = heads[:room], heads[room - 1].seq - 1
    spoken = set(_said_by(browser, wanted, [head.id for head in heads]))
    heads = [head for head in heads if head.id in spoken]
    if len(heads) > size:
        heads, high = heads[:size], heads[size].seq
    return Found(heads, (high + 1).to_bytes(5, "big") if high > low else b"")


def _claims(browser: Browser, wanted: Filter, seqs: range, cursor: bytes, size: int) -> Found:
    snapshot, terms = browser.snapshot, wanted.terms or [cards.EVERYTHING]
    by_kind = wanted.kind not in ("", ANY_KIND, kinds.ASSERT)
    counts = propose(snapshot, {"a": terms}, few=1).counts
    rarest = min(terms, key=counts.__getitem__)
    sifted = len(terms) > 1 or wanted.speaker or by_kind or wanted.recorded != (DAWN, FOREVER)
    bottom, top = map(cards.sortable, wanted.began)
    top = min(top, cursor or top)
    few = _CARDS_A_PAGE if sifted else size + 1
    pull = propose(snapshot, {"a": [rarest]}, few=few, pivot=top, ceiling=top, earliest=DAWN)
    reach = pull.frontier if pull.frontier > bottom else b""
    needles = [cards.needle(term) for term in terms]
    matches = {
        cards.id_of(card): card
        for card in sorted(pull.cards, reverse=True)
        if max(reach, bottom) <= card < top and int.from_bytes(card[cards.SEQ], "big") in seqs
        if all(cards.has(card, needle) for needle in needles)
    }

    def at_most(ids: list[str], room: int) -> list[str]:
        nonlocal reach
        if len(ids) > room:
            reach = matches[ids[room - 1]][cards.PLACE]
        return ids[:room]

    ids = _said_by(browser, wanted, at_most(list(matches), _BODIES_A_PAGE))
    if by_kind:
        snapshot.load(ids := at_most(ids, _CLAIMS_A_PAGE))
        ids = [i for i in ids if any(head.kind == wanted.kind for head in snapshot.heads(i))]
    snapshot.load(ids := at_most(ids, size))
    return Found([head for i in ids if (head := browser.head(i))], reach, counts[rarest])


def _is_kind(head: Head, wanted: Filter) -> bool:
    return wanted.kind in (head.kind, ANY_KIND) if wanted.kind else head.kind not in BOOKKEEPING


def _said_by(browser: Browser, wanted: Filter, ids: list[str]) -> list[str]:
    if not wanted.speaker:
        return ids
    browser.snapshot.load_bodies(ids)
    name, bodies = normalize(wanted.speaker), {i: browser.snapshot.body(i) or BLANK for i in ids}
    return [
        i
        for i, body in bodies.items()
        if name in (normalize(body.speaker or ""), normalize(body.by or ""))
    ]
