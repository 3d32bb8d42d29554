"""`MODEL_RUNS=2000 pytest tests/model` is the long mode. It draws new cases each time."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from belief_journal.core import classes, fold
from belief_journal.search import documents
from tests.model.machine import JournalMachine

LONG = int(os.environ.get("MODEL_RUNS", 0))
QUICK = settings(
    max_examples=30,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(autouse=True)
def truthful_judge(configure, monkeypatch):
    # Small classes are remembered too, so that the model checks the class cache.
    monkeypatch.setattr("belief_journal.reading.class_cache._LARGE", 2)
    configure(JUDGE=JournalMachine.judge)


def test_the_journal_agrees_with_the_naive_model():
    longer = {"max_examples": LONG, "derandomize": False, "stateful_step_count": 40}
    chosen = settings(QUICK, **longer) if LONG else QUICK
    run_state_machine_as_test(JournalMachine, settings=chosen)


FAULTS = {
    "a retracted winner still closes": (fold.Fold, "is_void", lambda self, entry_id: False),
    "a closure is ignored": (fold, "divide", lambda nodes, _: classes.divide(nodes, [])),
    "known_at is ignored": (fold.Fold, "is_known", lambda self, header: True),
    "a document hides the past": (
        documents,
        "is_spent",
        lambda document, *_: document[documents.STATE] != documents.LIVE,
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_model_catches_a_planted_fault(monkeypatch, fault):
    monkeypatch.setattr(*FAULTS[fault])
    chosen = settings(QUICK, max_examples=200, phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(JournalMachine, settings=chosen)
