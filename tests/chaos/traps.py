"""Loaded by the workers: the first to reach a step whose trap is set signals itself."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path

from belief_journal.index import writer
from belief_journal.store.journal import Store

FOLDER = Path(os.environ["DEMO_DATA"])
_write, _fenced = Store.write, writer._fenced


def reach(step):
    sprung = FOLDER / f"sprung-{os.getpid()}"
    try:
        (FOLDER / f"trap-{step}").rename(sprung)
    except FileNotFoundError:
        return
    os.kill(os.getpid(), signal.Signals[sprung.read_text()])


def write(*args, **kwargs):
    reach("before-journal")
    headers = _write(*args, **kwargs)
    reach("after-journal")
    return headers


@contextmanager
def fenced(*args):
    reach("before-sql")
    with _fenced(*args):
        yield
        reach("inside-sql")
    reach("after-sql")


Store.write, writer._fenced = write, fenced
