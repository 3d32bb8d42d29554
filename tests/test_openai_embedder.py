"""Embeddings through OpenAI's SDK."""

import pytest

from belief_journal import providers
from tests import stand_in
from tests.reading import believed

MEANINGS = (("cello", "instrument"), ("puppy", "pet"), ("taxes",))


def vectors(texts):
    found = [[float(any(w in text for w in words)) for words in MEANINGS] for text in texts]
    return stand_in.Reply(
        {"data": [{"index": i, "embedding": v} for i, v in enumerate(found)][::-1]}
    )


@pytest.fixture
def api(configure):
    with stand_in.StandIn(vectors) as server:
        options = server.options | {"max_retries": 0}
        configure(EMBEDDER="openai", EMBEDDER_MODEL="small", EMBEDDER_OPTIONS=options)
        yield server


def test_the_sheet_ranks_by_meaning(journal, api):
    for statement in ("Pia adopted a puppy", "Pia files her taxes in April", "Pia plays the cello"):
        journal.append(statement)
    journal.reconcile()
    assert believed(journal, "musical instrument", limit=1) == ["Pia plays the cello"]
    assert {request["model"] for request in api.requests} == {"small"}


def test_many_long_or_empty_texts_go_in_calls_that_the_api_takes(api):
    assert len(providers.configured("EMBEDDER").embed(["", "pet " * 9000] * 50)) == 100
    assert [len(texts) for texts in api.data] == [64, 36]
    assert all(0 < len(text) <= 2000 for texts in api.data for text in texts)


def test_after_a_failure_searches_go_by_words_without_asking_again(journal, api):
    journal.append("Pia plays the cello")
    journal.reconcile()
    api.requests.clear()
    api.respond = lambda texts: stand_in.status(503)
    for query in ("cello", "plays", "Pia's cello"):
        sheet = journal.sheet(query)
        assert (len(sheet.claims), len(sheet.warnings)) == (1, 1)
    assert len(api.requests) == 1
