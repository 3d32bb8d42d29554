"""The fields that several pages share, and the journal's errors as a form's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from belief_journal import installation
from belief_journal.admin import wording
from belief_journal.core.spans import to_datetime, to_micros
from belief_journal.exceptions import InvalidEntry, JournalError, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.inputs.instants import read_instant
from belief_journal.templatetags.belief_journal import local

Refusal = (InvalidEntry, NeverRecordError)


class Form(forms.Form):
    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Shows what the journal refuses beside the field that it names."""
        try:
            yield
        except Refusal as error:
            self.refuse(error)

    def refuse(self, error: JournalError) -> None:
        field = getattr(error, "field", None)
        named = field in self.fields
        self.add_error(field if named else None, problem(error, named=named))


def problem(error: JournalError, *, named: bool = False) -> str:
    """With `named`, the reader already knows which field is meant."""
    if isinstance(error, NeverRecordError):
        text = gettext("This looks like a secret (%(rule)s), which is never recorded. Remove it.")
        return text % {"rule": error.rule}
    if named and isinstance(error, InvalidEntry):
        return error.problem[:1].upper() + error.problem[1:]
    return str(error)


class NameField(forms.CharField):
    def __init__(self, label: Any, **options: Any) -> None:
        super().__init__(label=label, required=False, max_length=fields.MAX_NAME, **options)


class NamesField(forms.CharField):
    """Subjects or tags, with commas between them."""

    def __init__(self, label: Any, **options: Any) -> None:
        super().__init__(label=label, required=False, **options)

    def clean(self, value: Any) -> list[str]:
        return split_names(super().clean(value))


def split_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


class InstantField(forms.CharField):
    """A day or a time, in any form that the journal reads."""

    def __init__(self, label: Any, empty: Any = "", **options: Any) -> None:
        hint = _("A day such as 2026-03-01, or a time such as 2026-03-01 14:30")
        attrs = {"placeholder": empty, "title": hint, "data-calendar": _("Pick a day")}
        super().__init__(label=label, required=False, widget=forms.TextInput(attrs), **options)

    def clean(self, value: Any) -> datetime | None:
        try:
            text = super().clean(value)
            return to_datetime(read_instant("", text)) if text else None
        except InvalidEntry as error:
            raise forms.ValidationError(problem(error, named=True)) from None


class EndField(InstantField):
    """Takes a day to mean all of it: its last instant, or now if it is today."""

    def clean(self, value: Any) -> datetime | None:
        moment = super().clean(value)
        if moment is None or not _is_day(value, moment):
            return moment
        try:
            end = read_instant("", local(moment).date() + timedelta(days=1)) - 1
        except (OverflowError, InvalidEntry):
            return moment
        now = installation.now()
        return to_datetime(now if to_micros(moment) <= now < end else end)


def _is_day(text: str, moment: datetime) -> bool:
    return local(moment).time() == time() and not re.search(r":|\dT\d|\d{9}", text, re.I)


class TypeField(forms.ChoiceField):
    def __init__(self) -> None:
        choices = [("", _("Any")), *wording.TYPES.items()]
        super().__init__(label=_("Type"), required=False, choices=choices)


class CursorField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(required=False, max_length=26, widget=forms.HiddenInput)

    def clean(self, value: Any) -> bytes:
        try:
            return bytes.fromhex(super().clean(value))
        except ValueError:
            raise forms.ValidationError(_("This page’s link is damaged. Search again.")) from None


class ClocksForm(Form):
    as_of = EndField(_("True on"), _("now"))
    known_at = EndField(_("As known on"), _("now"))

    def clocks(self) -> dict[str, Any]:
        """The instants that were given and are valid, as text for a link."""
        self.is_valid()
        given = {name: self.cleaned_data.get(name) for name in ("as_of", "known_at")}
        return {name: self.data[name] for name, moment in given.items() if moment}
