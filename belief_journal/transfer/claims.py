"""Imports claims. A claim's id comes from its row's content, so no row lands twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec

from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.journal import Journal
from belief_journal.language.text import normalize
from belief_journal.store.journal import AlreadyWritten, Item, Store
from belief_journal.store.snapshot import Snapshot
from belief_journal.transfer.loading import ROWS_PER_WRITE, Done, Job, Row
from belief_journal.writing.claims import claim_item, new_ids

Reader = Callable[[dict[str, Any]], Iterable[dict[str, Any]]]
"""Gives the claims of a row, each with the `agent_id` of its journal."""


class ClaimLoader:
    def __init__(self, job: Job, read: Reader) -> None:
        self.job, self._read = job, read
        job.scratch.execute("CREATE TABLE said (digest PRIMARY KEY, times) WITHOUT ROWID")

    def check(self, values: dict[str, Any]) -> list[tuple[Store, Item]]:
        checked = []
        for claim in self._read(values):
            store = Journal(claim.pop("agent_id"))._store
            checked.append((store, claim_item("", claim, now=store.now())))
            if (named := claim.get("claim_type")) and normalize(named) not in CLAIM_TYPES:
                types = ", ".join(CLAIM_TYPES)
                self.job.warn(f"claim_type: {named[:40]!r} is read as note. Types: {types}.")
        return checked

    def check_whole(self) -> None:
        """Each row stands alone."""

    def write(self, rows: Iterable[Row]) -> Iterator[Done]:
        remaining = iter(rows)
        while chunk := list(islice(remaining, ROWS_PER_WRITE)):
            by_agent = defaultdict[str, list[Item]](list)
            checked = [claim for row in chunk for claim in self.check(row.values)]
            for store, item in checked:
                by_agent[store.agent_id].append(self._identified(store.agent_id, item))
            added = sum(
                _add_missing(Store(name), items[start : start + ROWS_PER_WRITE])
                for name, items in by_agent.items()
                for start in range(0, len(items), ROWS_PER_WRITE)
            )
            yield Done(chunk[-1].location, len(chunk), added, len(checked) - added)

    def _identified(self, agent_id: str, item: Item) -> Item:
        """A row that repeats an earlier one is a claim of its own: Oslo, Lima, Oslo again."""
        digest = item.digest(agent_id)
        [(times,)] = self.job.scratch.execute(
            "INSERT INTO said VALUES (?, 1) "
            "ON CONFLICT (digest) DO UPDATE SET times = times + 1 RETURNING times",
            (digest,),
        )
        entry_id = next(new_ids((agent_id, "", "import"), f"{digest}:{times}"))
        return item._replace(header=msgspec.structs.replace(item.header, id=entry_id))


def plain_claim(job: Job, row: dict[str, Any]) -> list[dict[str, Any]]:
    return [row | {"agent_id": job.journal(row.get("agent_id")).agent_id}]


def _add_missing(store: Store, items: Sequence[Item]) -> int:
    """One that was erased since still has its id, so it does not come back."""
    while True:
        snapshot = Snapshot(store)
        snapshot.load(item.header.id for item in items)
        missing = [item for item in items if not snapshot.headers(item.header.id)]
        try:
            return len(store.write(missing)) if missing else 0
        except AlreadyWritten:
            continue  # Its reply was lost, or the same file is being imported elsewhere.
