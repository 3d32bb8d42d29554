"""manage.py belief_evaluate, with good, bad and real models."""

import json
import os
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from belief_journal import monitoring
from tests import stand_in


def evaluate(*arguments):
    """The scores, and whether the command passed the providers."""
    out, passed = StringIO(), True
    try:
        call_command("belief_evaluate", "--json", *arguments, stdout=out)
    except CommandError:
        passed = False
    return json.loads(out.getvalue()), passed


def test_it_prints_the_figures_and_leaves_nothing_behind(configure):
    call_command("belief_evaluate", "--limit", "5", stdout=(out := StringIO()))
    for figure in ("beliefs lost", "dead beliefs served", "junk", "judge calls", "input tokens"):
        assert figure in out.getvalue()
    models = apps.get_app_config("belief_journal").get_models()
    assert not any(model.objects.exists() for model in models)
    assert monitoring.site_status()["journals"] == 0


def test_it_counts_what_a_harmful_judge_loses(configure):
    class Closer:
        def compare(self, pairs):
            return ["update"] * len(pairs)

    local, _ = evaluate("--limit", "10")
    configure(JUDGE=Closer)
    harmful, _ = evaluate("--limit", "10")
    for fault in ("beliefs_lost", "wrongly_closed_or_merged"):
        assert harmful["faults"][fault][0] > local["faults"][fault][0]


def test_a_bad_model_is_reported_and_loses_no_more_than_the_local_rules(configure):
    local, _ = evaluate("--limit", "10")
    judge = stand_in.judging(lambda a, b: "same", known={})
    read = stand_in.reading(lambda said: {"skip": "small_talk"}, known={})
    with stand_in.StandIn(lambda data: (judge if "pairs" in data else read)(data)) as api:
        configure(JUDGE="openai", RESOLVER="openai", **api.settings("openai"))
        bad, passed = evaluate("--limit", "10")
    spent = bad["usage"]
    assert not passed
    assert bad["faults"]["beliefs_lost"] <= local["faults"]["beliefs_lost"]
    assert spent["judge_calls"] + spent["resolver_calls"] == len(api.requests)
    assert spent["judge_failed_controls"] == spent["judge_calls"] > 0
    assert spent["input_tokens"] == len(api.requests) * stand_in.INPUT_TOKENS


@pytest.mark.skipif("TEST_MODEL_URL" not in os.environ, reason="Set TEST_MODEL_URL to a server.")
def test_a_real_model_however_small_loses_no_true_belief(journal, configure):
    configure(
        JUDGE="openai",
        RESOLVER="openai",
        OPENAI_MODEL=os.environ.get("TEST_MODEL", "default"),
        OPENAI_OPTIONS={"base_url": os.environ["TEST_MODEL_URL"], "max_tokens": 300},
        LEASE_SECONDS=600,
    )
    said = ("I live in Oslo.", "I have asthma.", "I like tea.", "I like curry.", "I moved to Lima.")
    journal.capture_messages([{"role": "user", "content": text} for text in said])
    journal.reconcile()
    served = " ".join(claim.statement for claim in journal.sheet().claims)
    assert [word for word in ("asthma", "tea", "curry", "Lima") if word not in served] == []
    status = monitoring.site_status()
    print(served, status)
    assert status["resolver_calls"] > 0 < status["output_tokens"]
