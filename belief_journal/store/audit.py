"""Audits what filing.lua derives from an entry: its copies, its document and its postings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from belief_journal.core import kinds
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import Header
from belief_journal.search import documents
from belief_journal.store import search
from belief_journal.store.journal import Store, WriteStep, run_step
from belief_journal.store.keys import Key
from belief_journal.store.layout import DAMAGE, decode_header, headers_in
from belief_journal.store.server import Script
from belief_journal.store.snapshot import Snapshot

Fault = tuple[str, str, Sequence[WriteStep]]
"""What is wrong, with which entry, and the steps that mend it."""

REBUILT = frozenset({"headers", "documents", "stray postings"})
"""The faults that are mended by deriving everything from the log again."""

_POSTED = Script("posted", keys=Key.blocks.value, flags="no-writes", uses=("postings",))
_PAGE = 1000
_KEY_LENGTH = documents.SORT_KEY.stop


def misfiled(
    snapshot: Snapshot, after: int, count: int, headers: Sequence[Header]
) -> Iterator[Fault]:
    """Headers that lack a copy, or of which only a copy is left."""
    store = snapshot.store
    ids = list({entry_id for header in headers for entry_id in (header.id, *header.under)})
    found = store.read("HMGET", Key.headers, *ids) if ids else []
    records = dict(zip(ids, found, strict=True))
    first = after - snapshot.cut
    rows = dict(enumerate(store.command("LRANGE", Key.log, first, first + count - 1), after + 1))
    for header in headers:
        row = rows.pop(header.seq, b"")
        copied = all(row in (records[i] or b"") for i in (header.id, *header.under))
        if not copied or not _is_scheduled(store, header):
            yield "headers", header.id, ()
    for seq in rows:
        copy = next(_copies(store, seq), None)
        steps = [run_step("LSET", Key.log, seq - 1 - snapshot.cut, copy)] if copy else []
        yield "log rows", f"number {seq}", steps


def misindexed(
    snapshot: Snapshot, wanted: Mapping[Header, tuple[int, int, bytes] | None]
) -> Iterator[Fault]:
    """`wanted` has each claim's end, state and terms, or None if it must have no document."""
    store, now = snapshot.store, snapshot.state.now
    sort_keys = [documents.sort_key_of(header) for header in wanted]
    stored = store.read("HMGET", Key.documents, *sort_keys) if sort_keys else []
    postings = [posting for document in stored for posting in _postings(document)]
    pages = (postings[start : start + _PAGE] for start in range(0, len(postings), _PAGE))
    lacking = {posting for page in pages for posting in store.run(_POSTED, *page)}
    for (header, listing), document in zip(wanted.items(), stored, strict=True):
        if listing is None:
            if document:
                yield "documents", header.id, ()
            continue
        end, state, terms = listing
        whole = document and document[documents.ID.start :] == header.id.encode() + terms
        if not whole or lacking & _postings(document):
            yield "documents", header.id, ()
        elif _ends_wrongly(document, header, end, now):
            shown = state if end <= now else documents.LIVE
            yield "ends of documents", header.id, [search.end_document(header.id, shown, end)]


def _ends_wrongly(document: bytes, header: Header, end: int, now: int) -> bool:
    """It may end late, by the moment that its write took. Early would hide a live claim."""
    never_ended = not any(document[documents.SINCE])
    return (
        document[documents.END] < documents.sortable(end)
        or (document[documents.STATE] != documents.LIVE and end > now)
        or (never_ended and end < header.end)
    )


def strays(store: Store) -> Iterator[Fault]:
    """Postings that no document has. They would keep words of an erased claim."""
    for page in _scan(store, "HSCAN", Key.postings):
        odd = _odd(store, {(name, keys): (name, keys[4:]) for name, keys in page})
        # A list that a write has changed meanwhile proves nothing.
        for (name, keys), seq in odd:
            if store.read("HGET", Key.postings, name) == keys:
                yield "stray postings", f"number {seq}", ()
    for page in _scan(store, "ZSCAN", Key.blocks):
        cuts = ((block, block.find(b"\0") + 2) for block, _ in page)
        for block, seq in _odd(store, {block: (block[:at], block[at:]) for block, at in cuts}):
            if store.read("ZSCORE", Key.blocks, block) is not None:
                yield "stray postings", f"number {seq}", ()


def _odd(store: Store, lists: Mapping[Any, tuple[bytes, bytes]]) -> Iterator[tuple[Any, int]]:
    """The lists, given by name and sort keys, that have a key which they should not; its seq."""
    found = [
        (stored, name, keys[at : at + _KEY_LENGTH])
        for stored, (name, keys) in lists.items()
        for at in range(0, len(keys), _KEY_LENGTH)
    ]
    for start in range(0, len(found), _PAGE):
        page = found[start : start + _PAGE]
        held = store.read("HMGET", Key.documents, *(key for _, _, key in page))
        for (stored, name, key), document in zip(page, held, strict=True):
            if name + key not in _postings(document):
                yield stored, int.from_bytes(key[documents.SEQ], "big")


def _postings(document: bytes | None) -> set[bytes]:
    """Each is the name of a list and then the document's sort key."""
    if not document or len(document) <= documents.TERMS:
        return set()
    live = document[documents.STATE] == documents.LIVE
    suffix = (b"\0h" if live else b"\0c") + document[documents.SORT_KEY]
    terms = document[documents.TERMS + 1 : document.rfind(b"\n")]
    return {term + suffix for term in terms.split(b"\n\t")}


def _is_scheduled(store: Store, header: Header) -> bool:
    ahead = [t for t in (header.start, header.end) if header.recorded < t < FOREVER]
    if header.kind != kinds.ASSERT or not ahead:
        return True
    members = (documents.sortable(instant) + header.id.encode() for instant in ahead)
    return None not in store.read("ZMSCORE", Key.schedule, *members)


def _copies(store: Store, seq: int) -> Iterator[bytes]:
    """The header with a seq, from any record that has a copy."""
    opening = seq.to_bytes(4, "big")
    for page in _scan(store, "HSCAN", Key.headers):
        for _, record in page:
            if opening in record:
                with suppress(*DAMAGE):
                    yield from (row for row in headers_in(record) if decode_header(row).seq == seq)


def _scan(store: Store, command: str, key: Key) -> Iterator[list[tuple[bytes, bytes]]]:
    cursor = None
    while cursor != b"0":
        cursor, flat = store.read(command, key, cursor or 0, "COUNT", _PAGE // 5)
        yield list(zip(flat[::2], flat[1::2], strict=True))
