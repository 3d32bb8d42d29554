"""Tells a journal that Redis has lost from one that was never written."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from typing import Any, Protocol

from belief_journal.exceptions import JournalLost
from belief_journal.store.keys import Key

was_indexed: Callable[[str], bool] | None = None
"""Whether the index knows an agent id. The app sets it, since the tables stand above the store."""

_SHARED = (Key.due, Key.agents)


class Store(Protocol):
    """What is needed here of the store, which uses this module."""

    agent_id: str
    restoring: bool

    def command(self, name: str, key: Key, *arguments: Any) -> Any: ...


def refuse_if_lost(store: Store) -> None:
    """For a journal that was found empty."""
    if store.restoring or was_indexed is None or not was_indexed(store.agent_id):
        return
    # Its first entry may have been written and indexed since it was found empty.
    if not store.command("HEXISTS", Key.meta, "seq"):
        raise error_for(store)


def error_for(store: Store) -> JournalLost:
    name = shlex.quote(store.agent_id)
    if can_be_repaired(store):
        return JournalLost(
            f"Redis has lost an index of the journal {store.agent_id!r}, but none of its entries. "
            f"Run: manage.py belief_verify --repair {name}"
        )
    return JournalLost(
        f"Redis has lost the journal {store.agent_id!r}: it was flushed, evicted or never copied "
        f"here. Restore it, or start it afresh with: manage.py belief_accept_loss {name}"
    )


def can_be_repaired(store: Store) -> bool:
    """Whether all is there that cannot be derived."""
    kept = all(store.command("EXISTS", key) for key in (Key.log, Key.content))
    return kept and bool(store.command("HEXISTS", Key.meta, "seq"))


def allow_repair(store: Store) -> None:
    """The next write notes anew which keys the journal has."""
    store.command("HDEL", Key.meta, "keys")


def delete_remains(store: Store) -> None:
    for key in Key:
        if key in _SHARED:
            store.command("ZREM", key, store.agent_id)
        else:
            store.command("UNLINK", key)
