"""Which Celery app and queue serve a journal, and the message that wakes its worker."""

from __future__ import annotations

import hashlib
import sys
from typing import Any

from belief_journal import conf

DRAIN = "belief_journal.drain"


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
    route = {"queue": name} if (name := queue_for(agent_id)) else {}
    app.tasks[DRAIN].apply_async((agent_id,), retry=False, **route)
