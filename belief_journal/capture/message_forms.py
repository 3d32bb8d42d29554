"""Reads one chat message, in any of the forms that model APIs and frameworks give it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from belief_journal.core.spans import to_datetime
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import read_instant

TIME_FIELDS = ("captured_at", "timestamp", "created_at", "create_time", "createdAt")
_ROLE_FIELDS = ("role", "sender", "from", "author")
_TEXT_FIELDS = ("content", "parts", "text", "value", "message")
_ABOUT = frozenset({"id", "name", "type", "agent_id", "conversation_id", "timezone"})

_LANGCHAIN_TYPE = re.compile(r"(human|ai|system|tool|function|remove)(message(chunk)?)?", re.I)
# The items of OpenAI's Responses API that are not messages, such as "function_call".
_OTHER_ITEM = re.compile(r"reasoning|compaction|program|[a-z]+(_[a-z]+)+")
_NOT_CONVERSATION = re.compile(
    r"system|developer|remove|ipython|observation|(tool|function)(_\w+)?"
)
_ASSISTANT = re.compile(
    r"(ai|virtual)[ _-]?(assistant|agent)|chat[ _-]?bot|llm|bard|copilot"
    r"|(chat[ _-]?)?gpt([ _-]?\d.*)?|(claude|gemini|llama|grok)([ _-]?(\d|opus|sonnet|haiku).*)?"
)


class Message(NamedTuple):
    role: str
    content: str
    name: Any = None
    id: Any = None
    captured_at: Any = None


def is_message(values: Mapping[str, Any]) -> bool:
    """Whether a row of a file has the look of a message, or of an item between messages."""
    has_text = any(name in values for name in _TEXT_FIELDS)
    return "role" in values or bool(_role_of(_unwrapped(values)) and (has_text or "type" in values))


def read_message(given: object) -> Message | None:
    """None for what is not conversation: instructions, reasoning, tool calls and their results."""
    if isinstance(given, tuple) and len(given) == 2:
        given = {"role": given[0], "content": given[1]}
    elif callable(dump := getattr(given, "model_dump", None)):
        given = dump()
    if not isinstance(given, Mapping):
        raise InvalidEntry("", "must be an object with a role and content.")
    message = _unwrapped(given)
    if (role := _role_of(message)) is None:
        raise InvalidEntry("role", "is missing.")
    role = fields.plain("role", role).strip().lower()
    if _NOT_CONVERSATION.fullmatch(role):
        return None
    role = "assistant" if _ASSISTANT.fullmatch(role) else "user" if role == "human" else role
    texts = (_text_of(message[name]) for name in _TEXT_FIELDS if name in message)
    if text := next((text for text in texts if text.strip()), None):
        return Message(role, text, message.get("name"), message.get("id"), time_of(message))
    if role != "assistant" and message.keys().isdisjoint(_TEXT_FIELDS):
        others = message.keys() - _ABOUT - {*_ROLE_FIELDS, *TIME_FIELDS}
        if unread := sorted(str(name)[:40] for name in others if isinstance(message[name], str)):
            raise InvalidEntry("content", f"is missing. If it is in {unread[0]!r}, rename that.")
    return None


def time_of(values: Mapping[str, Any]) -> Any:
    """When a message or a conversation says that it was said, or None."""
    name = next((name for name in TIME_FIELDS if values.get(name) not in (None, "")), None)
    if name is None:
        return None
    time = values[name]
    if name != "captured_at" and type(time) in (int, float) and 10**12 <= time < 10**13:
        time /= 1000  # JavaScript's clock counts milliseconds.
    return to_datetime(read_instant(name, time))


def _unwrapped(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """LangChain's `dumpd` and `messages_to_dict` each put the message inside another object."""
    inner, path = message.get("kwargs"), message.get("id")
    if "lc" in message and isinstance(inner, Mapping) and isinstance(path, list) and path:
        return {"type": path[-1], **inner}
    if "role" not in message and isinstance(inner := message.get("data"), Mapping):
        return {**inner, "type": message.get("type")}
    return message


def _role_of(message: Mapping[str, Any]) -> object:
    kind = str(message.get("type"))
    if message.get("role") is None and (found := _LANGCHAIN_TYPE.fullmatch(kind)):
        return "assistant" if found[1].lower() == "ai" else found[1]
    role = next((message[name] for name in _ROLE_FIELDS if message.get(name) is not None), None)
    if role is None and _OTHER_ITEM.fullmatch(kind) and not kind.endswith("message"):
        return "tool"
    return role.get("role") if isinstance(role, Mapping) else role


def _text_of(content: object) -> str:
    """The text of a message, without its images, files, tool calls and thinking."""
    if isinstance(content, Mapping) and "parts" in content:
        content = content["parts"]
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list | tuple):
        blocks = [_block(block) for block in content if block is not None]
        if all(isinstance(block, Mapping) for block in blocks):
            texts = [block.get("text") for block in blocks if _is_said(block)]
            if all(isinstance(text, str) for text in texts):
                return "\n\n".join(texts)
    raise InvalidEntry("content", "must be text, or a list of blocks with a type and text.")


def _block(block: Any) -> Any:
    if isinstance(block, str):
        return {"text": block}
    return block.model_dump() if hasattr(block, "model_dump") else block


def _is_said(block: Mapping[str, Any]) -> bool:
    kind = block.get("type") or block.get("content_type")
    if kind is None:
        return block.get("text") is not None and not block.get("thought")
    return kind in ("text", "input_text", "output_text", "audio_transcription")
