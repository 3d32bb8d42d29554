"""Messages as LangChain and OpenAI's SDK really make and dump them."""

import json
from typing import get_args

import pytest

from belief_journal.capture.message_forms import read_message
from belief_journal.transfer import import_file
from tests.reading import believed

pytest.importorskip("langchain_core")
pytest.importorskip("openai")

from langchain_core import load
from langchain_core import messages as lc
from openai.types import responses

CALL = {"name": "weather", "args": {}, "id": "c1"}
LANGCHAIN = [
    lc.SystemMessage("I own a boat."),
    lc.AIMessage("", tool_calls=[CALL]),
    lc.ToolMessage("I own a car.", tool_call_id="c1"),
    lc.AIMessageChunk([{"type": "text", "text": "Dana is here."}]),
    lc.HumanMessage("She lives in Lima.", id="m1"),
    lc.ChatMessage("I have a cat.", role="user"),
    lc.RemoveMessage(id="m0"),
]
SAID = {"type": "output_text", "text": "Dana is here.", "annotations": []}
THOUGHT = {"type": "reasoning_text", "text": "I own a boat."}
RESPONSES = [
    responses.ResponseReasoningItem(type="reasoning", id="r", summary=[], content=[THOUGHT]),
    responses.ResponseFunctionToolCall(type="function_call", call_id="c", name="f", arguments=""),
    responses.ResponseOutputMessage(
        type="message", id="m", role="assistant", status="completed", content=[SAID]
    ),
    responses.EasyInputMessage(role="user", content="She lives in Lima."),
    responses.EasyInputMessage(
        role="user", content=[{"type": "input_text", "text": "I have a cat."}]
    ),
]
DUMPS = {
    "messages_to_dict": lc.messages_to_dict(LANGCHAIN),
    "dumpd": load.dumpd(LANGCHAIN),
    "model_dump": [message.model_dump() for message in LANGCHAIN],
    "convert_to_openai_messages": lc.convert_to_openai_messages(LANGCHAIN[:-1]),
    "responses": [item.model_dump() for item in RESPONSES],
}
KEPT = ["Dana lives in Lima.", "The user has a cat."]


@pytest.mark.parametrize("messages", [LANGCHAIN, RESPONSES, *DUMPS.values()])
def test_they_are_captured(journal, messages):
    journal.capture_messages(messages)
    assert believed(journal) == KEPT


@pytest.mark.parametrize("form", DUMPS)
def test_they_are_imported(journal, tmp_path, form):
    (path := tmp_path / "messages.json").write_text(json.dumps(DUMPS[form]))
    assert [import_file(path, "agent-1").added for _ in range(2)] == [2, 0]
    assert believed(journal) == KEPT


def test_every_other_kind_of_responses_item_is_passed_over():
    unions = (responses.ResponseInputItem, responses.ResponseOutputItem)
    shapes = [shape for union in unions for shape in get_args(get_args(union)[0])]
    kinds = {get_args(shape.model_fields["type"].annotation)[0] for shape in shapes}
    others = {kind for kind in kinds if isinstance(kind, str)} - {"message"}
    assert len(others) > 15
    assert [kind for kind in others if read_message({"type": kind})] == []
