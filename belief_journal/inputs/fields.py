"""Checks single values from callers. Every error names its field."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import regex

from belief_journal import conf
from belief_journal.exceptions import InvalidEntry, LimitExceeded, NeverRecordError
from belief_journal.firewall.restating import nested_label, under_label
from belief_journal.firewall.scanner import Firewall
from belief_journal.language.text import normalize

MAX_TEXT = 20_000
MAX_NAME = 255
MAX_NAMES = 100
MAX_BATCH = 1_000
MAX_BATCH_TEXT = 2_000_000
MAX_JSON_BYTES = 65_536
MAX_JSON_DEPTH = 32
MAX_MARKS = 100

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_PILE_OF_MARKS = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{MAX_MARKS + 1}}}")
_INVISIBLE = " \u200b\u200c\u200d\u2060\ufeff"


@conf.from_settings
def firewall() -> Firewall:
    return Firewall(conf.settings().NEVER_RECORD)


def screen(field: str, value: str) -> None:
    if rule := firewall().broken_rule(value):
        raise NeverRecordError(field, rule)


def screen_under(field: str, labels: Iterable[str | None], value: str) -> None:
    """Refuses a value that is a secret because of what it is filed under, such as its topic."""
    for label in filter(None, labels):
        screen(field, under_label(nested_label("", label).rstrip(": "), value))


def plain(field: str, value: object, limit: int = MAX_NAME) -> str:
    """Text that is not blank, for looking something up. It is not screened for secrets."""
    if not isinstance(value, str):
        raise InvalidEntry(field, f"must be text, not {type(value).__name__}.")
    if len(value) > limit:
        raise LimitExceeded(field, f"has {len(value):,} characters; the limit is {limit:,}.")
    if not value.strip().strip(_INVISIBLE):
        raise InvalidEntry(field, "must not be blank.")
    _check_storable(field, value)
    return str.__str__(value)  # A subclass, such as Django's SafeString, becomes plain text.


def _check_storable(field: str, value: str) -> None:
    if "\0" in value or (not value.isascii() and _UNSTORABLE.search(value)):
        raise InvalidEntry(field, "holds a NUL character or half of a surrogate pair.")
    # Unicode normalisation takes quadratic time in such a run.
    if not value.isascii() and _PILE_OF_MARKS.search(value):
        raise LimitExceeded(field, f"has more than {MAX_MARKS} combining marks in a row.")


def storable(value: str) -> str:
    """Text that nobody can be asked to mend, with a mark in place of what cannot be stored."""
    return _UNSTORABLE.sub("\ufffd", value)


def text(field: str, value: object, limit: int = MAX_TEXT) -> str:
    """Text to store."""
    checked = plain(field, value, limit)
    screen(field, checked)
    return checked


def optional(field: str, value: object, limit: int = MAX_NAME) -> str | None:
    """Text to store, or None if it is missing or blank."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    return text(field, value, limit)


def names(field: str, values: object, *, stored: bool = True) -> tuple[str, ...]:
    """A list of subjects or tags, without repeats."""
    if not values and (values is None or isinstance(values, list | tuple)):
        return ()
    if isinstance(values, set | frozenset):
        values = sorted(values, key=str)
    if not isinstance(values, list | tuple):
        advice = " Put it in a list." if isinstance(values, str) else ""
        raise InvalidEntry(field, f"must be a list of text, not {type(values).__name__}.{advice}")
    if len(values) > MAX_NAMES:
        raise LimitExceeded(field, f"has {len(values):,} items; the limit is {MAX_NAMES}.")
    found: dict[str, str] = {}
    for value in values:
        name = (text if stored else plain)(field, value, MAX_NAME).strip()
        found.setdefault(normalize(name), name)
    return tuple(found.values())


def reader_tags(values: object) -> tuple[str, ...]:
    """Only None means a reader that sees all, so that a user with no group is not given all."""
    tags = names("tags", values, stored=False)
    if values is not None and not tags:
        raise InvalidEntry("tags", "is empty. Give a tag, or None for a reader that sees all.")
    return tags


def flag(field: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InvalidEntry(field, f"must be true or false, not {type(value).__name__}.")
    return value


def whole(field: str, value: object, least: int = 0) -> int:
    if type(value) is not int or not least <= value < 2**53:
        raise InvalidEntry(field, f"must be a whole number, {least} or more.")
    return value


def number(field: str, value: object, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise InvalidEntry(field, f"must be a number from 0 to {most:g}.")
    return float(value)


def one_of(field: str, value: object, allowed: tuple[str, ...]) -> str:
    if not isinstance(value, str) or normalize(value) not in allowed:
        raise InvalidEntry(field, f"must be one of {', '.join(allowed)}.")
    return normalize(value)


def json_value(field: str, value: object, name: str = "") -> bytes:
    """Any JSON, encoded. What would not come back equal is refused. `name` is what it is for."""
    too_large = LimitExceeded(field, f"is over the limit of {MAX_JSON_BYTES:,} bytes as JSON.")
    texts: list[str] = []
    size = 0
    queue: list[tuple[str, str, Any, int]] = [("", nested_label("", name), value, 0)]
    for label, nested, item, depth in queue:
        size += len(label) + (len(item) if isinstance(item, str | dict | list | tuple) else 1)
        if size > MAX_JSON_BYTES:
            raise too_large
        if depth > MAX_JSON_DEPTH:
            raise LimitExceeded(field, f"is nested more than {MAX_JSON_DEPTH} deep.")
        if isinstance(item, dict):
            if not all(isinstance(key, str) for key in item):
                raise InvalidEntry(field, "has a key that is not text.")
            texts += item
            # In {"name": "password", "value": ...}, the label is itself a value.
            named = item.get("name", item.get("key"))
            names: dict[Any, Any] = {"value": named} if isinstance(named, str) else {}
            queue += [
                (key, nested_label(nested, names.get(key) or key), child, depth + 1)
                for key, child in item.items()
            ]
        elif isinstance(item, list | tuple):
            queue += [(label[:40], nested, child, depth + 1) for child in item]
        elif isinstance(item, float) and not math.isfinite(item):
            raise InvalidEntry(field, f"holds {item}, which JSON cannot.")
        elif isinstance(item, int) and item.bit_length() > 1024:
            raise LimitExceeded(field, "holds a number of over 300 digits.")
        elif isinstance(item, str | int):
            texts += dict.fromkeys([str(item), f"{label}: {item}", f"{nested}{item}"])
        elif item is not None and not isinstance(item, float):
            raise InvalidEntry(field, f"holds a {type(item).__name__}, which is not JSON.")
    for item in texts:
        _check_storable(field, item)
        screen(field, item)
    encoded = msgspec.json.encode(value, enc_hook=_base_value)
    if len(encoded) > MAX_JSON_BYTES:
        raise too_large
    return encoded


def _base_value(value: Any) -> Any:
    """A subclass of a JSON type as that type."""
    if isinstance(value, str):
        return str.__str__(value)
    return float(value) if isinstance(value, float) else int(value)


def metadata(value: object) -> bytes:
    if value is None:
        return b""
    if not isinstance(value, Mapping):
        raise InvalidEntry("metadata", f"must be an object, not {type(value).__name__}.")
    return json_value("metadata", dict(value)) if value else b""


def clean_key(key: object) -> str:
    """Keys match whatever their case, spacing or Unicode form."""
    return normalize(plain("key", key))
