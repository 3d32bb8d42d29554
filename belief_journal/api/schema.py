"""Serves the API's OpenAPI 3.1 schema. A host mounts it where it likes, or not at all."""

from __future__ import annotations

from importlib.metadata import version
from typing import Any

from django.contrib.auth.decorators import login_not_required
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request

from belief_journal.api.base import JournalView


class _Generator(SchemaGenerator):
    def _get_paths_and_endpoints(self) -> list[Any]:
        """Leaves out the host's own views, which may not be set up for drf-spectacular."""
        found = super()._get_paths_and_endpoints()  # type: ignore[no-untyped-call]
        return [endpoint for endpoint in found if isinstance(endpoint[-1], JournalView)]


class SchemaView(SpectacularAPIView):
    """Open to anyone: it describes the routes and holds no data."""

    authentication_classes = permission_classes = throttle_classes = ()
    generator_class = _Generator
    serve_public = True
    custom_settings = {
        "TITLE": "Belief Journal",
        "DESCRIPTION": "A memory for AI agents that can be audited, explained and undone.",
        "VERSION": version("django-belief-journal"),
        "OAS_VERSION": "3.1.0",
        "POSTPROCESSING_HOOKS": [],
    }

    schema = None  # It is in no schema, its own or the host's.

    @classmethod
    def as_view(cls, **initkwargs: Any) -> Any:
        return login_not_required(super().as_view(**initkwargs))

    def perform_authentication(self, request: Request) -> None:
        """DRF would make an AnonymousUser, which needs django.contrib.auth."""
        request.user = request.auth = None  # type: ignore[assignment]
