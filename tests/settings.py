SECRET_KEY = "for-tests-only"
USE_TZ = True
TIME_ZONE = "UTC"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]
BELIEF_JOURNAL = {"REDIS_URL": "unix:///set-by-conftest", "AUTO_RECONCILE": False}
