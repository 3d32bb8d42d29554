import json

import pytest

from belief_journal.transfer import import_file


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def load(journal, tmp_path):
    def run(content, agent_id="agent-1", **options):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_file(path, agent_id, **options)

    return run
