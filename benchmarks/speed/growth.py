"""The same operations on a small and a large journal, and on journals of awkward shapes."""

from __future__ import annotations

import statistics
from collections.abc import Iterator

from belief_journal import Entry, Journal
from benchmarks.speed.ours import as_claim, fill
from benchmarks.speed.workload import PEOPLE, median, milliseconds, rows

Line = tuple[str, float, float]
"""What was timed, and its milliseconds in the small case and the large one."""


def _operations(journal: Journal, entries: list[Entry]) -> dict[str, float]:
    middle = entries[len(entries) // 2].valid_from
    rare = [" ".join(entry.statement.split()[-2:]) for entry in entries[:: len(entries) // 100]]
    found = {
        "sheet by subject": median(lambda p: journal.sheet(subjects=[p], limit=10), PEOPLE),
        "sheet by rare words": median(lambda query: journal.sheet(query, limit=10), rare),
        "sheet by common words": median(lambda _: journal.sheet("always good", limit=10), PEOPLE),
        "sheet with no query": median(lambda _: journal.sheet(limit=10), PEOPLE),
        "sheet as of the past": median(lambda _: journal.sheet(limit=10, as_of=middle), PEOPLE),
    }
    appends, drains = [], []
    for row in rows(100, seed=5):
        appends.append(milliseconds(lambda row=row: journal.append(**as_claim(row))))
        drains.append(milliseconds(journal.drain))
    found["append"] = statistics.median(appends)
    found["reconcile one more"] = statistics.median(drains)
    return found


def by_size(large: int) -> Iterator[Line]:
    results = []
    for size in (1000, large):
        journal = Journal(f"size-{size}")
        entries = fill(journal, rows(size))
        backlog = milliseconds(journal.reconcile) / size
        found = _operations(journal, entries)
        found["reconcile a backlog, a claim"] = backlog
        found["rebuild, a claim"] = milliseconds(lambda j=journal: j.replay(rebuild=True)) / size
        found["erase a subject, a claim"] = _erasing(journal)
        results.append(found)
    small, big = results
    yield from ((name, small[name], big[name]) for name in small)

    for number in range(large // 2):
        Journal(f"small-{number}").append(f"person{number} is good at chess")
    crowd = Journal("among-many")
    entries = fill(crowd, rows(1000))
    crowd.reconcile()
    among = _operations(crowd, entries)
    for name in ("append", "sheet by subject", "reconcile one more"):
        yield f"{name}, beside {large // 2:,} other journals", small[name], among[name]


def _erasing(journal: Journal) -> float:
    count = len(journal.erasure_preview(subject=PEOPLE[0]))
    return milliseconds(lambda: journal.erase_subject(PEOPLE[0])) / count


def by_shape() -> Iterator[Line]:
    shapes = {
        "a class of 10 and of 1,000": (_restated, 10, 1000),
        "a chain of 10 and of 1,000": (_replaced, 10, 1000),
        "none and nine in ten dead": (_mostly_dead, 0, 9),
    }
    for label, (build, *sizes) in shapes.items():
        results = []
        for size in sizes:
            journal = Journal(f"{build.__name__}-{size}")
            middle = build(journal, size).valid_from
            journal.reconcile()
            one_more = []
            for _ in range(20):
                journal.append("Dana likes tea", subjects=["dana"], claim_type="preference")
                one_more.append(milliseconds(journal.drain))
            results.append(
                {
                    "sheet": median(lambda _, j=journal: j.sheet("dana", limit=10), range(50)),
                    "sheet as of the past": median(
                        lambda _, j=journal, t=middle: j.sheet("dana", limit=10, as_of=t), range(50)
                    ),
                    "reconcile one more": statistics.median(one_more),
                }
            )
        yield from ((f"{name}, {label}", results[0][name], results[1][name]) for name in results[0])

    journal, times = Journal("keyed"), []
    for versions in (1, 9_999):
        for value in range(versions):
            journal.beliefs.upsert("diet", value)
        times.append(median(lambda _: journal.beliefs.profile("diet"), range(200)))
    yield "a keyed belief at version 1 and 10,000", times[0], times[1]


def _about_dana(journal: Journal, statements: list[str]) -> list[Entry]:
    about = {"subjects": ["dana"], "claim_type": "preference"}
    return [journal.append(statement, **about) for statement in statements]


def _restated(journal: Journal, size: int) -> Entry:
    return _about_dana(journal, ["Dana likes tea"] * size)[size // 2]


def _replaced(journal: Journal, size: int) -> Entry:
    chain = _about_dana(journal, ["Dana likes blend0"])
    for number in range(1, size):
        chain.append(journal.supersede(chain[-1].id, f"Dana likes blend{number}"))
    return chain[size // 2]


def _mostly_dead(journal: Journal, dead_for_each_live: int) -> Entry:
    step = dead_for_each_live + 1
    entries = _about_dana(journal, [f"Dana likes blend{number}" for number in range(500 * step)])
    for number, entry in enumerate(entries):
        if number % step:
            journal.retract(entry.id)
    return entries[len(entries) // 2]
