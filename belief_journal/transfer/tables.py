"""Reads CSV as spreadsheets save it."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TextIO

import msgspec

from belief_journal.capture.message_forms import TIME_FIELDS
from belief_journal.exceptions import InvalidEntry
from belief_journal.transfer.loading import ACCEPTED, Row
from belief_journal.writing.claims import ClaimFields, refuse_unknown

_DELIMITERS = ",;\t|"
_LINES_ABOVE_THE_HEADER = 20
_CLAIM_COLUMNS = frozenset({"agent_id", "statement", "subject", *ClaimFields.__annotations__})
_MESSAGE_COLUMNS = frozenset(
    {"agent_id", "conversation_id", "role", "content", "name", "id", "timezone", "tags"}
    | {"text", *TIME_FIELDS} - {"createdAt"}
)
_FLAGS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "0"), False
)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


_SPELLINGS = {_bare(name): name for name in _CLAIM_COLUMNS | _MESSAGE_COLUMNS} | {
    "type": "claim_type"
}


def table_rows(file: TextIO, ignored: Collection[str]) -> Iterator[Row]:
    above, delimiter = _find_header(file)
    file.seek(0)
    reader = csv.reader(
        islice(file, above, None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    header = next(reader)
    columns = _columns(header, ignored)
    while True:
        location = f"line {above + reader.line_num + 1}"
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if cells != header and any(cell.strip() for cell in cells):
                yield Row(location, _values(columns, cells, delimiter))
        except csv.Error as error:
            yield Row(location, {}, InvalidEntry("row", f"has a quote out of place ({error})."))
        except InvalidEntry as error:
            yield Row(location, {}, error)


def _find_header(file: TextIO) -> tuple[int, str]:
    """How many lines are above the header, and the delimiter that gives it the most columns."""
    for above, line in enumerate(islice(file, _LINES_ABOVE_THE_HEADER)):
        found = []
        for delimiter in _DELIMITERS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=delimiter, strict=True), [])
                names = set(map(_bare, cells))
                if "statement" in names or ("role" in names and names & {"content", "text"}):
                    found.append((delimiter, len(cells)))
        if found:
            return above, max(found, key=lambda option: option[1])[0]
    raise InvalidEntry("file", f"is not JSON, and has no CSV header that is known. {ACCEPTED}")


def _columns(header: list[str], ignored: Collection[str]) -> list[str | None]:
    """The field of each column. None for one that is ignored, and blank for one with no name."""
    skipped = set(map(_bare, ignored))
    names = [
        None if _bare(cell) in skipped else _SPELLINGS.get(_bare(cell), cell.strip())
        for cell in header
    ]
    named = [name for name in names if name]
    try:
        refuse_unknown(
            dict.fromkeys(named), _CLAIM_COLUMNS if "statement" in named else _MESSAGE_COLUMNS
        )
    except InvalidEntry as error:
        advice = f"To leave the column out, give --ignore {error.field!r}."
        raise InvalidEntry(error.field, f"{error.problem} {advice}") from None
    if twice := next((name for name in named if named.count(name) > 1), None):
        raise InvalidEntry(twice, "is the name of two columns.")
    return names


def _values(columns: list[str | None], cells: list[str], delimiter: str) -> dict[str, Any]:
    if len(cells) == 1 < len(columns):
        raise InvalidEntry(
            "row", f"has one cell, like a footnote. Delete it, or end it with a {delimiter!r}."
        )
    values = {}
    for index, cell in enumerate(cells):
        name, text = columns[index] if index < len(columns) else "", cell.strip()
        if text and name == "":
            raise InvalidEntry(
                f"column {index + 1}",
                f"has a value but no name. Name it, or put quotes round text with a {delimiter!r}.",
            )
        if text and name:
            values[name] = _READERS[name](name, text) if name in _READERS else text
    if "subject" in values:
        values["subjects"] = [values.pop("subject"), *values.get("subjects", ())]
    return values


def _json(field: str, text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        raise InvalidEntry(field, "is not valid JSON.") from None


def _list(field: str, text: str) -> Any:
    if text.startswith("["):
        return _json(field, text)
    return [name for name in re.split(r"[,;|\n]", text) if name.strip()]


def _flag(field: str, text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise InvalidEntry(field, f"{text[:20]!r} is not true, false, yes or no.")
    return _FLAGS[text.lower()]


def _fraction(field: str, text: str) -> float:
    """It is at most 1, so a comma in it can only be a decimal one."""
    try:
        return float(text.removesuffix("%").replace(",", ".")) / (100 if text[-1] == "%" else 1)
    except ValueError:
        raise InvalidEntry(field, f"{text[:20]!r} is not a number from 0 to 1.") from None


def _time(field: str, text: str) -> str:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        raise InvalidEntry(field, f"{text} is a spreadsheet's day count. Format it as YYYY-MM-DD.")
    return text


_READERS: dict[str, Callable[[str, str], Any]] = {
    "subjects": _list,
    "tags": _list,
    "stated": _flag,
    "confidence": _fraction,
    "metadata": _json,
    **dict.fromkeys((*TIME_FIELDS, "valid_from", "valid_to"), _time),
}
