"""What has gone wrong for users of other memory systems, as typed claims with default settings."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier

from belief_journal import Journal
from tests.reading import believed, only


def say(journal, statement, claim_type="trait", **fields):
    subject = statement.split()[0].lower()
    entry = journal.append(statement, **{"subjects": [subject], "claim_type": claim_type} | fields)
    journal.reconcile()
    return entry


def test_a_chain_of_uses_is_two_beliefs(journal):
    say(journal, "Ines uses Atlas", subjects=["ines", "atlas"])
    say(journal, "Atlas uses Redis", subjects=["atlas", "redis"])
    assert believed(journal) == ["Atlas uses Redis", "Ines uses Atlas"]
    assert journal.disjuncts() == []


def test_hate_replaces_love_which_stays_in_history(journal):
    loves = say(journal, "Omar loves curry", "preference")
    say(journal, "Omar hates curry", "preference")
    assert only(journal).statement == "Omar hates curry"
    assert only(journal).provenance.supersedes == (loves.id,)
    assert believed(journal, as_of=loves.valid_from) == ["Omar loves curry"]


def test_a_repeat_is_one_claim_with_two_sources(journal):
    ids = {say(journal, "Pia has a dog", turn_id=turn).id for turn in ("t-1", "t-2")}
    assert set(only(journal).provenance.members) == ids
    assert only(journal).confirmations == 1


def test_two_writers_at_once_make_one_claim(journal):
    together = Barrier(2)

    def write(_):
        together.wait()
        return Journal("agent-1").append("Kai likes tea", subjects=["kai"], claim_type="preference")

    with ThreadPoolExecutor(2) as pool:
        ids = {entry.id for entry in pool.map(write, range(2))}
    journal.reconcile()
    assert set(only(journal).provenance.members) == ids


def test_a_new_employer_holds_now_and_the_old_one_before(journal):
    acme = say(journal, "Tom works at Acme")
    say(journal, "Tom now works at Birch")
    assert believed(journal) == ["Tom now works at Birch"]
    assert believed(journal, as_of=acme.valid_from) == ["Tom works at Acme"]


def test_yesterday_is_read_from_when_it_was_said_not_from_the_import(journal):
    fields = {"subjects": ["report"], "claim_type": "deadline"}
    said = say(journal, "The report was due yesterday", captured_at="2023-05-24T10:00Z", **fields)
    say(journal, "The report was due on 23 May 2023", **fields)
    assert said.valid_from == datetime(2023, 5, 24, 10, tzinfo=UTC)
    assert len(only(journal).provenance.members) == 2


def test_erasing_one_person_leaves_the_other(journal):
    for statement in ("Ada lives in Oslo", "Ada moved to Lima", "Ben lives in Oslo"):
        say(journal, statement)
    before = journal.sheet(subjects=["ben"]).claims
    journal.erase_subject("ada")
    assert journal.sheet().claims == before
    assert believed(journal, "Ada Lima") == []
    assert not any("Ada" in entry.statement for entry in journal.entries())


def test_chinese_is_found_by_part_of_a_sentence(journal):
    say(journal, "小林住在杭州", subjects=["小林"])
    say(journal, "小林喜欢喝茶", subjects=["小林"])
    assert believed(journal, "杭州") == ["小林住在杭州"]


def test_each_version_keeps_its_own_speaker(journal):
    first = say(journal, "The standup is at 9am", subjects=["standup"], speaker="ann")
    say(journal, "The standup is at 10am", subjects=["standup"], speaker="bo")
    assert journal.get(only(journal).entry_id).speaker == "bo"
    assert journal.get(only(journal, as_of=first.valid_from).entry_id).speaker == "ann"
