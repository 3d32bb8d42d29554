"""An entry's page: whether it holds, why, and what a reviewer can do about it."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import trail, wording
from belief_journal.admin.actions import ACTIONS, Action
from belief_journal.admin.forms import ClocksForm, Refusal, problem
from belief_journal.admin.narrator import Narrator
from belief_journal.admin.pages import JournalPage
from belief_journal.capture.questions import is_open, questions_of
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.spans import FOREVER, to_datetime, to_end
from belief_journal.core.stored import KEYED, Header
from belief_journal.exceptions import IdempotencyConflict, JournalError, JournalUnavailable
from belief_journal.reading.browse.browser import Browser
from belief_journal.templatetags.belief_journal import as_json, local

_MEMBERS_SHOWN = 20
_RACED = _(
    "Something happened to this claim after the page was loaded, so nothing was changed. "
    "Look at its steps, and send this again if it still applies."
)


class EntryPage(JournalPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._page()

    def post(self, request: HttpRequest) -> HttpResponse:
        browser = self.browse()
        header, action = self._header(browser), ACTIONS.get(request.POST.get("action", ""))
        if "undo" in request.POST:
            try:
                self.journal.undo(request.POST["undo"], by=self.by)
                messages.success(request, _("It was undone, with all that followed from it."))
            except Refusal as error:
                messages.error(request, problem(error, named=True))
        elif action and header.kind == kinds.ASSERT:
            form = action(request.POST, initial=_initial(browser, header))
            if shown := self._act(form, browser, header):
                messages.success(request, form.done)
                return redirect(self.links.entry(shown))
            return self._page(form)
        else:
            messages.error(request, _("Choose what to do with this claim."))
        return redirect(self.links.entry(header.id))

    def _act(self, form: Action, browser: Browser, claim: Header) -> str | None:
        """Returns the claim to show next, or None if the form has errors."""
        seen = self.request.POST.get("version", "")
        position = int(seen) if seen.isdecimal() and len(seen) < 16 else 0
        if any(h.seq > position and h.kind not in form.despite for h in browser.steps(claim.id)):
            form.add_error(None, _RACED)
        if not form.is_valid():
            return None
        # The same click sent twice at once passes that check twice, but lands once.
        how = {"by": self.by, "idempotency_key": f"admin:{claim.id}:{position}"}
        try:
            return form.act(self.journal, browser.entry(claim), **how)
        except JournalUnavailable:
            raise
        except IdempotencyConflict:
            form.add_error(None, _RACED)
        except JournalError as error:
            form.refuse(error)
        return None

    def _header(self, browser: Browser) -> Header:
        browser.open([entry_id := self.kwargs["entry_id"]])
        if (header := browser.header(entry_id)) is None:
            raise Http404
        return header

    def _page(self, posted: Action | None = None) -> HttpResponse:
        clocks = ClocksForm(self.request.GET)
        instants = clocks.clocks()
        browser = self.browse(**{name: clocks.cleaned_data[name] for name in instants})
        header, narrator = self._header(browser), Narrator(browser, self.links, **instants)
        root = next(iter(header.under), header.id)
        browser.open(node.header.id for node in browser.fold.family(root))
        told, known = narrator.tell(header), browser.fold.is_known(header)
        context: dict[str, Any] = {}
        if header.kind == kinds.ASSERT and known:
            context = self._claim(narrator, header, told.entry)
            initial, ever_held = _initial(browser, header), browser.fold.class_of(root).claimed
            context["actions"] = [
                posted if isinstance(posted, action) else action(initial=initial)
                for action in ACTIONS.values()
                if isinstance(posted, action)
                or (context["verdict"] not in action.pointless_when and ever_held)
            ]
        return self.render(
            "entry",
            status=400 if posted else 200,
            title=told.kind,
            told=told,
            known=known,
            refused=posted is not None,
            clocks=clocks,
            in_the_past=bool(instants),
            version=str(browser.snapshot.state.position),
            trail=trail.trail(narrator, header) if known else None,
            said=trail.words_said(told.entry),
            **context,
        )

    def _claim(self, narrator: Narrator, header: Header, entry: Entry) -> dict[str, Any]:
        browser = narrator.browser
        folded, status = browser.fold.class_of(header.id), browser.status(header)
        others = [node.header for node in folded.members if node.header.id != header.id]
        own = next(node for node in folded.nodes if node.header.id == header.id)
        asking = is_open(browser.fold, header.id, browser.view.at)
        return {
            "verdict": status,
            "summary": status and wording.SUMMARIES[status],
            "held": [
                (to_datetime(start), to_end(end))
                for start, end in ([] if own.retracted or own.erased else folded.held(own))
            ],
            "members": [narrator.tell(member) for member in others[-_MEMBERS_SHOWN:]],
            "member_count": len(others),
            "disjuncts": [
                {
                    "url": self.links.review(item=disjunct.header.id),
                    "sentence": narrator.sentence(
                        disjunct.header, [n.header.id for n in folded.nodes]
                    ),
                }
                for disjunct in browser.disjuncts(header)
            ],
            "questions": list(questions_of(entry).values()) if asking else [],
            "question_url": self.links.review(item=header.id),
            "key": entry.detail.get("key") if header.origin == KEYED else None,
        }


def _initial(browser: Browser, header: Header) -> dict[str, str]:
    """The claim as the forms show it, with the dates of its whole class."""
    claim, spans = browser.entry(header), browser.fold.class_of(header.id).claimed
    value = claim.detail.get("value", claim.statement)
    return {
        "statement": value if isinstance(value, str) else as_json(value),
        "subjects": ", ".join(claim.subjects),
        "valid_from": _typed(spans[0][0]) if spans else "",
        "valid_to": _typed(spans[-1][1]) if spans and spans[-1][1] < FOREVER else "",
    }


def _typed(instant: int) -> str:
    return local(to_datetime(instant)).isoformat(" ")[:16].removesuffix(" 00:00")
