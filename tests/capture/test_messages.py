import pytest

from belief_journal import InvalidEntry
from tests.capture.setting import DANA, TUESDAY

BOTH = ("user", "assistant")
CHAT = [
    {"role": "system", "content": "You are helpful. Priya wrote this prompt."},
    {"role": "assistant", "content": DANA},
    {"role": "user", "content": "She starts tomorrow.", "captured_at": TUESDAY},
    {"role": "assistant", "content": None},
    {"role": "tool", "content": {"rows": 3}},
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "1"}, {"type": "text", "text": "You like tea."}],
    },
]


def test_each_message_is_resolved_against_those_before_it(journal):
    turns = journal.capture_messages(CHAT, conversation_id="c", timezone="Asia/Tokyo", roles=BOTH)
    assert [len(turn.entries) for turn in turns] == [0, 1, 1]
    assert [(e.statement, e.stated, e.tags) for e in journal.entries()] == [
        ("Dana starts tomorrow 2026-09-03.", True, ("res:resolved",)),
        ("The user likes tea.", False, ("res:resolved",)),
    ]


@pytest.mark.parametrize("defer", [False, True])
def test_a_growing_transcript_can_be_sent_again(journal, defer):
    for length in (3, 6, 6):
        journal.capture_messages(CHAT[:length], conversation_id="c", defer=defer, roles=BOTH)
    journal.reconcile()
    assert len(journal.entries(kinds=["assert"])) == 2


def test_a_name_is_the_speaker_and_the_role_says_whether_it_is_stated(journal):
    message = {"role": "assistant", "name": "Max", "id": "m-1", "content": "I like tea"}
    (entry,) = journal.capture_messages([message], roles=BOTH)[0].entries
    assert (entry.statement, entry.turn_id, entry.stated) == ("Max likes tea.", "m-1", False)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("messages[1]", "hello"),
        ("messages[1].role", {"content": "Ben rows"}),
        ("messages[1].content", {"role": "user", "content": 7}),
        ("messages[1].content", {"role": "user", "body": "Ben rows"}),
        ("messages[1].id", {"role": "user", "content": "Ben rows", "id": "a"}),
        ("messages[1].id", {"role": "user", "content": "Ben rows", "id": []}),
        ("messages[1].captured_at", {"role": "user", "content": "Ben rows", "captured_at": "x"}),
    ],
)
def test_one_bad_message_writes_nothing(journal, field, message):
    with pytest.raises(InvalidEntry) as raised:
        journal.capture_messages([{"role": "user", "content": "Ada likes tea", "id": "a"}, message])
    assert (raised.value.field, journal.entries()) == (field, [])


@pytest.mark.parametrize(
    "message",
    [
        {"role": "user", "text": "I have a cat."},
        {"role": "human", "content": "I have a cat."},
        {"role": "user", "parts": [{"inline_data": {}}, {"text": "I have a cat."}]},
        {"role": "user", "content": "", "parts": [{"type": "text", "text": "I have a cat."}]},
        {"author": {"role": "user"}, "content": {"parts": ["I have a cat."]}},
        {"from": "human", "value": "I have a cat."},
        {"role": "USER", "message": "I have a cat."},
        {"type": "human", "data": {"content": "I have a cat.", "id": None}},
        {"lc": 1, "id": ["langchain", "HumanMessage"], "kwargs": {"content": "I have a cat."}},
        ("user", "I have a cat."),
    ],
)
def test_each_form_of_a_message_gives_the_same_claim(journal, message):
    between = [{"type": "reasoning", "summary": []}, {"type": "function_call", "name": "f"}]
    journal.capture_messages([*between, message])
    assert [(e.statement, e.subjects) for e in journal.entries()] == [
        ("The user has a cat.", ("user",))
    ]


@pytest.mark.parametrize("role", ["gpt", "chatbot", "Claude", "ChatGPT", "gpt-4o", "model"])
def test_a_models_role_is_not_a_person(journal, role):
    assert journal.capture_messages([{"role": role, "content": "I have a cat."}]) == []


def test_a_user_who_is_called_claude_is_a_person(journal):
    journal.capture_messages([{"role": "user", "name": "Claude", "content": "I have a cat."}])
    assert [(e.statement, e.stated) for e in journal.entries()] == [("Claude has a cat.", True)]
