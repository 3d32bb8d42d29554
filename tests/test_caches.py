"""A process forgets in time what another may have erased."""

import subprocess
import sys

from example_project.servers import ROOT

IDLE_PROCESS = """
import gc, os, time, django
django.setup()
from django.conf import settings
from belief_journal import Journal, TurnContext, caches
from belief_journal.providers.local.reader import read
from belief_journal.store import loss
caches.SECONDS = 1
loss.was_indexed = None
settings.BELIEF_JOURNAL = {config!r}
SECRET = "zebra" + "word"

def held():
    gc.collect()
    queue, seen = gc.get_objects(), set()
    for item in queue:
        for part in gc.get_referents(item):
            if type(part) is str and part is not SECRET and SECRET in part:
                return True
            if not gc.is_tracked(part) and id(part) not in seen:
                seen.add(id(part))
                queue.append(part)
    return False

def use():
    journal = Journal("agent-1")
    read(journal.capture(f"I live in {{SECRET}}.", context=TurnContext("Ada")).entries[0])
    entry = journal.append(f"Ada owns a {{SECRET}}")
    for _ in range(20):
        journal.confirm(entry.id)
    journal.sheet(SECRET)
    return held()

Journal("agent-1").sheet()
if child := os.fork():
    os.waitpid(child, 0)
else:
    print(any(use() for _ in range(5)), any(time.sleep(0.5) or not held() for _ in range(20)))
"""


def test_an_idle_forked_process_keeps_no_statement(configure, settings):
    script = IDLE_PROCESS.format(config=settings.BELIEF_JOURNAL)
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["True", "True"], done.stderr
