"""Which Celery app and queue serve a journal, and the message that wakes its worker."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from belief_journal import conf
from belief_journal.exceptions import JournalUnavailable
from belief_journal.store import wakeups
from belief_journal.store.server import server

DRAIN = "belief_journal.drain"
_FIRST_PATIENCE_SECONDS = 300


def queue_for(agent_id: str) -> str | None:
    """The queue that the `QUEUES` setting gives an agent. None is Celery's own routing."""
    settings = conf.settings()
    if settings.QUEUES is None:
        return None
    digest = hashlib.blake2b(agent_id.encode(), digest_size=8).hexdigest()
    name = digest if isinstance(settings.QUEUES, str) else int(digest, 16) % settings.QUEUES
    return f"{settings.QUEUE_PREFIX}.{name}"


def celery_app() -> Any:
    """The host's Celery app, or None if it has none that can run a task."""
    if "celery" not in sys.modules:
        return None
    app = sys.modules["celery"].current_app._get_current_object()
    return app if app.conf.task_always_eager or app.conf.broker_url else None


def send(app: Any, agent_id: str) -> None:
    # A full Redis takes no note, and must still get its worker.
    with suppress(JournalUnavailable):
        wakeups.note(agent_id)
    app.tasks[DRAIN].apply_async((agent_id,), retry=False, **_route(agent_id))


def not_queued(app: Any, agent_ids: Sequence[str]) -> list[str]:
    """Those with no wake-up waiting in their queue.

    A broker cannot say if it has lost one message. It is taken for lost if its queue is empty, or
    after a wait that doubles each time.
    """
    second, waiting = server().second(), dict[str, list[str]]()
    for agent_id, (first, last) in wakeups.sent(agent_ids).items():
        if second - last < max(last - first, _FIRST_PATIENCE_SECONDS):
            queue = app.amqp.router.route(_route(agent_id), DRAIN)["queue"].name
            waiting.setdefault(queue, []).append(agent_id)
    queued = {i for queue, ids in waiting.items() if _has_messages(app, queue) for i in ids}
    return [agent_id for agent_id in agent_ids if agent_id not in queued]


def _route(agent_id: str) -> dict[str, str]:
    return {"queue": name} if (name := queue_for(agent_id)) else {}


def _has_messages(app: Any, queue: str) -> bool:
    with app.connection_for_write() as connection:
        try:
            return bool(connection.default_channel.queue_declare(queue, passive=True).message_count)
        except connection.channel_errors:
            return False  # To the Redis transport, an empty queue is one that does not exist.
