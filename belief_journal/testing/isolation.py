"""Keeps a test's journals away from real ones."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from django.conf import settings
from django.test import override_settings

from belief_journal.store import loss, maintenance
from belief_journal.store.server import server


@contextmanager
def isolated(**overrides: Any) -> Iterator[None]:
    """Gives every journal inside it a random key prefix, whose keys are deleted afterwards.

    No worker is woken and no remote provider is called, unless `overrides` ask for that.
    """
    prefix = f"belief-test-{secrets.token_hex(8)}"
    safe = {"AUTO_RECONCILE": False, "JUDGE": "local", "RESOLVER": "local", "EMBEDDER": None}
    config = getattr(settings, "BELIEF_JOURNAL", {}) | safe | overrides | {"KEY_PREFIX": prefix}
    # The tables may know journals of the same names under another prefix, which are not lost.
    with override_settings(BELIEF_JOURNAL=config), patch.object(loss, "was_indexed", None):
        current = server()
        try:
            yield
        finally:
            maintenance.delete_every_key(current)
