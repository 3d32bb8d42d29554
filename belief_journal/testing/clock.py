"""A clock that a test sets, in place of the store's."""

from __future__ import annotations

from datetime import datetime, timedelta

from belief_journal.core.spans import to_datetime
from belief_journal.inputs.instants import Instant, read_instant
from belief_journal.store.server import Server, server


class Clock:
    """Inside `with`, time stands still until it is set or advanced.

    Entries are still recorded a microsecond apart, and never before the last one.
    """

    def __init__(self, at: Instant | None = None) -> None:
        self._micros = server().now() if at is None else read_instant("at", at)

    @property
    def now(self) -> datetime:
        return to_datetime(self._micros)

    def set(self, at: Instant) -> datetime:
        self._micros = read_instant("at", at)
        return self.now

    def advance(self, **delta: float) -> datetime:
        """Takes the arguments of `timedelta`."""
        return self.set(self.now + timedelta(**delta))

    def __enter__(self) -> Clock:
        self._outer, Server.clock = Server.clock, self
        return self

    def __exit__(self, *_: object) -> None:
        Server.clock = self._outer

    def __call__(self) -> int:
        return self._micros
