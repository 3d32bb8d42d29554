"""Messages that are edited, sent again, taken back or forgotten."""

import pytest

from belief_journal import Journal, TurnContext
from tests.capture.setting import chat
from tests.reading import believed

USER = TurnContext(speaker="user")
CAT, OSLO, LIMA = "The user has a cat.", "The user lives in Oslo.", "The user lives in Lima."
either_way = pytest.mark.parametrize("defer", [False, True])


def send(journal, *messages, **options):
    """Each message is a text, or an id and a text."""
    pairs = (m if isinstance(m, tuple) else (None, m) for m in messages)
    sent = [{"role": "user", "id": name, "content": text} for name, text in pairs]
    turns = journal.capture_messages(sent, conversation_id="c", **options)
    journal.reconcile()
    return turns


@either_way
def test_an_edited_message_replaces_what_it_said_and_later_ones_are_kept(journal, defer):
    send(journal, ("1", "I have a dog"), defer=defer)
    send(journal, ("1", "I have a cat"), ("2", "I live in Oslo"), defer=defer)
    assert believed(journal) == [CAT, OSLO]


@either_way
def test_a_sliding_window_stores_each_message_once(journal, defer):
    send(journal, "I have a cat", "I live in Oslo", defer=defer)
    send(journal, "I live in Oslo", "I like tea", defer=defer)
    assert len(journal.entries(kinds=["assert"])) == 3


@either_way
def test_a_turn_is_retracted_whole_and_its_id_is_free(journal, defer):
    journal.capture("I have a dog and I live in Lima", turn_id="t", context=USER, defer=defer)
    journal.retract_turn("t")
    journal.reconcile()
    assert believed(journal) == []
    journal.capture("I have a cat", turn_id="t", context=USER)
    assert believed(journal) == [CAT]


def test_after_erasing_everything_an_old_id_takes_new_words(journal):
    send(journal, ("1", "I have a dog"))
    journal.erase_all()
    send(journal, ("1", "I have a cat"))
    assert believed(journal) == [CAT]


def test_only_the_users_turns_are_stored_unless_roles_says_otherwise(journal):
    messages = [{"role": "assistant", "content": "Tom works at Acme."}]
    assert journal.capture_messages(messages) == []
    (turn,) = journal.capture_messages(messages, roles=["user", "assistant"])
    assert not turn.entries[0].stated


@pytest.mark.parametrize("end", ["retract", "erase"])
def test_the_assistant_cannot_bring_back_what_was_ended(journal, end):
    (turn,) = chat(journal, "I have asthma")
    getattr(journal, end)(turn.entries[0].id)
    echo = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "You have asthma."}]
    *_, reply = journal.capture_messages(echo, roles=["user", "assistant"])
    assert [skipped.reason for skipped in reply.skipped] == ["ended"]
    assert believed(journal) == []
    chat(journal, "I have asthma")
    assert believed(journal) == ["The user has asthma."]


@pytest.mark.parametrize(
    "request_", ["just kidding", "forget that", "please forget that I live in Lima"]
)
def test_a_speaker_takes_back_their_own_words(journal, request_):
    chat(journal, "I have a cat", "I live in Oslo", "I live in Lima", request_)
    assert believed(journal) == [CAT, OSLO]


def test_one_speaker_cannot_have_anothers_words_forgotten(journal):
    chat(journal, "I live in Lima", speaker="Dana")
    chat(journal, "forget that Dana lives in Lima", speaker="Sam")
    assert believed(journal) == ["Dana lives in Lima."]


def test_a_bound_writer_takes_back_nothing_that_is_hidden_from_it(journal):
    journal.capture("I live in Lima", turn_id="t", context=USER, tags=["hr"])
    support = Journal(journal.agent_id, tags=["support"])
    assert support.retract_turn("t") == []
    support.capture("forget that I live in Lima", context=USER)
    assert believed(journal) == [LIMA]
