"""Binds the tools to one journal, describes them and runs them."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from django.db import Error as DatabaseError

from belief_journal.exceptions import InvalidEntry, JournalError
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.journal.base import async_version
from belief_journal.tools.definitions import TOOLS, Call, Tool

if TYPE_CHECKING:
    from anthropic.types import ToolParam, ToolResultBlockParam

logger = logging.getLogger("belief_journal")

SCOPES = ("read", "write", "erase")


class Result(NamedTuple):
    text: str
    """JSON, or for an error a sentence that tells the model what to put right."""
    is_error: bool = False


class Toolbox:
    """The model never chooses the journal. Only `scopes` that hold "erase" let it erase.

    With `reconcile`, each write is reconciled before the call returns, so no worker is needed.
    """

    def __init__(
        self,
        journal: Journal,
        *,
        scopes: Sequence[str] = ("read", "write"),
        by: str = "assistant",
        reconcile: bool = False,
    ) -> None:
        named = fields.names("scopes", scopes, stored=False)
        allowed = {fields.one_of("scopes", scope, SCOPES) for scope in named}
        self.journal, self.by, self.reconcile = journal, by, reconcile
        self._may_read = "read" in allowed
        self.tools = {tool.name: tool for tool in TOOLS if tool.scope in allowed}

    def definitions(self) -> list[ToolParam]:
        """For the `tools` argument of Anthropic's Messages API."""
        return [_definition(tool) for tool in self.tools.values()]

    def run(self, name: str, arguments: object, *, idempotency_key: str | None = None) -> Result:
        """A model's mistake and an outage are both results, so that the model can say so."""
        try:
            if not isinstance(name, str) or name not in self.tools:
                raise InvalidEntry("name", f"must be one of {', '.join(self.tools)}.")
            tool: Tool = msgspec.convert(arguments or {}, self.tools[name])
            answer = tool.run(Call(self.journal, self.by, idempotency_key))
        except (JournalError, msgspec.ValidationError) as error:
            return Result(str(error).encode(errors="replace").decode(), is_error=True)
        except UnicodeEncodeError:
            return Result("arguments: hold half of a surrogate pair.", is_error=True)
        if isinstance(answer, dict) and not self._may_read:
            answer.pop("statement", None)  # It may be built from what another writer said.
        if self.reconcile and tool.scope != "read":
            self._catch_up()
        return Result(msgspec.json.encode(answer).decode())

    def tool_results(self, content: Any) -> list[ToolResultBlockParam]:
        """Runs a reply's `tool_use` blocks that are for these tools, as objects or as dicts.

        Pass the whole reply: one that was cut short or refused then runs nothing.
        A list of blocks is run as it is, so pass one only after checking `stop_reason`.
        """
        results: list[ToolResultBlockParam] = []
        for block in _blocks_to_run(content):
            use = block if isinstance(block, dict) else vars(block)
            if use["type"] == "tool_use" and use["name"] in self.tools:
                text, failed = self.run(use["name"], use["input"], idempotency_key=use["id"])
                results.append(
                    {
                        "type": "tool_result",
                        "tool_use_id": use["id"],
                        "content": text,
                        "is_error": failed,
                    }
                )
        return results

    arun = async_version(run, uses_orm=True)
    atool_results = async_version(tool_results, uses_orm=True)

    def _catch_up(self) -> None:
        try:
            self.journal.drain()
        except (JournalError, DatabaseError) as error:
            # The write has landed, and must not be reported as failed.
            logger.warning("Could not reconcile %r (%s).", self.journal.agent_id, type(error))

    def __repr__(self) -> str:
        return f"<Toolbox of {self.journal!r}: {', '.join(self.tools)}>"


def _blocks_to_run(reply: Any) -> Iterable[Any]:
    if not (isinstance(reply, dict) or hasattr(reply, "stop_reason")):
        return list(reply)
    message = reply if isinstance(reply, dict) else vars(reply)
    return message["content"] if message["stop_reason"] == "tool_use" else []


def _definition(tool: type[Tool]) -> ToolParam:
    schema = msgspec.json.schema(tool)["$defs"][tool.__name__]
    del schema["title"]
    description = " ".join(schema.pop("description").split())
    return {"name": tool.name, "description": description, "input_schema": schema}
