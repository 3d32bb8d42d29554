"""A journal's tools over the Model Context Protocol's streamable HTTP."""

from __future__ import annotations

from importlib.util import find_spec

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from rest_framework.request import Request

from belief_journal.api import access, addresses
from belief_journal.api.base import JournalView
from belief_journal.api.errors import Refusal
from belief_journal.api.operation import body_text
from belief_journal.tools.toolbox import SCOPES, Toolbox


class Mcp(JournalView):
    """Offers the tools of each scope that both the key and the host's permission classes allow."""

    schema = None  # type: ignore[assignment]  # The protocol describes its own tools.
    _scopes: list[str]

    def check_permissions(self, request: Request) -> None:
        """The host's classes are asked once for each scope. One is enough to be let in."""
        held = [scope for scope in SCOPES if not self.grant or scope in self.grant.scopes]
        self._scopes = []
        for self.scope in held:
            if all(rule.has_permission(request, self) for rule in self.get_permissions()):
                self._scopes.append(self.scope)
        if not self._scopes:
            self.permission_denied(request)

    def _answer(self, request: HttpRequest, path: dict[str, str]) -> HttpResponse:
        raw = request.body  # Read first, since a host's classes may use up the stream.
        request.get_host()  # ALLOWED_HOSTS is the guard against DNS rebinding that MCP asks for.
        self.grant = access.authenticate(self.request)
        if request.method != "POST":
            detail = "This route takes POST. It keeps no session and opens no stream."
            raise Refusal(405, "method_not_allowed", detail, headers={"Allow": "POST"})
        self.kwargs = addresses.names(request, path)
        self.agent_id = self.kwargs["agent_id"]
        self._admit(SCOPES)
        if find_spec("mcp") is None:
            detail = "The server needs the mcp extra: pip install 'django-belief-journal[mcp]'"
            raise Refusal(501, "not_installed", detail)
        from belief_journal.tools.mcp import answer_post

        toolbox = Toolbox(self.journal, scopes=self._scopes, by=self.by or "mcp")
        body = body_text(raw).encode()
        reply = async_to_sync(answer_post)(toolbox, list(request.headers.items()), body)
        headers = reply.headers | {"cache-control": "no-store"}
        return HttpResponse(reply.body, status=reply.status, headers=headers)
