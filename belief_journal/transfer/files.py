"""Reads a file as rows, whether it is JSON Lines, one JSON document, CSV or a chat export's zip."""

from __future__ import annotations

import io
import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from itertools import count
from typing import TextIO

import msgspec

from belief_journal.exceptions import InvalidEntry
from belief_journal.transfer.loading import ACCEPTED, Row
from belief_journal.transfer.tables import table_rows

_CHUNK = 1 << 16
_CONVERSATIONS = re.compile(r"(.*/)?conversations(-\d+)?\.json")
_NOT_SPACE = re.compile(r"\S")
_LONGEST_TOKEN = 16
"""An error this near the end of what has been read may only mean that more must be read."""


def rows_of(
    path: str | os.PathLike[str],
    encoding: str,
    ignored: Collection[str],
    warn: Callable[[str], None],
) -> Iterator[Row]:
    with open(path, "rb") as raw:
        zipped = raw.peek(4).startswith(b"PK\x03\x04")
        file = io.TextIOWrapper(raw, encoding, newline="")
        for row in _zipped(path) if zipped else _rows(file, ignored):
            for item in _results(row, warn) if "results" in row.values else [row]:
                yield item._replace(
                    values={k: v for k, v in item.values.items() if k not in ignored}
                )


def _zipped(path: str | os.PathLike[str]) -> Iterator[Row]:
    """A large export has its conversations in several numbered files."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = sorted(filter(_CONVERSATIONS.fullmatch, archive.namelist()))
            if not names:
                raise InvalidEntry("file", f"is a zip with no conversations.json. {ACCEPTED}")
            for name in names:
                with io.TextIOWrapper(archive.open(name), "utf-8-sig", newline="") as file:
                    for row in _rows(file, ()):
                        yield row._replace(location=f"{name}, {row.location}")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        problem = f"is a zip that is damaged, cut short or locked ({error})."
        raise InvalidEntry("file", problem) from None


def _rows(file: TextIO, ignored: Collection[str]) -> Iterator[Row]:
    head = ""
    while not head and (chunk := file.read(_CHUNK)):
        head = chunk.lstrip()
    file.seek(0)
    if head.startswith("["):
        yield from _Items(file).rows()
    elif re.match(r"\{([^\r\n]*[{\[,])?[ \t]*[\r\n]", head):
        yield _parsed(None, file.read())  # Its first line leaves an object open.
    elif head.startswith("{"):
        yield from (_parsed(number, line) for number, line in enumerate(file, 1) if line.strip())
    elif head:
        yield from table_rows(file, ignored)


def _parsed(line: int | None, text: str) -> Row:
    """One line, or with None, a whole file."""
    try:
        return _row(f"line {line}" if line else "item 1", msgspec.json.decode(text))
    except (msgspec.DecodeError, RecursionError) as error:
        if line:
            return Row(
                f"line {line}", {}, InvalidEntry("row", f"is not one JSON object ({error}).")
            )
        byte = re.search(r"byte (\d+)", str(error))
        return _not_json(text.encode()[: int(byte[1]) if byte else None].count(b"\n") + 1, error)


def _not_json(line: int, error: object) -> Row:
    return Row(f"line {line}", {}, InvalidEntry("file", f"is not valid JSON ({error})."))


class _Items:
    """The items of a JSON list, with one of them in memory at a time."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._text, self._at, self._line = file, "", 0, 1

    def rows(self) -> Iterator[Row]:
        try:
            self._mark("[")
            for number in count(1):
                if number == 1 and self._peek() == "]":
                    self._mark("]")
                    break
                yield _row(f"item {number}", self._value())
                if self._mark(",]") == "]":
                    break
            if self._peek():
                raise json.JSONDecodeError("more follows the list", self._text, self._at)
        except json.JSONDecodeError as error:
            yield _not_json(self._line + error.lineno - 1, error.msg)
        except UnicodeError:
            raise
        except (RecursionError, ValueError):
            yield _not_json(self._line, "it is nested too deeply, or has too long a number")

    def _value(self) -> object:
        self._peek()
        while True:
            try:
                value, self._at = json.JSONDecoder().raw_decode(self._text, self._at)
                return value
            except json.JSONDecodeError as error:
                at_the_end = error.pos > len(self._text) - _LONGEST_TOKEN
                if not (at_the_end or error.msg.startswith("Unterminated")) or not self._read():
                    raise

    def _mark(self, allowed: str) -> str:
        if not (mark := self._peek()) or mark not in allowed:
            raise json.JSONDecodeError(f"expecting {' or '.join(allowed)}", self._text, self._at)
        self._at += 1
        return mark

    def _peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            if not self._read():
                return ""
        self._at = found.start()
        return found[0]

    def _read(self) -> bool:
        if more := self._file.read(max(_CHUNK, len(self._text) - self._at)):
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _results(row: Row, warn: Callable[[str], None]) -> Iterator[Row]:
    """mem0 puts its list under `results`."""
    if not isinstance(results := row.values["results"], list) or "statement" in row.values:
        yield row
        return
    if row.values.get("next"):
        warn("The file is one page of several. Import the other pages too.")
    if row.values.get("relations"):
        warn("The relations were left out. mem0 made them from the same messages as the memories.")
    for number, item in enumerate(results, 1):
        yield _row(f"{row.location}, result {number}", item)


def _row(location: str, value: object) -> Row:
    if not isinstance(value, dict):
        return Row(location, {}, InvalidEntry("row", "must be a JSON object."))
    return Row(location, value)
