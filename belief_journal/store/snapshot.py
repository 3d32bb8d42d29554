"""A journal at one position, read from Redis as the fold asks for it."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.stored import Body, Header, to_entry
from belief_journal.exceptions import JournalUnavailable
from belief_journal.store import loss
from belief_journal.store.journal import Store
from belief_journal.store.keys import Key
from belief_journal.store.layout import DAMAGE, decode_body, decode_header, decode_headers
from belief_journal.store.server import Script

logger = logging.getLogger("belief_journal")

_LOAD = Script("load", keys=Key.content.value, flags="no-writes")
_TAIL = Script("tail", keys=Key.log.value, flags="no-writes")
_IDS_PER_CALL = 250
_SPARE_ROWS = 400
_SPARE_ROWS_PER_ID = 8
_HUB = 32
_FOLLOWED = (kinds.MERGE, kinds.SUPERSEDE)
_LOG_PAGE = 1000


class State(NamedTuple):
    now: int
    position: int
    """The seq of the newest entry."""
    last: int
    """When the newest entry was recorded."""
    epoch: int
    """When the first entry was recorded. It tells a journal from an earlier one of its name."""
    erased_through: int
    """Everything up to this seq was erased at once."""
    cursor: int
    """The reconciler has seen everything up to this seq."""
    frontier: bytes
    """The highest sort key of any claim that the reconciler has seen."""
    turns: int = 0
    """How many turns wait for the worker. It is known only if the first read was a search."""
    cut: int = 0
    """The log begins after this seq. Format 1 kept the headers of an erased journal."""


class Snapshot:
    """Its first read fixes its position. Later entries stay out of sight, except erasures."""

    def __init__(self, store: Store, position: int | None = None) -> None:
        self.store = store
        self.erased_through = 0
        self.cut = 0
        self.damaged: set[str] = set()
        self.round_trips = 0
        self._position = position
        self._state: State | None = None
        self._headers: dict[str, Sequence[Header]] = {}
        self._bodies: dict[str, Body | None] = {}

    @property
    def state(self) -> State:
        if self._state is None:
            self._read((), ())
        assert self._state is not None
        return self._state

    def observe(self, fields: Sequence[Any]) -> None:
        """Takes in the state that a script returned."""
        seen = State(*fields)
        self.round_trips += 1
        self.erased_through, self.cut = seen.erased_through, seen.cut
        if self._state is None:
            if not seen.position:
                loss.refuse_if_lost(self.store)
            self._state = seen if self._position is None else seen._replace(position=self._position)
        elif (
            self._position is None
            and self._state.position
            and (seen.epoch != self._state.epoch or seen.position < self._state.position)
        ):
            raise JournalUnavailable("Redis went back to an earlier state during the read.")

    def load(self, entry_ids: Iterable[str]) -> None:
        """Reads entries ahead of need, in as few round trips as it can."""
        missing = [i for i in dict.fromkeys(entry_ids) if i not in self._headers]
        for start in range(0, len(missing), _IDS_PER_CALL):
            self._read(
                [i for i in missing[start : start + _IDS_PER_CALL] if i not in self._headers], ()
            )

    def load_bodies(self, entry_ids: Iterable[str]) -> None:
        missing = [i for i in dict.fromkeys(entry_ids) if i not in self._bodies]
        for start in range(0, len(missing), _IDS_PER_CALL * 5):
            self._read((), missing[start : start + _IDS_PER_CALL * 5])

    def headers(self, entry_id: str) -> Sequence[Header]:
        if entry_id not in self._headers:
            self._read((entry_id,), ())
        return self._headers[entry_id]

    def body(self, entry_id: str) -> Body | None:
        if entry_id not in self._bodies:
            self._read((), (entry_id,))
        return self._bodies[entry_id]

    def entries(self, headers: Sequence[Header]) -> list[Entry]:
        self.load_bodies(header.id for header in headers)
        return [to_entry(header, self._bodies[header.id]) for header in headers]

    def log(self, after: int, count: int) -> list[Header]:
        """The headers of the next `count` seqs. One that cannot be read is logged and left out."""
        state, rows = self.store.run(_TAIL, after, after + count)
        self.observe(state)
        after = max(after, self.cut)
        wanted = rows[: max(self.state.position - after, 0)]
        headers = (self._from_log(row, seq) for seq, row in enumerate(wanted, after + 1))
        return [header for header in headers if header]

    def _read(self, entry_ids: Sequence[str], body_ids: Sequence[str]) -> None:
        spare = max(_SPARE_ROWS, _SPARE_ROWS_PER_ID * len(entry_ids))
        state, nodes, ids, bodies = self.store.run(
            _LOAD, "".join(entry_ids), "".join(body_ids), spare
        )
        self.observe(state)
        position = self.state.position
        moved_on = state[1] > position
        around: list[str] = []
        for raw_id, rows in zip(nodes[::2], nodes[1::2], strict=True):
            entry_id = raw_id.decode(errors="replace")
            try:
                headers = [] if rows is None else decode_headers(rows)
            except DAMAGE:
                headers = self._from_the_log(entry_id)
            if moved_on and headers:
                known = headers[0].seq <= position
                headers = [
                    h for h in headers if known and (h.seq <= position or h.kind == kinds.ERASE)
                ]
            self._headers.setdefault(entry_id, headers)
            if len(headers) > _HUB:
                around += [end for h in headers if h.kind in _FOLLOWED for end in h.under]
        for raw_id, raw in zip(ids, bodies, strict=True):
            entry_id = raw_id.decode(errors="replace")
            try:
                self._bodies[entry_id] = None if raw is None else decode_body(raw)
            except DAMAGE:
                self._bodies[entry_id] = None
                self._report(entry_id)
        # The script stops short at a hub, whose neighbours would each cost a round trip.
        self.load(around)

    def _from_the_log(self, entry_id: str) -> list[Header]:
        """An entry's headers are copies, so the whole log can stand in for damaged ones."""
        known = len(self.damaged)
        pages = (self.log(after, _LOG_PAGE) for after in range(0, self.state.position, _LOG_PAGE))
        found = [h for page in pages for h in page if h.id == entry_id or entry_id in h.under]
        if len(self.damaged) > known:
            self._report(entry_id)
            return []
        return found

    def _from_log(self, row: bytes | None, seq: int) -> Header | None:
        try:
            return decode_header(row or b"")
        except DAMAGE:
            self._report(f"number {seq}")
            return None

    def _report(self, name: str) -> None:
        self.damaged.add(name)
        logger.error("Entry %s of journal %r is damaged.", name, self.store.agent_id)
