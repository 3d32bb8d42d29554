"""The timeline: a bar for each belief over valid time."""

from __future__ import annotations

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from belief_journal.admin.drawing import draw
from belief_journal.admin.forms import (
    CursorField,
    EndField,
    Form,
    InstantField,
    NameField,
    TypeField,
)
from belief_journal.admin.narrator import Narrator
from belief_journal.admin.pages import JournalPage
from belief_journal.core.spans import DAWN, FOREVER, to_micros
from belief_journal.language.text import normalize
from belief_journal.reading.browse import history
from belief_journal.reading.browse.overview import common_names
from belief_journal.reading.browse.timeline import holding, lanes
from belief_journal.search import documents

CLAIMS_PER_PAGE = 60
MOST_HOLDING = 250
_SUGGESTIONS = 12
_TERMS = {
    "subject": documents.subject_term,
    "key": documents.key_term,
    "claim_type": documents.type_term,
}


class TimelineForm(Form):
    subject = NameField(_("Subject"))
    key = NameField(_("Key"))
    claim_type = TypeField()
    since = InstantField(_("From"), _("the start"))
    until = EndField(_("To"), _("the end"))
    known_at = EndField(_("As known on"), _("now"))
    cursor = CursorField()

    def clean_until(self) -> Any:
        since, until = self.cleaned_data.get("since"), self.cleaned_data["until"]
        if since and until and until <= since:
            self.add_error("until", _("This must be after the start."))
        return until


class TimelinePage(JournalPage):
    tab = "timeline"

    def get(self, request: HttpRequest) -> HttpResponse:
        form, context = TimelineForm(request.GET), dict[str, Any]()
        asked = form.cleaned_data if form.is_valid() else {}
        browser = self.browse(known_at=asked.get("known_at"))
        if asked:
            since, until = (asked[name] and to_micros(asked[name]) for name in ("since", "until"))
            terms = [term(normalize(asked[name])) for name, term in _TERMS.items() if asked[name]]
            wanted = history.Filter(
                terms=terms or [documents.EVERYTHING],
                began=(DAWN, FOREVER if until is None else until),
                reaches=DAWN if since is None else since,
                recorded=(DAWN, min(browser.fold.known_at + 1, FOREVER)),
            )
            found = history.page(browser, wanted, asked["cursor"], CLAIMS_PER_PAGE)
            narrator = Narrator(browser, self.links, known_at=request.GET.get("known_at"))
            at = min(browser.view.at, FOREVER if until is None else until)
            held = [] if asked["cursor"] else holding(browser, wanted.terms, at, MOST_HOLDING)
            picture = draw(lanes(browser, [*found.headers, *held]), narrator, since, until)
            context = {"picture": picture, "cursor": found.cursor.hex()}
        subjects, keys = common_names(browser.snapshot, _SUGGESTIONS)
        return self.render(
            "timeline", title=_("Timeline"), form=form, subjects=subjects, keys=keys, **context
        )
