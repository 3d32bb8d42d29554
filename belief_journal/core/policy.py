"""The sheet's policy: a plain dict over the defaults. A bad key warns and never fails a read."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from belief_journal.core.fold import PREFERENCES

_KEYS: dict[str, tuple[Any, Callable[[Any], bool]]] = {
    "prefer": (PREFERENCES[0], lambda value: value in PREFERENCES),
    "staleness_threshold": (0.5, lambda value: type(value) in (int, float) and 0 <= value <= 1),
    "gate_overfetch_multiplier": (2, lambda value: type(value) is int and 1 <= value <= 100),
    "max_backfill_pulls": (1, lambda value: type(value) is int and 0 <= value <= 1000),
}
_DEFAULTS = {key: default for key, (default, _) in _KEYS.items()}


def resolve_policy(*layers: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The merged policy, later layers winning, and a warning for each key that was ignored."""
    policy, warnings = dict(_DEFAULTS), []
    for layer in layers:
        for key, value in layer.items():
            if key not in _KEYS:
                warnings.append(f"policy: the unknown key {key!r} was ignored")
            elif not _KEYS[key][1](value):
                warnings.append(f"policy: {value!r} is not a valid {key}; using {policy[key]!r}")
            else:
                policy[key] = value
    return policy, warnings
