"""The end of an erasure: the index is cleared, and the caller is told what went."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

import msgspec
from django.db import Error as DatabaseError

from belief_journal import index
from belief_journal.core.spans import to_datetime
from belief_journal.store.journal import LeaseLost, Store
from belief_journal.store.lease import Lease

logger = logging.getLogger("belief_journal")


class ErasureReceipt(msgspec.Struct, frozen=True, kw_only=True):
    """What one call erased. It holds no content. A repeated call counts nothing."""

    agent_id: str
    erased_at: datetime
    entries: int
    annotations: int
    entry_ids: tuple[str, ...] | None
    """None if the whole journal was erased."""
    index_cleared: bool
    """False if a worker holds the journal or the database is down. A worker then finishes it."""


def receipt_for(store: Store, erased: Iterable[str] | None, counts: Counter[str]) -> ErasureReceipt:
    """Clears the index too, if it can."""
    return ErasureReceipt(
        agent_id=store.agent_id,
        erased_at=to_datetime(store.now()),
        entries=counts["entries"],
        annotations=counts["annotations"],
        entry_ids=None if erased is None else tuple(erased),
        index_cleared=_clear_index(store),
    )


def _clear_index(store: Store) -> bool:
    lease = Lease.acquire(store)
    if lease is None:
        return False
    try:
        index.follow(lease)
    except (DatabaseError, LeaseLost) as error:
        logger.warning("The index of %r awaits an erasure (%s).", store.agent_id, type(error))
        return False
    finally:
        lease.hand_back()
    return True
