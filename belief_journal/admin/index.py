"""The index's tables, read-only, with their statements fetched from the journals in one batch."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import access, trail, wording
from belief_journal.admin.links import Links, site_url
from belief_journal.admin.pages import explained
from belief_journal.core.entries import Entry
from belief_journal.core.spans import end_of
from belief_journal.core.stored import is_entry_id
from belief_journal.reading.browse.browser import Browser, browse_together

if TYPE_CHECKING:
    _Base = admin.ModelAdmin[Any]
else:
    _Base = admin.ModelAdmin


class ModelAdmin(_Base):
    class Media:
        css = {"all": ("belief_journal/admin.css",)}

    def get_urls(self) -> list[Any]:
        urls = super().get_urls()
        for url in urls:
            url.callback = explained(self.admin_site, url.callback)
        return urls


class ReadOnlyAdmin(ModelAdmin):
    """One permission shows all that there is of a journal, and the host's hook says of which."""

    actions = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return access.may(request, access.VIEW)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return access.may(request, access.VIEW)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(access.visible(request).condition())


def badge(style: str, label: object) -> str:
    return format_html('<span class="bj-badge bj-{}">{}</span>', style, label)


class _WithEntries(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        model_admin: Any = self.model_admin
        model_admin.attach_entries(self.result_list)


class _TableAdmin(ReadOnlyAdmin):
    entry_field = "entry_id"
    change_form_template = "admin/belief_journal/row.html"
    list_display_links = ("summary",)
    list_per_page = 50
    list_max_show_all = 50
    ordering = ("-pk",)
    sortable_by = ()
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    search_help_text = _("A whole id. To search by words, open the journal’s history.")

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return _WithEntries

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Django would split an id at its spaces, and match parts by reading every row."""
        exact = [(name, search_term.strip()) for name in self.search_fields if search_term.strip()]
        return queryset.filter(Q(*exact, _connector=Q.OR)), False

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        row = super().get_object(request, object_id, from_field)
        self.attach_entries([row] if row else [])
        return row

    def get_urls(self) -> list[Any]:
        wanted = ("_changelist", "_change")
        return [url for url in super().get_urls() if (url.name or "").endswith(wanted)]

    def attach_entries(self, rows: Iterable[Any]) -> None:
        by_journal = defaultdict(list)
        for row in rows:
            by_journal[row.agent_id].append(row)
        reads = [
            (agent_id, partial(_entries, [self._entry_id(row) for row in own]))
            for agent_id, own in by_journal.items()
        ]
        for own, entries in zip(by_journal.values(), browse_together(reads), strict=True):
            for row in own:
                row.entry, row.over = entries.get(self._entry_id(row), (None, True))

    def _entry_id(self, row: Any) -> str:
        return str(getattr(row, self.entry_field) or row.class_id)

    @admin.display(description=_("statement"))
    def summary(self, row: Any) -> str:
        return Truncator(_statement(row.entry)).chars(140)

    @admin.display(description=_("statement"))
    def statement(self, row: Any) -> str:
        url = Links(self.admin_site.name, row.agent_id).entry(self._entry_id(row))
        return format_html('<a href="{}" dir="auto">{}</a>', url, _statement(row.entry))

    @admin.display(description=_("journal"))
    def journal(self, row: Any) -> str:
        url = Links(self.admin_site.name, row.agent_id).history()
        return format_html('<a href="{}">{}</a>', url, row.agent_id)

    def _rows_of_class(self, model: str, row: Any, text: object) -> str:
        url = site_url(
            self.admin_site.name,
            f"{model}_changelist",
            agent_id=row.agent_id,
            class_id=row.class_id,
        )
        return format_html('<a href="{}">{}</a>', url, text)


def _entries(entry_ids: list[str], browser: Browser) -> dict[str, tuple[Entry, bool]]:
    """Each with whether its class's time is over, which the index cannot know."""
    snapshot, wanted = browser.snapshot, [i for i in entry_ids if is_entry_id(i)]
    snapshot.load(wanted)
    headers = [found[0] for i in wanted if (found := snapshot.headers(i))]
    return {
        entry.id: (entry, end_of(browser.fold.class_of(entry.id).claimed) <= snapshot.state.now)
        for entry in snapshot.entries(headers)
    }


def _statement(entry: Entry | None) -> str:
    if entry is None:
        return str(_("(no longer in the journal)"))
    return str(_("(erased)")) if entry.erased else entry.statement


class ClaimClassAdmin(_TableAdmin):
    entry_field = "representative_id"
    list_display = ("summary", "journal", "members", "confirmations", "state")
    list_filter = ("closed",)
    search_fields = ("agent_id", "class_id", "representative_id")
    fields = readonly_fields = (
        *("statement", "journal", "class_id", "representative_id"),
        *("members", "confirmations", "state"),
    )

    @admin.display(description=_("members"))
    def members(self, row: Any) -> str:
        return self._rows_of_class("claimmembership", row, row.member_count)

    @admin.display(description=_("state"))
    def state(self, row: Any) -> str:
        if not row.over:
            return badge("holds", _("Open"))
        return badge("void", _("Closed") if row.closed else _("Expired"))


class ClaimMembershipAdmin(_TableAdmin):
    list_display = ("summary", "journal", "claim_class", "state")
    list_filter = ("retracted",)
    search_fields = ("agent_id", "entry_id", "class_id")
    fields = ("statement", "journal", "entry_id", "claim_class", "slots", "state")
    readonly_fields = fields

    @admin.display(description=_("class"))
    def claim_class(self, row: Any) -> str:
        return self._rows_of_class("claimclass", row, row.class_id)

    @admin.display(description=_("state"))
    def state(self, row: Any) -> str:
        return badge("retracted", _("Retracted")) if row.retracted else badge("void", _("Member"))


class _StatusFilter(admin.SimpleListFilter):
    """Django's own would read the whole table for its choices."""

    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(wording.RESOLUTIONS.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(status=self.value()) if self.value() else queryset


class ResolutionRecordAdmin(_TableAdmin):
    list_display = ("summary", "journal", "outcome", "captured_at")
    list_filter = (_StatusFilter, "question_open", "degraded")
    search_fields = ("agent_id", "entry_id", "turn_id")
    fields = readonly_fields = (
        *("statement", "evidence", "journal", "outcome"),
        *("turn_id", "candidate_id", "captured_at", "timezone"),
    )

    @admin.display(description=_("status"))
    def outcome(self, row: Any) -> str:
        if row.question_open:
            return badge("doubt", _("Question open"))
        if row.degraded:
            return badge("void", _("Kept as said"))
        return badge(row.status, wording.worded(wording.RESOLUTIONS, row.status))

    @admin.display(description=_("words said"))
    def evidence(self, row: Any) -> str:
        said = row.entry and trail.words_said(row.entry)
        template = "admin/belief_journal/parts/said.html"
        return render_to_string(template, {"said": said}) if said else ""
