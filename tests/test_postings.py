"""Posting lists in blocks give what a plain sorted list would, whatever the order of changes."""

import random

import pytest

from belief_journal.monitoring.verify import verify
from belief_journal.search import documents
from belief_journal.store.search import every, propose
from belief_journal.store.snapshot import Snapshot


@pytest.mark.parametrize("seed", range(3))
def test_backdating_retracting_and_erasing_keep_every_list_in_order(journal, seed):
    draw, keys = random.Random(seed), {}
    for _ in range(8):
        claims = [
            {
                "statement": "common",
                "valid_from": draw.choice([None, draw.randrange(10, 99) * 10**7]),
            }
            for _ in range(draw.randrange(20, 120))
        ]
        ids = [entry.id for entry in journal.append_many(claims)]
        snapshot = Snapshot(journal._store)
        snapshot.load(ids)
        keys |= {i: documents.sort_key_of(snapshot.headers(i)[0]) for i in ids}
        for entry_id in draw.sample(sorted(keys), 5):
            journal.retract(entry_id)
        ordered = sorted(keys, key=keys.get)
        start = draw.choice([0, len(keys) // 2, max(len(keys) - 50, 0)])
        for entry_id in ordered[start : start + min(50, len(keys) // 2)]:
            journal.erase(entry_id)
        keys = {i: keys[i] for i in ordered[:start] + ordered[start + min(50, len(keys) // 2) :]}

        snapshot, group = Snapshot(journal._store), {"w": ["common"]}
        assert [documents.id_of(d) for d in every(snapshot, group)] == list(keys)[::-1]
        assert propose(snapshot, group, few=1).counts == {"common": len(keys)}
        at = draw.randrange(len(keys))
        ordered = list(keys.values())
        near = propose(snapshot, group, few=4, pivot=ordered[at], earliest=0, flags="u")
        found = {document[documents.SORT_KEY] for document in near.documents}
        assert found >= set(ordered[max(at - 4, 0) : at + 4])
    assert verify(journal) == {}
