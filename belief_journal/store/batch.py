"""Runs ordinary reads of many journals side by side, so that they share their round trips."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from belief_journal.store.journal import Store
from belief_journal.store.server import Server, server, translated

T = TypeVar("T")
Command = tuple[Any, ...]


def together(reads: Sequence[tuple[str, Callable[[Store], T]]]) -> list[T]:
    """The result of each read of a journal, in as many round trips as the longest one takes.

    A read stops at the first command that has no reply yet. Those commands go out in one pipeline,
    and each read begins again. So a read must not write, and must ask the same things each time.
    """
    replies = _Replies(server())
    results: dict[int, T] = {}
    while len(results) < len(reads):
        waiting = [index for index in range(len(reads)) if index not in results]
        replies.alone = len(waiting) == 1
        wanted: dict[Command, None] = {}
        for index in waiting:
            agent_id, read = reads[index]
            try:
                results[index] = read(_Borrowed(agent_id, replies))
            except _Unanswered as stop:
                wanted[stop.args] = None
        replies.fetch(list(wanted))
    return [results[index] for index in range(len(reads))]


class _Unanswered(BaseException):
    """Not an `Exception`, so that no read can mistake it for a failure of its own."""


class _Replies(Server):
    def __init__(self, real: Server) -> None:
        vars(self).update(vars(real))
        self.alone = False
        self._known: dict[Command, Any] = {}

    def _twice(self, send: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        """Every command and script comes through here."""
        if (command := tuple(arguments)) not in self._known:
            if self.alone:
                return super()._twice(send, command)
            raise _Unanswered(*command)
        if isinstance(reply := self._known[command], Exception):
            with translated():
                raise reply
        return reply

    def fetch(self, commands: Sequence[Command]) -> None:
        if commands:
            with translated():
                pipeline = self.client.pipeline(transaction=False)
                for command in commands:
                    pipeline.execute_command(*command)
                replies = pipeline.execute(raise_on_error=False)
            self._known.update(zip(commands, replies, strict=True))


class _Borrowed(Store):
    __slots__ = ("_replies",)

    def __init__(self, agent_id: str, replies: _Replies) -> None:
        super().__init__(agent_id)
        self._replies = replies

    @property
    def server(self) -> Server:
        super().server  # noqa: B018 (It names the journal's keys.)
        return self._replies
