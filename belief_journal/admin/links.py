"""The addresses of the admin's pages."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlencode

from django.http import Http404
from django.urls import reverse

from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields

_UNSAFE = re.compile(rb"^\.|[^A-Za-z0-9:@.-]")


def token_of(agent_id: str) -> str:
    """An agent id as a part of a path that no browser, proxy or form will alter."""
    return _UNSAFE.sub(lambda match: b"_%02X" % match[0][0], agent_id.encode()).decode()


def agent_id_of(token: str) -> str:
    try:
        return fields.plain("journal", unquote(token.replace("_", "%"), errors="strict"))
    except (InvalidEntry, UnicodeDecodeError):
        raise Http404 from None


def site_url(site: str, name: str, *arguments: object, **query: object) -> str:
    path = reverse(f"admin:belief_journal_{name}", args=arguments, current_app=site)
    given = {key: value for key, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


@dataclass(frozen=True)
class Links:
    """The pages of one journal on one admin site."""

    site: str
    agent_id: str

    @property
    def token(self) -> str:
        return token_of(self.agent_id)

    def history(self, **query: object) -> str:
        return site_url(self.site, "history", self.token, **query)

    def sheet(self, **query: object) -> str:
        return site_url(self.site, "sheet", self.token, **query)

    def changes(self) -> str:
        return site_url(self.site, "changes", self.token)

    def timeline(self, **query: object) -> str:
        return site_url(self.site, "timeline", self.token, **query)

    def conversation(self, **query: object) -> str:
        return site_url(self.site, "conversation", self.token, **query)

    def erase(self, **query: object) -> str:
        return site_url(self.site, "erase", self.token, **query)

    def erasures(self) -> str:
        return site_url(self.site, "erased", self.token)

    def entry(self, entry_id: str, **query: object) -> str:
        return site_url(self.site, "entry", self.token, entry_id, **query)

    def review(self, **query: object) -> str:
        return site_url(self.site, "unsettleddisjunct_changelist", journal=self.token, **query)
