"""Claims' embeddings, by sort key. Erasing a claim deletes its field; erasing a journal, the key.

The hash also lists the sort keys of its last few saves, so that a copy can be kept up to date for
the cost of what changed. Those fields have shorter names than a sort key.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from belief_journal.search.documents import SORT_KEY
from belief_journal.store.journal import Store
from belief_journal.store.keys import Key
from belief_journal.store.server import Script

_EMBED = Script("embed", keys=Key.vectors.value)
_EMBEDDED = Script("embedded", keys=Key.vectors.value, flags="no-writes")
_SAVES_REMEMBERED = 64
_PAGE = 1000


class Version(NamedTuple):
    """A save. Its random token tells it from the same number before an erasure or a restore."""

    number: int = 0
    token: bytes = b""


class Changes(NamedTuple):
    version: Version
    total: int
    saved: dict[bytes, bytes] | None
    """None if they are no longer known, so that everything must be read again."""


def save(store: Store, vectors: Mapping[bytes, bytes], through: bytes = b"") -> None:
    pairs = [part for pair in vectors.items() for part in pair]
    token = secrets.token_bytes(8)
    store.run(_EMBED, Key.vectors.value, _SAVES_REMEMBERED, token, through, *pairs)


def through(store: Store) -> bytes:
    """What the last save that gave one said of its progress."""
    return store.command("HGET", Key.vectors, "through") or b""


def since(store: Store, known: Version) -> Changes:
    number, token, total, *rest = store.run(_EMBEDDED, Key.vectors.value, _SAVES_REMEMBERED, *known)
    saved = dict(zip(rest[0][::2], rest[0][1::2], strict=True)) if rest else None
    return Changes(Version(number, token), total, saved)


def pages(store: Store) -> Iterator[dict[bytes, bytes]]:
    """Every vector, without holding Redis up for more than a page."""
    cursor = None
    while cursor != 0:
        cursor, page = store.command("HSCAN", Key.vectors, cursor or 0, "COUNT", _PAGE)
        yield {
            sort_key: vector for sort_key, vector in page.items() if len(sort_key) == SORT_KEY.stop
        }
