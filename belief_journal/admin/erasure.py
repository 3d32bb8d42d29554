"""Erasure: what will go, one more question, and the receipts."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import access
from belief_journal.admin.forms import Form, NameField, NamesField
from belief_journal.admin.narrator import Narrator, Told
from belief_journal.admin.pages import JournalPage
from belief_journal.core.stored import Header, is_entry_id
from belief_journal.erasure.finding import PersonPreview
from belief_journal.erasure.receipts import ErasureReceipt
from belief_journal.inputs.fields import clean_key
from belief_journal.reading.aliases import names_of
from belief_journal.reading.browse import history
from belief_journal.reading.browse.browser import Browser
from belief_journal.search import documents

_SHOWN = 50
_SCOPES = ("person", "conversation", "entry", "subject", "key", "everything")
_BESIDES = ("shared", "said", "mentions")
_REQUESTS = {
    "person": _("A person"),
    "conversation": _("A conversation"),
    "entry": _("One entry"),
    "class": _("A claim and its restatements"),
    "subject": _("A subject"),
    "key": _("A keyed belief"),
    "journal": _("The whole journal"),
    "retention": _("Retention"),
}


class ScopeForm(Form):
    """Exactly one of the scopes."""

    person = NameField(_("Person"))
    aliases = NamesField(_("Other names, with commas between"))
    conversation = NameField(_("Conversation"))
    entry = NameField("")
    whole_class = forms.BooleanField(required=False)
    subject = NameField(_("Subject"))
    key = NameField(_("Key"))
    everything = forms.BooleanField(required=False)

    def clean(self) -> None:
        if sum(bool(self.cleaned_data.get(name)) for name in _SCOPES) != 1 and not self.errors:
            raise forms.ValidationError(
                _("Name one person, conversation, subject or key to erase.")
            )
        ticked = self.data.getlist("also")  # type: ignore[attr-defined]
        self.cleaned_data["aliases"] = [*self.cleaned_data.get("aliases", ()), *ticked]


@dataclass(frozen=True)
class Group:
    total: int
    rows: list[Told]


@dataclass(frozen=True)
class Preview:
    going: Group
    restatements: int = 0
    """Those that say the same, and would stay."""
    person: PersonPreview | None = None
    others: dict[str, Group] = field(default_factory=dict)
    """What erasing a person does besides."""

    @property
    def fingerprint(self) -> str:
        """Differs if a claim has come or gone since."""
        groups = [
            (g.total, [row.entry.id for row in g.rows]) for g in (self.going, *self.others.values())
        ]
        return hashlib.sha256(repr(groups).encode()).hexdigest()[:16]


class ErasePage(JournalPage):
    tab = "erase"
    to_get = to_post = access.ERASE

    def get(self, request: HttpRequest) -> HttpResponse:
        form = ScopeForm(request.GET or None)
        return self._page(form, self._preview(form))

    def post(self, request: HttpRequest) -> HttpResponse:
        form = ScopeForm(request.GET)
        key = request.POST.get("request", "").strip() or secrets.token_hex(16)
        # A form that is sent again, as after a lost reply, leads to the receipt of the first time.
        if form.is_valid() and (receipt := self._earlier(form, key)):
            return self._receipt(receipt)
        preview = self._preview(form)
        if preview and request.POST.get("fingerprint") != preview.fingerprint:
            messages.warning(
                request, _("What would go has changed, so nothing was erased. Check it again.")
            )
        elif preview and not request.POST.get("sure"):
            messages.error(request, _("Nothing was erased. Tick the box to say that you are sure."))
        elif preview:
            return self._receipt(self._erase(form.cleaned_data, key))
        return self._page(form, preview)

    def _earlier(self, form: ScopeForm, key: str) -> ErasureReceipt | None:
        with form.refusals():
            return self.journal.erasure(idempotency_key=key)
        return None

    def _receipt(self, receipt: ErasureReceipt) -> HttpResponse:
        return redirect(self.url("erased", self.links.token, receipt=receipt.id))

    def _page(self, form: ScopeForm, preview: Preview | None) -> HttpResponse:
        if preview is None:
            return self.render("erase_choose", title=_("Erase"), form=form)
        return self.render(
            "erase_person" if preview.person else "erase",
            title=_("Erase"),
            scope=form.cleaned_data,
            preview=preview,
            request_key=secrets.token_hex(16),
        )

    def _preview(self, form: ScopeForm) -> Preview | None:
        browser = self.browse()
        if not form.is_valid():
            return None
        scope, ids_of = form.cleaned_data, self.journal.erasure_preview
        group = partial(self._group, browser)
        with form.refusals():
            if scope["person"]:
                person = self.journal.person_preview(scope["person"], aliases=scope["aliases"])
                others = {name: group(getattr(person, name)) for name in _BESIDES}
                return Preview(group({*person.erased} - {*person.shared}), 0, person, others)
            if scope["entry"]:
                family = group(ids_of(entry_id=scope["entry"], whole_class=True))
                going = family if scope["whole_class"] else group(ids_of(entry_id=scope["entry"]))
                return Preview(going, family.total - going.total)
            if scope["conversation"]:
                return Preview(group(ids_of(conversation_id=scope["conversation"])))
            if scope["subject"] and names_of(browser.snapshot, (), scope["subject"])[1:]:
                return Preview(group(ids_of(subject=scope["subject"])))
            term = (
                documents.subject_term(scope["subject"])
                if scope["subject"]
                else documents.EVERYTHING
            )
            term = documents.key_term(clean_key(scope["key"])) if scope["key"] else term
            found = history.page(browser, history.Filter(terms=[term]), b"", _SHOWN)
            return Preview(Group(found.total or 0, self._told(browser, found.headers)))
        return None

    def _group(self, browser: Browser, ids: Collection[str]) -> Group:
        """The entries that are not erased yet, of which it shows the latest."""
        browser.snapshot.load(ids)
        left = [h for h in map(browser.header, ids) if h and not browser.entry(h).erased]
        latest = sorted(left, key=lambda header: header.seq)[-_SHOWN:]
        browser.open(header.id for header in latest)
        return Group(len(left), self._told(browser, latest))

    def _told(self, browser: Browser, headers: list[Header]) -> list[Told]:
        return list(map(Narrator(browser, self.links).tell, headers))

    def _erase(self, scope: dict[str, Any], key: str) -> ErasureReceipt:
        journal, how = self.journal, {"by": self.by, "idempotency_key": key}
        if scope["person"]:
            return journal.erase_person(scope["person"], aliases=scope["aliases"], **how)
        if scope["conversation"]:
            return journal.erase_conversation(scope["conversation"], **how)
        if scope["entry"]:
            return journal.erase(scope["entry"], whole_class=scope["whole_class"], **how)
        if scope["key"]:
            return journal.erase_key(scope["key"], **how)
        if scope["subject"]:
            return journal.erase_subject(scope["subject"], **how)
        return journal.erase_all(**how)


class ErasedPage(JournalPage):
    """One receipt, or with none named, all of them."""

    tab = "erased"

    def get(self, request: HttpRequest) -> HttpResponse:
        if not (name := request.GET.get("receipt")):
            after = request.GET.get("after", "")
            start = int(after) if after.isdecimal() and len(after) < 10 else 0
            found = self.journal.erasures(after=start, limit=_SHOWN + 1, newest_first=True)
            rows = [(receipt, _REQUESTS[receipt.kind]) for receipt in found[:_SHOWN]]
            older = start + _SHOWN if len(found) > _SHOWN else None
            return self.render("erasures", title=_("Erasures"), rows=rows, older=older)
        receipt = self.journal.erasure(name) if is_entry_id(name) else None
        if receipt is None:
            raise Http404
        return self.render(
            "erased",
            title=_("Erasure receipt"),
            receipt=receipt,
            kind=_REQUESTS[receipt.kind],
            ids=(receipt.entry_ids or ())[:_SHOWN],
        )
