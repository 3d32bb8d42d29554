import pytest
import redis

from belief_journal import Journal
from belief_journal.capture.waiting import PATIENCE_SECONDS
from belief_journal.store import shards
from tests.capture.setting import DANA, PASSWORD, context
from tests.reading import believed
from tests.stand_in import status


def claims(journal):
    return [entry.statement for entry in journal.entries(kinds=["assert"])]


def everything_in(server):
    """Every byte that Redis would save."""
    client = redis.Redis.from_url(server.url)
    return b"".join(client.dump(key) for key in client.scan_iter())


def test_a_deferred_turn_takes_one_round_trip_and_no_call(journal, model, round_trips):
    journal.capture("Ada likes tea", defer=True)
    round_trips.clear()
    captured = journal.capture("Ben rows", defer=True)
    assert (len(round_trips), model.requests) == (1, [])
    assert (captured.deferred, captured.entries, believed(journal)) == (True, (), [])


def test_the_worker_gives_what_capturing_at_once_gives(journal):
    other = Journal("agent-2")
    turn = {"turn_id": "t", "context": context(DANA), "tags": ["hr"], "metadata": {"n": 1}}
    (at_once,) = other.capture("Hi! she's been on Atlas since March", **turn).entries
    journal.capture("Hi! she's been on Atlas since March", defer=True, **turn)
    journal.reconcile()
    (later,) = journal.entries(kinds=["assert"])
    for name in ("statement", "tags", "valid_from", "captured_at", "metadata", "detail"):
        assert getattr(later, name) == getattr(at_once, name)
    assert journal.capture("Hi! she's been on Atlas since March", **turn).entries == (later,)


def test_turns_are_resolved_in_order_and_once(journal, clock):
    said = [f"Ticket {number} was closed" for number in range(80)]
    for text in said + said[:3]:
        assert journal.capture(text, turn_id=text, defer=True).deferred
    journal.reconcile()
    assert claims(journal) == said


def test_neither_the_turn_nor_its_window_is_kept(own_redis, journal):
    text = f"Where is Zanzibar? Ada likes tea. My password is {PASSWORD}."
    journal.capture(text, context=context("Quokkas hop."), defer=True)
    assert b"Quokkas" in everything_in(own_redis)
    assert PASSWORD.encode() not in everything_in(own_redis)
    journal.reconcile()
    assert believed(journal) == ["Ada likes tea."]
    assert not any(word in everything_in(own_redis) for word in (b"Quokkas", b"Zanzibar"))


def test_an_outage_is_waited_out_in_order(journal, model, clock):
    for text in ("Ada likes tea", "Ben rows"):
        journal.capture(text, defer=True)
    model.script(status(529))
    journal.reconcile()
    assert (claims(journal), len(model.requests)) == ([], 1)
    assert shards.due(int(clock.now.timestamp())) == []
    assert shards.due(int(clock.advance(minutes=1).timestamp())) == [journal.agent_id]
    journal.drain()
    assert claims(journal) == ["Ada likes tea", "Ben rows"]
    assert {entry.tags for entry in journal.entries(kinds=["assert"])} == {("res:resolved",)}


def test_a_long_outage_degrades_and_is_timed_from_the_first_failure(journal, model, clock):
    model.respond = lambda data: status(529)
    for text in ("Ada likes tea", "Ben rows"):
        journal.capture(text, defer=True)
    clock.advance(days=1)
    journal.reconcile()
    assert claims(journal) == []
    clock.advance(seconds=PATIENCE_SECONDS)
    journal.reconcile()
    assert [entry.tags for entry in journal.entries(kinds=["assert"])] == [("res:degraded",)] * 2


@pytest.mark.parametrize(
    "erase",
    [
        lambda journal: journal.erase_subject("ada"),
        lambda journal: journal.erase_all(),
        lambda journal: journal.erase(journal.entries(kinds=["turn"])[0].id),
        lambda journal: Journal(journal.agent_id, tags=["hr"]).erase_all(),
    ],
)
def test_erasure_reaches_a_waiting_turn(own_redis, journal, erase):
    journal.capture("She likes oolong", context=context("How is Ada?"), tags=["hr"], defer=True)
    erase(journal)
    assert b"oolong" not in everything_in(own_redis)
    journal.reconcile()
    assert claims(journal) == []


def test_erasing_a_subject_keeps_what_a_waiting_turn_says_of_others(journal, model):
    journal.capture("Ada likes tea. Ben rows. Kai trusts Ada.", defer=True)
    journal.capture("Adam lives in Canada", defer=True)
    journal.erase_subject("ada")
    assert model.requests == []
    journal.reconcile()
    assert claims(journal) == ["Ben rows.", "Adam lives in Canada"]


def test_a_reader_erases_only_the_waiting_turns_that_it_sees(journal):
    journal.capture("Ada likes tea", defer=True)
    Journal(journal.agent_id, tags=["hr"]).erase_subject("ada")
    journal.reconcile()
    assert claims(journal) == ["Ada likes tea"]


def test_a_rule_added_while_a_turn_waits_applies_to_it(journal, model, configure):
    journal.capture(
        "Ada runs Bluebird. Ben rows.", context=context("Bluebird is late."), defer=True
    )
    configure(NEVER_RECORD={"codename": "Bluebird"})
    journal.reconcile()
    assert claims(journal) == ["Ben rows."]
    assert "Bluebird" not in str(model.requests)
