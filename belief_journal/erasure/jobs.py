"""One request to erase, as Redis notes it until it is done and the ledger keeps it for good."""

from __future__ import annotations

from typing import Literal

import msgspec

from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import ID_LENGTH
from belief_journal.erasure.redaction import Redaction

Kind = Literal["entry", "class", "key", "subject", "person", "conversation", "journal", "retention"]


class Job(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """It holds ids, places and counts, and nothing of what was erased."""

    id: str
    kind: Kind
    by: str | None = None
    readers: str = ""
    """A keyed hash of the tags that it was asked through."""
    asked: str = ""
    """A few keyed bits of the request, to tell a retry from another use of its key."""
    stamp: int = 0
    """When it was asked for. It rises with each job of a journal."""
    epoch: int = 0
    through: int = FOREVER
    """Nothing that was recorded after this instant is its to erase."""
    entry_ids: tuple[str, ...] | None = ()
    """None for the whole journal."""
    redactions: tuple[Redaction, ...] = ()
    entries: int = 0
    annotations: int = 0


encode = msgspec.json.encode


def decode(job_id: str, stored: bytes) -> Job:
    if stored.startswith(b"{"):
        return msgspec.json.decode(stored, type=Job)
    # Format 1 noted the ids alone.
    ids = tuple(stored[at : at + ID_LENGTH].decode() for at in range(0, len(stored), ID_LENGTH))
    return Job(id=job_id, kind="entry", entry_ids=ids, entries=len(ids))
