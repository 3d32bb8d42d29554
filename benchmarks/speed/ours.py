"""The operations that the peers have too, on the same claims."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence
from typing import Any

from belief_journal import Entry, Journal, Verdict
from benchmarks.speed.workload import (
    PEOPLE,
    Row,
    median,
    milliseconds,
    rows,
    say_the_same,
    used_memory,
)


class InstantJudge:
    instant = True

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> list[Verdict]:
        same, other = Verdict.same, Verdict.compatible
        return [same if say_the_same(a.statement, b.statement) else other for a, b in pairs]


def as_claim(row: Row) -> dict[str, Any]:
    return {"statement": row.statement, "subjects": [row.subject], "claim_type": row.claim_type}


def fill(journal: Journal, made: Iterable[Row]) -> list[Entry]:
    claims = [as_claim(row) for row in made]
    batches = (claims[start : start + 100] for start in range(0, len(claims), 100))
    return [entry for batch in batches for entry in journal.append_many(batch)]


def measure(client: Any, name: str = "bench") -> dict[str, float]:
    journal, batched = Journal(name), Journal(f"{name}-batched")
    warm = Journal(f"{name}-warm")
    fill(warm, rows(100, seed=9)), warm.reconcile(), warm.sheet("x")

    empty = used_memory(client)
    found = {"append": median(lambda row: journal.append(**as_claim(row)), rows(1000))}
    found["reconcile"] = milliseconds(journal.reconcile) / 1000
    found["memory"] = (used_memory(client) - empty) / 1000
    assert len(journal.sheet(limit=1000).claims) == len(
        {r.statement.split(": ")[-1] for r in rows(1000)}
    )
    found["sheet"] = median(lambda person: journal.sheet(person, limit=10), PEOPLE)
    found["full sheet"] = median(
        lambda person: journal.sheet(f"what is {person} good at", limit=10), PEOPLE
    )
    found["rebuild"] = statistics.median(
        milliseconds(lambda: journal.replay(rebuild=True)) for _ in range(3)
    )
    claims = [as_claim(row) for row in rows(2000, seed=2)]
    batches = [claims[start : start + 100] for start in range(0, 2000, 100)]
    found["append_many"] = median(batched.append_many, batches) / 100
    found["supersede"] = median(
        lambda old: journal.supersede(old.id, f"Not so: {old.statement}"),
        fill(journal, rows(300, seed=1)),
    )
    return found
