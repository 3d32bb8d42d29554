"""The lease that makes one worker at a time the reconciler of a journal."""

from __future__ import annotations

import secrets
import time
from dataclasses import dataclass

from belief_journal import signals
from belief_journal.exceptions import JournalUnavailable
from belief_journal.store.journal import LeaseLost, Store, WriteStep
from belief_journal.store.keys import Key
from belief_journal.store.server import Script

# Erasure needs the lease to clear the index, and must work on a full server.
_ACQUIRE = Script("acquire", keys=Key.meta.value, flags="allow-oom")
_RELEASE = Script("release", keys=Key.due.value, flags="allow-oom")


@dataclass(frozen=True)
class Lease:
    store: Store
    token: int
    """Rises with each holder. Redis and SQL both refuse a write that carries an older one."""
    slot_key: bytes

    @classmethod
    def acquire(cls, store: Store, token: int | None = None) -> Lease | None:
        length = round(store.server.settings.LEASE_SECONDS * 1_000_000)
        granted = store.run(_ACQUIRE, length, token or "", secrets.token_bytes(16))
        return cls(store, int(granted[0]), granted[1]) if granted else None

    @classmethod
    def wait_for(cls, store: Store) -> Lease:
        """Acquires the lease once its holder lets go of it."""
        deadline = time.monotonic() + 2 * store.server.settings.LEASE_SECONDS
        while (lease := cls.acquire(store)) is None:
            if time.monotonic() > deadline:
                raise JournalUnavailable(
                    "A worker has held this journal for two leases. Try later."
                )
            time.sleep(0.01)
        return lease

    @property
    def step(self) -> WriteStep:
        return ("lease", self.token)

    def renew(self) -> None:
        if Lease.acquire(self.store, self.token) is None:
            raise LeaseLost

    def release(self, done_through: int, retry_at: int | None) -> bool:
        """Returns whether there is more to do now. `retry_at` is in epoch seconds."""
        retry = "" if retry_at is None else retry_at
        return bool(self.store.run(_RELEASE, self.token, self.store.agent_id, done_through, retry))

    def hand_back(self) -> None:
        """Releases a lease that served the index alone, and wakes a worker for the rest."""
        if self.release(0, None):
            signals.work_waiting.send_robust(signals.SENDER, agent_id=self.store.agent_id)
