"""Fixtures for pytest-django: `pytest_plugins = ["belief_journal.testing.fixtures"]`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pytest
from django.conf import settings
from django.test import override_settings

from belief_journal.journal import Journal
from belief_journal.testing import Clock, ScriptedJudge, isolated


@pytest.fixture
def belief_settings() -> dict[str, Any]:
    """Override it to lay settings over `BELIEF_JOURNAL`, such as another `REDIS_URL`."""
    return {}


@pytest.fixture
def belief_journal(db: None, belief_settings: dict[str, Any]) -> Iterator[Journal]:
    """An empty journal. Every other `Journal` that the test reaches is isolated with it."""
    with isolated(**belief_settings):
        yield Journal("test-agent")


@pytest.fixture
def belief_judge(belief_journal: Journal) -> Iterator[ScriptedJudge]:
    """A scripted judge, in place of the local one."""
    judge = ScriptedJudge()
    with override_settings(
        BELIEF_JOURNAL=getattr(settings, "BELIEF_JOURNAL", {}) | {"JUDGE": judge}
    ):
        yield judge


@pytest.fixture
def belief_clock(belief_journal: Journal) -> Iterator[Clock]:
    """The journal's clock, standing still until it is set or advanced."""
    with Clock() as clock:
        yield clock
