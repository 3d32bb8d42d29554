import json
from datetime import UTC, datetime
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from belief_journal import InvalidEntry, Journal, JournalUnavailable
from belief_journal.store.journal import Store
from belief_journal.transfer import BadFile, ImportStopped, claims
from tests.reading import believed
from tests.transfer.conftest import lines

CLEAN = """statement,subjects,claim_type,valid_from,confidence,stated
"Zoë prefers tea, hot","zoë, sam",preference,2026-03-01,0.8,true
Sam sings,sam,,,,false
"""
EXCEL = """Claims, March;;;;;

Statement; Subjects ;Claim Type;Valid-From;CONFIDENCE;Stated;
Zoë prefers tea, hot;"zoë; sam";Preference;1 Mar 2026;0,8;YES;
;;;;;;
Sam sings;sam;;;;No
"""
ROWS = [
    {
        "statement": "Zoë prefers tea, hot",
        "subjects": ["zoë", "sam"],
        "claim_type": "preference",
        "valid_from": "2026-03-01",
        "confidence": 0.8,
    },
    {"statement": "Sam sings", "subjects": ["sam"], "stated": False},
]
MESSAGES = [
    {"role": "system", "content": "You are helpful."},
    {"role": "user", "name": "Sam", "content": "I had lunch with Dana.", "timestamp": "2026-03-02"},
    {"role": "user", "name": "Sam", "content": "She lives in Lima.", "timestamp": "2026-03-02"},
]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + EXCEL.replace("\n", "\r\n"),
        "sep=\t\n" + EXCEL.replace(";", "\t").replace("zoë\t", "zoë|"),
        lines(ROWS),
        "\ufeff\n" + lines(ROWS).replace("\n", "\r\n\r\n"),
        json.dumps(ROWS, indent=2),
    ],
    ids=["csv", "excel", "tabs", "jsonl", "windows-jsonl", "json"],
)
def test_every_form_of_a_file_gives_the_same_claims(load, journal, content):
    assert load(content).added == 2
    tea, song = journal.entries()
    assert (tea.statement, tea.subjects) == ("Zoë prefers tea, hot", ("zoë", "sam"))
    assert (tea.valid_from, tea.confidence) == (datetime(2026, 3, 1, tzinfo=UTC), 0.8)
    assert (tea.claim_type, tea.stated, song.stated) == ("preference", True, False)
    assert load(CLEAN).present == 2


def test_a_second_run_adds_only_new_rows_and_revives_nothing_erased(load, journal):
    load("statement\nOslo\nLima\nOslo\n")
    journal.erase(journal.entries()[1].id)
    done = load("statement\nRome\nOslo\nLima\nOslo\n")
    assert (done.added, done.present, believed(journal)) == (1, 3, ["Oslo", "Oslo", "Rome"])


def test_every_bad_row_is_named_and_none_is_written(load, journal):
    with pytest.raises(BadFile) as raised:
        load(
            "statement,valid_from,stated\n"
            '"Two\nlines",,\n'
            "Tea,01/02/2026,\n"
            ",2026-01-01,\n"
            "Tea,46000.5,\n"
            "Tea,,perhaps\n"
            "Tea,,,hot\n"
            "My card is 4111 1111 1111 1111,,\n"
            '"Tea,,\n'
        )
    assert [problem.split(": ")[:2] for problem in raised.value.problems] == [
        ["line 4", "valid_from"],
        ["line 5", "statement"],
        ["line 6", "valid_from"],
        ["line 7", "stated"],
        ["line 8", "column 4"],
        ["line 9", "statement"],
        ["line 10", "row"],
    ]
    assert ("4111" in str(raised.value), journal.entries()) == (False, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no rows"),
        ("text,who\nTea,sam\n", "no CSV header"),
        ("statement,subjcts\nTea,sam\n", "Did you mean subjects"),
        ("statement,subjects\nTea,sam\nExported on Monday\n", "line 3: row: has one cell"),
        ("statement,Statement\nTea,Tea\n", "two columns"),
        (CLEAN.encode("cp1252"), "--encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
        ('{"statement": "Tea"}\n{"statement": \n', "line 2: row"),
        ('[\n{"statement": "Tea"},\n]', "line 3: file"),
        ('{"statement": "Tea", "agent_id": "other"}', "line 1: agent_id"),
        (lines([{"messages": [MESSAGES[1], {"role": "user", "content": 5}]}]), r"messages\[1\]"),
        (lines([MESSAGES[1] | {"id": 1}, MESSAGES[2] | {"id": 1}]), "line 2: id"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(load, journal, content, cause):
    with pytest.raises(InvalidEntry, match=cause):
        load(content)
    assert journal.entries() == []


def test_options_name_the_encoding_the_zone_and_columns_to_leave_out(load, journal):
    content = "Row No,statement,valid_from\n1,Zoë sings,2026-03-01\n".encode("cp1252")
    load(content, encoding="cp1252", timezone="America/Lima", ignore=["row no"])
    (entry,) = journal.entries()
    assert (entry.statement, entry.valid_from.hour) == ("Zoë sings", 5)


def test_a_misspelt_type_is_warned_of_once(load):
    (warning,) = load("statement,type\nTea,preferance\nRice,preferance\n", dry_run=True).warnings
    assert "'preferance' is read as note" in warning


def test_one_file_fills_many_journals(load):
    load("agent_id,statement\nuser:1,Tea\nuser:2,Tea\nuser:1,Rice\n", None)
    assert [believed(Journal(f"user:{n}")) for n in (1, 2)] == [["Rice", "Tea"], ["Tea"]]


def test_an_outage_says_where_it_stopped_and_a_second_run_finishes(load, journal, monkeypatch):
    monkeypatch.setattr(claims, "ROWS_PER_WRITE", 2)
    content, write = "statement\nA\nB\nC\n", Store.write

    def fail_after_one(store, items):
        if journal.entries():
            raise JournalUnavailable("Redis is unavailable.")
        return write(store, items)

    with monkeypatch.context() as broken, pytest.raises(ImportStopped, match="up to line 3 is in"):
        broken.setattr(Store, "write", fail_after_one)
        load(content)
    assert (load(content).added, believed(journal)) == (1, ["A", "B", "C"])


@pytest.mark.parametrize(
    "content",
    [
        lines(MESSAGES),
        lines([{"messages": MESSAGES}]),
        json.dumps({"conversation_id": 7, "messages": MESSAGES}, indent=1),
        "Role;Name;Content;Timestamp\n"
        + "".join(f"user;Sam;{m['content']};2026-03-02\n" for m in MESSAGES[1:]),
    ],
    ids=["messages", "conversations", "json", "csv"],
)
def test_a_transcript_is_captured_once_with_its_own_times(load, journal, content):
    first = load(content)
    (claim,) = journal.sheet("Lima").claims
    assert (claim.statement, claim.valid_from.day) == ("Dana lives in Lima.", 2)
    assert (load(content).added, len(journal.entries())) == (0, first.added)


def test_a_transcript_that_has_grown_adds_only_its_new_turns(load):
    load(lines(MESSAGES))
    more = {"role": "user", "name": "Sam", "content": "I work at Acme."}
    assert load(lines([*MESSAGES, more])).added == 1


@pytest.mark.parametrize("time", [1683720000.5, 1683720000500, 20230510, "2023-05-10"])
def test_a_transcript_keeps_its_time_and_tags(load, journal, time):
    said = [{"role": "user", "content": "I moved to Lima yesterday."}]
    said.append({"role": "user", "content": "I have a cat.", "tags": ["pets"]})
    load(lines([{"create_time": time, "tags": ["support"], "messages": said}]))
    move, cat = journal.entries()
    assert ("2023-05-09" in move.statement, move.tags[0]) == (True, "support")
    assert (cat.tags[0], "support" in cat.tags) == ("pets", False)


def test_interleaved_conversations_keep_their_own_context(load, journal):
    content = """conversation_id,role,content
a,user,I had lunch with Dana.
b,user,I had lunch with Maria.
a,user,She lives in Lima.
b,user,She lives in Oslo.
"""
    first = load(content)
    assert {"Dana lives in Lima.", "Maria lives in Oslo."} <= set(believed(journal))
    assert (load(content).added, len(journal.entries())) == (0, first.added)


def test_a_later_file_of_a_conversation_takes_nothing_back(load, journal):
    for text in ("I have a cat.", "I live in Lima."):
        load(lines([{"conversation_id": "c", "role": "user", "content": text}]))
    assert len(believed(journal)) == 2


def test_the_assistants_messages_are_stored_only_when_asked_for(load, journal):
    content = lines([{"role": "gpt", "content": "You like tea."}])
    assert (load(content).added, load(content, roles=["assistant"]).added) == (0, 1)
    assert not journal.entries()[0].stated


def test_the_command_checks_without_writing_and_reports_plainly(journal, tmp_path):
    (path := tmp_path / "claims.csv").write_text(CLEAN, "utf-8")
    call_command("belief_import", path, agent="agent-1", dry_run=True, stdout=(out := StringIO()))
    assert (out.getvalue().split()[0], journal.entries()) == ("2", [])
    for arguments, cause in (
        ([path], "--agent"),
        ([tmp_path / "absent"], "No such file"),
        ([path, "--encoding", "klingon"], "not known"),
    ):
        with pytest.raises(CommandError, match=cause):
            call_command("belief_import", *arguments)
