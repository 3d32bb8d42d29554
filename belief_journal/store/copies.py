"""Audits the copies that write.lua makes of an entry: its links, its card and its postings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from belief_journal.core import kinds
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import Head
from belief_journal.search import cards
from belief_journal.store.journal import Step, Store, link_mark, run_step
from belief_journal.store.keys import Key
from belief_journal.store.snapshot import Snapshot

Fault = tuple[str, str, Sequence[Step]]
"""What is wrong, with which entry, and the steps that mend it."""

_PAGE = 1000


def unlinked(snapshot: Snapshot, after: int, count: int, heads: Sequence[Head]) -> Iterator[Fault]:
    """Heads that are missing from the links, or that only the links still have."""
    store = snapshot.store
    rows = dict(enumerate(store.command("LRANGE", Key.log, after, after + count - 1), after + 1))
    wanted = {}
    for head in heads:
        number, row = head.seq.to_bytes(5, "big"), rows.pop(head.seq, b"")
        for entry_id, mark in ((head.id, "-"), *((i, link_mark(head)) for i in head.under)):
            wanted[entry_id.encode() + number + mark.encode() + row] = head.id
        if head.kind == kinds.ASSERT:
            ahead = (t for t in (head.start, head.end) if head.recorded < t < FOREVER)
            wanted |= {b"~" + cards.sortable(t) + head.id.encode(): head.id for t in ahead}
    for link in _absent(store, Key.links, list(wanted)):
        place = link[:25]
        clear = run_step("ZREMRANGEBYLEX", Key.links, b"[" + place, b"(" + place + b"\xff")
        yield "links", wanted[link], [clear, run_step("ZADD", Key.links, 0, link)]
    for seq in rows:
        number = seq.to_bytes(5, "big")
        links = (link for page in _pages(store, Key.links) for link in page)
        copy = next((link[26:] for link in links if link[20:25] == number), None)
        yield (
            "log rows",
            f"number {seq}",
            [run_step("LSET", Key.log, seq - 1, copy)] if copy else (),
        )


def miscarded(
    snapshot: Snapshot, wanted: Mapping[Head, tuple[int, int, bytes] | None]
) -> Iterator[Fault]:
    """`wanted` has each claim's end, state and terms, or None if it must have no card."""
    store, now = snapshot.store, snapshot.state.now
    places = [cards.place_of(head) for head in wanted]
    stored = store.command("HMGET", Key.cards, *places) if places else []
    lacking = set(_absent(store, Key.postings, [p for card in stored for p in _postings(card)]))
    for (head, listing), place, card in zip(wanted.items(), places, stored, strict=True):
        clear = [run_step("ZREM", Key.postings, posting) for posting in _postings(card)]
        if listing is None:
            if card:
                yield "cards", head.id, [*clear, run_step("HDEL", Key.cards, place)]
            continue
        end, state, terms = listing
        tail = head.id.encode() + terms
        # A card may end late, by the moment that its write took. Early would hide a live claim.
        sound = card and card[cards.ID.start :] == tail and card[cards.END] >= cards.sortable(end)
        if (
            not sound
            or (card[cards.STATE] != cards.LIVE and end > now)
            or lacking & _postings(card)
        ):
            shown = bytes((state if end <= now else cards.LIVE,))
            fresh = place + shown + cards.sortable(now) + cards.sortable(end) + tail
            post = [run_step("ZADD", Key.postings, 0, posting) for posting in _postings(fresh)]
            post.append(run_step("HSET", Key.meta, "cooled", now))
            yield "cards", head.id, [*clear, run_step("HSET", Key.cards, place, fresh), *post]


def strays(store: Store) -> Iterator[Fault]:
    """Postings that no card has. They would keep words of an erased claim."""
    for page in _pages(store, Key.postings):
        stored = store.command("HMGET", Key.cards, *(posting[-13:] for posting in page))
        odd = [p for p, card in zip(page, stored, strict=True) if p not in _postings(card)]
        # One that a write has just moved is no longer there.
        for posting in set(odd) - set(_absent(store, Key.postings, odd)):
            seq = int.from_bytes(posting[-5:], "big")
            yield "stray postings", f"number {seq}", [run_step("ZREM", Key.postings, posting)]


def _postings(card: bytes | None) -> set[bytes]:
    if not card or len(card) <= cards.TERMS:
        return set()
    shelf = (b"\0h" if card[cards.STATE] == cards.LIVE else b"\0c") + card[cards.PLACE]
    return {term + shelf for term in card[cards.TERMS + 1 : -1].split(b"\n\t")}


def _absent(store: Store, key: Key, members: Sequence[bytes]) -> Iterator[bytes]:
    for start in range(0, len(members), _PAGE):
        page = members[start : start + _PAGE]
        scores = store.command("ZMSCORE", key, *page)
        yield from (member for member, score in zip(page, scores, strict=True) if score is None)


def _pages(store: Store, key: Key) -> Iterator[list[bytes]]:
    start = b"-"
    while page := store.command("ZRANGEBYLEX", key, start, "+", "LIMIT", 0, _PAGE):
        yield page
        start = b"(" + page[-1]
