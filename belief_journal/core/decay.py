"""Decay: how much a belief still weighs. It changes what is recalled, never what is stored."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from belief_journal.core.entries import Entry
from belief_journal.exceptions import InvalidEntry


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a decay policy weighs."""

    entry: Entry
    confirmations: int
    refreshed_at: datetime
    """When it began to hold, or was last said again or confirmed."""


class DecayPolicy(Protocol):
    def weigh(self, evidence: Evidence, now: datetime) -> float:
        """From 1.0 (fresh) to 0.0 (no longer recalled)."""
        ...


@dataclass(frozen=True)
class HalfLife:
    """Halves a belief's weight every `half_life_seconds`. Under `floor` it weighs nothing."""

    half_life_seconds: float
    floor: float = 0.0

    def __post_init__(self) -> None:
        if not self.half_life_seconds > 0:
            raise InvalidEntry("half_life_seconds", f"{self.half_life_seconds!r} must be above 0.")
        _check_fraction("floor", self.floor)

    def weigh(self, evidence: Evidence, now: datetime) -> float:
        age = max((now - evidence.refreshed_at).total_seconds(), 0.0)
        weight = math.exp2(-age / self.half_life_seconds)
        return weight if weight >= self.floor else 0.0


@dataclass(frozen=True)
class ConfidenceFloor:
    """Weighs a belief by its own confidence, at any age. Under `minimum` it weighs nothing."""

    minimum: float

    def __post_init__(self) -> None:
        _check_fraction("minimum", self.minimum)

    def weigh(self, evidence: Evidence, now: datetime) -> float:
        confidence = 1.0 if evidence.entry.confidence is None else evidence.entry.confidence
        return confidence if confidence >= self.minimum else 0.0


Decay = Mapping[str, DecayPolicy | None]
"""Policies by claim type. `"*"` covers the types that are not named."""


def weight_of(decay: Decay, evidence: Evidence, now: datetime) -> float | None:
    """None where no policy applies."""
    policy = decay.get(evidence.entry.claim_type, decay.get("*"))
    if policy is None:
        return None
    weight = float(policy.weigh(evidence, now))
    _check_fraction(f"{type(policy).__name__}.weigh()", weight)
    return weight


def _check_fraction(field: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InvalidEntry(field, f"{value!r} must be from 0 to 1.")
