"""The methods of `Journal` that turn conversation into claims.

Storage that this stands on:

- A captured claim is `claim_item(id, fields, now=..., own_tags=self.tags, detail=pack(...))`, with
  `detail["resolution"] = {candidate_id, status, degraded, timezone, window_truncated, references}`.
  The index writes its `ResolutionRecord` from that. `Write(self, key, *request)` gives the ids,
  `.append(items, steps)` in one round trip, `.earlier()` for a repeat, and `.transact` for a draft.
- A waiting turn is an `Item(Head(0, 0, 0, id, kinds.TURN), Body(...))`, appended with the step
  `run_step("ZADD", Key.turns, order, id)`. Its claims are written by one draft that has read it
  (`draft.heads(id)`, so an erasure makes the commit race), with the steps `lease.step`,
  `run_step("HDEL", Key.content, id)` and `run_step("ZREM", Key.turns, id)`.
"""

from __future__ import annotations

from belief_journal.door import Door
from belief_journal.store.lease import Lease


class Capturing(Door):
    def _resolve_waiting(self, lease: Lease) -> int | None:
        """Resolves a bounded number of waiting turns, in order, under the worker's lease.

        Returns the epoch second at which to go on (now, if more are ready), or None if none wait.
        """
        return None

    def _before_erasing(self, subject: str | None) -> list[str]:
        """Deals with the waiting turns that this reader sees and that may be about a subject.

        With None, all of them. Returns the ids of those that are to be erased with it.
        """
        return []
