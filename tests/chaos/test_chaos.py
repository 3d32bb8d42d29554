"""Real processes and real faults. By default each fault once; `make chaos` runs a thousand."""

import json
import os
import subprocess
import sys

import pytest

from example_project.servers import ROOT
from tests.engines import postgres_folder

WANTED = int(os.environ.get("CHAOS_FAULTS", 0))


@pytest.mark.skipif(
    not WANTED, reason="run `make chaos`, or `make chaos FAULTS=1` for the short form"
)
def test_no_fault_loses_doubles_or_changes_a_belief(tmp_path):
    assert postgres_folder(), "The fault run needs PostgreSQL's programs. Install postgresql."
    command = [sys.executable, "-m", "tests.chaos.rig", tmp_path, str(WANTED)]
    printed = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, check=True, text=True
    ).stdout
    print(printed)
    result = json.loads(printed)
    assert sum(result["faults"].values()) >= WANTED
    assert result["writes"] > 0
