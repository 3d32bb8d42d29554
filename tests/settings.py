"""The example project's settings, with nothing on disk. conftest.py supplies the Redis."""

import os
import tempfile

os.environ["DEMO_DATA"] = os.path.join(tempfile.gettempdir(), f"belief-tests-{os.getuid()}")
for name in ("ANTHROPIC_API_KEY", "REDIS_URL", "BROKER_URL", "BELIEF_JOURNAL"):
    os.environ.pop(name, None)

from example_project.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["*"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES = {
    alias: {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    for alias in ("default", "other")
}
for alias, database in DATABASES.items():
    if os.environ.get("TEST_POSTGRES"):
        database.update(ENGINE="django.db.backends.postgresql", NAME=alias, USER="postgres")
    elif os.environ.get("TEST_MARIADB"):
        database.update(
            ENGINE="django.db.backends.mysql", NAME=alias, USER="root", HOST="/set-by-conftest"
        )
BELIEF_JOURNAL = {"REDIS_URL": "unix:///set-by-conftest", "AUTO_RECONCILE": False}
CELERY_BROKER_URL = "memory://"
