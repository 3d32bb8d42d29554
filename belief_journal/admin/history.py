"""A journal's own page: how it stands, and its history."""

from __future__ import annotations

from datetime import date, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from belief_journal import conf
from belief_journal.admin import wording
from belief_journal.admin.forms import CursorField, Form, NameField, TypeField
from belief_journal.admin.journals import standings
from belief_journal.admin.narrator import Narrator
from belief_journal.admin.pages import JournalPage
from belief_journal.core.kinds import BOOKKEEPING
from belief_journal.core.spans import DAWN, FOREVER
from belief_journal.inputs.instants import read_instant
from belief_journal.reading.browse import history
from belief_journal.reading.browse.overview import provider_use
from belief_journal.search import documents
from belief_journal.search.terms import words

PAGE_SIZE = 50
_KINDS = [
    ("", _("Any")),
    *((kind, label) for kind, label in wording.KINDS.items() if kind not in BOOKKEEPING),
    (history.ANY_KIND, _("Any, with bookkeeping")),
]
_TERMS = {
    "subject": documents.subject_term,
    "claim_type": documents.type_term,
    "tag": documents.tag_term,
}


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.TextInput({"type": "date"}))


class HistoryForm(Form):
    q = NameField(_("Words"), widget=forms.TextInput({"type": "search"}))
    subject = NameField(_("Subject"))
    claim_type = TypeField()
    kind = forms.ChoiceField(label=_("Kind"), required=False, choices=_KINDS)
    speaker = NameField(_("Said or done by"))
    tag = NameField(_("Tag"))
    clock = forms.ChoiceField(
        label=_("Dates are when it"),
        required=False,
        choices=[("", _("was recorded")), ("began", _("became true"))],
    )
    since = _day(_("From"))
    until = _day(_("To"))
    cursor = CursorField()

    def clean_q(self) -> list[str]:
        text = self.cleaned_data["q"]
        if text and not words(text):
            raise forms.ValidationError(_("These words are too common to search by. Add another."))
        return list(dict.fromkeys(words(text)))

    def clean_until(self) -> date | None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data["until"]
        if since and until and until < since:
            raise forms.ValidationError(_("This is before the first day."))
        return until if until != date.max else None

    def wanted(self) -> history.Filter:
        asked = self.cleaned_data
        period = (
            read_instant("since", asked["since"]) if asked["since"] else DAWN,
            read_instant("until", asked["until"] + timedelta(1)) if asked["until"] else FOREVER,
        )
        return history.Filter(
            terms=[*asked["q"], *(term(asked[n]) for n, term in _TERMS.items() if asked[n])],
            kind=asked["kind"],
            speaker=asked["speaker"],
            began=period if asked["clock"] else (DAWN, FOREVER),
            recorded=(DAWN, FOREVER) if asked["clock"] else period,
        )


class HistoryPage(JournalPage):
    tab = "history"

    def get(self, request: HttpRequest) -> HttpResponse:
        browser, form, context = self.browse(), HistoryForm(request.GET), dict[str, Any]()
        if form.is_valid():
            with form.refusals():
                wanted, narrator = form.wanted(), Narrator(browser, self.links)
                found = history.page(browser, wanted, form.cleaned_data["cursor"], PAGE_SIZE)
                context = {
                    "rows": [narrator.row(header, found.steps) for header in found.headers],
                    "cursor": found.cursor.hex(),
                    "cut_short": found.cursor and len(found.headers) < PAGE_SIZE,
                    "of_claims": wanted.finds_claims,
                }
        unjudged, tokens = provider_use(browser)
        return self.render(
            "history",
            title=_("History"),
            form=form,
            standing=next(iter(standings(self.site.name, [self.agent_id])), None),
            unjudged=unjudged,
            tokens=tokens,
            budget=conf.settings().DAILY_TOKENS_PER_JOURNAL,
            **context,
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        """Does a worker's next slice here, for a site that runs none."""
        before = self.browse().snapshot.state
        more, after = self.journal.drain(), self.browse().snapshot.state
        if more:
            messages.info(request, _("Part of the backlog is reconciled. More is waiting."))
        elif after.cursor == before.cursor < before.position:
            messages.info(request, _("A worker is reconciling this journal right now."))
        else:
            messages.success(request, _("The reconciler has seen every entry."))
        return redirect(self.links.history())
