"""Keyed beliefs: one value at a time under a name, with every earlier version kept."""

from belief_journal.beliefs.values import (
    Belief,
    BeliefPolicy,
    Contradiction,
    Record,
    Resolution,
    SupersedeMatching,
    Written,
)

__all__ = [
    "Belief",
    "BeliefPolicy",
    "Contradiction",
    "Record",
    "Resolution",
    "SupersedeMatching",
    "Written",
]
