"""The list of journals, and how each stands."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from belief_journal import installation
from belief_journal.admin import access
from belief_journal.admin.forms import Form, NameField
from belief_journal.admin.links import Links
from belief_journal.admin.pages import Page
from belief_journal.admin.queue import indexed_disjuncts, indexed_questions
from belief_journal.core.spans import to_datetime
from belief_journal.models import IndexedJournal
from belief_journal.reading.browse.browser import browse_together
from belief_journal.reading.browse.overview import Overview, overview

PAGE_SIZE = 50
_NEW_CHECKED = 400
_NEW_SHOWN = 20
_ORDERS: dict[str, Any] = {"": F("last_activity").desc(nulls_last=True), "claims": "-claims"}


class Standing(NamedTuple):
    links: Links
    claims: int
    disjuncts: int
    questions: int
    lag: int
    last_activity: datetime
    indexed: bool


def standings(site: str, agent_ids: Sequence[str]) -> list[Standing]:
    """Three queries and two round trips for any number. Ids that name no journal are left out."""
    overviews = browse_together([(agent_id, overview) for agent_id in agent_ids])
    indexed = IndexedJournal.objects.filter(agent_id__in=agent_ids)
    positions = dict(indexed.values_list("agent_id", "position"))
    disjuncts, questions = (
        dict(rows.filter(agent_id__in=agent_ids).values_list("agent_id").annotate(Count("pk")))
        for rows in (indexed_disjuncts(), indexed_questions())
    )

    def standing(agent_id: str, live: Overview) -> Standing:
        # The index knows what has lapsed with time, but only Redis knows what happened since.
        in_step = positions.get(agent_id) == live.state.position
        return Standing(
            Links(site, agent_id),
            live.claims,
            disjuncts.get(agent_id, 0) if in_step else len(live.disjunct_ids),
            questions.get(agent_id, 0) if in_step else len(live.question_ids),
            live.lag,
            to_datetime(live.state.last),
            agent_id in positions,
        )

    pairs = zip(agent_ids, overviews, strict=True)
    return [standing(agent_id, live) for agent_id, live in pairs if live.state.position]


class SearchForm(Form):
    q = NameField(_("Agent id"), widget=forms.TextInput({"type": "search"}))
    order = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[("", _("Latest activity")), ("claims", _("Most claims")), ("id", _("Agent id"))],
    )
    after = NameField("", strip=False, widget=forms.HiddenInput)


class JournalsPage(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        form, context = SearchForm(request.GET), dict[str, Any]()
        if form.is_valid():
            asked, mine = form.cleaned_data, access.visible(request)
            indexed = IndexedJournal.objects.filter(mine.condition())
            if asked["order"] == "id" or not indexed.exists():
                context = self._by_id(mine, asked["q"], asked["after"])
            else:
                context = self._by_index(mine, indexed, asked["q"], asked["order"])
            context["rows"] = standings(self.site.name, context["agent_ids"])
        return self.render("journals", title=_("Journals"), form=form, **context)

    def _by_id(self, mine: access.Journals, prefix: str, after: str) -> dict[str, Any]:
        """From Redis, which knows every journal whether or not a worker has ever run."""
        found = list(islice(mine.listed(prefix, after), PAGE_SIZE + 1))
        last = found[PAGE_SIZE - 1] if len(found) > PAGE_SIZE else None
        return {"agent_ids": found[:PAGE_SIZE], "after": last, "by_prefix": True}

    def _by_index(
        self, mine: access.Journals, indexed: QuerySet[IndexedJournal], text: str, order: str
    ) -> dict[str, Any]:
        matching = indexed.filter(agent_id__icontains=text) if text else indexed
        ordered = matching.order_by(_ORDERS[order], "-pk").values_list("agent_id", flat=True)
        page = Paginator(ordered, PAGE_SIZE).get_page(self.request.GET.get("page"))
        new = self._not_indexed(mine, text) if page.number == 1 else []
        return {
            "agent_ids": [*new[:_NEW_SHOWN], *page],
            "page": page,
            "more_new": len(new) > _NEW_SHOWN,
        }

    def _not_indexed(self, mine: access.Journals, text: str) -> list[str]:
        due = (
            i
            for i in installation.awaiting_worker()
            if text.casefold() in i.casefold() and i in mine
        )
        names = [*islice(mine.listed(text), PAGE_SIZE), *islice(due, _NEW_CHECKED)]
        known = IndexedJournal.objects.filter(agent_id__in=names).values_list("agent_id", flat=True)
        return sorted(set(names).difference(known))
