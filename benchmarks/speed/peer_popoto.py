"""Times popoto, in the peers' environment: `python -m benchmarks.speed.peer_popoto REDIS_URL`."""

import copy
import json
import logging
import os
import sys
from types import SimpleNamespace

from benchmarks.speed.workload import PEOPLE, median, milliseconds, rows, say_the_same, used_memory

os.environ["REDIS_URL"] = sys.argv[1]
logging.disable(logging.WARNING)

import popoto  # noqa: E402
import redis  # noqa: E402
from popoto.recipes import BeliefSheetResolver, provenance_journal, reconciliation  # noqa: E402
from popoto.recipes.context_assembler import ContextAssembler  # noqa: E402


def rankable_entry_model():
    """popoto's entry with two more fields. Without something to rank by, its sheet is empty."""
    stock = provenance_journal.JournalEntry
    fields = {name: copy.copy(field) for name, field in stock._meta.fields.items()}
    fields["relevance"] = popoto.DecayingSortedField(partition_by="agent_id")
    fields["search"] = popoto.BM25Field(source="statement")
    copied = ("journal_kinds", "kind_is_", "_stream_", "_MACHINE_", "_never_record_")
    members = {name: value for name, value in vars(stock).items() if name.startswith(copied)}
    model = type(stock)(
        "JournalEntry", stock.__bases__, {"__module__": __name__} | fields | members
    )
    provenance_journal.ProvenanceJournal.entry_model = reconciliation.JournalEntry = model
    return model


def create(*, messages, **_):
    """An instant judge, in the shape of Anthropic's client."""
    verdict = "same" if say_the_same(*json.loads(messages[0]["content"]).values()) else "different"
    return SimpleNamespace(
        content=[SimpleNamespace(type="text", text=json.dumps({"verdict": verdict}))]
    )


def main():
    model, journal = rankable_entry_model(), provenance_journal.ProvenanceJournal
    client, entries = redis.Redis.from_url(sys.argv[1]), []

    def append(row):
        fields = {
            "subjects": [row.subject],
            "claim_type": row.claim_type,
            "statement": row.statement,
        }
        entries.append(journal.append(agent_id="bench", **fields).entry)

    def sheet(person):
        return resolver.resolve({"subject": person}, reader={"agent_id": "bench"}).claims

    def reconcile():
        for entry in entries:
            reconciliation.reconcile_entry(
                entry, client=SimpleNamespace(messages=SimpleNamespace(create=create))
            )

    empty = used_memory(client)
    found = {"append": median(append, rows(1000))}
    found["append_many"] = found["append"]
    found["reconcile"] = milliseconds(reconcile) / 1000
    found["memory"] = (used_memory(client) - empty) / 1000
    resolver = BeliefSheetResolver(ContextAssembler(model, {"relevance": 1.0}, max_items=10))
    assert any(sheet(person) for person in PEOPLE[:5]), "popoto's sheet is empty."
    found["sheet"] = median(sheet, PEOPLE)
    found["rebuild"] = milliseconds(lambda: reconciliation.replay("bench", rebuild=True))
    entries.clear()
    median(append, rows(300, seed=1))
    found["supersede"] = median(
        lambda old: journal.supersede(old, agent_id="bench", statement=f"Not so: {old.statement}"),
        entries,
    )
    print(json.dumps(found))


if __name__ == "__main__":
    main()
