"""Files that other products wrote."""

import json
import tracemalloc
import zipfile
from datetime import UTC, datetime

import pytest

from belief_journal import InvalidEntry, Journal
from belief_journal.transfer import files, import_file
from tests.reading import believed
from tests.transfer.conftest import lines

MAY = datetime(2023, 5, 10, 12, tzinfo=UTC)
KEPT = ["The user has a cat.", "The user lives in Lima."]


def node(parent, role, *parts, **more):
    content = {"content_type": "multimodal_text", "parts": parts}
    message = {"author": {"role": role, "name": None}, "content": content, "recipient": "all"}
    return {"parent": parent, "message": message | {"create_time": MAY.timestamp()} | more}


def chatgpt(name="c1", **more):
    hidden = {"is_visually_hidden_from_conversation": True}
    spoken = {"content_type": "audio_transcription", "text": "I have a cat."}
    mapping = {
        "root": {"parent": None, "message": None},
        "a": node("root", "user", content={"content_type": "user_editable_context"}),
        "b": node("a", "user", "I own a boat.", metadata=hidden),
        "edited": node("b", "user", "I live in Quito.", create_time=MAY.timestamp() - 9),
        "c": node("b", "user", {"content_type": "image_asset_pointer"}, "I live in Lima."),
        "d": node("c", "tool", "I work at Acme."),
        "e": node("d", "assistant", "You like tea. \ud83d"),
        "f": node("e", "user", spoken, create_time=None),
    }
    about = {"id": name, "title": "Moving", "create_time": MAY.timestamp(), "current_node": "f"}
    return about | {"mapping": mapping} | more


def claude(*, tree):
    said = [
        ("edited", "0", "human", "I live in Quito."),
        ("a", "0", "human", "I live in Lima."),
        ("b", "a", "assistant", "You like tea."),
        ("c", "b", "human", "I have a cat."),
    ]
    messages = [
        {"uuid": name, "sender": sender, "text": text, "created_at": MAY.isoformat()}
        | {"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]}
        | {"attachments": [{"extracted_content": "I own a boat."}]}
        | ({"parent_message_uuid": parent} if tree else {"content": []})
        for name, parent, sender, text in said[not tree :]
    ]
    return {"uuid": "c1", "name": "Moving", "account": {"uuid": "u"}, "chat_messages": messages}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content))
    return path.read_bytes()


@pytest.mark.parametrize(
    "conversation", [chatgpt(), chatgpt(current_node=None), claude(tree=True), claude(tree=False)]
)
def test_a_chat_export_gives_the_kept_branch_at_its_own_times(
    load, journal, tmp_path, conversation
):
    if conversation.get("current_node", "") is None:
        conversation["mapping"]["f"]["message"]["create_time"] = MAY.timestamp()
    members = {"export/conversations.json": [conversation], "shared_conversations.json": [{}]}
    assert load(zipped(tmp_path / "export.zip", members)).added == 2
    assert believed(journal) == KEPT
    assert {(e.captured_at, e.conversation_id) for e in journal.entries()} == {(MAY, "c1")}
    assert load(json.dumps([conversation], indent=1)).added == 0


def test_a_split_export_is_captured_oldest_first_and_a_pasted_book_is_left_out(
    load, journal, tmp_path
):
    later = {"a": node(None, "user", "I moved to Oslo.", create_time=MAY.timestamp() + 86400)}
    later["b"] = node("a", "user", "A line. " * 20_000)
    members = {
        "conversations-000.json": [chatgpt("c2", mapping=later, current_node="b")],
        "conversations-001.json": [chatgpt()],
    }
    (warning,) = load(zipped(tmp_path / "export.zip", members), speaker="Dana").warnings
    assert "left out" in warning
    assert [entry.conversation_id for entry in journal.entries()] == ["c1", "c1", "c2"]
    journal.reconcile()
    assert believed(journal) == ["Dana has a cat.", "Dana moved to Oslo."]


def test_a_list_is_read_an_item_at_a_time(journal, tmp_path):
    padded = [chatgpt(f"c{n}", title="x" * 500_000) for n in range(40)]
    (path := tmp_path / "conversations.json").write_text(json.dumps(padded))
    tracemalloc.start()
    rows = import_file(path, "agent-1", dry_run=True).rows
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (rows, peak < path.stat().st_size / 3) == (40, True)


@pytest.mark.parametrize("chunk", [1, 2, 7, 50])
def test_a_list_reads_the_same_wherever_it_is_cut(load, journal, monkeypatch, chunk):
    monkeypatch.setattr(files, "_CHUNK", chunk)
    metadata = {"a": [True, None, -1.5e-7, 'é "],\\ 🙂' * 9]}
    load(json.dumps([{"statement": name, "metadata": metadata} for name in "AB"], indent=1))
    assert [entry.metadata for entry in journal.entries()] == [metadata] * 2


def memory(text, user="dana", **more):
    about = {"id": "m", "hash": "h", "user_id": user, "agent_id": "bot", "metadata": None}
    return about | {"memory": text, "created_at": "2023-05-10T05:00:00-07:00"} | more


MEMORIES = [
    memory("Lives in Lima", updated_at=None, metadata={"source": "chat"}),
    memory("Is on holiday", expiration_date="2023-05-12"),
    memory("User prefers tea", "sam"),
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(MEMORIES),
        json.dumps({"results": MEMORIES}),
        json.dumps({"count": 3, "next": None, "results": MEMORIES}, indent=2),
        '{"results": [\n  ' + ",\n  ".join(map(json.dumps, MEMORIES)) + "\n]}",
        '{"results": [\n' + ",\n".join(map(json.dumps, MEMORIES)) + "\n]}",
    ],
    ids=["list", "results", "page", "by-hand", "a-line-each"],
)
def test_mem0_fills_a_journal_for_each_user_and_a_later_change_replaces_a_memory(load, content):
    assert (load(content, None).added, load(content, None).added) == (3, 0)
    dana = Journal("dana")
    assert believed(Journal("sam")) == ["The user prefers tea"]
    assert len(believed(dana, as_of="2023-05-12T23:00Z")) == 2
    home = dana.entries()[0]
    assert (home.captured_at, home.claim_type, home.metadata["source"]) == (MAY, "trait", "chat")
    dana.capture_messages([{"role": "user", "content": "I moved to Oslo."}])
    dana.reconcile()
    assert believed(dana) == ["The user moved to Oslo."]


def test_two_users_of_mem0_never_share_a_journal(load, journal):
    with pytest.raises(InvalidEntry, match="item 3: user_id: is a second user's"):
        load(json.dumps(MEMORIES))
    assert journal.entries() == []
    load(json.dumps(MEMORIES), "support:{user_id}", speaker="{user_id}")
    (entry,) = Journal("support:sam").entries()
    assert (entry.statement, entry.subjects) == ("sam prefers tea", ("sam",))


@pytest.mark.parametrize(
    ("note", "statement"),
    [
        ("Name is John", "The user's name is John"),
        ("Parents live in Rome", "The user's parents live in Rome"),
        ("Allergic to nuts", "The user is allergic to nuts"),
        ("Doesn't eat meat", "The user doesn't eat meat"),
        ("Recently moved to Oslo", "The user recently moved to Oslo"),
        ("Sally lives in Rome", "Sally lives in Rome"),
        ("Marcos likes tea", "Marcos likes tea"),
        ("User's car is red", "The user's car is red"),
        ("User interface is dark", "User interface is dark"),
        ("James likes tea", "James likes tea"),
        ("Plans are made on Mondays", "Plans are made on Mondays"),
    ],
)
def test_a_memory_gets_its_subject_only_if_it_lacks_one(load, journal, note, statement):
    load(json.dumps([memory(note)]))
    assert believed(journal) == [statement]


def test_the_memory_servers_graph_becomes_claims_that_can_be_replaced(load, journal):
    seen = ["She lives in Lima", "Dana Ruiz has a cat", "Blood type O"]
    graph = [
        {"type": "entity", "name": "Dana_Ruiz", "entityType": "person", "observations": seen},
        {"type": "entity", "name": "Birch", "entityType": "organization", "observations": []},
        {"type": "relation", "from": "Dana_Ruiz", "to": "Birch", "relationType": "works_at"},
        {"type": "relation", "from": "default_user", "to": "Sam", "relationType": "marriedTo"},
    ]
    assert (load(lines(graph).strip()).added, load(lines(graph)).added) == (6, 0)
    said = {"role": "user", "name": "Dana Ruiz", "content": "I moved to Oslo. I now work at Acme."}
    journal.capture_messages([said])
    journal.reconcile()
    assert believed(journal) == [
        "Birch is an organization",
        "Dana Ruiz has a cat",
        "Dana Ruiz moved to Oslo.",
        "Dana Ruiz now works at Acme.",
        "Dana Ruiz: Blood type O",
        "The user is married to Sam",
    ]


@pytest.mark.parametrize(
    "content", ['[{"uuid": "u", "full_name": "Dana"}]', "[1, 2]", "<html>", b"%PDF-\xe2\xe3", None]
)
def test_a_file_of_no_known_kind_is_told_what_is_accepted(load, tmp_path, content):
    with pytest.raises(InvalidEntry, match=r"(?s)These can be imported.*ChatGPT.*mem0"):
        load(content or zipped(tmp_path / "other.zip", {"user.json": {}}))


def test_a_damaged_export_writes_nothing(load, journal, tmp_path):
    whole = zipped(tmp_path / "export.zip", {"conversations.json": [chatgpt()]})
    for content, cause in (
        (whole[:-30], "damaged, cut short"),
        (json.dumps([chatgpt(), chatgpt("c2")])[:-50], "not valid JSON"),
        (json.dumps([chatgpt(), chatgpt(mapping=[])]), "item 2: row: is not a conversation"),
    ):
        with pytest.raises(InvalidEntry, match=cause):
            load(content)
    assert journal.entries() == []
