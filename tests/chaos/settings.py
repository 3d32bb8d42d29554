"""The example project, made quick to recover."""

from example_project.production import *  # noqa: F403

CELERY_IMPORTS = ["tests.chaos.traps"]
CELERY_WORKER_LOST_WAIT = 0.1
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULE = {
    "belief_journal.sweep": {
        "task": "belief_journal.sweep",
        "schedule": 1.0,
        "options": {"expires": 2},
    }
}
