from django.apps import AppConfig

# Django must load the Celery app before anything is written.
from example_project.celery import app as celery_app

__all__ = ["ExampleConfig", "celery_app"]


class ExampleConfig(AppConfig):
    name = "example_project"
