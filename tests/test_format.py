"""A journal in each released format still opens whole.

A file of formats/ holds the Redis commands that restore one journal, with their values in base64,
and what that journal answered. It is never regenerated.
"""

import base64
import json
from pathlib import Path

import pytest

from belief_journal import Journal
from belief_journal.monitoring.verify import verify
from belief_journal.store.server import server
from tests.reading import believed


@pytest.fixture(params=sorted(Path(__file__).parent.glob("formats/*.json")), ids=lambda p: p.stem)
def stored(request, clock, settings):
    content = json.loads(request.param.read_text("utf-8"))
    settings.SECRET_KEY = request.param.stem
    clock.set(content["now"])
    for command, key, *values in content["commands"]:
        own_key = key.replace("belief", settings.BELIEF_JOURNAL["KEY_PREFIX"], 1)
        server().command(command, own_key, *map(base64.b64decode, values))
    return Journal(content["agent_id"]), content


def test_it_gives_the_sheets_and_receipts_that_it_gave(stored):
    journal, content = stored
    for sheet in content["sheets"]:
        claims = json.loads(journal.sheet(**sheet["request"]).serialize())["claims"]
        by_id = {claim["entry_id"]: claim for claim in claims}
        assert by_id.keys() == {claim["entry_id"] for claim in sheet["claims"]}
        assert all(old.items() <= by_id[old["entry_id"]].items() for old in sheet["claims"])
    replayed = journal.sheet_from_receipt(content["receipt"])
    assert [claim.entry_id for claim in replayed.claims] == content["receipt_claims"]
    assert (replayed.warnings, verify(journal)) == ((), {})


def test_it_can_be_carried_on(stored):
    journal, _ = stored
    assert [disjunct.reason for disjunct in journal.disjuncts()] == ["outvoted", "tie"]
    written = journal.beliefs.upsert("diet", "vegan", expected_version=2)
    assert written.superseded.value == {"eats": ["fish"]}
    journal.append("Sam plays chess", subjects=["sam"], claim_type="trait")
    assert journal.reconcile().merged == 1
    assert believed(journal, "kayak") == ["Omar owns a kayak."]
    assert journal.erase_subject("dana").entries == 9
    assert verify(journal) == {}
