"""Each test runs on the OpenAI Agents SDK and on Pydantic AI, with their own stand-in models."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync

from belief_journal import Journal
from tests.reading import believed

pytest.importorskip("agents")
pytest.importorskip("pydantic_ai")

import agents
import pydantic_ai
from agents.testing import ScriptedModel, assistant_message, function_call
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from belief_journal.adapters.openai_agents import with_memory
from belief_journal.adapters.pydantic_ai import JournalMemory

REPLY = "I had lunch with Maria."
agents.set_tracing_disabled(True)


async def on_openai(journal, prompt, calls, history, host, streamed, options):
    steps = [
        [function_call(name, json.dumps(given), call_id=f"call_{name}")] for name, given in calls
    ]
    model = ScriptedModel([*steps, [assistant_message(REPLY)]])
    agent = with_memory(
        agents.Agent("a", instructions="Be brief.", model=model), journal, **options
    )
    said = [*history, {"role": "user", "content": prompt}]
    if streamed:
        result = agents.Runner.run_streamed(agent, said, context=host)
        assert [event async for event in result.stream_events()]
    else:
        result = await agents.Runner.run(agent, said, context=host)
    return SimpleNamespace(
        instructions=model.first_call.system_instructions,
        tools={tool.name for tool in model.first_call.tools},
        results=[item.output for item in result.new_items if item.type == "tool_call_output_item"],
        history=result.to_input_list(),
    )


async def on_pydantic(journal, prompt, calls, history, host, streamed, options):
    asked = []

    async def stream(messages, info):
        asked.append(info)
        if len(asked) > len(calls):
            yield REPLY
        else:
            name, given = calls[len(asked) - 1]
            yield {0: DeltaToolCall(name, json.dumps(given), tool_call_id=f"call_{name}")}

    async def answer(messages, info):
        (said,) = [part async for part in stream(messages, info)]
        if said == REPLY:
            return pydantic_ai.ModelResponse([pydantic_ai.TextPart(said)])
        call = pydantic_ai.ToolCallPart(said[0].name, said[0].json_args, said[0].tool_call_id)
        return pydantic_ai.ModelResponse([call])

    agent = pydantic_ai.Agent(
        FunctionModel(answer, stream_function=stream),
        instructions="Be brief.",
        capabilities=[JournalMemory(journal, **options)],
    )
    if streamed:
        async with agent.run_stream(prompt, message_history=history, deps=host) as result:
            await result.get_output()
    else:
        result = await agent.run(prompt, message_history=history, deps=host)
    parts = [part for message in result.new_messages() for part in message.parts]
    return SimpleNamespace(
        instructions=asked[0].instructions,
        tools={tool.name for tool in asked[0].function_tools},
        results=[part.content for part in parts if part.part_kind == "tool-return"],
        history=result.all_messages(),
    )


@pytest.fixture(params=[on_openai, on_pydantic])
def run(request, journal):
    def once(prompt, *calls, of=journal, history=(), host=None, streamed=False, **options):
        return async_to_sync(request.param)(of, prompt, calls, history, host, streamed, options)

    return once


@pytest.mark.parametrize("streamed", [False, True])
def test_what_one_run_is_told_is_in_the_next_runs_instructions(run, journal, streamed):
    receipts = []
    run("I live in Oslo.", streamed=streamed, reconcile=True)
    run("I moved to Lima.", streamed=streamed, reconcile=True)
    asked = run("Where do I live?", on_receipt=lambda _, receipt: receipts.append(receipt))
    assert asked.instructions.startswith("Be brief.")
    assert ("Lima" in asked.instructions, "Oslo" in asked.instructions) == (True, False)
    assert believed(journal) == ["The user moved to Lima."]
    assert "Lima" in journal.sheet_from_receipt(receipts[0]).to_prompt()


def test_history_is_context_and_is_not_captured_again(run, journal):
    about = {"speaker": "Sam", "conversation_id": "c-7"}
    first = run("I have a cat.", **about)
    run("She lives in Lima.", ("recall", {}), history=first.history, **about)
    statements = [entry.statement for entry in journal.entries(conversation_id="c-7")]
    assert statements == ["Sam has a cat.", "Maria lives in Lima."]


def test_the_model_uses_the_tools_and_reads_its_mistakes(run, journal):
    run("Hello", ("remember", {"statement": "Dana sings"}))
    done = run("Hello", ("remember", {"statement": "Dana rows"}), ("forget", {}), ("recall", {}))
    assert ("entry_id" in done.results[1], "Dana sings" in done.results[2]) == (True, True)
    assert (believed(journal), "erase" in done.tools) == (["Dana rows", "Dana sings"], False)
    assert run("Hello", scopes=[]).tools == set()


def test_one_agent_keeps_its_users_apart(run):
    run("I live in Lima.", of=Journal, host="dana")
    asked = run("Where do I live?", ("recall", {}), of=Journal, host="sam")
    assert "Lima" not in f"{asked.instructions}{asked.results}"
    assert believed(Journal("dana")) == ["The user lives in Lima."]


@pytest.mark.parametrize("prompt", ["A line. " * 20_000, "\x00", " "], ids=["long", "nul", "blank"])
def test_a_prompt_that_cannot_be_stored_is_still_answered(run, journal, prompt):
    assert (REPLY in str(run(prompt).history), believed(journal)) == (True, [])


def test_a_handoff_captures_once_and_keeps_the_agents_own_hooks(journal):
    ended = []

    class Own(agents.AgentHooks):
        async def on_end(self, context, agent, output):
            ended.append(output)

    model = ScriptedModel([[function_call("transfer_to_b", "{}", call_id="c")]])
    model.enqueue([assistant_message(REPLY)])
    second = with_memory(agents.Agent("b", model=model, hooks=Own()), journal)
    first = with_memory(agents.Agent("a", model=model, handoffs=[second]), journal)
    asyncio.run(agents.Runner.run(first, "I have a cat."))
    assert ([e.statement for e in journal.entries()], ended) == (["The user has a cat."], [REPLY])
