"""Memory for an agent of Pydantic AI."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Unpack

from pydantic_ai import AgentRunResult, FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import ModelMessage, TextContent, TextPart, UserPromptPart

from belief_journal.adapters.runs import JournalOf, Options, RunMemory


class JournalMemory(AbstractCapability[Any]):
    """Gives an agent the tools, recalls before it answers and captures afterwards."""

    def __init__(self, journal: JournalOf, **options: Unpack[Options]) -> None:
        super().__init__()
        self._memory = RunMemory(journal, **options)

    @classmethod
    def get_serialization_name(cls) -> None:
        """It holds a journal or a function, so no spec can describe it."""

    def get_instructions(self) -> Callable[[RunContext[Any]], Any]:
        async def recall(run: RunContext[Any]) -> str:
            return await self._memory.recall(run.deps, _transcript(run.messages, run))

        return recall

    def get_toolset(self) -> FunctionToolset[Any]:
        return FunctionToolset(
            [
                Tool.from_schema(
                    self._caller(tool["name"]),
                    tool["name"],
                    tool["description"],
                    dict(tool["input_schema"]),
                    takes_ctx=True,
                )
                for tool in self._memory.definitions()
            ]
        )

    async def after_run(
        self, ctx: RunContext[Any], *, result: AgentRunResult[Any]
    ) -> AgentRunResult[Any]:
        transcript = _transcript(result.all_messages(), ctx)
        await self._memory.capture(ctx.deps, transcript, str(ctx.run_id), ctx.conversation_id)
        return result

    def _caller(self, name: str) -> Callable[..., Any]:
        async def call(run: RunContext[Any], /, **arguments: Any) -> str:
            # Some model servers number the calls of every reply from zero.
            call_id = f"{run.run_id}:{run.run_step}:{run.tool_call_id}"
            text, failed = await self._memory.call(run.deps, name, arguments, call_id)
            if failed:
                raise ToolFailed(text)
            return text

        return call


def _transcript(messages: Sequence[ModelMessage], run: RunContext[Any]) -> Iterator[object]:
    """The history and the prompt. A tool's result within the run may pose as the user's words."""
    for message in messages:
        for part in message.parts if message.run_id != run.run_id else ():
            if isinstance(part, UserPromptPart | TextPart):
                yield "assistant" if isinstance(part, TextPart) else "user", _texts(part.content)
    yield "system", ""  # Where the history ends.
    yield "user", _texts(run.prompt or "")


def _texts(content: str | Sequence[object]) -> list[str]:
    parts = [content] if isinstance(content, str) else content
    texts = (part.content if isinstance(part, TextContent) else part for part in parts)
    return [text for text in texts if isinstance(text, str)]
