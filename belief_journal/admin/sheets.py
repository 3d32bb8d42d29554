"""The sheet as an agent gets it: asked for, or replayed from a receipt."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import access, wording
from belief_journal.admin.forms import (
    ClocksForm,
    EndField,
    Form,
    InstantField,
    NameField,
    NamesField,
    TypeField,
)
from belief_journal.admin.links import Links
from belief_journal.admin.narrator import QUOTES, Badge, Narrator
from belief_journal.admin.pages import JournalPage, Page
from belief_journal.core import prompt
from belief_journal.core.claim import Claim
from belief_journal.core.context import OPEN, RELEVANT, STANDING, Context
from belief_journal.core.sheet import Sheet
from belief_journal.exceptions import InvalidEntry
from belief_journal.journal import Journal
from belief_journal.reading.browse.browser import Browser
from belief_journal.reading.request import metadata_in
from belief_journal.reading.sheets import read_receipt

PAGE_SIZE = 200
MOST_COUNTED = 500
_LARGEST_LIMIT = 100_000

_MARKS = {
    "uncertain": Badge("doubt", _("Uncertain")),
    "evidence_gap": Badge("doubt", _("Unclear reference")),
    "pending": Badge("pending", _("Pending")),
    "stale": Badge("void", _("Stale")),
}
_SECTIONS = {
    STANDING: _("Standing facts and instructions"),
    RELEVANT: _("Bearing on the query"),
    OPEN: _("Worth asking about"),
}
_RELATIONS = {
    "supersedes": _("Replaced"),
    "disjunct_with": _("May not hold beside"),
    "contested_by": _("Contested by"),
}


def _shown(sheet: Sheet, claims: Sequence[Claim], narrator: Narrator) -> dict[str, Any]:
    def related(claim: Claim) -> dict[str, tuple[str, ...]]:
        return {name: ids for name in _RELATIONS if (ids := getattr(claim.provenance, name))}

    quoted = (i for claim in claims for ids in related(claim).values() for i in ids[-QUOTES:])
    narrator.browser.snapshot.load(quoted)
    text = sheet.to_prompt()
    sections = sheet.sections if isinstance(sheet, Context) else {}
    rows = [
        {
            "claim": claim,
            "section": _SECTIONS.get(sections.get(claim.entry_id, "")),
            "url": narrator.url(claim.entry_id),
            "claim_type": wording.worded(wording.TYPES, claim.claim_type),
            "badges": [badge for name, badge in _MARKS.items() if getattr(claim, name)],
            "relations": [narrator.relation(_RELATIONS[n], i) for n, i in related(claim).items()],
            "cut": sheet.max_chars is not None and prompt.quote(claim.statement) not in text,
        }
        for claim in claims
    ]
    served, cut = ([row for row in rows if row["cut"] is flag] for flag in (False, True))
    shown = len(sheet.claims) - len(cut)
    return {"sheet": sheet, "rows": served, "cut": cut, "shown": shown, "prompt": text}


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
        max_value=_LARGEST_LIMIT,
        widget=forms.NumberInput({"placeholder": 20}),
    )
    speakers = NamesField(_("Said by"))
    since = InstantField(_("Said from"))
    until = EndField(_("Said up to"))
    metadata = forms.CharField(
        label=_("Metadata"),
        required=False,
        widget=forms.TextInput({"placeholder": '{"project": "atlas"}'}),
    )
    max_tokens = forms.IntegerField(
        label=_("Context tokens"),
        required=False,
        min_value=1,
        max_value=_LARGEST_LIMIT,
        widget=forms.NumberInput({"title": _("Shows the context that an agent gets, such as 800")}),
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
                named = ("query", "as_of", "known_at", "speakers", "since", "until")
                options: dict[str, Any] = {name: asked[name] for name in named} | {
                    "claim_types": [asked["claim_type"]] if asked["claim_type"] else None,
                    "metadata": metadata_in(asked["metadata"]),
                }
                subject, budget = asked["subject"] or None, asked["max_tokens"]
                read = partial(reader.sheet, subjects=[subject] if subject else None, **options)
                limit = asked["limit"] or 20
                sheet = (
                    reader.context(subject=subject, max_tokens=budget, **options)
                    if budget
                    else read(limit=limit)
                )
                page = Paginator(sheet.claims, PAGE_SIZE).get_page(request.GET.get("page"))
                context = {"page": page, **_shown(sheet, list(page), narrator)}
                if not budget and len(sheet.claims) >= limit:
                    most = max(MOST_COUNTED, len(sheet.claims))
                    total = len(read(limit=most + 1).claims)
                    if total > len(sheet.claims):
                        context |= {"total": min(total, most), "beyond": total > most}
                        context["everything"] = str(_LARGEST_LIMIT)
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
                asked = read_receipt(receipt := form.cleaned_data["receipt"])
                agent_id = asked.agent_id
                if agent_id not in access.visible(request):
                    raise InvalidEntry(
                        "receipt", str(_("Its journal is not one that you may see."))
                    )
                sheet = Journal(agent_id).sheet_from_receipt(receipt)
                links = Links(self.site.name, agent_id)
                narrator = Narrator(Browser.of(agent_id), links)
                context = {"served_from": links, "asked": asked}
                context |= _shown(sheet, sheet.claims, narrator)
        return self.render("receipt", title=_("What was served"), form=form, **context)
