"""Two names of one subject."""

import pytest

from belief_journal import InvalidEntry, Journal, TurnContext
from belief_journal.monitoring.verify import verify
from belief_journal.transfer import export_lines, import_file


def believed(journal, query=None, **asked):
    return sorted(claim.statement for claim in journal.sheet(query, **asked).claims)


def say(journal, statement, **claim):
    entry = journal.append(statement, subjects=[statement.split()[0]], claim_type="trait", **claim)
    journal.reconcile()
    return entry


def tell(journal, text, speaker="user"):
    entries = journal.capture(text, context=TurnContext(speaker=speaker)).entries
    journal.reconcile()
    return entries


def test_a_sheet_for_one_name_has_the_claims_of_all(journal):
    said = ["Bob plays chess", "Bobby keeps bees", "Robert drinks tea"]
    for statement in said:
        say(journal, statement, speaker=statement.split()[0])
    assert believed(journal, subjects=["bob"]) == said[:1]
    link = journal.alias("bob", " Robert ")
    assert believed(journal, "Bob") == believed(journal, speakers=["bob"]) == said[::2]
    journal.alias("robert", "bobby")
    assert believed(journal, subjects=["BOB"]) == believed(journal) == said
    assert believed(journal, subjects=["bob"], known_at=link.recorded_at) == said[::2]
    assert (journal.aliases("Bob"), journal.alias("Robert", "Bob")) == (("robert", "bobby"), link)
    assert "also called" in journal.context("hello", subject="bob").text


@pytest.mark.parametrize("linked_first", [True, False])
@pytest.mark.parametrize("topic", [None, "home"])
def test_their_claims_are_reconciled_and_undo_parts_them_again(journal, linked_first, topic):
    link = journal.alias("bob", "robert") if linked_first else None
    said = ["Bob drinks tea", "Bob lives in Oslo", "Robert drinks tea", "Robert lives in Lima"]
    for statement in said:
        say(journal, statement, topic=topic if "lives" in statement else None)
    link = link or journal.alias("bob", "robert")
    journal.reconcile()
    assert [statement.split()[-1] for statement in believed(journal, "Bob lives")][-1] == "Lima"
    assert len(believed(journal)) == 2

    undone = journal.undo(link.id)
    journal.reconcile()
    assert (believed(journal), believed(journal, subjects=["bob"])) == (said, said[:2])
    journal.undo(undone.id)
    journal.reconcile()
    assert (len(believed(journal)), verify(journal)) == (2, {})


@pytest.mark.parametrize(
    "text", ["My name is Priya.", "my name is priya", "Hi, my name's Priya!", "Call me Priya."]
)
def test_a_speaker_who_gives_a_name_is_linked_to_it(journal, text):
    tell(journal, "I live in Oslo.")
    tell(journal, text)
    say(journal, "Priya lives in Lima")
    assert journal.aliases("user") == ("priya",)
    assert believed(journal, "where do I live?") == ["Priya lives in Lima"]


@pytest.mark.parametrize(
    "text",
    [
        "My name is not Priya.",
        "My name is hard to spell.",
        "My name is misspelled.",
        "My sister's name is Priya.",
        "What if my name is Priya?",
    ],
)
def test_other_talk_of_names_links_nothing(journal, text):
    tell(journal, text)
    assert journal.aliases("user") == ()


def test_two_people_who_spoke_as_user_stay_two(journal):
    readers = {name: Journal("agent-1", tags=[name]) for name in ("Priya", "Omar")}
    for name, reader in readers.items():
        tell(reader, f"My name is {name}.")
    assert [reader.aliases("user") for reader in readers.values()] == [("priya",), ("omar",)]
    readers["Omar"].alias("omar", "priya")
    assert journal.aliases("priya") == journal.aliases("user") == ()


def test_a_link_is_exported(journal, tmp_path):
    journal.alias("bob", "robert")
    (path := tmp_path / "export.jsonl").write_bytes(b"".join(export_lines(journal)))
    import_file(path, "copy")
    assert Journal("copy").aliases("robert") == ("bob",)


@pytest.mark.parametrize("other", ["BOB ", "", None, ["robert"]])
def test_a_bad_name_is_refused(journal, other):
    with pytest.raises(InvalidEntry, match="other"):
        journal.alias("bob", other)
    assert journal.entries() == []


@pytest.mark.parametrize("erase", [Journal.erase_subject, Journal.erase_person])
def test_erasure_takes_the_claims_of_every_name(journal, erase):
    for statement in ("Bob plays chess", "Robert drinks tea", "Roberta keeps bees"):
        say(journal, statement)
    journal.alias("bob", "robert")
    tell(journal, "My name is Bob. I live in Oslo.")
    erase(journal, "robert")
    assert (believed(journal), journal.aliases("bob")) == (["Roberta keeps bees"], ())
    assert verify(journal) == {}
