import json

import pytest
from anthropic import Anthropic
from jsonschema import Draft202012Validator

from belief_journal import Journal, TurnContext, WindowTurn
from belief_journal.tools import Toolbox
from example_project.chat import Chat
from tests import stand_in
from tests.reading import believed

TEA = {"statement": "Dana prefers tea", "subjects": ["dana"], "claim_type": "preference"}


@pytest.fixture
def use(journal):
    toolbox = Toolbox(journal, scopes=["read", "write", "erase"], reconcile=True)

    def run(name, **arguments):
        text, failed = toolbox.run(name, arguments)
        assert not failed, text
        return json.loads(text)

    return run


def test_every_definition_is_described_and_has_a_schema_of_its_own(journal):
    definitions = Toolbox(journal).definitions()
    assert "erase" not in [definition["name"] for definition in definitions]
    for definition in definitions:
        Draft202012Validator.check_schema(definition["input_schema"])
        assert len(definition["description"]) > 50
        assert "$ref" not in json.dumps(definition)


def test_a_fact_is_remembered_corrected_and_explained(use):
    old = use("remember", **TEA)["entry_id"]
    use("correct", entry_id=old, statement="Dana prefers coffee")
    assert [c["statement"] for c in use("recall", query="dana")["claims"]] == [
        "Dana prefers coffee"
    ]
    assert "replaced" in use("explain", entry_id=old)["summary"]


@pytest.mark.parametrize(
    ("tool", "arguments", "in_2021"),
    [
        ("correct", {"statement": "Dana prefers coffee"}, [TEA["statement"]]),
        (
            "correct",
            {"statement": "Dana prefers coffee", "misrecorded": True},
            ["Dana prefers coffee"],
        ),
        ("forget", {}, []),
    ],
)
def test_a_call_is_undone_by_the_id_in_its_result(use, journal, tool, arguments, in_2021):
    old = use("remember", **TEA, valid_from="2020-01-01")["entry_id"]
    result = use(tool, entry_id=old, **arguments)
    assert believed(journal, as_of="2021-01-01") == in_2021
    use("undo", entry_id=result["entry_id"])
    assert believed(journal) == [TEA["statement"]]


@pytest.mark.parametrize("tool", ["forget", "erase"])
def test_forgetting_takes_every_wording(use, journal, tool):
    first = use("remember", **TEA)["entry_id"]
    use("remember", **TEA | {"statement": "dana prefers tea."})
    use(tool, entry_id=first)
    assert (believed(journal), journal.get(first).erased) == ([], tool == "erase")


def test_open_questions_are_listed_and_answered(use, journal, judge):
    judge.says("conflict", "It rains", "It is dry")
    use("remember", statement="It rains", subjects=["weather"], claim_type="note")
    use("remember", statement="It is dry", subjects=["weather"], claim_type="note")
    window = [WindowTurn("t-0", "sam", "I met Ruth and Maria.")]
    journal.capture("She plays chess.", context=TurnContext(window=window))
    found = use("open_questions")
    assert [side["statement"] for side in found["conflicts"][0]] == ["It rains", "It is dry"]
    answer = use("answer_question", question_id=found["unclear"][0]["question_id"], answer="Ruth")
    assert answer["statement"] == "Ruth plays chess."


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("erase", {"entry_id": "x"}, "must be one of"),
        ("remember", {}, "statement"),
        ("remember", {"statement": "Tea", "agent_id": "other"}, "agent_id"),
        ("remember", {"statement": "Tea", "valid_from": "last week"}, "valid_from"),
        ("remember", {"statement": "My card is 4111 1111 1111 1111"}, "never-record"),
        ("forget", {"entry_id": "made-up"}, "no entry"),
    ],
)
def test_a_models_mistake_comes_back_as_a_result(journal, name, arguments, cause):
    text, failed = Toolbox(journal).run(name, arguments)
    assert (failed, cause in text, journal.entries()) == (True, True, [])


def test_a_tool_call_that_is_run_again_lands_once_and_other_tools_are_left(journal):
    content = [
        {"type": "text", "text": "Noted."},
        {"type": "tool_use", "id": "toolu_1", "name": "remember", "input": TEA},
        {"type": "tool_use", "id": "toolu_2", "name": "weather", "input": {}},
    ]
    first, again = (Toolbox(journal).tool_results(content) for _ in range(2))
    assert ([result["tool_use_id"] for result in first], first) == (["toolu_1"], again)
    assert len(journal.entries()) == 1


@pytest.mark.parametrize(("stop", "run"), [("tool_use", 1), ("max_tokens", 0), ("refusal", 0)])
def test_calls_are_run_only_from_a_reply_that_stopped_to_make_them(journal, stop, run):
    reply = stand_in.text(None, stop)
    reply.body["content"].append({"type": "tool_use", "id": "t", "name": "remember", "input": TEA})
    with stand_in.StandIn() as api:
        api.script(reply)
        message = Anthropic(**api.options).messages.create(model="m", max_tokens=9, messages=[])
    for form in (message, reply.body):
        assert len(Toolbox(journal).tool_results(form)) == len(journal.entries()) == run


def test_the_chat_agent_captures_after_a_reply_and_recalls_before_the_next(journal):
    recall = stand_in.text(None, "tool_use")
    recall.body["content"].append({"type": "tool_use", "id": "t1", "name": "recall", "input": {}})
    with stand_in.StandIn() as api:
        api.script(stand_in.text("Noted."), recall, stand_in.text("To Lima."))
        client = Anthropic(**api.options)
        assert Chat(journal, "Dana", client).reply("I live in Lima.") == "Noted."
        assert Chat(Journal("agent-1"), "Dana", client).reply("Where will it ship?") == "To Lima."
    first, second, third = api.requests
    assert ("Lima" in first["system"], "Dana lives in Lima." in second["system"]) == (False, True)
    assert "Dana lives in Lima." in third["messages"][-1]["content"][0]["content"]


def test_the_context_is_given_and_recall_is_filtered_and_paged(use, journal):
    for speaker in ("Ana", "Bo", "Ana"):
        journal.append(f"{speaker} is allergic to {len(journal.entries())} things", speaker=speaker)
    assert use("context", query="dinner")["memory"] == journal.context("dinner").text != ""
    first = use("recall", speakers=["ana"], limit=1)
    rest = use("recall", speakers=["ana"], after=first["next"])
    assert [claim["said_by"] for claim in first["claims"] + rest["claims"]] == ["Ana", "Ana"]
