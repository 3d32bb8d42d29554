"""Tools for a host's own tests. The pytest fixtures are in `belief_journal.testing.fixtures`."""

from belief_journal.testing.clock import Clock
from belief_journal.testing.contracts import JudgeContract, ResolverContract
from belief_journal.testing.isolation import isolated
from belief_journal.testing.judge import ScriptedJudge
from belief_journal.testing.mixin import JournalTestMixin

__all__ = [
    "Clock",
    "JournalTestMixin",
    "JudgeContract",
    "ResolverContract",
    "ScriptedJudge",
    "isolated",
]
