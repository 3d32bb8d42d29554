import json

import pytest

from belief_journal.store import usage
from tests.anthropic_stand_in import answer, refusal, status, text, truncation
from tests.capture.setting import (
    DANA,
    PASSWORD,
    context,
    dated,
    reference,
    replying,
    resolve,
    result,
)

SAID = "she has not used 3 laptops since March"
GOOD = "Dana has not used 3 laptops since March 2026-03-01."
SHE = reference("she", resolved_text="Dana")
MARCH = dated("March", "2026-03-01", "onset")
UNGROUNDED = {
    "a span that is not there": result(GOOD, SHE | {"surface": "her"}, MARCH),
    "a span inside a word": result(GOOD, SHE | {"surface": "he"}, MARCH),
    "an invented antecedent": result(
        GOOD.replace("Dana", "Eve"), SHE | {"resolved_text": "Eve"}, MARCH
    ),
    "an added word": result(GOOD.replace("3", "3 stolen"), SHE, MARCH),
    "a word from the window": result(GOOD.replace("3", "3 Atlas"), SHE, MARCH),
    "a lost negation": result(GOOD.replace("not ", ""), SHE, MARCH),
    "a lost number": result(GOOD.replace("3 l", "l"), SHE, MARCH),
    "a wrong day": result(GOOD.replace("2026", "2024"), SHE, MARCH | {"day": "2024-03-01"}),
    "a date only in the statement": result(GOOD.replace("03-01", "03-02"), SHE, MARCH),
    "no day at all": result(GOOD, SHE, MARCH | {"day": "soon"}),
    "a silent assumption": result(GOOD, SHE | {"status": "assumed"}, MARCH),
    "a gap with no question": result(GOOD, SHE | {"status": "evidence_gap"}, MARCH),
    "an unknown status": result(GOOD, SHE | {"status": "sure"}, MARCH),
    "an invented subject": result(GOOD, SHE, MARCH, subjects=["mallory"]),
    "a blank subject": result(GOOD, SHE, MARCH, subjects=[" "]),
    "an unknown type": result(GOOD, SHE, MARCH, claim_type="fact"),
    "a blank statement": result(" "),
}


def test_a_grounded_rewrite_is_accepted(model):
    model.respond = replying(result(GOOD, SHE, MARCH))
    assert resolve(SAID, DANA).statement == GOOD


@pytest.mark.parametrize("fault", UNGROUNDED)
def test_a_rewrite_that_fails_a_check_degrades(model, fault):
    model.respond = replying(UNGROUNDED[fault])
    found = resolve(SAID, DANA)
    assert (found.statement, found.subject_tag, found.valid_from) == (SAID, "res:degraded", None)


@pytest.mark.parametrize(
    "reply",
    [
        refusal(),
        truncation(),
        status(401),
        status(529),
        text("not JSON"),
        answer([]),
        answer({"results": []}),
        answer({"results": [result(SAID), result(SAID)]}),
        answer({"results": [7]}),
    ],
)
def test_any_failure_stores_the_verbatim_text_and_logs_none_of_it(journal, model, reply, caplog):
    model.script(reply)
    (entry,) = journal.capture(SAID, context=context(DANA)).entries
    assert (entry.statement, entry.tags) == (SAID, ("res:degraded",))
    assert "laptops" not in caplog.text


def test_one_bad_result_costs_only_its_own_sentence(journal, model):
    model.respond = replying(result("Ada likes tea."), result("Ben is rich.", sentence=2))
    entries = journal.capture("Ada likes tea. Ben rows.").entries
    assert [entry.tags for entry in entries] == [("res:resolved",), ("res:degraded",)]


def test_a_turn_costs_one_call_and_its_repeat_none(journal, model):
    for _ in range(2):
        journal.capture("Ada likes tea. Ben rows. Kai sings.", turn_id="t")
    assert len(model.requests) == 1
    assert usage.totals()["resolver_calls"] == 1


def test_no_secret_is_sent(journal, model):
    secret = f"My password is {PASSWORD}."
    journal.capture(f"Ada likes tea. {secret}", context=context(f"{secret} Ben rows."))
    assert PASSWORD not in json.dumps(model.requests)
    assert model.data[0]["window"] == [{"speaker": "agent", "text": "Ben rows."}]
    assert resolve(secret).skip == "never_record"
    assert len(model.requests) == 1


def test_the_model_is_offered_our_own_arithmetic(model):
    resolve("It is due Friday")
    (sentence,) = model.data[0]["sentences"]
    assert sentence["dates"] == [{"surface": "Friday", "days": ["2026-08-28", "2026-09-04"]}]


def test_past_the_daily_budget_nothing_is_sent(journal, model, configure):
    configure(DAILY_TOKENS_PER_JOURNAL=1)
    journal.capture("Ada likes tea")
    assert journal.capture("Ben rows").entries[0].tags == ("res:degraded",)
    assert len(model.requests) == 1
