"""Erasing a person leaves no byte that names them, and keeps what is not theirs."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from belief_journal import InvalidEntry, Journal, TurnContext, WindowTurn
from belief_journal.core.stored import pack
from belief_journal.models import ResolutionRecord
from belief_journal.monitoring.verify import verify
from belief_journal.transfer import export_lines, import_file
from belief_journal.writing.claims import claim_item
from tests.people import crowd, everything, say
from tests.reading import believed, only


def test_nothing_names_them_and_what_is_not_theirs_stays(journal):
    kept = crowd(journal)
    receipt = journal.erase_person("priya", by="alice")
    stored = everything(journal)
    gone = (
        "priya",
        "epilep",
        "diabet",
        "baby",
        "cancer",
        "rent'",
        "scull",
        "gout",
        "t-1:",
        "leeds",
    )
    assert [word for word in gone if word in stored] == []
    assert believed(journal) == [
        "Ben likes jazz.",
        "Kai plays chess.",
        "She has leukemia.",
        "The launch is in May",
        "The router drops the connection.",
        "We always deploy on Fridays.",
        "ben's diet: vegan",
    ]
    router = journal.get(only(journal, query="router").entry_id)
    assert (router.speaker, router.verbatim, router.turn_id) == (None, None, None)
    assert journal.entries(turn_id="t-1") == []
    assert not ResolutionRecord.objects.filter(entry_id=router.id).exists()
    assert journal.get(kept.id).metadata == {"project": "atlas"}
    assert [question.candidates for question in journal.questions()] == [("Carla",)]
    assert (receipt.kind, receipt.by, receipt.finished) == ("person", "alice", True)
    assert [each.by for each in journal.erasures()] == ["[erased]", "alice"]
    journal.reconcile()
    assert verify(journal) == {}
    assert not journal.person_preview("Priya").matched
    assert not journal.erase_person("Priya").matched


def test_no_byte_is_left_in_the_servers_file(journal, own_redis):
    crowd(journal)
    journal.erase_person("Priya", by="Priya")
    own_redis.client.save()
    stored = (own_redis.folder / "dump.rdb").read_bytes().lower()
    assert (b"jazz" in stored, b"priya" in stored) == (True, False)


def test_the_preview_groups_it_all_and_the_export_is_the_same(journal):
    crowd(journal)
    preview = journal.person_preview("Priya")

    def statements(ids):
        return {entry.statement for entry in journal.get_many(ids).values()}

    assert "Omar and Priya live in Leeds." in statements(preview.shared)
    assert "Priya's daughter has epilepsy." in statements(preview.erased) - statements(
        preview.shared
    )
    assert "The router drops the connection." in statements(preview.said)
    assert {"She has leukemia.", "The launch is in May"} <= statements(preview.mentions)
    assert len(preview.waiting) == 1

    output = StringIO()
    call_command("belief_export", "agent-1", "--person", "Priya", stdout=output)
    lines = [json.loads(line) for line in output.getvalue().splitlines()][1:-1]
    claims = {line["id"] for line in lines if line["kind"] in ("assert", "turn")}
    listed = {*preview.erased, *preview.said, *preview.mentions, *preview.waiting}
    assert claims <= listed <= {line["id"] for line in lines}
    assert "epilepsy" in output.getvalue()
    assert not any(word in output.getvalue() for word in ("leukemia", "jazz", "atlas"))
    assert set(preview.erased) <= set(journal.erase_person("Priya").entry_ids)


def test_what_stays_can_be_exported_and_restored(journal, tmp_path):
    crowd(journal)
    journal.erase_person("Priya")
    (path := tmp_path / "all.jsonl").write_bytes(b"".join(export_lines(journal)))
    import_file(path, "copy")
    assert believed(Journal("copy")) == believed(journal)


@pytest.mark.parametrize("defer", [False, True])
@pytest.mark.parametrize("words", ["I'm Priya.", "Call me Priya."])
def test_the_user_is_the_person_whose_name_they_gave(journal, words, defer):
    say(journal, "user", "I live in Leeds.", defer=defer)
    say(journal, "user", words, defer=defer)
    journal.beliefs.upsert("diet", "vegan", subject="user")
    journal.append("Ben owes money to the user.", subjects=["ben"])
    journal.append("The user guide is out of date", subjects=["guide"])
    journal.erase_person("Priya")
    journal.reconcile()
    assert believed(journal) == ["The user guide is out of date"]
    assert "leeds" not in everything(journal)


def test_the_user_is_not_someone_whom_they_only_named(journal):
    say(journal, "user", "I live in Leeds. My daughter's name is Priya.")
    journal.erase_person("Priya")
    assert believed(journal) == ["The user lives in Leeds."]


@pytest.mark.parametrize(
    ("name", "going", "staying"),
    [
        ("José", ["JOSE rows", "Jose\u0301's dog is ill"], ["Joseph rows"]),
        ("Ada", ["Mail ada.l@example.com", "Ben met Ada’s son"], ["Adam lives in Canada"]),
        ("Will", ["Ben met Will", "will's dog is ill"], ["Ben will move"]),
        ("May", ["May has flu"], ["Ben may move", "The launch is in May", "It is on 3 May"]),
        (" priya  raman ", ["Ask Priya-Raman", "Ask PriyaRaman"], ["Priya Shah rows"]),
        ("田中", ["田中さんは東京に住んでいます"], ["山田さんは大阪です"]),
        ("user-4", ["Ben met user-4"], ["Ben met user-42"]),
        ("a.*", None, []),
    ],
)
def test_a_name_matches_as_people_type_it_and_no_further(journal, name, going, staying):
    if going is None:
        with pytest.raises(InvalidEntry, match="too short"):
            journal.erase_person(name)
        return
    journal.append_many({"statement": text} for text in (*going, *staying))
    journal.erase_person(name)
    assert believed(journal) == sorted(staying)


def test_words_that_no_resolver_rewrote_go_if_they_are_of_the_speaker(journal):
    said = ["I have asthma.", "Ich habe eine schwere Krankheit.", "We are divorcing."]
    journal.append_many(
        {"statement": s, "speaker": "Raj"} for s in (*said, "The printer is broken.")
    )
    journal.erase_person("Raj")
    assert believed(journal) == ["The printer is broken."]


def test_a_teams_rules_stay_and_a_households_facts_go(journal):
    rules = ["Never deploy on Fridays.", "Our standup is at 9:30.", "We use Postgres for billing."]
    own = ["We live in Leeds.", "We tested positive for HIV.", "Never suggest peanuts."]
    for text in (*rules, *own, "I deploy on Mondays."):
        assert say(journal, "Raj", text)
    journal.erase_person("Raj")
    assert (believed(journal), "raj" in everything(journal)) == (rules, False)
    assert (believed(journal, "standup"), verify(journal)) == (rules[1:2], {})


def test_a_name_goes_from_the_search_words_of_a_claim_that_stays(journal):
    detail = pack({"search_words": ["priya", "wifi"]})
    now = journal._store.now()
    journal._store.write(
        [claim_item("a" * 20, {"statement": "It is down"}, now=now, detail=detail)]
    )
    assert believed(journal, "priya") == ["It is down"]
    journal.erase_person("Priya")
    assert (believed(journal, "wifi"), "priya" in everything(journal)) == (["It is down"], False)


@pytest.mark.parametrize(
    "text",
    [
        "Doc bumped the sertraline to 100mg.",
        "The sprained ankle is totally healed.",
        "The biopsy came back malignant.",
        "Rent is $1,450 a month.",
        "The divorce is final.",
        "The new one is 555-0187.",
        "He has seizures.",
    ],
)
def test_a_private_matter_is_the_speakers_though_they_do_not_say_so(journal, text):
    for statement in (text, "The health check fails on staging.", "Shipping is $5."):
        journal.append(statement, speaker="Raj")
    journal.erase_person("Raj")
    assert believed(journal) == [
        "Shipping is $5.",
        "The health check fails on staging.",
    ]


@pytest.mark.parametrize("method", ["erase_person", "erase_subject"])
def test_an_alias_is_followed_unless_it_was_undone(journal, method):
    for name in ("Bob", "Robert", "Bobby", "Bert"):
        journal.append(f"{name} has gout", subjects=[name])
    journal.alias("bob", "robert"), journal.alias("robert", "bobby")
    journal.undo(journal.alias("bob", "bert").id)
    say(journal, "Ben", "Robert sings.", defer=True)
    getattr(journal, method)("Bob")
    journal.reconcile()
    assert (believed(journal), journal.aliases("robert")) == (["Bert has gout"], ())
    assert not any(name in everything(journal) for name in ("bob", "robert"))


def test_other_spellings_are_offered_and_erased_only_if_given(journal):
    texts = ["Priya Raman rows", "Ms Raman has flu", "Pri sings", "Pryia skis", "Omar swims"]
    journal.append_many({"statement": text} for text in texts)
    assert journal.person_preview("Priya").spellings == ("Pri", "Pryia", "Raman")
    journal.erase_person("Priya", aliases=["Raman", "Pri"])
    assert believed(journal) == ["Omar swims", "Pryia skis"]


def test_a_transcript_that_is_sent_again_brings_nothing_back(journal):
    said = ["The router drops the connection. I have asthma.", "Never deploy on Fridays."]
    messages = [{"role": "user", "name": "Raj", "content": text} for text in said]
    journal.capture_messages(messages, conversation_id="c-1")
    journal.erase_person("Raj")
    journal.capture_messages(messages, conversation_id="c-1")
    assert (len(believed(journal)), "raj" in everything(journal)) == (2, False)


def test_a_reader_erases_and_lists_only_what_is_its_own(journal):
    reader = Journal("agent-1", tags=["hr"])
    journal.append("Priya has flu", tags=["clinic"]), reader.append("Priya is on leave")
    journal.erase_subject("nobody")
    assert len(reader.person_preview("Priya").erased) == 1
    receipt = reader.erase_person("Priya")
    assert (believed(journal), reader.erasures()) == (["Priya has flu"], [receipt])


def test_it_works_on_a_full_redis(journal, own_redis):
    crowd(journal)
    own_redis.client.config_set("maxmemory", 1)
    assert journal.erase_person("Priya").finished
    assert "priya" not in everything(journal)


def test_the_command_shows_asks_and_gives_a_receipt(journal, monkeypatch):
    say(journal, "Ben", "Priya has gout.", turn_id="t-1")
    journal.capture_messages([{"role": "user", "content": "I row."}], conversation_id="c-1")

    def run(*arguments):
        call_command("belief_erase", "agent-1", *arguments, stdout=(out := StringIO()), stderr=out)
        return out.getvalue()

    with pytest.raises(CommandError, match=r"Nothing in this journal matches.*Priya"):
        run("--person", "Pryia")
    assert "Claims to erase: 1" in run("--person", "Priya", "--dry-run")
    monkeypatch.setattr("builtins.input", lambda: "no")
    with pytest.raises(CommandError, match="Nothing was erased"):
        run("--person", "Priya")
    assert len(believed(journal)) == 2
    run("--person", "Priya", "--noinput"), run("--conversation", "c-1", "--noinput")
    receipts = map(json.loads, run("--receipts").splitlines())
    assert [(r["kind"], r["entries"]) for r in receipts] == [("person", 1), ("conversation", 1)]


def test_a_conversation_goes_with_its_waiting_turns_and_no_other(journal):
    for name, text, defer in (("c-1", "I row.", 0), ("c-1", "I ski.", 1), ("c-2", "I sing.", 1)):
        message = {"role": "user", "content": text}
        journal.capture_messages([message], conversation_id=name, defer=bool(defer))
    assert journal.erase_conversation("c-1").entries == 2
    journal.reconcile()
    assert (believed(journal), "ski" in everything(journal).replace("skip", "")) == (
        ["The user sings."],
        False,
    )


@pytest.mark.parametrize(
    "erase",
    [
        lambda journal, entry: journal.erase(entry.id),
        lambda journal, entry: journal.erase_subject("priya"),
        lambda journal, entry: journal.erase_person("Priya"),
    ],
)
def test_an_answered_claim_takes_its_first_wording_with_it(journal, erase):
    window = [WindowTurn("t-0", "Ben", "Carla met Priya yesterday.")]
    journal.capture("She has leukemia.", context=TurnContext(speaker="Ben", window=window))
    erase(journal, journal.answer(journal.questions()[0].id, "Priya"))
    assert "leukemia" not in everything(journal)
