"""Whole journals: listing them, erasing a subject or everything, and the health check."""

from __future__ import annotations

from itertools import islice
from typing import Annotated, Literal

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from msgspec import Meta, Struct

from belief_journal import installation
from belief_journal.api import addresses, paging, shapes
from belief_journal.api.base import JournalView
from belief_journal.api.errors import Refusal
from belief_journal.api.operation import Operation
from belief_journal.erasure.receipts import ErasureReceipt
from belief_journal.exceptions import InvalidEntry


class Listing(shapes.Fields, kw_only=True):
    prefix: Annotated[str, Meta(description="Only agent ids that begin with this.")] = ""
    after: Annotated[str, Meta(description="The cursor: an agent id. `next` sets it.")] = ""
    limit: paging.Limit = paging.SIZE


class Confirmation(shapes.Fields, kw_only=True):
    confirm: Annotated[str, Meta(description="The agent id, a second time.")]


class Agent(Struct):
    agent_id: str


class Healthy(Struct):
    status: Literal["ok"]


class Journals(JournalView):
    @Operation("list_journals", ("read",), paging.Page[Agent], query=Listing)
    def get(
        self, prefix: str = "", after: str = "", limit: int = paging.SIZE
    ) -> paging.Page[Agent]:
        """The journals that the key is for, in order of agent id."""
        bound = self.grant.agent if self.grant else "*"
        shorter, longer = sorted((prefix, bound.removesuffix("*")), key=len)
        ids = installation.agent_ids(longer, after) if longer.startswith(shorter) else ()
        # A key for one agent can match only the first id under its prefix.
        first = islice(ids, limit + 1 if bound.endswith("*") else 1)
        found = [Agent(i) for i in first if not self.grant or self.grant.covers(i)]
        return paging.page(self.request, found, limit, lambda agent: agent.agent_id)


class OneJournal(JournalView):
    @Operation("erase_journal", ("erase",), ErasureReceipt, query=Confirmation)
    def delete(self, confirm: str) -> ErasureReceipt:
        """Erase the whole journal for good. A key with tags erases only what it can see."""
        # A client or proxy that collapses `subjects/../` ends up at this path.
        if confirm != self.agent_id:
            raise InvalidEntry("confirm", "must be the agent id, to erase its whole journal.")
        return self.journal.erase_all(by=self.by)


class Subject(JournalView):
    @Operation("erase_subject", ("erase",), ErasureReceipt)
    def delete(self, subject: str) -> ErasureReceipt:
        """Erase every claim about a subject for good."""
        return self.journal.erase_subject(subject, by=self.by)


class Health(JournalView):
    @Operation("health", (), Healthy)
    def get(self) -> Healthy:
        """200 if Redis answers, and otherwise 503. Any key may ask."""
        installation.ping()
        return Healthy("ok")


@login_not_required
@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    """Also keeps Django from redirecting a write to add a slash, which would lose its body."""
    advice = addresses.SLASH_ADVICE if request.path.endswith("/") else "Paths end with a slash."
    return Refusal(404, "no_such_route", f"There is no such route. {advice}").response()
