"""One journal's keys in Redis, and the one way to write to them."""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from belief_journal import signals
from belief_journal.core.stored import Body, Header, as_array
from belief_journal.exceptions import JournalLost, JournalUnavailable
from belief_journal.store import layout, loss
from belief_journal.store.keys import Key, journal_keys
from belief_journal.store.server import Outdated, Script, Server, server
from belief_journal.store.upgrade import Upgrade

logger = logging.getLogger("belief_journal")

_FILING = ("postings", "filing")
_APPEND = Script("write", keys=Key.agents.value, uses=_FILING)
_WRITE = Script("write", keys=Key.links - 1, uses=_FILING)
_WRITE_WHEN_FULL = Script("write", keys=Key.links - 1, flags="allow-oom", uses=_FILING)
_READ = Script("read", keys=Key.disjuncts.value, flags="no-writes")
_POLICY_CHECK_SECONDS = 1.0
_JUST_NOW_WITHIN = 60 * 1_000_000
_CLOCKS_AGREE_WITHIN = 1_000_000

# How the store finds an entry's start.
NOW = b"n"
GIVEN = b"g"
AT_THE_LATEST_NOW = b"l"
JUST_NOW = b"j"
KEPT = b"k"
"""Given, and so is the time it was recorded: the entry is being restored."""

WriteStep = tuple[Any, ...]
"""A check or an index change that is made with a write. See write.lua."""

_replace = msgspec.structs.replace


def encode(body: Body) -> bytes:
    return layout.encode(as_array(body))


def just_now(now: int) -> bytes:
    """The timing of a start that this host read from its clock, which now says `now`.

    The start is kept unless the journal's time is well ahead of that, as it is once the clock has
    stepped back. Then the claim begins when it is recorded, after those that were said before it.
    """
    return JUST_NOW + (now + _CLOCKS_AGREE_WITHIN).to_bytes(8, "big")


def was_said_behind(said: int, now: int | None, recorded: int) -> bool:
    """The same test, for a write that was sent at `now` and has been recorded since."""
    return now is not None and is_just_now(said, now) and recorded > now + _CLOCKS_AGREE_WITHIN


def is_just_now(said: int, now: int) -> bool:
    return 0 <= now - said < _JUST_NOW_WITHIN


class Item(NamedTuple):
    """An entry to write. Its seq and recorded time are placeholders until the store sets them."""

    header: Header
    body: Body | None
    timing: bytes = NOW

    def stamped(self, seq: int, recorded: int, first: int) -> Header:
        """The header as it is stored, in a write whose first entry is recorded at `first`."""
        header = self.header
        if self.timing == KEPT:
            return header
        default = recorded if header.target is None else first
        start = header.start
        if self.timing.startswith(JUST_NOW):
            start = (
                default if first > int.from_bytes(self.timing[1:], "big") else min(start, default)
            )
        elif self.timing == NOW or (self.timing == AT_THE_LATEST_NOW and start > default):
            start = default
        return _replace(header, seq=seq, recorded=recorded, start=start)

    def digest(self, agent_id: str) -> str:
        """The same for items that say the same thing in one journal, whatever their ids."""
        header, body, timing = self
        if timing.startswith(JUST_NOW):
            timing = GIVEN if header.given else AT_THE_LATEST_NOW
        start = None if timing == NOW else header.start
        content = layout.encode(
            [agent_id, body and as_array(body), header.stated, timing, start, header.end]
        )
        return hashlib.blake2b(content, digest_size=16).hexdigest()


class Refused(Exception):
    """A check failed, and nothing was written."""


class Raced(Refused):
    """Something that the write rests on has changed."""


class LeaseLost(Refused):
    """Another worker has taken the journal over."""


class AlreadyWritten(Refused):
    """The first entry is there already, so this write has landed before."""


_REFUSALS = {b"raced": Raced, b"lease": LeaseLost, b"exists": AlreadyWritten}


def run_step(command: str, key: Key, *arguments: Any) -> WriteStep:
    """A plain Redis command on one of the journal's keys."""
    return ("run", command, key.value, *arguments)


def expect_step(key: Key, field: str, value: int | bytes) -> WriteStep:
    """A hash field must have this value. A missing one counts as 0."""
    return ("expect", key.value, field, value)


class Store:
    """Making one does no I/O and reads no settings."""

    __slots__ = ("_given", "_keys", "_server", "agent_id", "restoring", "upgrades")

    def __init__(self, agent_id: str, through: Server | None = None) -> None:
        self.agent_id = agent_id
        self._given = through
        self.restoring = False
        """An export is being put back, so the journal may be a lost one."""
        self.upgrades = True
        """If not, a script raises `Outdated` for a journal of an earlier version."""
        self._server: Server | None = None
        self._keys: list[bytes] = []

    @property
    def server(self) -> Server:
        current = self._given or server()
        if current is not self._server:
            self._keys = journal_keys(current.settings.KEY_PREFIX, self.agent_id)
            self._server = current
        return current

    def run(self, script: Script, *arguments: Any) -> Any:
        """A journal of an earlier version is upgraded first."""
        while True:
            try:
                return self.server.run(script, self._keys, arguments)
            except JournalLost:
                raise loss.error_for(self) from None
            except Outdated:
                if not self.upgrades:
                    raise
            self.upgrade()

    def upgrade(
        self, progress: Callable[[int, int], None] | None = None, *, anew: bool = False
    ) -> bool:
        """Returns whether the journal needed it. `anew` derives all from the log in any case."""
        try:
            return Upgrade(self.server, self._keys).run(progress, anew)
        except JournalLost:
            raise loss.error_for(self) from None

    def read(self, name: str, key: Key, *arguments: Any) -> Any:
        """As `command`, for the keys that an upgrade changes. The reply is not converted."""
        return self.run(_READ, name, key.value, *arguments)

    def command(self, name: str, key: Key, *arguments: Any) -> Any:
        return self.server.command(name, self._keys[key - 1], *arguments)

    def now(self) -> int:
        return self.server.now()

    def write(
        self, items: Sequence[Item], steps: Sequence[WriteStep] = (), *, when_full: bool = False
    ) -> list[Header]:
        """All or nothing, in one round trip. Raises a `Refused` if a check fails.

        A journal's first write takes two, and between them the index is asked if it was lost.
        """
        server = self.server
        if server.shared_cache:
            raise JournalUnavailable(
                f"The cache {server.shared_cache!r} uses the journal's Redis database, so nothing "
                "was written: cache.clear() would delete every journal. Use another database."
            )
        started = time.monotonic()
        check = not when_full and started - server.policy_checked > _POLICY_CHECK_SECONDS
        arguments: list[Any] = [
            self.agent_id,
            b"%d%s" % (server.second(), b"p" * check),
            len(items),
        ]
        for item in items:
            arguments += _arguments(item)
        for step in steps:
            arguments += (len(step) - 1, *step)
        script = _WRITE_WHEN_FULL if when_full else _WRITE if steps else _APPEND
        status, *result = self.run(script, *arguments)
        if status == b"empty":
            loss.refuse_if_lost(self)
            arguments[1] += b"n"
            status, *result = self.run(script, *arguments)
        if check:
            server.policy_checked = started
        if server.settings.WAIT_FOR_REPLICAS and status in (b"ok", b"exists"):
            server.await_replicas(self._keys[0])
        if status != b"ok":
            raise _REFUSALS[status]
        seq, first, wake, unchecked = result
        if unchecked and not server.policy_is_hidden:
            server.policy_is_hidden = True
            logger.warning(
                "Redis hides its maxmemory-policy, so it may evict journals. Allow INFO."
            )
        if wake:
            signals.work_waiting.send_robust(signals.SENDER, agent_id=self.agent_id)
        return [item.stamped(seq + i, first + i, first) for i, item in enumerate(items)]


def _arguments(item: Item) -> tuple[Any, ...]:
    header, body, timing = item
    if timing != NOW:
        timing = timing[:1] + header.start.to_bytes(8, "big", signed=True) + timing[1:]
        if item.timing == KEPT:
            timing += header.recorded.to_bytes(8, "big")
    terms, under = layout.filing(header, body)
    blank = layout.blank_header(header)
    return header.id, blank, timing, b"" if body is None else encode(body), terms, under
