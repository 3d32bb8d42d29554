"""Isolation for a `django.test.TestCase`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any
from unittest import TestCase

from django.conf import settings
from django.test import override_settings

from belief_journal.testing.clock import Clock
from belief_journal.testing.isolation import isolated
from belief_journal.testing.judge import ScriptedJudge

if TYPE_CHECKING:
    from belief_journal.journal import Journal

    _Base = TestCase
else:
    _Base = object


class JournalTestMixin(_Base):
    """Put it before `TestCase`. Each test starts with every journal empty."""

    belief_settings: Mapping[str, Any] = {}
    """Laid over `BELIEF_JOURNAL`."""

    @classmethod
    def setUpClass(cls) -> None:
        # So that setUpTestData, and a setUp that forgets super(), cannot reach real journals.
        cls.enterClassContext(isolated(**cls.belief_settings))
        super().setUpClass()

    def setUp(self) -> None:
        self.enterContext(isolated(**self.belief_settings))
        super().setUp()

    @cached_property
    def journal(self) -> Journal:
        from belief_journal.journal import Journal  # It needs Django's apps to be loaded.

        return Journal("test-agent")

    @cached_property
    def judge(self) -> ScriptedJudge:
        """From its first use, it stands in for the local judge."""
        judge = ScriptedJudge()
        changed = getattr(settings, "BELIEF_JOURNAL", {}) | {"JUDGE": judge}
        self.enterContext(override_settings(BELIEF_JOURNAL=changed))
        return judge

    @cached_property
    def clock(self) -> Clock:
        """From its first use, time stands still until it is set or advanced."""
        return self.enterContext(Clock())
