"""What a staff user may do, and to which journals."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.db.models import Q
from django.db.models.functions import Left
from django.db.models.lookups import Exact
from django.http import Http404, HttpRequest

from belief_journal import conf, installation

VIEW = "belief_journal.view_indexedjournal"
REVIEW = "belief_journal.review_journal"
ERASE = "belief_journal.erase_journal"

_HOOK = "ADMIN_JOURNAL_FILTER"


@dataclass(frozen=True, kw_only=True)
class Journals:
    """Some journals, by whole agent id or by prefix. With neither, it is none."""

    ids: Collection[str] = ()
    prefixes: Collection[str] = ()

    def __post_init__(self) -> None:
        for name in ("ids", "prefixes"):
            # One text would pass for a list of letters, each of them a prefix.
            if isinstance(given := getattr(self, name), str):
                raise TypeError(f"Journals({name}=...) takes a list of text, not one text.")
            object.__setattr__(self, name, frozenset(given))

    @classmethod
    def all(cls) -> Journals:
        return cls(prefixes=[""])

    def __contains__(self, agent_id: str) -> bool:
        return agent_id in self.ids or self.has_prefix(agent_id)

    def has_prefix(self, prefix: str) -> bool:
        """Whether every journal that begins so is among these."""
        return prefix.startswith(tuple(self.prefixes))

    def condition(self, field: str = "agent_id") -> Q:
        if self.has_prefix(""):
            return Q()
        condition = Q(**{f"{field}__in": self.ids})
        for prefix in self.prefixes:
            # `startswith` can use an index, but SQLite's ignores case.
            exactly = Exact(Left(field, len(prefix)), prefix)
            condition |= Q(exactly, **{f"{field}__startswith": prefix})
        return condition

    def listed(self, prefix: str = "", after: str = "") -> Iterator[str]:
        """Those that begin with a prefix, in order, from Redis. An id may name no journal yet."""
        narrower = [own for own in self.prefixes if own.startswith(prefix)]
        found = [
            installation.agent_ids(stem, after)
            for stem in ([prefix] if self.has_prefix(prefix) else narrower)
        ]
        named = sorted(i for i in self.ids if i.startswith(prefix) and i > after)
        return (agent_id for agent_id, _ in groupby(heapq.merge(named, *found)))


class Lacks(PermissionDenied):
    """The user lacks the permission that it names."""


def may(request: HttpRequest, permission: str) -> bool:
    """As elsewhere in Django's admin, whoever may change something may also view it."""
    user: Any = request.user
    return any(map(user.has_perm, (VIEW, REVIEW, ERASE) if permission == VIEW else (permission,)))


def require(request: HttpRequest, permission: str) -> None:
    if not may(request, permission):
        raise Lacks(permission)


def visible(request: HttpRequest) -> Journals:
    """The journals that the host's hook shows to this user. It is asked once a request."""
    if (found := getattr(request, "_belief_journals", None)) is None:
        hook = conf.instance(_HOOK, conf.settings().ADMIN_JOURNAL_FILTER)
        found = Journals.all() if hook is None else hook(request)
        vars(request)["_belief_journals"] = found
    if not isinstance(found, Journals):
        raise ImproperlyConfigured(
            f"BELIEF_JOURNAL[{_HOOK!r}] must return a belief_journal.admin.Journals, not "
            f"{type(found).__name__}. Journals.all() is every journal, and Journals() is none."
        )
    return found


def require_visible(request: HttpRequest, agent_id: str) -> None:
    """A hidden journal looks like one that does not exist."""
    if agent_id not in visible(request):
        raise Http404
