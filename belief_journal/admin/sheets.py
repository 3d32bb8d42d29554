"""The sheet as an agent gets it: asked for, replayed from a receipt, or at two instants."""

from __future__ import annotations

from datetime import timedelta
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import access, wording
from belief_journal.admin.forms import (
    ClocksForm,
    Form,
    InstantField,
    NameField,
    NamesField,
    TypeField,
)
from belief_journal.admin.links import Links
from belief_journal.admin.narrator import Badge, Narrator
from belief_journal.admin.pages import JournalPage, Page
from belief_journal.core.claim import Claim
from belief_journal.core.sheet import Sheet
from belief_journal.core.spans import FOREVER, to_datetime, to_micros
from belief_journal.exceptions import InvalidEntry
from belief_journal.journal import Journal
from belief_journal.reading import changes
from belief_journal.reading.browse.browser import Browser
from belief_journal.reading.history import positions_at
from belief_journal.reading.sheets import agent_of
from belief_journal.templatetags.belief_journal import local

MOST_ENTRIES_COMPARED = 20_000
_CHANGES_PER_PAGE = 100
_QUOTES = 3

_MARKS = {
    "uncertain": Badge("doubt", _("Uncertain")),
    "evidence_gap": Badge("doubt", _("Unclear reference")),
    "pending": Badge("pending", _("Pending")),
    "stale": Badge("void", _("Stale")),
}
_RELATIONS = {
    "supersedes": _("Replaced"),
    "disjunct_with": _("May not hold beside"),
    "contested_by": _("Contested by"),
}
_CHANGES = {
    changes.BELIEVED: (Badge("holds", _("Believed")), _("It replaced")),
    changes.ENDED: (Badge("retracted", _("Ended")), _("By")),
    changes.DISPUTED: (Badge("doubt", _("Disputed")), _("Against")),
}
_PERIODS = (
    (_("The last hour"), timedelta(hours=1)),
    (_("The last day"), timedelta(days=1)),
    (_("The last week"), timedelta(days=7)),
    (_("The last 30 days"), timedelta(days=30)),
)
_WHY = {
    "asserted": "",
    "began": _("Its time came."),
    "restored": _("It holds again."),
}


class Relation(NamedTuple):
    label: Any
    quotes: list[SafeString | str]
    more: int


def _relation(narrator: Narrator, label: Any, entry_ids: tuple[str, ...]) -> Relation:
    quotes = [narrator.quote(entry_id) for entry_id in entry_ids[-_QUOTES:]]
    return Relation(label, quotes, len(entry_ids) - len(quotes))


def _shown(sheet: Sheet, narrator: Narrator) -> dict[str, Any]:
    def related(claim: Claim) -> dict[str, tuple[str, ...]]:
        return {name: ids for name in _RELATIONS if (ids := getattr(claim.provenance, name))}

    quoted = (
        i for claim in sheet.claims for ids in related(claim).values() for i in ids[-_QUOTES:]
    )
    narrator.browser.snapshot.load(quoted)
    rows = [
        {
            "claim": claim,
            "url": narrator.url(claim.entry_id),
            "claim_type": wording.worded(wording.TYPES, claim.claim_type),
            "badges": [badge for name, badge in _MARKS.items() if getattr(claim, name)],
            "relations": [_relation(narrator, _RELATIONS[n], i) for n, i in related(claim).items()],
        }
        for claim in sheet.claims
    ]
    return {"sheet": sheet, "rows": rows}


class SheetForm(ClocksForm):
    query = forms.CharField(
        label=_("Query"), required=False, widget=forms.TextInput({"type": "search"})
    )
    subject = NameField(_("Subject"))
    claim_type = TypeField()
    tags = NamesField(_("Reader tags"))
    tag_match = forms.ChoiceField(
        label=_("A claim needs"),
        required=False,
        choices=[("any", _("any of the tags")), ("all", _("all of the tags"))],
    )
    limit = forms.IntegerField(
        label=_("Limit"),
        required=False,
        min_value=1,
        max_value=200,
        widget=forms.NumberInput({"placeholder": 20}),
    )
    field_order = ("query", "subject", "claim_type", "as_of", "known_at")


class SheetPage(JournalPage):
    tab = "sheet"

    def get(self, request: HttpRequest) -> HttpResponse:
        form, context = SheetForm(request.GET), dict[str, Any]()
        narrator = Narrator(self.browse(), self.links, **form.clocks())
        if form.is_valid():
            asked = form.cleaned_data
            with form.refusals():
                reader = Journal(
                    self.agent_id, tags=asked["tags"] or None, tag_match=asked["tag_match"] or "any"
                )
                sheet = reader.sheet(
                    asked["query"],
                    subjects=[asked["subject"]] if asked["subject"] else None,
                    claim_types=[asked["claim_type"]] if asked["claim_type"] else None,
                    limit=asked["limit"] or 20,
                    as_of=asked["as_of"],
                    known_at=asked["known_at"],
                )
                context = _shown(sheet, narrator)
        return self.render("sheet", title=_("Sheet"), form=form, **context)


class ReceiptForm(Form):
    receipt = forms.CharField(label=_("Receipt"), widget=forms.Textarea({"rows": 4}))


class ReceiptPage(Page):
    """It only reads, but a receipt is too long for an address and holds the agent's query."""

    to_post = access.VIEW

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render("receipt", title=_("What was served"), form=ReceiptForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form, context = ReceiptForm(request.POST), dict[str, Any]()
        if form.is_valid():
            with form.refusals():
                agent_id = agent_of(receipt := form.cleaned_data["receipt"])
                if agent_id not in access.visible(request):
                    raise InvalidEntry(
                        "receipt", str(_("Its journal is not one that you may see."))
                    )
                sheet = Journal(agent_id).sheet_from_receipt(receipt)
                links = Links(self.site.name, agent_id)
                narrator = Narrator(Browser.of(agent_id), links)
                context = {"served_from": links, **_shown(sheet, narrator)}
        return self.render("receipt", title=_("What was served"), form=form, **context)


class ChangesForm(Form):
    since = InstantField(_("From"))
    until = InstantField(_("To"), _("now"))


class ChangesPage(JournalPage):
    tab = "changes"

    def get(self, request: HttpRequest) -> HttpResponse:
        browser, form, context = self.browse(), ChangesForm(request.GET), dict[str, Any]()
        if form.is_valid() and form.cleaned_data["since"]:
            with form.refusals():
                context = self._compared(browser, **form.cleaned_data)
        now = local(to_datetime(browser.snapshot.state.now))
        periods = [(label, f"{now - length:%Y-%m-%d %H:%M}") for label, length in _PERIODS]
        return self.render("changes", title=_("Changes"), form=form, periods=periods, **context)

    def _compared(self, browser: Browser, since: Any, until: Any) -> dict[str, Any]:
        instants = [to_micros(since), to_micros(until) if until else FOREVER]
        first, last = positions_at(browser.snapshot, instants)
        if last - first > MOST_ENTRIES_COMPARED:
            text = _("%(count)s entries were recorded in this period. Choose a shorter one.")
            raise InvalidEntry("since", text % {"count": last - first})
        found = self.journal.changes(since, until)[::-1]
        page = Paginator(found, _CHANGES_PER_PAGE).get_page(self.request.GET.get("page"))
        narrator = Narrator(browser, self.links)
        browser.snapshot.load(i for change in page for i in change.related[-_QUOTES:])
        rows = [
            {
                "entry": change.entry,
                "url": narrator.url(change.entry.id),
                "badge": _CHANGES[change.kind][0],
                "why": wording.worded(_reasons(change.kind), change.why),
                "relation": _relation(narrator, _CHANGES[change.kind][1], change.related),
            }
            for change in page
        ]
        return {"page": page, "rows": rows}


def _reasons(kind: str) -> dict[Any, Any]:
    if kind == changes.BELIEVED:
        return _WHY
    return wording.RULES if kind == changes.DISPUTED else wording.SUMMARIES
