"""What a reviewer can do on a claim's page. Each form calls one method of `Journal`."""

from __future__ import annotations

from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from belief_journal.admin.forms import Form, InstantField, NamesField
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Status
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.writing.correcting import typed_value


def _statement(label: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 3, "dir": "auto"})
    return forms.CharField(label=label, max_length=fields.MAX_TEXT, widget=widget)


class Action(Form):
    label: ClassVar[Any]
    meaning: ClassVar[Any]
    done: ClassVar[Any]
    pointless_when: ClassVar[tuple[Status, ...]] = (Status.retracted,)
    despite: ClassVar[tuple[str, ...]] = (kinds.MERGE, kinds.CONFIRM)
    """What may have happened since the page was loaded. A repeat is no reason to stop."""

    reason = forms.CharField(label=_("Reason"), required=False, max_length=fields.MAX_TEXT)

    def act(self, journal: Journal, claim: Entry, **how: Any) -> str:
        """Returns the id of the claim to show next."""
        raise NotImplementedError


class Confirm(Action):
    prefix = "confirm"
    label = _("Confirm")
    meaning = _("It is still so. This counts for it against a rival, and refreshes it.")
    done = _("The claim was confirmed.")
    pointless_when = (Status.retracted, Status.superseded, Status.expired)
    despite = (kinds.MERGE,)

    def act(self, journal: Journal, claim: Entry, **how: Any) -> str:
        journal.confirm(claim.id, **how, **self.cleaned_data)
        return claim.id


class Correct(Action):
    prefix = "correct"
    label = _("Correct")
    meaning = _("It was recorded wrongly. A new claim takes its place, for all of its time.")
    done = _("This claim has taken the place of the wrong one.")

    statement = _statement(_("What it should say"))
    subjects = NamesField(_("About"), help_text=_("With commas between them."))
    valid_from = InstantField(_("True from"))
    valid_to = InstantField(_("True until"), _("no end"))
    field_order = ("statement", "subjects", "valid_from", "valid_to")

    def act(self, journal: Journal, claim: Entry, **how: Any) -> str:
        # What was left alone is not sent: a time is shown to the minute only.
        given = {name: self.cleaned_data[name] for name in ("statement", *self.changed_data)}
        open_ended = "valid_to" in given and given["valid_to"] is None
        return journal.correct(claim.id, open_ended=open_ended, **how, **given).id


class Replace(Action):
    prefix = "replace"
    label = _("Replace")
    meaning = _("Things have changed. It stays true for the time before the new claim.")
    done = _("The claim was replaced by this one.")
    pointless_when = (Status.retracted, Status.superseded)

    statement = _statement(_("What is true now"))
    since = InstantField(_("True since"), _("now"))
    field_order = ("statement", "since")

    def act(self, journal: Journal, claim: Entry, **how: Any) -> str:
        given = self.cleaned_data | how
        given["valid_from"] = given.pop("since")
        if "key" not in claim.detail:
            return journal.supersede(claim.id, **given).id
        value = typed_value(claim.detail["value"], given.pop("statement"))
        belief = {name: claim.detail[name] for name in ("subject", "predicate")}
        return journal.beliefs.supersede(claim.detail["key"], value, **belief, **given).record.id


class Retract(Action):
    prefix = "retract"
    label = _("Retract")
    meaning = _("It was never true. What it replaced holds again, and the record stays.")
    done = _("The claim was retracted.")

    whole_class = forms.BooleanField(label=_("Its restatements too"), required=False, initial=True)

    def act(self, journal: Journal, claim: Entry, **how: Any) -> str:
        journal.retract(claim.id, **how, **self.cleaned_data)
        return claim.id


ACTIONS = {action.prefix: action for action in (Confirm, Correct, Replace, Retract)}
