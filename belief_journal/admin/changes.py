"""What changed in a period: each change, and the difference between its two ends."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import wording
from belief_journal.admin.forms import EndField, Form, InstantField
from belief_journal.admin.narrator import QUOTES, Badge, Narrator
from belief_journal.admin.pages import JournalPage
from belief_journal.core.fold import Status
from belief_journal.core.spans import FOREVER, Spans, to_datetime, to_end, to_micros
from belief_journal.exceptions import InvalidEntry
from belief_journal.reading import changes
from belief_journal.reading.browse import events
from belief_journal.reading.history import positions_at
from belief_journal.templatetags.belief_journal import local

MOST_ENTRIES_COMPARED = 20_000
PAGE_SIZE = 100
_MINUTE = 60_000_000

_BADGES = {
    changes.BELIEVED: Badge("holds", _("Believed")),
    changes.ENDED: Badge("retracted", _("Ended")),
    changes.DISPUTED: Badge("doubt", _("Disputed")),
    events.ERASED: Badge("erased", _("Erased")),
    events.SETTLED: Badge("pending", _("Settled")),
}
_RELATIONS = {
    changes.BELIEVED: _("It replaced"),
    changes.ENDED: _("By"),
    changes.DISPUTED: _("Against"),
}
_WHY: dict[str, dict[Any, Any]] = {
    changes.BELIEVED: {
        "asserted": "",
        "began": _("Its time came."),
        "restored": _("It holds again."),
    },
    changes.ENDED: wording.SUMMARIES,
    changes.DISPUTED: wording.RULES,
}
_PERIODS = (
    (_("The last hour"), timedelta(hours=1)),
    (_("The last day"), timedelta(days=1)),
    (_("The last week"), timedelta(days=7)),
    (_("The last 30 days"), timedelta(days=30)),
)


class ChangesForm(Form):
    since = InstantField(_("From"))
    until = EndField(_("To"), _("now"))
    skip = forms.IntegerField(
        required=False, min_value=0, max_value=10**6, widget=forms.HiddenInput
    )


class ChangesPage(JournalPage):
    tab = "changes"

    def get(self, request: HttpRequest) -> HttpResponse:
        browser, form, context = self.browse(), ChangesForm(request.GET), dict[str, Any]()
        if form.is_valid() and form.cleaned_data["since"]:
            with form.refusals():
                context = self._compared(Narrator(browser, self.links), **form.cleaned_data)
        now = local(to_datetime(browser.snapshot.state.now))
        periods = [(label, f"{now - length:%Y-%m-%d %H:%M}") for label, length in _PERIODS]
        return self.render("changes", title=_("Changes"), form=form, periods=periods, **context)

    def _compared(
        self, narrator: Narrator, since: datetime, until: datetime | None, skip: int | None
    ) -> dict[str, Any]:
        period = to_micros(since), to_micros(until) if until else FOREVER
        first, last = positions_at(narrator.browser.snapshot, period)
        if last - first > MOST_ENTRIES_COMPARED:
            text = _("%(count)s entries were recorded in this period. Choose a shorter one.")
            raise InvalidEntry("since", text % {"count": last - first})
        found = self.journal.changes(since, until)[::-1]
        page = Paginator(found, PAGE_SIZE).get_page(self.request.GET.get("page"))
        narrator.browser.open(i for c in page for i in (c.entry.id, *c.related[-QUOTES:]))
        rows = [
            {
                "entry": change.entry,
                "url": narrator.url(change.entry.id),
                "badge": _BADGES[change.kind],
                "why": wording.worded(_WHY[change.kind], change.why),
                "relation": narrator.relation(_RELATIONS[change.kind], change.related),
                "at": _when(narrator, change, period),
            }
            for change in page
        ]
        each = events.events(narrator.browser.snapshot, *period, (first, last))
        return {"page": page, "rows": rows, **_each(narrator, each, skip or 0)}


def _when(narrator: Narrator, change: changes.Change, period: tuple[int, int]) -> datetime | None:
    """When the change came about, which for most is not when its claim was said."""
    entry, (since, until) = change.entry, period
    own = {"asserted": entry.recorded_at, "began": entry.valid_from, Status.expired: entry.valid_to}
    if change.why in own:
        return own[change.why]
    browser = narrator.browser
    steps = browser.steps(entry.id)
    if change.why == "restored":  # What had replaced it may be the one that went.
        steps += [h for step in list(steps) if step.other for h in browser.steps(step.other)]
    times = (max(step.recorded, step.start) for step in steps)
    latest = max((at for at in times if since < at <= until), default=None)
    return None if latest is None else to_datetime(latest)


def _each(narrator: Narrator, each: Iterator[events.Event], skip: int) -> dict[str, Any]:
    browser = narrator.browser
    found = list(islice(each, skip, skip + PAGE_SIZE + 1))
    shown = found[:PAGE_SIZE]
    browser.open(i for e in shown for i in (e.claim_id, e.cause and e.cause.id) if i)
    rows = [
        {
            "at": to_datetime(event.at),
            "badge": _BADGES[event.kind],
            "claim": (claim := browser.header(event.claim_id)) and narrator.tell(claim),
            "cause": event.cause and narrator.tell(event.cause, [claim.id] if claim else ()),
            "spans": [(to_datetime(start), to_end(end)) for start, end in _dated(event)],
        }
        for event in shown
    ]
    older = skip + PAGE_SIZE if len(found) > PAGE_SIZE else None
    return {"events": rows, "older": older and str(older)}


def _dated(event: events.Event) -> Spans:
    """Its spans, unless they only say that it applies from then on."""
    plain = [end == FOREVER and abs(start - event.at) < _MINUTE for start, end in event.spans]
    return [] if plain == [True] else event.spans
