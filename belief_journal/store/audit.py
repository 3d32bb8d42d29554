"""Audits what write.lua derives from an entry: its links, its document and its postings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from belief_journal.core import kinds
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import Header
from belief_journal.search import documents
from belief_journal.store.journal import Store, WriteStep, link_mark, run_step
from belief_journal.store.keys import Key
from belief_journal.store.snapshot import Snapshot

Fault = tuple[str, str, Sequence[WriteStep]]
"""What is wrong, with which entry, and the steps that mend it."""

_PAGE = 1000


def unlinked(
    snapshot: Snapshot, after: int, count: int, headers: Sequence[Header]
) -> Iterator[Fault]:
    """Headers that are missing from the links, or that only the links still have."""
    store = snapshot.store
    rows = dict(enumerate(store.command("LRANGE", Key.log, after, after + count - 1), after + 1))
    wanted = {}
    for header in headers:
        number, row = header.seq.to_bytes(5, "big"), rows.pop(header.seq, b"")
        for entry_id, mark in ((header.id, "-"), *((i, link_mark(header)) for i in header.under)):
            wanted[entry_id.encode() + number + mark.encode() + row] = header.id
        if header.kind == kinds.ASSERT:
            ahead = (t for t in (header.start, header.end) if header.recorded < t < FOREVER)
            wanted |= {b"~" + documents.sortable(t) + header.id.encode(): header.id for t in ahead}
    for link in _absent(store, Key.links, list(wanted)):
        sort_key = link[:25]
        clear = run_step("ZREMRANGEBYLEX", Key.links, b"[" + sort_key, b"(" + sort_key + b"\xff")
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


def misindexed(
    snapshot: Snapshot, wanted: Mapping[Header, tuple[int, int, bytes] | None]
) -> Iterator[Fault]:
    """`wanted` has each claim's end, state and terms, or None if it must have no document."""
    store, now = snapshot.store, snapshot.state.now
    sort_keys = [documents.sort_key_of(header) for header in wanted]
    stored = store.command("HMGET", Key.documents, *sort_keys) if sort_keys else []
    lacking = set(
        _absent(store, Key.postings, [p for document in stored for p in _postings(document)])
    )
    for (header, listing), sort_key, document in zip(
        wanted.items(), sort_keys, stored, strict=True
    ):
        clear = [run_step("ZREM", Key.postings, posting) for posting in _postings(document)]
        if listing is None:
            if document:
                yield "documents", header.id, [*clear, run_step("HDEL", Key.documents, sort_key)]
            continue
        end, state, terms = listing
        tail = header.id.encode() + terms
        # A document may end late, by the moment that its write took. Early would hide a live claim.
        sound = (
            document
            and document[documents.ID.start :] == tail
            and document[documents.END] >= documents.sortable(end)
        )
        if (
            not sound
            or (document[documents.STATE] != documents.LIVE and end > now)
            or lacking & _postings(document)
        ):
            shown = bytes((state if end <= now else documents.LIVE,))
            fresh = sort_key + shown + documents.sortable(now) + documents.sortable(end) + tail
            post = [run_step("ZADD", Key.postings, 0, posting) for posting in _postings(fresh)]
            post.append(run_step("HSET", Key.meta, "cooled", now))
            yield (
                "documents",
                header.id,
                [*clear, run_step("HSET", Key.documents, sort_key, fresh), *post],
            )


def strays(store: Store) -> Iterator[Fault]:
    """Postings that no document has. They would keep words of an erased claim."""
    for page in _pages(store, Key.postings):
        stored = store.command("HMGET", Key.documents, *(posting[-13:] for posting in page))
        odd = [p for p, document in zip(page, stored, strict=True) if p not in _postings(document)]
        # One that a write has just moved is no longer there.
        for posting in set(odd) - set(_absent(store, Key.postings, odd)):
            seq = int.from_bytes(posting[-5:], "big")
            yield "stray postings", f"number {seq}", [run_step("ZREM", Key.postings, posting)]


def _postings(document: bytes | None) -> set[bytes]:
    if not document or len(document) <= documents.TERMS:
        return set()
    live = document[documents.STATE] == documents.LIVE
    suffix = (b"\0h" if live else b"\0c") + document[documents.SORT_KEY]
    return {term + suffix for term in document[documents.TERMS + 1 : -1].split(b"\n\t")}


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
