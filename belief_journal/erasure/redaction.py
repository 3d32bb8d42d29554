"""Takes a person out of an entry that stays.

A redaction says only where to cut, so it can be kept in the ledger and applied to a backup.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from belief_journal.core.stored import Body, pack, unpack
from belief_journal.erasure.names import Names

ERASED = "[erased]"
"""What stands in the place of a text that cannot be left out."""

Path = tuple[int, ...]

_LABELS = ("speaker", "by", "turn_id", "conversation_id")
_PROSE = ("verbatim", "reason")
_OF_THE_TURN = {"speaker", "turn_id", "verbatim"}
_CODES = {"timezone", "status", "kind", "temporal_role", "day", "judge"}
_SHORTENED = {"candidates", "assumptions", "search_words"}
_GROUP = re.compile(r".*? and others(?P<owns>['’]s?)?")
_OPENS_A_CLAUSE = re.compile(r"(,|\b(?:that|and|but|if|when|because|so)) $")


class Redaction(msgspec.Struct, frozen=True, omit_defaults=True):
    entry_id: str
    version: int
    """How many redactions the entry has had before. The places hold for that version alone."""
    fields: tuple[str, ...] = ()
    subjects: Path = ()
    tags: Path = ()
    metadata: Path = ()
    detail: tuple[Path, ...] = ()
    unsaid: bool = False
    """The person said it, so the evidence of how their words were resolved goes too."""
    groups: Path = ()
    """Where the statement says "X and others", which becomes "we"."""

    def __bool__(self) -> bool:
        return self != Redaction(self.entry_id, self.version)


def version_of(body: Body) -> int:
    return int(unpack(body.detail).get("redacted", 0))


def mentions(entry_id: str, body: Body, names: Names) -> Redaction:
    """Every place outside the statement that names the person."""
    fields = [name for name in _LABELS if names.in_label(getattr(body, name))]
    fields += [name for name in _PROSE if names.in_prose(getattr(body, name))]
    items = unpack(body.metadata).items()
    return Redaction(
        entry_id,
        version_of(body),
        tuple(fields),
        tuple(at for at, subject in enumerate(body.subjects) if names.in_label(subject)),
        tuple(at for at, tag in enumerate(body.tags) if names.in_label(tag)),
        tuple(at for at, item in enumerate(items) if names.in_value(item)),
        tuple(path for path, text in _texts(unpack(body.detail)) if names.in_value(text)),
    )


def unsaid(redaction: Redaction) -> Redaction:
    """The same, and all that shows who said it and in which words."""
    return replace(redaction, fields=tuple(sorted({*redaction.fields, *_OF_THE_TURN})), unsaid=True)


def redacted(body: Body, cuts: Redaction) -> Body:
    detail = unpack(body.detail)
    for path in reversed(cuts.detail):
        _cut(detail, path)
    if not _OF_THE_TURN.isdisjoint(cuts.fields):
        detail.pop("turn", None)
    if cuts.unsaid:
        detail.pop("resolution", None)
        detail.pop("search_words", None)  # They may come from the rest of the turn.
    statement = body.statement
    for start in reversed(cuts.groups):
        statement = _with_we(statement, start)
    tags = (ERASED if at in cuts.tags else tag for at, tag in enumerate(body.tags))
    items = enumerate(unpack(body.metadata).items())
    return replace(
        body,
        **dict.fromkeys(cuts.fields),
        statement=statement,
        subjects=tuple(s for at, s in enumerate(body.subjects) if at not in cuts.subjects),
        tags=tuple(dict.fromkeys(tags)),
        metadata=pack(dict(item for at, item in items if at not in cuts.metadata)),
        detail=pack(detail | {"redacted": cuts.version + 1}),
        request=b"",
    )


def taken(body: Body, cuts: Redaction) -> Body:
    """What a redaction removes. For what the person said, that is all of the entry."""
    if cuts.unsaid:
        return body
    texts = [text for path, text in _texts(unpack(body.detail)) if path in cuts.detail]
    items = list(unpack(body.metadata).items())
    return Body(
        **{name: getattr(body, name) for name in cuts.fields},
        subjects=tuple(body.subjects[at] for at in cuts.subjects),
        tags=tuple(body.tags[at] for at in cuts.tags),
        metadata=pack(dict(items[at] for at in cuts.metadata)),
        detail=pack({"mentions": texts} if texts else {}),
    )


def _texts(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for at, key in enumerate(value):
            if isinstance(value, list):
                yield from _texts(key, (*path, at))
            elif key not in _CODES:
                yield from _texts(value[key], (*path, at))


def _cut(value: Any, path: Path, under: object = None) -> None:
    key = list(value)[path[0]] if isinstance(value, dict) else path[0]
    if len(path) > 1:
        _cut(value[key], path[1:], key)
    elif under in _SHORTENED:
        del value[key]
    else:
        value[key] = "Who is meant?" if key == "question" else ERASED


def _with_we(statement: str, start: int) -> str:
    before, group = statement[:start], _GROUP.match(statement, start)
    assert group is not None
    word = "our" if group["owns"] else "we" if not start or _OPENS_A_CLAUSE.search(before) else "us"
    return before + (word if start else word.title()) + statement[group.end() :]
