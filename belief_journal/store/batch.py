"""Runs ordinary reads of many journals side by side, so that they share their round trips."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from belief_journal.store.journal import Store
from belief_journal.store.server import server

T = TypeVar("T")


def together(reads: Sequence[tuple[str, Callable[[Store], T]]]) -> list[T]:
    """The result of each read of a journal, in as many round trips as the longest one takes.

    Each read is a coroutine that pauses at a command. When all have paused, their commands go out
    in one pipeline, and each carries on with its reply.
    """
    real, caller = server(), getcurrent()
    results: dict[int, T] = {}
    commands: dict[greenlet, Sequence[Any]] = {}

    def pause(*command: Any) -> Any:
        commands[getcurrent()] = command
        if isinstance(reply := caller.switch(), Exception):
            raise reply
        return reply

    def run(index: int) -> None:
        agent_id, read = reads[index]
        results[index] = read(Store(agent_id, relayed))

    relayed = real.relayed_by(pause)
    for index in range(len(reads)):
        coroutine = greenlet(run)
        coroutine.gr_context = copy_context()  # It has the request's language and time zone.
        coroutine.switch(index)
    while commands:
        paused, replies = list(commands), real.pipeline(commands.values())
        commands.clear()
        for coroutine, reply in zip(paused, replies, strict=True):
            coroutine.switch(reply)
    return [results[index] for index in range(len(reads))]
