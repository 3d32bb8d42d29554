"""Imports claims. A claim's id comes from its row's content, so no row lands twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from django.utils import timezone

from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.exceptions import InvalidEntry
from belief_journal.journal import Journal
from belief_journal.language.text import normalize
from belief_journal.store.journal import AlreadyWritten, Item, Store
from belief_journal.store.snapshot import Snapshot
from belief_journal.transfer.loading import ROWS_PER_WRITE, Done, Job, Row
from belief_journal.writing.claims import claim_item, new_ids

Reader = Callable[[dict[str, Any]], Iterable[dict[str, Any]]]
"""Gives the claims of a row, each with the `agent_id` of its journal."""
_Checked = list[tuple[Store, Item]]


class _Claim(NamedTuple):
    item: Item
    former_ids: list[str]


class ClaimLoader:
    def __init__(self, job: Job, read: Reader) -> None:
        self.job, self._read = job, read
        job.scratch.execute("CREATE TABLE said (digest PRIMARY KEY, times) WITHOUT ROWID")

    def check(self, values: dict[str, Any]) -> _Checked:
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
            by_agent = defaultdict[str, list[_Claim]](list)
            for row in chunk:
                for agent_id, claim in self._identified(row.values):
                    by_agent[agent_id].append(claim)
            added = sum(
                _add_missing(Store(name), claims[start : start + ROWS_PER_WRITE])
                for name, claims in by_agent.items()
                for start in range(0, len(claims), ROWS_PER_WRITE)
            )
            total = sum(map(len, by_agent.values()))
            yield Done(chunk[-1].location, len(chunk), added, total - added)

    def _identified(self, values: dict[str, Any]) -> Iterator[tuple[str, _Claim]]:
        """An id follows the times as they are written, whichever zone they are read in."""
        own = self.check(values)
        as_written = self._in_zone("UTC", values, own)
        by_default = self._in_zone(timezone.get_default_timezone_name(), values, own)
        for (store, item), (_, written), (_, default) in zip(
            own, as_written, by_default, strict=True
        ):
            name = store.agent_id
            header = msgspec.structs.replace(item.header, id=self._id(name, "row", written))
            # Format 1 made ids of the instants, so its rows are known only in their own zone.
            readings = {reading.digest(name): reading for reading in (item, default)}
            former = [self._id(name, "import", reading) for reading in readings.values()]
            yield name, _Claim(item._replace(header=header), former)

    def _in_zone(self, zone: str, values: dict[str, Any], own: _Checked) -> _Checked:
        with (
            timezone.override(zone),
            suppress(InvalidEntry),
        ):  # Its end may precede its start there.
            return own if zone == self.job.timezone else self.check(values)
        return own

    def _id(self, agent_id: str, scheme: str, item: Item) -> str:
        """A row that repeats an earlier one is a claim of its own: Oslo, Lima, Oslo again."""
        digest = item.digest(agent_id)
        [(times,)] = self.job.scratch.execute(
            "INSERT INTO said VALUES (?, 1) "
            "ON CONFLICT (digest) DO UPDATE SET times = times + 1 RETURNING times",
            (scheme + digest,),
        )
        return next(new_ids((agent_id, "", scheme), f"{digest}:{times}"))


def plain_claim(job: Job, row: dict[str, Any]) -> list[dict[str, Any]]:
    return [row | {"agent_id": job.journal(row.get("agent_id")).agent_id}]


def _add_missing(store: Store, claims: Sequence[_Claim]) -> int:
    """One that was erased since still has its id, so it does not come back."""
    while True:
        snapshot = Snapshot(store)
        known = [(item, [item.header.id, *former]) for item, former in claims]
        snapshot.load(entry_id for _, ids in known for entry_id in ids)
        missing = [item for item, ids in known if not any(map(snapshot.headers, ids))]
        try:
            return len(store.write(missing)) if missing else 0
        except AlreadyWritten:
            continue  # Its reply was lost, or the same file is being imported elsewhere.
