"""What happens to every request before and after its route's own few lines."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from msgspec.structs import replace
from rest_framework.exceptions import NotAuthenticated, PermissionDenied
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from belief_journal.api import access, addresses, throttle
from belief_journal.api.errors import Refusal, as_json, refusal_for
from belief_journal.api.openapi import OperationSchema
from belief_journal.api.operation import Operation
from belief_journal.api.shapes import MAX_IDEMPOTENCY_KEY
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs.fields import MAX_NAME, plain
from belief_journal.journal import Journal
from belief_journal.keys import Grant


class JournalView(APIView):
    """A host's permission class can read `view.agent_id` and `view.scope`."""

    http_method_names = ["get", "head", "post", "put", "delete"]
    authentication_classes = permission_classes = throttle_classes = ()
    parser_classes = (JSONParser,)
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = DefaultContentNegotiation
    versioning_class = None
    schema = OperationSchema()

    agent_id: str | None = None
    """None on the routes that are about no one journal."""
    scope: str | None = None
    """`read`, `write`, `review` or `erase`. None for the health check."""
    grant: Grant | None = None

    @classmethod
    def as_view(cls, **initkwargs: Any) -> Any:
        view = super().as_view(**initkwargs)
        # A write to Redis cannot be rolled back, and `wait=` must hold no lock that a worker needs.
        for alias in settings.DATABASES:
            view = transaction.non_atomic_requests(alias)(view)
        return login_not_required(view)

    def get_authenticators(self) -> list[Any]:
        return [make() for make in access.authentication_classes()]

    def get_permissions(self) -> list[Any]:
        return [make() for make in access.permission_classes()]

    def permission_denied(self, request: Request, message: Any = None, code: Any = None) -> Any:
        if self.grant is None and not request.successful_authenticator:
            raise NotAuthenticated
        raise PermissionDenied(message, code)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.request = self.initialize_request(request)
        try:
            return self._answer(request, kwargs)
        except Exception as error:
            if (refusal := refusal_for(error)) is None:
                raise
            if not access.may_read(self.grant):
                refusal.error = replace(refusal.error, contradiction=None)
            if refusal.status == 401:
                challenge = self.get_authenticate_header(self.request)
                refusal.headers["WWW-Authenticate"] = challenge or "Bearer"
            return refusal.response()

    @cached_property
    def journal(self) -> Journal:
        assert self.agent_id is not None
        return Journal(self.agent_id, tags=(self.grant and self.grant.tags) or None)

    @property
    def by(self) -> str | None:
        """The key's name, or that of the host's user."""
        if self.grant:
            return self.grant.name
        user = self.request.user
        return str(user)[:MAX_NAME] if user and user.is_authenticated else None

    def _answer(self, request: HttpRequest, path: dict[str, str]) -> HttpResponse:
        raw = request.body  # Read first, since a host's classes may use up the stream.
        self.grant = access.authenticate(self.request)
        method = str(request.method).lower()
        handler = getattr(self, method, None) if method in self.http_method_names else None
        if handler is None:
            allowed = {"Allow": ", ".join(self.allowed_methods)}
            detail = f"This route takes {allowed['Allow']}."
            raise Refusal(405, "method_not_allowed", detail, headers=allowed)
        operation: Operation = handler.operation
        self.kwargs = names = addresses.names(request, path)
        self.agent_id, self.scope = names.get("agent_id"), next(iter(operation.scopes), None)
        self._admit(operation.scopes)
        if self.scope == "erase":
            addresses.refuse_ambiguous(request, path)

        given = operation.read_query(request.GET, skip=names) | operation.read_body(raw)
        given |= {name: value for name, value in names.items() if name != "agent_id"}
        if "by" in operation.field_names and "by" not in given:
            given["by"] = self.by
        key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        takes_key = key is not None and "idempotency_key" in operation.field_names
        if takes_key and given.setdefault("idempotency_key", key) != key:
            raise InvalidEntry("idempotency_key", "differs from the Idempotency-Key header.")
        if "idempotency_key" in given:
            plain("idempotency_key", given["idempotency_key"], MAX_IDEMPOTENCY_KEY)
        answer = handler(**given)
        if not access.may_read(self.grant):
            answer = access.without_earlier_text(answer, given)
        return as_json(answer, operation.status)

    def _admit(self, scopes: Sequence[str]) -> None:
        if self.grant:
            throttle.count(self.grant.prefix)
            access.check(self.grant, self.agent_id, scopes)
        self.check_permissions(self.request)
        if not self.grant and (user_id := getattr(self.request.user, "pk", None)) is not None:
            throttle.count(f"user:{user_id}")
