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
        ("messages[1].id", {"role": "user", "content": "Ben rows", "id": "a"}),
        ("messages[1].id", {"role": "user", "content": "Ben rows", "id": []}),
        ("messages[1].captured_at", {"role": "user", "content": "Ben rows", "captured_at": "x"}),
    ],
)
def test_one_bad_message_writes_nothing(journal, field, message):
    with pytest.raises(InvalidEntry) as raised:
        journal.capture_messages([{"role": "user", "content": "Ada likes tea", "id": "a"}, message])
    assert (raised.value.field, journal.entries()) == (field, [])
