"""What a route takes and gives. The same declaration reads requests and writes the schema."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from django.http import QueryDict
from msgspec import inspect

from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.writing.claims import refuse_unknown

Handler = TypeVar("Handler", bound=Callable[..., Any])

_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_NUMBER = re.compile(r"-?[0-9]{1,16}(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?")


class Nothing(msgspec.Struct, forbid_unknown_fields=True):
    pass


@dataclass(frozen=True)
class Operation:
    """Decorates a view's method, which is called with the request's fields as keywords."""

    name: str
    scopes: tuple[str, ...]
    """A key needs any one of them."""
    returns: Any
    status: int = 200
    query: type[msgspec.Struct] = Nothing
    body: type[msgspec.Struct] = Nothing
    many: str | None = None
    """If the body may be a list of such objects, the keyword that the list is passed as.

    The schema leaves that form out, since a typed client needs one kind of answer from a route.
    """
    example: Any = None

    def __call__(self, handler: Handler) -> Handler:
        handler.operation = self  # type: ignore[attr-defined]
        return handler

    def read_query(self, query: QueryDict, skip: Mapping[str, object]) -> dict[str, Any]:
        lists = {name: values for name, values in query.lists() if name not in skip}
        parameters = self._parameters
        refuse_unknown(lists, frozenset(parameters))
        given = {name: _parameter(name, parameters[name], texts) for name, texts in lists.items()}
        _require(self._required[self.query], given)
        return given

    def read_body(self, raw: bytes) -> dict[str, Any]:
        """Only the names are checked here. The values are for `Journal` to judge."""
        try:
            body = msgspec.json.decode(body_text(raw)) if raw else {}
        except msgspec.DecodeError as error:
            raise InvalidEntry("body", f"must be JSON. {error}") from None
        except RecursionError:
            raise InvalidEntry("body", "is nested too deeply.") from None
        if self.many and isinstance(body, list):
            return {self.many: body}
        if not isinstance(body, dict):
            raise InvalidEntry("body", f"must be a JSON object{' or list' if self.many else ''}.")
        refuse_unknown(body, self.field_names)
        required = self._required[self.body]
        _require(required, body)
        return {name: v for name, v in body.items() if v is not None or name in required}

    @cached_property
    def field_names(self) -> frozenset[str]:
        return frozenset(self.body.__struct_fields__)

    @cached_property
    def _parameters(self) -> dict[str, inspect.Type]:
        return {field.name: _bare(field.type) for field in _fields(self.query)}

    @cached_property
    def _required(self) -> dict[type, list[str]]:
        shapes = (self.query, self.body)
        return {shape: [f.name for f in _fields(shape) if f.required] for shape in shapes}


def body_text(raw: bytes) -> str:
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidEntry("body", "is not UTF-8.") from None


def _fields(shape: type[msgspec.Struct]) -> tuple[inspect.Field, ...]:
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    return info.fields


def _bare(kind: inspect.Type) -> inspect.Type:
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def _require(names: list[str], given: Mapping[str, Any]) -> None:
    for name in names:
        if name not in given:
            raise InvalidEntry(name, "is required.")


def _parameter(name: str, kind: inspect.Type, texts: list[str]) -> Any:
    if isinstance(kind, inspect.ListType):
        return texts
    if len(texts) > 1:
        raise InvalidEntry(name, "was given more than once.")
    text = texts[0]
    if isinstance(kind, inspect.BoolType):
        if text.lower() not in _FLAGS:
            raise InvalidEntry(name, "must be true or false.")
        return _FLAGS[text.lower()]
    if isinstance(kind, inspect.LiteralType):
        return fields.one_of(name, text, tuple(map(str, kind.values)))
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        whole, least, most = isinstance(kind, inspect.IntType), kind.ge or 0, kind.le or 2**52
        number = float(text) if _NUMBER.fullmatch(text) else float("nan")
        if not least <= number <= most or (whole and not number.is_integer()):
            bounds = f" from {least} to {most}" if kind.le else f", {least} or more"
            raise InvalidEntry(name, f"must be a {'whole ' if whole else ''}number{bounds}.")
        return int(number) if whole else number
    return text
