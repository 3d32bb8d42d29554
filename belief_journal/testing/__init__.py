"""Tools for a host's own tests."""

from belief_journal.testing.clock import Clock
from belief_journal.testing.isolation import isolated
from belief_journal.testing.judge import ScriptedJudge

__all__ = ["Clock", "ScriptedJudge", "isolated"]
