"""Claims' embeddings, by place. Erasing a claim deletes its field; erasing a journal, the key."""

from __future__ import annotations

from collections.abc import Mapping

from belief_journal.store.journal import Store
from belief_journal.store.keys import Key
from belief_journal.store.server import Script

_EMBED = Script("embed", keys=Key.vectors.value)


def save(store: Store, vectors: Mapping[bytes, bytes]) -> None:
    store.run(_EMBED, Key.vectors.value, *[part for pair in vectors.items() for part in pair])


def load(store: Store) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    cursor = None
    while cursor != 0:
        cursor, page = store.command("HSCAN", Key.vectors, cursor or 0, "COUNT", 1000)
        found |= page
    return found
