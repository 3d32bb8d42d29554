"""The kinds of entry, and the registry for a host's own."""

from __future__ import annotations

import re
from typing import NamedTuple

from belief_journal.exceptions import InvalidEntry

ASSERT = "assert"
CONFIRM = "confirm"
SUPERSEDE = "supersede"
RETRACT = "retract"
MERGE = "merge"
DISJOIN = "disjoin"
ERASE = "erase"
SETTLE = "settle"
RECONCILED = "reconciled"
REQUEUE = "requeue"
TURN = "turn"
REDACTED = "redacted"

BOOKKEEPING = frozenset({RECONCILED, REQUEUE, TURN, REDACTED})
"""Kinds that record the app's own progress, and change no belief."""
BUILT_IN = BOOKKEEPING | {ASSERT, CONFIRM, SUPERSEDE, RETRACT, MERGE, DISJOIN, ERASE, SETTLE}


class Kind(NamedTuple):
    targetless: bool
    permanent: bool


_registered: dict[str, Kind] = {}


def register_kind(name: str, *, targetless: bool = False, permanent: bool = False) -> None:
    """Allows `Journal.annotate` to write this kind. It never changes what is believed.

    A `targetless` kind is about the journal, not an entry. A `permanent` one cannot be retracted.
    Registering a name again is harmless with the same flags, and refused with others.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_.-]{0,39}", name):
        raise InvalidEntry("kind", f"{name!r} must be 1 to 40 of a-z, 0-9, '_', '.' and '-'.")
    if name in BUILT_IN:
        raise InvalidEntry("kind", f"{name!r} is built in. Choose another name.")
    flags = Kind(targetless, permanent)
    if _registered.setdefault(name, flags) != flags:
        raise InvalidEntry("kind", f"{name!r} is already registered as {_registered[name]}.")


def registered(name: str) -> Kind:
    if not isinstance(name, str) or name not in _registered:
        raise InvalidEntry("kind", f"{name!r} is not a registered kind. Call register_kind first.")
    return _registered[name]


def is_permanent(name: str) -> bool:
    return name in (ERASE, TURN, REDACTED) or (name in _registered and _registered[name].permanent)
