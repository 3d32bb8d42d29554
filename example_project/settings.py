"""Settings for trying Belief Journal on one machine. production.py builds on them."""

import json
import os
from pathlib import Path
from typing import Any

from django.core.management.utils import get_random_secret_key

DATA = Path(os.environ.get("DEMO_DATA", Path(__file__).resolve().parent.parent / ".demo"))
DATA.mkdir(mode=0o700, parents=True, exist_ok=True)


def _secret_key() -> str:
    path = DATA / "secret-key"
    if not path.exists():
        path.write_text(get_random_secret_key())
    return path.read_text()


SECRET_KEY = os.environ.get("SECRET_KEY") or _secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "example_project.urls"
USE_TZ = True
TIME_ZONE = "UTC"
STATIC_URL = "/static/"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "example_project",
    "rest_framework",
    "belief_journal",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "db.sqlite3",
        "CONN_MAX_AGE": 60,
        # The site and the worker share the file, so a writer must queue instead of failing.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20},
    }
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
}

# The demo notes where its private Redis is. Without it, nothing listens at the default.
_NOTED = DATA / "redis-url"
REDIS_URL = os.environ.get("REDIS_URL") or (
    _NOTED.read_text() if _NOTED.exists() else f"unix://{DATA / 'not-running'}"
)
_PROVIDER = "anthropic" if os.environ.get("ANTHROPIC_API_KEY") else "local"

BELIEF_JOURNAL: dict[str, Any] = {
    "REDIS_URL": REDIS_URL,
    "JUDGE": _PROVIDER,
    "RESOLVER": _PROVIDER,
    **json.loads(os.environ.get("BELIEF_JOURNAL", "{}")),
}

CELERY_BROKER_URL = os.environ.get("BROKER_URL") or REDIS_URL.replace("unix:", "redis+socket:")
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA / "beat")

# Only for the browsable page at /api/docs/, whose scripts the sidecar serves in place of a CDN.
INSTALLED_APPS += ["drf_spectacular", "drf_spectacular_sidecar"]
REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema"}
SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
