"""Bounds in time how long a process keeps words that another process may have erased."""

from __future__ import annotations

import os
import re
import sys
import threading
import time
from collections.abc import Callable
from functools import cache

import regex

SECONDS = 300

_hooks: list[Callable[[], None]] = [re.purge, regex.purge]


def on_expiry(hook: Callable[[], None]) -> Callable[[], None]:
    """For a cache that is not a module's own `lru_cache`. Those are found without being told."""
    _hooks.append(hook)
    return hook


def expire() -> None:
    """A cache with a size holds what callers said. One without holds tables, and is left alone."""
    modules = [m for name, m in sys.modules.copy().items() if name.startswith("belief_journal.")]
    for value in [value for module in modules for value in vars(module).copy().values()]:
        if type(value) is type(start) and value.cache_info().maxsize:
            value.cache_clear()
    for hook in _hooks:
        hook()


@cache
def start() -> None:
    """A thread does it, since an idle process must forget too. A forked child gets its own."""
    _spawn()
    os.register_at_fork(after_in_child=_spawn)


def _spawn() -> None:
    threading.Thread(target=_run, name="belief-journal-caches", daemon=True).start()


def _run() -> None:
    while True:
        time.sleep(SECONDS)
        expire()
