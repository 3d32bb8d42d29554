"""Erasure: what will go, one more question, and the receipt."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import access
from belief_journal.admin.forms import Form, NameField
from belief_journal.admin.narrator import Narrator, Told
from belief_journal.admin.pages import JournalPage
from belief_journal.erasure.receipts import ErasureReceipt
from belief_journal.inputs.fields import clean_key
from belief_journal.reading.browse import history
from belief_journal.search import documents

_SHOWN = 50
_SALT = "belief_journal.erasure"


class ScopeForm(Form):
    """Exactly one of an entry, a subject, a key and everything."""

    entry = NameField("")
    whole_class = forms.BooleanField(required=False)
    subject = NameField(_("Subject"))
    key = NameField(_("Key"))
    everything = forms.BooleanField(required=False)

    def clean(self) -> None:
        given = [n for n in ("entry", "subject", "key", "everything") if self.cleaned_data.get(n)]
        if len(given) != 1 and not self.errors:
            raise forms.ValidationError(_("Name one subject or one key to erase."))


@dataclass(frozen=True)
class Preview:
    total: int
    rows: list[Told]
    restatements: int = 0
    """Those that say the same, and would stay."""

    @property
    def fingerprint(self) -> str:
        """Differs if a claim has come or gone since."""
        return f"{self.total}:{max((row.entry.seq for row in self.rows), default=0)}"


class ErasePage(JournalPage):
    tab = "erase"
    to_get = to_post = access.ERASE

    def get(self, request: HttpRequest) -> HttpResponse:
        form = ScopeForm(request.GET or None)
        return self._page(form, self._preview(form))

    def post(self, request: HttpRequest) -> HttpResponse:
        form = ScopeForm(request.GET)
        preview = self._preview(form)
        if preview and request.POST.get("fingerprint") != preview.fingerprint:
            messages.warning(
                request, _("What would go has changed, so nothing was erased. Check it again.")
            )
        elif preview and not request.POST.get("sure"):
            messages.error(request, _("Nothing was erased. Tick the box to say that you are sure."))
        elif preview:
            receipt = self._erase(**form.cleaned_data)
            return redirect(self.url("erased", self.links.token, receipt=self._signed(receipt)))
        return self._page(form, preview)

    def _page(self, form: ScopeForm, preview: Preview | None) -> HttpResponse:
        if preview is None:
            return self.render("erase_choose", title=_("Erase"), form=form)
        return self.render("erase", title=_("Erase"), scope=form.cleaned_data, preview=preview)

    def _preview(self, form: ScopeForm) -> Preview | None:
        browser = self.browse()
        narrator = Narrator(browser, self.links)
        if not form.is_valid():
            return None
        scope = form.cleaned_data
        if scope["entry"]:
            family = self.journal.erasure_preview(entry_id=scope["entry"], whole_class=True)
            browser.open(family)
            headers = filter(None, map(browser.header, family))
            left = [header for header in headers if not browser.entry(header).erased]
            going = [
                header for header in left if scope["whole_class"] or header.id == scope["entry"]
            ]
            rows = [narrator.tell(header) for header in going[-_SHOWN:]]
            return Preview(len(going), rows, len(left) - len(going))
        with form.refusals():
            term = (
                documents.subject_term(scope["subject"])
                if scope["subject"]
                else documents.EVERYTHING
            )
            term = documents.key_term(clean_key(scope["key"])) if scope["key"] else term
            found = history.page(browser, history.Filter(terms=[term]), b"", _SHOWN)
            return Preview(found.total or 0, [narrator.tell(header) for header in found.headers])
        return None

    def _erase(
        self, entry: str, whole_class: bool, subject: str, key: str, everything: bool
    ) -> ErasureReceipt:
        if everything:
            return self.journal.erase_all(by=self.by)
        if entry:
            return self.journal.erase(entry, whole_class=whole_class, by=self.by)
        if key:
            return self.journal.erase_key(key, by=self.by)
        return self.journal.erase_subject(subject, by=self.by)

    def _signed(self, receipt: ErasureReceipt) -> str:
        """The receipt rides in its page's address, so it can be reloaded and filed."""
        content = {
            "erased_at": receipt.erased_at.isoformat(),
            "by": self.by,
            "entries": receipt.entries,
            "annotations": receipt.annotations,
            "entry_ids": receipt.entry_ids and receipt.entry_ids[:_SHOWN],
            "index_cleared": receipt.index_cleared,
        }
        return signing.dumps(content, salt=_SALT + self.agent_id, compress=True)


class ErasedPage(JournalPage):
    tab = "erase"

    def get(self, request: HttpRequest) -> HttpResponse:
        try:
            text = request.GET.get("receipt", "")
            receipt: dict[str, Any] = signing.loads(text, salt=_SALT + self.agent_id)
        except signing.BadSignature:
            raise Http404 from None
        receipt["erased_at"] = parse_datetime(receipt["erased_at"])
        return self.render("erased", title=_("Erasure receipt"), receipt=receipt)
