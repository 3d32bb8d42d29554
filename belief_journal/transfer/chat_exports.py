"""Reads a conversation of ChatGPT's or Claude's data export as a plain one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from belief_journal.exceptions import InvalidEntry

_SPOKEN = ("text", "multimodal_text")


def is_chat_export(values: Mapping[str, Any]) -> bool:
    return "mapping" in values or "chat_messages" in values


def plain_conversation(values: dict[str, Any]) -> dict[str, Any]:
    """Only the branch that was kept: an edit or a new answer leaves the old one in the file."""
    product = "ChatGPT" if "mapping" in values else "Claude"
    try:
        return values | (_chatgpt(values) if product == "ChatGPT" else _claude(values))
    except (AttributeError, KeyError, TypeError):
        raise InvalidEntry("row", f"is not a conversation as {product} exports one.") from None


def _chatgpt(values: dict[str, Any]) -> dict[str, Any]:
    nodes = values["mapping"]
    parents = {name: node.get("parent") for name, node in nodes.items()}
    said = {name: node["message"] for name, node in nodes.items() if node.get("message")}
    leaf = values.get("current_node")
    if leaf not in nodes:
        inner = set(parents.values())
        ends = reversed([name for name in said if name not in inner])
        leaf = max(ends, key=lambda name: said[name].get("create_time") or 0, default=None)
    messages = [
        {"role": message["author"]["role"], "content": message["content"].get("parts"), "id": name}
        | {"create_time": message.get("create_time") or None}
        for name in _branch(parents, leaf)
        if (message := said.get(name)) and _was_shown(message)
    ]
    own_id = values.get("conversation_id") or values.get("id")
    return {"conversation_id": own_id, "messages": messages}


def _was_shown(message: dict[str, Any]) -> bool:
    return (
        (message.get("content") or {}).get("content_type") in _SPOKEN
        and message.get("recipient") in (None, "all")
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    )


def _claude(values: dict[str, Any]) -> dict[str, Any]:
    listed = values["chat_messages"]
    # Older exports name no parents, and list one branch.
    if any(message.get("parent_message_uuid") for message in listed):
        said = {message["uuid"]: message for message in listed}
        earlier = zip(said, [None, *said], strict=False)
        parents = {name: said[name].get("parent_message_uuid") or last for name, last in earlier}
        leaf = values.get("current_leaf_message_uuid")
        if leaf not in said:
            leaf = max(reversed(said), key=lambda name: said[name].get("created_at") or "")
        listed = [said[name] for name in _branch(parents, leaf)]
    messages = [
        {"role": message["sender"], "id": message.get("uuid")}
        | {name: message.get(name) for name in ("content", "text", "created_at")}
        for message in listed
    ]
    return {"conversation_id": values.get("uuid"), "messages": messages}


def _branch(parents: Mapping[str, str | None], leaf: str | None) -> list[str]:
    """From the first message to the leaf."""
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in path:
        path[leaf], leaf = None, parents[leaf]
    return list(reversed(path))
