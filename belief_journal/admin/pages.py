"""What every page has in common: permission, the site's frame, and a plain word on an outage."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, ClassVar

from django.contrib.admin import AdminSite
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views import View
from django.views.decorators.debug import sensitive_post_parameters

from belief_journal.admin import access
from belief_journal.admin.links import Links, agent_id_of, site_url
from belief_journal.exceptions import EntryNotFound, JournalUnavailable
from belief_journal.inputs.instants import Instant, optional_instant
from belief_journal.journal import Journal
from belief_journal.reading.browse.browser import Browser


def framed(
    request: HttpRequest, site: AdminSite, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """Rendered at once, so that an outage while rendering is still the view's to report."""
    request.current_app = site.name
    context = {**site.each_context(request), **context}
    return render(request, f"admin/belief_journal/{template}.html", context, status=status)


def explained(site: AdminSite, view: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a view answer a refusal or an outage with a page that names the cause."""

    @wraps(view)
    def answer(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return view(request, *args, **kwargs)
        except PermissionDenied as error:
            permission = str(error) if isinstance(error, access.Lacks) else ""
            context = {"title": _("You may not do this"), "permission": permission}
            return framed(request, site, "refused", context, status=403)
        except JournalUnavailable as error:
            context = {"title": _("The journal is unavailable"), "cause": str(error)}
            return framed(request, site, "unavailable", context, status=503)

    return answer


class Page(View):
    site: AdminSite = None  # type: ignore[assignment]
    """Given to `as_view`."""
    to_get: ClassVar[str] = access.VIEW
    to_post: ClassVar[str] = access.REVIEW

    # What is posted may be a claim's text, which must stay out of error reports.
    @method_decorator(sensitive_post_parameters())
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        access.require(request, self.to_post if request.method == "POST" else self.to_get)
        try:
            return super().dispatch(request)
        except EntryNotFound:
            raise Http404 from None

    @property
    def by(self) -> str:
        """The name under which the journal records what this user does."""
        return self.request.user.get_username()

    def url(self, name: str, *arguments: object, **query: object) -> str:
        return site_url(self.site.name, name, *arguments, **query)

    def render(self, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
        context["may_review"] = access.may(self.request, access.REVIEW)
        context["may_erase"] = access.may(self.request, access.ERASE)
        return framed(self.request, self.site, template, context, status)


class JournalPage(Page):
    """A page of the journal that its path names."""

    tab: ClassVar[str] = ""

    @cached_property
    def agent_id(self) -> str:
        agent_id = agent_id_of(self.kwargs["token"])
        access.require_visible(self.request, agent_id)
        return agent_id

    @cached_property
    def links(self) -> Links:
        return Links(self.site.name, self.agent_id)

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.agent_id)

    def browse(self, as_of: Instant | None = None, known_at: Instant | None = None) -> Browser:
        instants = optional_instant("as_of", as_of), optional_instant("known_at", known_at)
        browser = Browser.of(self.agent_id, *instants)
        if not browser.snapshot.state.position:
            raise Http404
        return browser

    def render(self, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
        return super().render(template, status=status, links=self.links, tab=self.tab, **context)
