"""Where the next page of a sheet begins."""

from __future__ import annotations

import msgspec
from django.core import signing

from belief_journal.exceptions import InvalidEntry

_SALT = "belief_journal.page"


class Cursor(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Every page is read as the journal stood at the first, so that writes shift nothing."""

    request: str
    """A digest of what was asked for."""
    known_at: int
    as_of: int
    now: int
    breadth: int
    """The first page's limit, which decided how many candidates are ranked together."""
    below: bytes = b""
    """With no query, the sort key that the last page reached."""
    passed: int = 0
    """With a query, how many of the best claims the earlier pages took."""
    weights: list[float] = []
    """The rarity of each of the query's terms."""


def write_cursor(cursor: Cursor) -> str:
    return signing.Signer(salt=_SALT).sign_object(msgspec.to_builtins(cursor), compress=True)


def read_cursor(text: object, request: str) -> Cursor:
    try:
        cursor = msgspec.convert(signing.Signer(salt=_SALT).unsign_object(str(text)), Cursor)
    except (signing.BadSignature, UnicodeError):
        raise InvalidEntry("after", "must be the `next` of a sheet from this site.") from None
    if cursor.request != request:
        raise InvalidEntry("after", "is from a sheet with another journal, query or filters.")
    return cursor
