"""The JSON schema of a reply, made from the type that the reply is read into."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec


def one_of(values: Iterable[str]) -> msgspec.Meta:
    """Limits a string in the schema only. Vendors do not promise the case of such a value."""
    return msgspec.Meta(extra_json_schema={"enum": [str(value) for value in values]})


@cache
def schema_of(reply: type[msgspec.Struct]) -> dict[str, Any]:
    """In the strict form that vendors share: no references, and every property required."""
    (root,), parts = msgspec.json.schema_components([reply], ref_template="{name}")

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        node = parts[node["$ref"]] if "$ref" in node else node
        if "properties" in node:
            return {
                "type": "object",
                "properties": {name: strict(part) for name, part in node["properties"].items()},
                "required": list(node["properties"]),
                "additionalProperties": False,
            }
        if "anyOf" in node:
            return {"anyOf": [strict(part) for part in node["anyOf"]]}
        if "items" in node:
            return {"type": "array", "items": strict(node["items"])}
        return {key: node[key] for key in ("type", "enum") if key in node}

    return strict(root)
