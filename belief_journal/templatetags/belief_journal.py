"""Filters for the admin's templates."""

from __future__ import annotations

import json
from typing import Any

from django import template
from django.template.defaultfilters import floatformat

from belief_journal.admin import wording

register = template.Library()
register.filter("when", wording.when)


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
