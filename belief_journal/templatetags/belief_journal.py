"""How the admin's pages write times, numbers and links.

Django imports this in every project, also one without an admin, so it must not import ours.
"""

from __future__ import annotations

import json
from datetime import datetime
from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

register = template.Library()


def local(moment: datetime) -> datetime:
    """On the viewer's clock. The index's times are naive where `USE_TZ` is off."""
    try:
        return timezone.localtime(moment) if timezone.is_aware(moment) else moment
    except OverflowError:
        return moment


@register.filter
def when(moment: datetime | None) -> SafeString | str:
    """A time that gives its exact value on hover. Midnight reads as the day alone."""
    if moment is None:
        return ""
    moment = local(moment)
    whole_day = not (moment.hour or moment.minute or moment.second or moment.microsecond)
    # Translators: Django date formats, as in "3 Mar 2026" and "3 Mar 2026, 14:05".
    shown = formats.date_format(moment, _("j M Y") if whole_day else _("j M Y, H:i"))
    exact = moment.isoformat()
    return format_html('<time datetime="{0}" title="{0}">{1}</time>', exact, shown)


@register.filter
def grouped(number: int) -> str:
    """With the locale's separator between thousands."""
    return floatformat(number, "0g")


@register.simple_tag
def link(links: Any, page: str, *arguments: str, **query: object) -> str:
    """The address of one of a journal's pages."""
    return str(getattr(links, page)(*arguments, **query))


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)
