"""Puts the journals and the review queue on an admin site, and gives their pages addresses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from belief_journal.admin import access
from belief_journal.admin.changes import ChangesPage
from belief_journal.admin.conversation import ConversationPage
from belief_journal.admin.entry import EntryPage
from belief_journal.admin.erasure import ErasedPage, ErasePage
from belief_journal.admin.history import HistoryPage
from belief_journal.admin.index import ReadOnlyAdmin
from belief_journal.admin.journals import JournalsPage
from belief_journal.admin.links import Links
from belief_journal.admin.pages import Page, explained
from belief_journal.admin.review import ReviewPage
from belief_journal.admin.sheets import ReceiptPage, SheetPage
from belief_journal.admin.timeline import TimelinePage


class _OwnPages(ReadOnlyAdmin):
    """A model that has a place in the admin's menu, but whose pages come from the journal."""

    list_page: type[Page]
    pages: tuple[tuple[str, type[Page], str], ...] = ()

    def get_urls(self) -> list[URLPattern]:
        site, name = self.admin_site, self.opts.model_name
        views: list[tuple[str, Callable[..., Any], str]] = [
            ("", self.list_page.as_view(site=site), f"{name}_changelist"),
            ("<int:pk>/change/", self._row, f"{name}_change"),
            *((route, page.as_view(site=site), label) for route, page, label in self.pages),
        ]
        return [
            path(route, site.admin_view(explained(site, view)), name=f"belief_journal_{label}")
            for route, view, label in views
        ]

    def _row(self, request: HttpRequest, pk: int) -> HttpResponse:
        access.require(request, access.VIEW)
        row = get_object_or_404(self.get_queryset(request), pk=pk)
        return redirect(self.page_of(Links(self.admin_site.name, row.agent_id), row))

    def page_of(self, links: Links, row: Any) -> str:
        return links.history()


class JournalAdmin(_OwnPages):
    list_page = JournalsPage
    pages = (
        ("receipt/", ReceiptPage, "receipt"),
        ("of/<token>/", HistoryPage, "history"),
        ("of/<token>/sheet/", SheetPage, "sheet"),
        ("of/<token>/changes/", ChangesPage, "changes"),
        ("of/<token>/timeline/", TimelinePage, "timeline"),
        ("of/<token>/conversation/", ConversationPage, "conversation"),
        ("of/<token>/entries/<entry_id>/", EntryPage, "entry"),
        ("of/<token>/erase/", ErasePage, "erase"),
        ("of/<token>/erased/", ErasedPage, "erased"),
    )


class ReviewQueueAdmin(_OwnPages):
    list_page = ReviewPage

    def page_of(self, links: Links, row: Any) -> str:
        return links.review(item=row.disjunct_id)
