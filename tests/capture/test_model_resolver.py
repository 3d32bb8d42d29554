"""The resolver that asks a model: what it costs, and what it will not take on trust."""

import json
from datetime import UTC, datetime

import pytest

from belief_journal import Journal, monitoring
from belief_journal.store import usage
from tests import stand_in
from tests.capture.setting import (
    DANA,
    PASSWORD,
    as_said,
    claim,
    context,
    dated,
    reference,
    replying,
    resolve,
)
from tests.reading import believed
from tests.stand_in import answer, keeping, reading, refusal, status, text, truncation

SAID = "she has not used 3 laptops since March"
GOOD = "Dana has not used 3 laptops since March 2026-03-01."
SHE = reference("she", resolved_text="Dana")
MARCH = dated("March", "2026-03-01", "onset")
UNGROUNDED = {
    "words that are not there": claim(GOOD, SHE, MARCH, words="she owns 3 laptops"),
    "a span that is not there": claim(GOOD, SHE | {"surface": "her"}, MARCH),
    "a span inside a word": claim(GOOD, SHE | {"surface": "he"}, MARCH),
    "an invented antecedent": claim(GOOD, SHE | {"resolved_text": "Eve"}, MARCH),
    "a wrong day": claim(GOOD, SHE, MARCH | {"resolved_text": "2024-03-01"}),
    "a date only in the statement": claim(GOOD.replace("03-01", "03-02"), SHE, MARCH),
    "no day at all": claim(GOOD, SHE, MARCH | {"resolved_text": "soon"}),
    "a silent assumption": claim(GOOD, SHE | {"status": "assumed"}, MARCH),
    "a silent guess": claim(GOOD, SHE | {"status": "indeterminate"}, MARCH),
    "a gap with no question": claim(GOOD, SHE | {"status": "evidence_gap"}, MARCH),
    "an unknown status": claim(GOOD, SHE | {"status": "sure"}, MARCH),
    "a negation left out of the words": claim("Dana used 3 laptops.", words="used 3 laptops"),
    "a blank statement": claim(" "),
}
CHAT = [
    "Hi there!",
    "I live in Oslo.",
    "I work at Acme.",
    "I play chess. I like curry.",
    "What is the capital of Peru?",
    "I drive a Volvo.",
    "I need to renew my passport.",
    "I now live in Lima.",
    "I no longer play chess.",
    "Thanks, bye!",
]


def transcript(said):
    turns = (
        ({"role": "user", "content": s}, {"role": "assistant", "content": "OK."}) for s in said
    )
    return [message for turn in turns for message in turn]


def test_a_grounded_rewrite_is_accepted_whatever_the_case_of_its_choices(model):
    model.respond = replying(claim(GOOD, SHE | {"status": "Resolved"}, MARCH, claim_type="Trait"))
    found = resolve(SAID, DANA)
    assert (found.statement, found.claim_type, found.subjects) == (GOOD, "trait", ("dana",))


@pytest.mark.parametrize("fault", UNGROUNDED)
def test_a_rewrite_that_fails_a_check_degrades(model, fault):
    model.respond = replying(UNGROUNDED[fault])
    found = resolve(SAID, DANA)
    assert (found.statement, found.subject_tag, found.valid_from) == (SAID, "res:degraded", None)


@pytest.mark.parametrize(
    "reply", [refusal(), truncation(), status(401), text("not JSON"), answer({"results": [7]})]
)
def test_any_failure_stores_the_verbatim_text_and_logs_none_of_it(journal, model, reply, caplog):
    model.respond = lambda data: reply
    (entry,) = journal.capture(SAID, context=context(DANA)).entries
    assert (entry.statement, entry.tags) == (SAID, ("res:degraded",))
    assert "anthropic:claude" in caplog.text
    assert "laptops" not in caplog.text


def test_one_bad_result_costs_only_its_own_sentence(journal, model):
    model.respond = reading(lambda said: keeping(said.replace("Ben", "Eve")))
    entries = journal.capture("Ada likes tea. Ben rows.").entries
    assert [entry.tags for entry in entries] == [("res:resolved",), ("res:degraded",)]
    assert usage.totals()["resolver_rewrites_set_aside"] == 1


def test_a_sentence_gives_several_claims_each_with_its_own_words(journal, model):
    model.respond = replying(
        claim("The user lives in Austin.", words="i live in Austin"),
        claim("The user loves Toni Collette.", words="love toni collette", search_words=["actor"]),
    )
    home, taste = journal.capture(
        "I live in Austin and love Toni Collette", context=context()
    ).entries
    assert (home.verbatim, taste.verbatim) == ("I live in Austin", "love Toni Collette")
    assert believed(journal, "actor") == [taste.statement]
    assert b"actor" not in journal.sheet().serialize()
    journal.erase(taste.id)
    assert believed(journal, "actor") == []


def test_a_name_may_come_from_earlier_in_the_conversation_than_the_window(journal, model):
    texts = ["The project is called Heron.", *["Thanks!"] * 10, "The budget is 40 pounds."]
    rewrite = claim("The budget of Heron is 40 pounds.", words=texts[-1])
    model.respond = stand_in.reading(
        lambda said: {"claims": [rewrite]} if said == texts[-1] else {"skip": "small_talk"}
    )
    journal.capture_messages([{"role": "user", "content": text} for text in texts])
    assert rewrite["statement"] in believed(journal)


@pytest.mark.parametrize("vendor", stand_in.VENDORS)
@pytest.mark.parametrize("defer", [False, True])
def test_twenty_messages_cost_three_calls_judging_included(journal, configure, vendor, defer):
    ends = [
        {"I live in Oslo.", "I now live in Lima."},
        {"I play chess.", "I no longer play chess."},
    ]
    judge = stand_in.judging(lambda *pair: "update" if set(pair) in ends else "compatible")
    read = reading(lambda said: keeping(said) if said[:2] == "I " else {"skip": "small_talk"})
    with stand_in.StandIn(lambda data: (judge if "pairs" in data else read)(data)) as api:
        configure(JUDGE=vendor, RESOLVER=vendor, **api.settings(vendor))
        for _ in range(2):
            journal.capture_messages(transcript(CHAT), conversation_id="c", defer=defer)
            journal.reconcile()
    assert len(api.requests) == 3
    assert len(api.data[0]["conversations"][0]) == 19
    assert len(believed(journal)) == 6
    assert {"I live in Oslo.", "I play chess."}.isdisjoint(believed(journal))


def test_a_conversation_with_nothing_to_keep_costs_one_call_however_often_it_is_sent(
    journal, model
):
    model.respond = reading(lambda said: {"skip": "question"})
    messages = transcript(f"What is {n} squared?" for n in range(10))
    for _ in range(2):
        journal.capture_messages(messages, conversation_id="c")
    assert (len(model.requests), believed(journal)) == (1, [])


def test_a_long_turn_is_read_in_parts(journal, model, configure):
    configure(RESOLVER_OPTIONS={"batch_size": 4})
    said = [f"Ticket {n} was closed." for n in range(10)]
    assert [entry.statement for entry in journal.capture(" ".join(said)).entries] == said
    assert len(model.requests) == 3


def test_one_refused_message_costs_no_other(journal, model):
    model.respond = lambda data: refusal() if "rows" in str(data) else as_said(data)
    captured = journal.capture_messages(transcript(["Ada likes tea.", "Ben rows."]))
    assert [c.entries[0].tags for c in captured] == [("res:resolved",), ("res:degraded",)]


def test_turns_with_other_tags_never_share_a_call(journal, model):
    for tag in ("hr", "sales"):
        Journal(journal.agent_id, tags=[tag]).capture(f"Ada works in {tag}.", defer=True)
    journal.reconcile()
    assert len(model.requests) == 2


def test_a_retry_after_stops_further_requests(journal, model):
    model.script(status(429, retry_after=60))
    journal.capture_messages(transcript(CHAT))
    journal.capture("Ada likes tea.")
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "result",
    [
        {"skip": "small_talk"},
        {"skip": "not_asserted"},
        {"skip": "not_asserted", "cue": "I"},
        {"skip": "not_asserted", "cue": "just kidding"},
        {"skip": "takes_back"},
        {"skip": "forget", "claims": [{"words": "I", "statement": "The user lives in Oslo."}]},
        {"claims": []},
    ],
)
def test_a_model_cannot_skip_or_withdraw_a_plain_fact_about_the_speaker(journal, model, result):
    model.respond = reading(lambda said: result)
    journal.capture_messages(transcript(["I have asthma.", "I live in Oslo."]))
    assert "The user lives in Oslo." in believed(journal)
    assert len(believed(journal)) == 2


def test_a_fact_that_only_mentions_forgetting_is_no_request(journal, model):
    journal.capture("I have a spare key.", context=context())
    model.respond = replying(claim("the key", words="key"), skip="forget")
    journal.capture("I always forget my key.", context=context())
    assert len(believed(journal)) == 2


def test_only_subjects_that_were_named_are_kept(model):
    subjects = ["The user and others", "I", "Mallory", " ", "Rex"]
    model.respond = replying(claim("The user walks Rex.", subjects=subjects))
    assert resolve("I walk Rex.").subjects == ("user", "rex")


def test_a_fact_that_the_model_leaves_out_of_a_sentence_is_kept(journal, model):
    model.respond = replying(claim("The user lives in Austin.", words="I live in Austin"))
    journal.capture("I live in Austin and work at Dell.", context=context())
    assert believed(journal) == ["The user lives in Austin.", "The user works at Dell."]


def test_a_model_may_skip_what_the_conversation_shows_is_not_meant(journal, model):
    model.respond = reading(lambda said: {"skip": "not_asserted", "cue": "my character's turn"})
    said = context("OK, your move. Then it is my character's turn.")
    assert journal.capture("I own a castle.", context=said).entries == ()


def test_a_model_that_fails_the_control_is_not_used_in_any_language(journal, model):
    model.respond = reading(lambda said: {"skip": "small_talk"}, known={})
    journal.capture("Ich wohne in Berlin.", context=context())
    assert believed(journal) == ["Ich wohne in Berlin."]
    assert monitoring.site_status()["resolver_failing_controls"] == 1


def test_a_request_to_forget_is_obeyed_in_another_language(journal, model):
    home, request = "Ich wohne in Berlin.", "Vergiss bitte: ich wohne in Berlin."
    journal.capture(home, context=context())
    model.respond = replying(claim(home), skip="forget")
    assert journal.capture(request, context=context()).entries == ()
    assert believed(journal) == []


@pytest.mark.parametrize(
    ("said", "end"),
    [("I am in Rome until Friday.", datetime(2026, 9, 5, 7, tzinfo=UTC)), ("I own a cat.", None)],
)
def test_only_a_date_that_was_said_ends_a_claim(model, said, end):
    model.respond = replying(claim(said, until="2026-09-04"))
    assert resolve(said).valid_to == end


def test_a_date_in_another_language_is_marked_as_the_models_reading(model):
    friday = dated("Freitag", "2026-09-04", "mention")
    model.respond = replying(claim("Ich bin bis Freitag 2026-09-04 in Rom.", friday))
    assert resolve("Ich bin bis Freitag in Rom.").subject_tag == "res:assumed"


def test_a_turn_costs_one_call_and_its_repeat_none(journal, model):
    for _ in range(2):
        journal.capture("Ada likes tea. Ben rows. Kai sings.", turn_id="t")
    assert len(model.requests) == 1
    assert usage.totals()["resolver_calls"] == 1


def test_no_secret_is_sent(journal, model):
    secret = f"My password is {PASSWORD}."
    journal.capture(f"Ada likes tea. {secret}", context=context(f"{secret} Ben rows."))
    assert PASSWORD not in json.dumps(model.requests)
    assert model.data[0]["conversations"][0][0] == {"speaker": "agent", "text": "Ben rows."}
    assert resolve(secret).skip == "never_record"
    assert len(model.requests) == 1


def test_the_model_is_offered_our_own_arithmetic(model):
    resolve("It is due Friday")
    sentence = stand_in.sentences_in(model.data[0])[0]
    assert sentence["dates"] == [{"surface": "Friday", "days": ["2026-08-28", "2026-09-04"]}]


def test_past_the_daily_budget_nothing_is_sent(journal, model, configure):
    configure(DAILY_TOKENS_PER_JOURNAL=1)
    journal.capture("Ada likes tea")
    assert journal.capture("Ben rows").entries[0].tags == ("res:degraded",)
    assert len(model.requests) == 1
