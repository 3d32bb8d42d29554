"""The parser that the local judge and resolver share, with the host's attributes in its table."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ImproperlyConfigured

from belief_journal import caches, conf
from belief_journal.core.entries import Entry
from belief_journal.core.turns import GROUP, name_of
from belief_journal.language.frames.attributes import Table
from belief_journal.language.frames.parser import LONGEST_STATEMENT, Parser, Reading
from belief_journal.language.patterns import pattern
from belief_journal.language.text import normalize

_CACHED_READINGS = 8192
_CORRECTS = pattern(
    r"^\W*(?:\w+\W+){0,2}(?:correction|update|oops|whoops|typo|scratch that|change of plans?"
    r"|my (?:bad|mistake))\W*[,.:!-]"
    r"|^\W*(?:\w+\W+)?(?:actually|oops|whoops|turns out)\b"
)


class Reader(NamedTuple):
    table: Table
    read: Callable[[str, tuple[str, ...], str | None], Reading]
    """Takes a statement, its subjects and its speaker."""


@conf.from_settings
def reader() -> Reader:
    try:
        table = Table(conf.settings().SINGLE_VALUED)
    except ValueError as error:
        raise ImproperlyConfigured(str(error)) from None
    return Reader(table, lru_cache(_CACHED_READINGS)(Parser(table).read))


caches.on_expiry(reader.cache_clear)  # type: ignore[attr-defined]


def read(entry: Entry, beside: Entry | None = None) -> Reading:
    """What the entry says, worded so that it can be compared with the one `beside` it.

    Beside the same speaker's claim, "Ana" and "Ana and others" are both read as the user. Beside
    anyone else's, "Ana and others" is the one group that all speakers are of.
    """
    statement, subjects, speaker = entry.statement, entry.subjects, entry.speaker
    if len(statement) > LONGEST_STATEMENT:
        return Reading()
    if speaker and entry.verbatim is not None:
        name = rf"(?i)(?<!\w){re.escape(name_of(speaker))}"
        if beside is None or (beside.speaker == speaker and beside.verbatim is not None):
            group = rf"{name}(?: and others(')?)?(?!\w)(?! and others)"
            statement = re.sub(
                group,
                lambda found: (
                    "my" if found[1] else "I" if found[0].endswith("others") else "the user"
                ),
                statement,
            )
            subjects = tuple(
                "user" if s == normalize(speaker) else s for s in subjects if s != GROUP
            )
            speaker = None
        else:
            statement = re.sub(
                rf"{name} and others(')?", lambda found: "our" if found[1] else "we", statement
            )
    if entry.verbatim and _CORRECTS.search(entry.verbatim):
        statement = f"Actually, {statement}"  # Capture drops such a lead-in, but it marks a change.
    return reader().read(statement, subjects, speaker)
