"""Memory for an agent of the OpenAI Agents SDK."""

from __future__ import annotations

import secrets
import weakref
from functools import partial
from typing import Any, TypeVar, Unpack

import msgspec
from agents import Agent, AgentHooks, FunctionTool, RunContextWrapper
from agents.tool_context import ToolContext

from belief_journal.adapters.runs import JournalOf, Options, RunMemory

T = TypeVar("T")

_OTHER_HOOKS = ("on_start", "on_tool_start", "on_tool_end", "on_llm_start", "on_llm_end")
_run_ids: dict[int, str] = {}


def with_memory(agent: Agent[T], journal: JournalOf, **options: Unpack[Options]) -> Agent[T]:
    """A copy of the agent that has the tools, recalls before it answers and captures afterwards."""
    memory = RunMemory(journal, **options)

    async def instructions(run: RunContextWrapper[T], _: Agent[T]) -> str:
        parts = await agent.get_system_prompt(run), await memory.recall(run.context, run.turn_input)
        return "\n\n".join(filter(None, parts))

    async def call(name: str, run: ToolContext[T], arguments: str) -> str:
        try:
            given = msgspec.json.decode(arguments or "{}")
        except msgspec.DecodeError as error:
            return f"Error: the arguments must be JSON. {error}"
        # Some model servers number the calls of every reply from zero.
        call_id = f"{_run_id(run)}:{run.usage.requests}:{run.tool_call_id}"
        text, failed = await memory.call(run.context, name, given, call_id)
        return f"Error: {text}" if failed else text

    tools = [
        FunctionTool(
            name=tool["name"],
            description=tool["description"],
            params_json_schema=dict(tool["input_schema"]),
            on_invoke_tool=partial(call, tool["name"]),
            strict_json_schema=False,
        )
        for tool in memory.definitions()
    ]
    hooks = _Capturing(memory, agent.hooks or AgentHooks())
    return agent.clone(instructions=instructions, tools=[*agent.tools, *tools], hooks=hooks)


class _Capturing(AgentHooks[Any]):
    """Captures when the agent answers or hands the run on. The agent's own hooks still run."""

    def __init__(self, memory: RunMemory, own: AgentHooks[Any]) -> None:
        self._memory, self._own = memory, own
        for name in _OTHER_HOOKS:
            setattr(self, name, getattr(own, name))

    async def on_end(self, context: Any, agent: Agent[Any], output: Any) -> None:
        await self._capture(context)
        await self._own.on_end(context, agent, output)

    async def on_handoff(self, context: Any, agent: Agent[Any], source: Agent[Any]) -> None:
        await self._capture(context)
        await self._own.on_handoff(context, agent, source)

    async def _capture(self, run: RunContextWrapper[Any]) -> None:
        await self._memory.capture(run.context, run.turn_input, _run_id(run))


def _run_id(run: RunContextWrapper[Any]) -> str:
    """A run has no id, but all of its contexts share one usage counter."""
    if (key := id(run.usage)) not in _run_ids:
        _run_ids[key] = f"run-{secrets.token_hex(10)}"
        weakref.finalize(run.usage, _run_ids.pop, key)
    return _run_ids[key]
