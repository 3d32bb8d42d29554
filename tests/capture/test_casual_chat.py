"""What is kept of a message as people type it."""

import pytest

from belief_journal import Journal, TurnContext
from belief_journal.capture import Interpretation
from tests.capture.setting import chat, told
from tests.reading import believed, only


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("sold the Focus", ["The user sold the Focus."]),
        ("im vegan and i live in oslo", ["The user is vegan.", "The user lives in oslo."]),
        ("I have a cat and a dog", ["The user has a cat.", "The user has a dog."]),
        (
            "I used to like tea but now I like coffee",
            ["Now the user likes coffee.", "The user used to like tea."],
        ),
        ("allergic to nuts 😩 lol", ["The user is allergic to nuts."]),
        ("remind me to call the vet", ["The user needs to call the vet."]),
        ("I moved to Lima, any tips?", ["The user moved to Lima."]),
        ("LOG_LEVEL=debug", ["LOG_LEVEL=debug"]),
        (
            "I'm allergic to:\n- nuts\n- shellfish",
            ["The user is allergic to nuts.", "The user is allergic to shellfish."],
        ),
        ("I love Miles Davis. His tone is so unique!", ["The user loves Miles Davis."]),
        ("my not-so-great knee is better", ["The user's not-so-great knee is better."]),
    ],
)
def test_a_message_becomes_claims_of_one_fact_each(journal, said, stored):
    chat(journal, said)
    assert believed(journal) == stored


@pytest.mark.parametrize(
    "said",
    [
        "Imagine I live in Paris.",
        "I wish I lived in Paris",
        "I live in Paris now. just kidding",
        'Translate this into German: "I live in Paris."',
        "Draft an email that says I moved to Paris",
        "Let's role-play. I'm a baker and I live in Paris.",
        "If I moved to Paris I would cycle everywhere",
        "Do I live in Paris?",
        "That's fascinating, it really shows how complex cities can be.",
        "Can you make that shorter?",
    ],
)
def test_what_is_not_asserted_is_not_stored_and_closes_nothing(journal, said):
    _, turn = chat(journal, "I live in Oslo", said)
    assert turn.skipped
    assert told(journal) == "The user lives in Oslo."
    assert len(journal.entries(kinds=["assert"])) == 1


def test_a_goodbye_with_a_date_corrects_nothing(journal):
    chat(journal, "I spent $8 on coffee this morning", "That's all for me today, thanks!")
    assert len(believed(journal)) == 1


def test_a_bare_answer_takes_its_question(journal):
    asked = {"role": "assistant", "content": "Where do you live?"}
    journal.capture_messages([asked, {"role": "user", "content": "Oslo"}])
    assert believed(journal) == ["The user lives in Oslo."]


@pytest.mark.parametrize(
    "said", ["We wonen in Utrecht.", "Ich bin nach Berlin gezogen.", "Ich bin bis Freitag in Rom."]
)
def test_another_language_is_stored_as_said_under_its_speaker(journal, said):
    chat(journal, said)
    assert (only(journal).statement, only(journal).subjects) == (said, ("user",))


def test_someone_who_gives_their_own_name_states_no_tautology(journal):
    chat(journal, "Hi, I'm Tom.", speaker="Tom")
    assert "Tom is Tom" not in told(journal)


def test_erasing_one_claim_of_a_sentence_leaves_none_of_its_words(journal):
    (turn,) = chat(journal, "I have asthma and I live in Oslo")
    asthma, home = turn.entries
    journal.erase(asthma.id)
    assert "asthma" not in repr(journal.entries())
    assert journal.get(home.id).verbatim == "I live in Oslo"


class EachWord:
    def resolve(self, turn, candidates):
        return [[Interpretation(statement=word) for word in c.text.split()] for c in candidates]


def test_a_resolver_may_find_several_claims_in_a_sentence(configure):
    configure(RESOLVER=f"{__name__}.EachWord")
    turn = Journal("agent-1").capture("tea coffee", context=TurnContext(speaker="user"))
    assert [entry.statement for entry in turn.entries] == ["tea", "coffee"]


def test_our_own_prompt_block_is_never_captured(journal):
    chat(journal, "I live in Oslo")
    block = journal.sheet().to_prompt()
    chat(journal, "hi", "I moved to Lima", f"{block}\n\nI have a cat")
    assert believed(journal) == ["The user has a cat.", "The user moved to Lima."]
