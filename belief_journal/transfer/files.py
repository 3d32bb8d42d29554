"""Reads a file as rows, whether it is JSON Lines, one JSON document or CSV."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import TextIO

import msgspec

from belief_journal.exceptions import InvalidEntry
from belief_journal.transfer.loading import Row
from belief_journal.transfer.tables import table_rows


def rows_of(file: TextIO, ignored: Collection[str]) -> Iterator[Row]:
    """From the start, each time it is called."""
    file.seek(0)
    first = next((line.strip() for line in file if line.strip()), "")
    file.seek(0)
    if not first:
        return
    if first.startswith("[") or first == "{":
        yield from _document(file.read(), ignored)
    elif first.startswith("{"):
        for number, line in enumerate(file, 1):
            if line.strip():
                yield _line(f"line {number}", line, ignored)
    else:
        yield from table_rows(file, ignored)


def _line(location: str, text: str, ignored: Collection[str]) -> Row:
    try:
        return _row(location, msgspec.json.decode(text), ignored)
    except (msgspec.DecodeError, RecursionError) as error:
        return Row(location, {}, InvalidEntry("row", f"is not one JSON object ({error})."))


def _document(text: str, ignored: Collection[str]) -> Iterator[Row]:
    try:
        value = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"byte (\d+)", str(error))
        number = text.encode()[: int(byte[1]) if byte else None].count(b"\n") + 1
        yield Row(f"line {number}", {}, InvalidEntry("file", f"is not valid JSON ({error})."))
        return
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield _row(f"item {number}", item, ignored)


def _row(location: str, value: object, ignored: Collection[str]) -> Row:
    if not isinstance(value, dict):
        return Row(location, {}, InvalidEntry("row", "must be a JSON object."))
    return Row(location, {name: item for name, item in value.items() if name not in ignored})
