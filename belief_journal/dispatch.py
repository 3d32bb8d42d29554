"""Tells Celery that a journal has work. A slow or absent broker never holds up a write."""

from __future__ import annotations

import atexit
import logging
import os
import queue
import threading
import time
from contextlib import suppress
from typing import Any

from belief_journal import conf, waking

logger = logging.getLogger("belief_journal")

_MOST_WAITING = 10_000
_SECONDS_AT_EXIT = 1.0
_SECONDS_AFTER_A_FAILURE = 5.0


def wake(*, agent_id: str, **_: Any) -> None:
    app = waking.celery_app() if conf.settings().AUTO_RECONCILE else None
    if app is not None and app.conf.task_always_eager:
        _send(app, agent_id)
    elif app is not None:
        _courier.post(app, agent_id)


def _send(app: Any, agent_id: str) -> None:
    from belief_journal import tasks  # noqa: F401  (It registers the task.)

    waking.send(app, agent_id)


class _Courier:
    """Sends wake-ups from a thread of its own. One that it drops is found by the sweep."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._waiting: queue.Queue[tuple[Any, str]] = queue.Queue(_MOST_WAITING)
        self._started = threading.Lock()
        self._failed_at = float("-inf")

    def post(self, app: Any, agent_id: str) -> None:
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._deliver, args=(self._waiting,), daemon=True).start()
        with suppress(queue.Full):
            self._waiting.put_nowait((app, agent_id))

    def finish(self) -> None:
        """Gives a short script's last wake-ups a moment to leave."""
        deadline = time.monotonic() + _SECONDS_AT_EXIT
        while self._waiting.unfinished_tasks and time.monotonic() < deadline:
            time.sleep(0.005)

    def _deliver(self, waiting: queue.Queue[tuple[Any, str]]) -> None:
        while True:
            app, agent_id = waiting.get()
            try:
                if time.monotonic() - self._failed_at > _SECONDS_AFTER_A_FAILURE:
                    _send(app, agent_id)
            except Exception as error:
                self._failed_at = time.monotonic()
                logger.warning("The broker took no wake-up (%s). The sweep will.", type(error))
            finally:
                waiting.task_done()


_courier = _Courier()
atexit.register(_courier.finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_courier.reset)
