import subprocess
import sys
import unittest

import pytest

from belief_journal import Journal, Verdict
from belief_journal.core.turns import Interpretation
from belief_journal.providers.local.judge import LocalJudge
from belief_journal.providers.local.resolver import LocalResolver
from belief_journal.store.server import server
from belief_journal.testing import JournalTestMixin, JudgeContract, ResolverContract, ScriptedJudge
from belief_journal.testing.fixtures import (  # noqa: F401
    belief_clock,
    belief_journal,
    belief_judge,
)
from tests.reading import believed

DANA = {"subjects": ["dana"], "claim_type": "trait"}


@pytest.fixture
def belief_settings(configure):
    """The suite's own settings stand for production."""
    Journal("test-agent").append("A real belief")
    return {}


def moves(journal, judge, clock):
    judge.says("update", "Dana is in Lima", "Dana is in Oslo")
    journal.append("Dana is in Oslo", **DANA)
    before = clock.advance(days=1)
    clock.advance(days=1)
    journal.append("Dana is in Lima", **DANA)
    journal.reconcile()
    return believed(journal, as_of=before) + believed(journal)


def test_the_fixtures_give_an_empty_journal_a_judge_and_a_clock(
    belief_journal,  # noqa: F811
    belief_judge,  # noqa: F811
    belief_clock,  # noqa: F811
):
    assert moves(belief_journal, belief_judge, belief_clock) == [
        "Dana is in Oslo",
        "Dana is in Lima",
    ]


def test_the_mixin_isolates_each_test_and_leaves_real_journals_alone(configure):
    real, seen = Journal("test-agent"), []
    real.append("A real belief")

    class Case(JournalTestMixin, unittest.TestCase):
        def test_one(self):
            seen.append(moves(self.journal, self.judge, self.clock))

        def test_two(self):
            seen.append(believed(self.journal))
            self.journal.erase_all()

    outcome = unittest.defaultTestLoader.loadTestsFromTestCase(Case).run(unittest.TestResult())
    assert outcome.wasSuccessful(), outcome.errors
    assert seen == [["Dana is in Oslo", "Dana is in Lima"], []]
    assert believed(real) == ["A real belief"]
    assert list(server().client.scan_iter("belief-test-*", count=10_000)) == []


def test_the_tools_load_without_pytest_or_settings():
    code = "import sys, belief_journal.testing; sys.exit('pytest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


class TestTheLocalJudge(JudgeContract):
    def make_judge(self):
        return LocalJudge()


class TestTheLocalResolver(ResolverContract):
    def make_resolver(self):
        return LocalResolver()


@pytest.mark.parametrize("verdict", [Verdict.same, Verdict.conflict])
def test_the_contract_fails_a_judge_that_always_says_one_thing(verdict):
    contract = JudgeContract()
    contract.make_judge = lambda: ScriptedJudge(verdict)
    with pytest.raises(AssertionError, match="Unrelated"):
        contract.test_unrelated_claims_leave_each_other_alone()


def test_the_contract_fails_a_resolver_that_reorders():
    class Backwards:
        def resolve(self, turn, candidates):
            return [Interpretation(statement=candidate.text) for candidate in candidates[::-1]]

    contract = ResolverContract()
    contract.make_resolver = Backwards
    with pytest.raises(AssertionError, match="Lima"):
        contract.test_interpretations_come_in_the_order_of_the_candidates()
