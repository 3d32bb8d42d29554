"""Reads agent ids, keys and subjects from a URL.

Servers decode `%2F` before Django routes, so a slash in an agent id would read as the start of
another route. Such a name goes in the query instead: `agents/-/sheet/?agent_id=acme/dana`.
"""

from __future__ import annotations

from urllib.parse import unquote

from django.http import HttpRequest

from belief_journal import installation
from belief_journal.exceptions import InvalidEntry

IN_THE_QUERY = "-"
MOVABLE = ("agent_id", "key", "subject")
SLASH_ADVICE = "An agent id with a slash goes in the query: agents/-/...?agent_id=<id>."


def names(request: HttpRequest, path: dict[str, str]) -> dict[str, str]:
    found = dict(path)
    for name in MOVABLE:
        if name in path and name in request.GET:
            given = request.GET.getlist(name)
            if path[name] != IN_THE_QUERY or len(given) > 1:
                raise InvalidEntry(name, f"is given twice. Put {IN_THE_QUERY} in the path.")
            found[name] = given[0]
    return found


def refuse_ambiguous(request: HttpRequest, path: dict[str, str]) -> None:
    """Stops an erasure whose path may have been meant for an agent id with a slash in it."""
    stem = f"/agents/{path['agent_id']}/"
    rest = request.path.partition(stem)[2].split("/")[:-1]
    longer = ["/".join([path["agent_id"], *rest[:end]]) for end in range(1, len(rest) + 1)]
    # Where the server passes on the path as it was sent, that tells. Elsewhere, the journals do.
    sent = [unquote(segment) for segment in _raw_path(request).split("/")]
    if any(name in sent or installation.has_entries(name) for name in longer):
        raise InvalidEntry("agent_id", f"this path could name two journals. {SLASH_ADVICE}")


def _raw_path(request: HttpRequest) -> str:
    asgi = getattr(request, "scope", {}).get("raw_path") or b""
    uri: str = (
        request.META.get("RAW_URI") or request.META.get("REQUEST_URI") or asgi.decode("latin1")
    )
    return uri.partition("?")[0]
