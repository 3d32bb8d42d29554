"""An entry's page: whether it holds, why, and what a reviewer can do about it."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import trail, wording
from belief_journal.admin.forms import ClocksForm, Form, InstantField, Refusal, problem
from belief_journal.admin.narrator import Narrator
from belief_journal.admin.pages import JournalPage
from belief_journal.capture.questions import is_open, questions_of
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Status
from belief_journal.core.spans import to_datetime, to_end
from belief_journal.core.stored import KEYED, REVIEWER, Header
from belief_journal.exceptions import (
    IdempotencyConflict,
    InvalidEntry,
    JournalError,
    JournalUnavailable,
)
from belief_journal.inputs import fields
from belief_journal.reading.browse.browser import Browser
from belief_journal.templatetags.belief_journal import as_json

_MEMBERS_SHOWN = 20
_RACED = _("Something happened to this claim after the page was loaded, so nothing was changed.")


class ReasonForm(Form):
    reason = forms.CharField(label=_("Reason"), required=False, max_length=fields.MAX_TEXT)


class RetractForm(ReasonForm):
    whole_class = forms.BooleanField(label=_("Its restatements too"), required=False, initial=True)


class CorrectForm(ReasonForm):
    statement = forms.CharField(
        label=_("What is true instead"),
        max_length=fields.MAX_TEXT,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    valid_from = InstantField(_("True from"), _("now"))
    always = forms.BooleanField(label=_("From when the old claim began"), required=False)
    field_order = ("statement", "valid_from", "always")

    def clean_always(self) -> bool:
        always: bool = self.cleaned_data["always"]
        if always and self.cleaned_data.get("valid_from"):
            raise forms.ValidationError(_("Give a time or tick this, but not both."))
        return always


@dataclass(frozen=True)
class Action:
    label: Any
    meaning: Any
    form: Any
    pointless_when: tuple[Status, ...] = (Status.retracted,)


_ACTIONS = {
    "confirm": Action(
        _("Confirm"),
        _("It is still so. This counts for it against a rival, and refreshes it."),
        ReasonForm,
        (Status.retracted, Status.superseded, Status.expired),
    ),
    "correct": Action(
        _("Correct"),
        _("A new claim replaces it and its restatements. It stays true for the time before."),
        CorrectForm,
        (Status.retracted, Status.superseded),
    ),
    "retract": Action(
        _("Retract"),
        _("It was never true. What it replaced holds again, and the record stays."),
        RetractForm,
    ),
}


class EntryPage(JournalPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._page({})

    def post(self, request: HttpRequest) -> HttpResponse:
        browser = self.browse()
        header, action = self._header(browser), request.POST.get("action", "")
        version = browser.version(self._root(browser, header))
        here = redirect(self.links.entry(header.id))
        if request.POST.get("version") != str(version):
            messages.warning(request, _RACED)
            return here
        # The same click sent twice at once passes that check twice, but lands once.
        how = {"by": self.by, "idempotency_key": f"admin:{header.id}:{version}"}
        try:
            if "undo" in request.POST:
                self._undo(browser, request.POST["undo"], how)
            elif action in _ACTIONS:
                form = _ACTIONS[action].form(request.POST, prefix=action)
                written = self._act(action, browser.entry(header), form, how)
                return (
                    redirect(self.links.entry(written)) if written else self._page({action: form})
                )
            else:
                messages.error(request, _("Choose what to do with this claim."))
        except IdempotencyConflict:
            messages.warning(request, _RACED)
        except Refusal as error:
            messages.error(request, problem(error))
        return here

    def _act(self, action: str, claim: Entry, form: Form, how: dict[str, Any]) -> str | None:
        """Returns the claim to show next, or None if the form has errors."""
        if not form.is_valid():
            return None
        given, shown = form.cleaned_data, claim.id
        how = how | {"reason": given["reason"]}
        try:
            if action == "confirm":
                self.journal.confirm(claim.id, **how)
                messages.success(self.request, _("The claim was confirmed."))
            elif action == "retract":
                self.journal.retract(claim.id, whole_class=given["whole_class"], **how)
                messages.success(self.request, _("The claim was retracted."))
            else:
                start = claim.valid_from if given["always"] else given["valid_from"]
                shown = self._correct(claim, given["statement"], how | {"valid_from": start})
                messages.success(self.request, _("The claim was replaced by this one."))
        except (IdempotencyConflict, JournalUnavailable):
            raise
        except JournalError as error:
            form.refuse(error)
            return None
        return shown

    def _correct(self, claim: Entry, text: str, how: dict[str, Any]) -> str:
        if "key" not in claim.detail:
            return self.journal.supersede(claim.id, text, **how).id
        value: Any = text
        if not isinstance(claim.detail["value"], str):
            try:
                value = json.loads(text)
            except (ValueError, RecursionError):
                raise InvalidEntry(
                    "statement", gettext("This key holds JSON, and this is not.")
                ) from None
        belief = {name: claim.detail[name] for name in ("subject", "predicate")}
        return self.journal.beliefs.supersede(claim.detail["key"], value, **belief, **how).record.id

    def _undo(self, browser: Browser, entry_id: str, how: dict[str, Any]) -> None:
        step = browser.header(entry_id)
        if (
            step
            and step.lag
            and (step.origin == REVIEWER or (step.kind == kinds.RETRACT and step.roots))
        ):
            # It is one effect of a settlement or an undo, and that is undone as a whole.
            step = next(iter(browser.snapshot.log(step.seq - step.lag - 1, 1)), None)
        if step is None or not trail.can_undo(browser, step):
            messages.warning(self.request, _("That step cannot be undone, or already was."))
        else:
            self.journal.retract(step.id, **how)
            messages.success(self.request, _("The step was undone."))

    def _header(self, browser: Browser) -> Header:
        browser.open([entry_id := self.kwargs["entry_id"]])
        if (header := browser.header(entry_id)) is None:
            raise Http404
        return header

    def _root(self, browser: Browser, header: Header) -> Header:
        return browser.header(next(iter(header.under), None)) or header

    def _page(self, posted: dict[str, Form]) -> HttpResponse:
        clocks = ClocksForm(self.request.GET)
        instants = clocks.clocks()
        browser = self.browse(**instants)
        header, narrator = self._header(browser), Narrator(browser, self.links, **instants)
        root = self._root(browser, header)
        browser.open(node.header.id for node in browser.fold.family(root.id))
        told, known = narrator.tell(header), browser.fold.is_known(header)
        context: dict[str, Any] = {}
        if header.kind == kinds.ASSERT and known:
            context = self._claim(narrator, header, told.entry)
            context["actions"] = self._actions(told.entry, context["verdict"], posted)
        return self.render(
            "entry",
            status=400 if posted else 200,
            title=told.kind,
            told=told,
            known=known,
            refused=bool(posted),
            clocks=clocks,
            in_the_past=bool(instants),
            version=str(browser.version(root)),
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

    def _actions(self, claim: Entry, status: Status, posted: dict[str, Form]) -> list[Action]:
        value = claim.detail.get("value", claim.statement)
        initial = {"statement": value if isinstance(value, str) else as_json(value)}
        return [
            replace(action, form=posted.get(name) or action.form(prefix=name, initial=initial))
            for name, action in _ACTIONS.items()
            if status not in action.pointless_when
        ]
