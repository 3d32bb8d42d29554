"""Restores an exported journal with the same ids, seqs and times. No provider is asked."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec

from belief_journal.core import kinds
from belief_journal.exceptions import InvalidEntry, JournalUnavailable
from belief_journal.journal import Journal
from belief_journal.search import documents
from belief_journal.store import meta, retries, turns, versions
from belief_journal.store.journal import AlreadyWritten, Item, Refused, WriteStep
from belief_journal.store.lease import Lease
from belief_journal.store.snapshot import Snapshot
from belief_journal.transfer.lines import (
    VERSION,
    ExportFooter,
    ExportHeader,
    Line,
    read_as,
    to_item,
)
from belief_journal.transfer.loading import ROWS_PER_WRITE, Done, Job, Row
from belief_journal.writing.draft import Draft

_EDGES = (kinds.MERGE, kinds.SUPERSEDE, kinds.DISJOIN)
_MOST_AHEAD = 3600 * 1_000_000


class Restorer:
    def __init__(self, job: Job, first: dict[str, Any]) -> None:
        if first.get("version") != VERSION:
            raise InvalidEntry("version", f"this release reads exports of version {VERSION} only.")
        self.header = read_as(ExportHeader, first)
        if self.header.subject is not None:
            raise InvalidEntry("subject", "one subject's export is to be read, not restored.")
        self.journal = Journal(job.agent_id or self.header.agent_id)
        self.store = self.journal._store
        self.store.restoring = True
        self.footer: ExportFooter | None = None
        self._seen = job.scratch
        self._seen.execute("CREATE TABLE seen (id PRIMARY KEY, kind, seq UNIQUE)")
        self._digest = hashlib.blake2b(digest_size=16)
        self._count, self._recorded, self._frontier = self.header.begins_after - 1, 0, b""
        self._turns: dict[str, int] = {}

    def check(self, values: dict[str, Any]) -> None:
        self._digest.update(msgspec.json.encode(values))
        if self.footer:
            raise InvalidEntry("row", "comes after the export's last line.")
        if "entries" in values:
            self.footer = read_as(ExportFooter, values)
            return
        self._count += 1
        if self._count == self.header.begins_after:
            return
        # Noted first, so that one bad line is not blamed on all that follow it.
        noted = (str(values.get("id")), str(values.get("kind")), self._count)
        fresh = self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", noted).rowcount
        line = read_as(Line, values)
        if line.seq != self._count:
            expected, self._count = self._count, max(self._count, line.seq)
            raise InvalidEntry("seq", f"should be {expected}. A line is missing or out of place.")
        if not fresh:
            raise InvalidEntry("id", "is also that of an earlier line.")
        self._check_edges(line)
        header, body, _ = to_item(line)
        if not self._recorded < header.recorded < self.store.now() + _MOST_AHEAD:
            raise InvalidEntry(
                "recorded_at", "must be after the line before, and not in the future."
            )
        self._recorded = header.recorded
        if header.kind == kinds.TURN and body:
            self._turns[header.id] = header.recorded
        if header.kind == kinds.ASSERT and header.seq <= self.header.reconciled_through:
            self._frontier = max(self._frontier, documents.sort_key_of(header))

    def check_whole(self) -> None:
        header = self.header
        listed = self.footer and header.begins_after + self.footer.entries
        if not listed == header.position == self._count:
            raise InvalidEntry("file", "is cut short: its last lines are missing. Export it again.")
        if max(header.erased_through, header.reconciled_through) > header.position:
            raise InvalidEntry("position", "is before erased_through or reconciled_through.")
        if header.begins_after > header.erased_through:
            raise InvalidEntry("begins_after", "is after erased_through.")
        self._already_in()

    def write(self, rows: Iterable[Row]) -> Iterator[Done]:
        cut = self.header.begins_after
        total, done = self.header.position - cut, max(self._already_in() - cut, 0)
        remaining = islice(rows, 1 + done, 1 + total)
        if done:
            yield Done(f"entry {done}", done, 0, done)
        if done == total:
            return
        # Without the lease, a worker would judge claims whose recorded outcomes are yet to come.
        lease = Lease.wait_for(self.store)
        try:
            while chunk := list(islice(remaining, ROWS_PER_WRITE)):
                lease.renew()
                self._write([to_item(read_as(Line, row.values)) for row in chunk], lease)
                yield Done(chunk[-1].location, len(chunk), len(chunk), 0)
        except Refused:
            raise JournalUnavailable("Something else wrote to the journal meanwhile.") from None
        finally:
            with suppress(JournalUnavailable):
                lease.hand_back()
        self.journal.replay()

    def _check_edges(self, line: Line) -> None:
        is_edge, alone = line.kind in _EDGES, line.kind in (kinds.ASSERT, kinds.TURN)
        needs_target = line.kind in kinds.BUILT_IN and not alone and line.kind != kinds.ERASE
        if (alone and line.target) or (needs_target and not line.target):
            raise InvalidEntry("target", f"does not fit an entry of kind {line.kind}.")
        if is_edge != bool(line.other):
            raise InvalidEntry("other", f"does not fit an entry of kind {line.kind}.")
        for field in ("target", "other", "covers"):
            if named := getattr(line, field):
                query = "SELECT kind FROM seen WHERE id = ? AND seq < ?"
                found = self._seen.execute(query, (named, line.seq)).fetchone()
                if found is None or (is_edge and found[0] != kinds.ASSERT):
                    raise InvalidEntry(
                        field, f"names no earlier {'claim' if is_edge else 'entry'}."
                    )

    def _already_in(self) -> int:
        """The last seq of the file that the journal has. Raises if it has others."""
        snapshot, name = Snapshot(self.store), repr(self.journal.agent_id)
        count = min(snapshot.state.position, self.header.position)
        if not count:
            return 0
        advice = "Restore it under another id, with --agent."
        if snapshot.state.erased_through > self.header.erased_through:
            raise InvalidEntry("agent_id", f"the journal {name} was erased since. {advice}")
        own = self._seen.execute("SELECT id FROM seen WHERE seq = ?", (count,)).fetchall()
        same = own == [(header.id,) for header in snapshot.log(count - 1, 1)]
        under_way = meta.restoring(self.store) == self._digest.digest()
        if not same or (count < self.header.position and not under_way):
            raise InvalidEntry("agent_id", f"the journal {name} is not empty. {advice}")
        return count

    def _write(self, items: Sequence[Item], lease: Lease) -> None:
        snapshot, first, last = Snapshot(self.store), items[0].header, items[-1].header
        own = {item.header.id for item in items}
        snapshot.load(
            i for header, *_ in items for i in (header.target, header.other) if i and i not in own
        )
        draft = Draft(snapshot)
        draft.restoring, draft.erased_through = True, self.header.erased_through
        opens = first.seq == self.header.begins_after + 1
        draft.steps += [lease.step, meta.expect_position(0 if opens else first.seq - 1)]
        if opens and self.header.begins_after:
            draft.steps.append(meta.begin_after(self.header.begins_after, self.header.epoch))
        for header, body, timing in items:
            roots = draft.headers(header.target)[0].under if header.target else ()
            draft.add(Item(msgspec.structs.replace(header, roots=roots), body, timing))
        # Until the end, the cursor says that there is nothing to reconcile.
        digest = self._digest.digest()
        draft.steps.append(meta.continue_restoring(digest, draft.erased_through, last.seq))
        if last.seq == self.header.position:
            draft.steps += self._last_steps()
        with suppress(AlreadyWritten):  # Its reply was lost, and it was sent again.
            draft.commit()

    def _last_steps(self) -> Iterator[WriteStep]:
        """What the log does not carry."""
        assert self.footer is not None
        cursor = self.header.reconciled_through
        yield meta.set_cursor(cursor, self._frontier)
        yield meta.finish_restoring()
        for key, version in self.footer.key_versions.items():
            yield versions.put(key, version)
        for entry_id, recorded in self._turns.items():
            yield turns.add(entry_id, recorded)
        for entry_id in self.header.awaiting_judge:
            yield retries.at(entry_id, 0, 0)
