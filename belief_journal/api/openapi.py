"""Describes each operation to drf-spectacular, from the types that the route really uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, get_origin

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentRegistry, ResolvedComponent
from drf_spectacular.settings import spectacular_settings
from msgspec import inspect

from belief_journal.api import addresses
from belief_journal.api.errors import Error
from belief_journal.api.operation import Nothing, Operation
from belief_journal.api.shapes import MAX_IDEMPOTENCY_KEY, Fields

_PREFIX = "BeliefJournal"
"""Of each component's name, so that none takes the place of one of the host's."""
_SECURITY = "beliefJournalKey"
_NAMES = {
    "agent_id": "support:user-42",
    "entry_id": "3f2a9c0b7d1e4a5f6b8c",
    "disjunct_id": "9c0b7d1e4a5f6b8c3f2a",
    "question_id": "3f2a9c0b7d1e4a5f6b8c-0",
    "key": "diet",
    "subject": "dana",
}
_FAILURES = {
    400: "A field or parameter is wrong, or holds a secret.",
    401: "The key is missing, unknown, expired or revoked.",
    403: "The key is for another agent, or lacks the scope.",
    404: "There is no such thing, or none that the key may see.",
    409: "A lost race, a contradiction, or an idempotency key that was used for another write.",
    413: "Too large.",
    429: "Too many requests. See Retry-After.",
    503: "A store is unavailable. Send it again with the same Idempotency-Key.",
}
_IDEMPOTENCY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A write that is sent again with the same key lands once.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY},
}


class OperationSchema(AutoSchema):
    def get_operation(self, path: str, *rest: Any) -> dict[str, Any] | None:
        """DRF's own generator gives only the method after the path."""
        return self._outline(path, *rest) if len(rest) == 1 else self._in_full(path, *rest[-2:])

    def get_components(self, path: str, method: str) -> dict[str, Any]:
        """Only DRF's own generator asks."""
        return {}

    def _outline(self, path: str, method: str) -> dict[str, Any]:
        """An operation without its types, for DRF's own generator, which writes OpenAPI 3.0."""
        handler = getattr(self.view, method.lower())
        return {
            "operationId": f"belief_journal_{handler.operation.name}",
            "summary": handler.__doc__,
            "parameters": _in_the_path(path),
            "responses": {str(handler.operation.status): {"description": "Done."}},
        }

    def _in_full(
        self, path: str, method: str, registry: ComponentRegistry
    ) -> dict[str, Any] | None:
        # The types are JSON Schema, which OpenAPI 3.0 cannot hold.
        if not spectacular_settings.OAS_VERSION.startswith("3.1"):
            return None
        self.registry = registry
        handler = getattr(self.view, method.lower())
        operation: Operation = handler.operation
        self._register(_SECURITY, "securitySchemes", {"type": "http", "scheme": "bearer"})
        error = self._schema(Error)
        described = {
            "operationId": operation.name,
            "summary": handler.__doc__,
            "description": f"Scope: {' or '.join(operation.scopes) or 'any'}.",
            "tags": [type(self.view).__module__.rpartition(".")[2]],
            "security": [{_SECURITY: []}],
            "parameters": [*_in_the_path(path), *_in_the_query(operation.query)],
            "responses": {
                str(operation.status): _json(self._schema(operation.returns), "Done."),
                **{str(status): _json(error, text) for status, text in _FAILURES.items()},
            },
        }
        if "idempotency_key" in operation.field_names:
            described["parameters"].append(_IDEMPOTENCY)
        if operation.body is not Nothing:
            body = _json(self._schema(operation.body), "", operation.example)
            required = any(field.required for field in msgspec.structs.fields(operation.body))
            described["requestBody"] = {"content": body["content"], "required": required}
        return described

    def _schema(self, shape: Any) -> dict[str, Any]:
        template = f"#/components/schemas/{_PREFIX}{{name}}"
        (schema,), components = msgspec.json.schema_components([shape], ref_template=template)
        whole = set(_written_whole(inspect.type_info(shape), set()))
        for name, component in components.items():
            if "properties" in component:
                component = _without_defaults(component, whole=component["title"] in whole)
            self._register(_PREFIX + name, "schemas", _typed(component) | {"title": _PREFIX + name})
        return schema

    def _register(self, name: str, kind: str, schema: dict[str, Any]) -> None:
        component = ResolvedComponent(name, kind, schema, name)  # type: ignore[no-untyped-call]
        self.registry.register_on_missing(component)


def _written_whole(kind: object, seen: set[type]) -> Iterator[str]:
    """The names of the types within one that are answered with every field."""
    if isinstance(kind, inspect.StructType):
        if kind.cls in seen:
            return
        seen.add(kind.cls)
        struct = get_origin(kind.cls) or kind.cls
        if not issubclass(struct, Fields) and not struct.__struct_config__.omit_defaults:
            yield struct.__name__
    if isinstance(kind, inspect.Type | inspect.Field | tuple):
        for part in kind if isinstance(kind, tuple) else msgspec.structs.astuple(kind):
            yield from _written_whole(part, seen)


def _without_defaults(component: dict[str, Any], *, whole: bool) -> dict[str, Any]:
    """Client generators make a field with a default required, so only `required` may tell."""
    properties = {}
    for name, field in component["properties"].items():
        properties[name] = kept = dict(field)
        if (default := kept.pop("default", None)) and not whole:
            said = f"Default: {msgspec.json.encode(default).decode()}."
            kept["description"] = f"{kept.get('description', '')} {said}".lstrip()
    return component | {"properties": properties} | ({"required": [*properties]} if whole else {})


def _typed(schema: Any) -> Any:
    """Says outright what generators do not assume: an enum is of text, and an object is open."""
    if isinstance(schema, list):
        return [_typed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") == "object" and "properties" not in schema:
        schema = {"additionalProperties": True} | schema
    if "enum" in schema and "title" not in schema:
        # drf-spectacular would make it a component, under a name that the host may have too.
        options = [{"type": "string", "const": value} for value in schema["enum"]]
        rest = {key: value for key, value in schema.items() if key != "enum"}
        return rest | (options[0] if len(options) == 1 else {"anyOf": options})
    return {k: _typed(v) for k, v in schema.items()} | (
        {"type": "string"} if "enum" in schema else {}
    )


def _json(schema: dict[str, Any], description: str, example: Any = None) -> dict[str, Any]:
    content = {"schema": schema} | ({} if example is None else {"example": example})
    return {"description": description, "content": {"application/json": content}}


def _in_the_path(path: str) -> list[dict[str, Any]]:
    moved = f"Or `{addresses.IN_THE_QUERY}`, with the value in a query parameter of this name."
    return [
        {
            "name": name,
            "in": "path",
            "required": True,
            "description": moved if name in addresses.MOVABLE else "",
            "schema": {"type": "string", "minLength": 1},
            "example": example,
        }
        for name, example in _NAMES.items()
        if f"{{{name}}}" in path
    ]


def _in_the_query(shape: type[msgspec.Struct]) -> list[dict[str, Any]]:
    whole = msgspec.json.schema(shape)["$defs"][shape.__name__]
    found = []
    for name, schema in whole["properties"].items():
        # An empty default only marks a parameter as optional.
        kept = {key: value for key, value in schema.items() if key != "default" or value}
        description, required = kept.pop("description", ""), name in whole["required"]
        about = {"name": name, "in": "query", "required": required, "description": description}
        found.append(about | {"schema": _typed(kept)})
    return found
