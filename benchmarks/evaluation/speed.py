"""What the local judge, and search by meaning, cost."""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from belief_journal import Journal, providers
from belief_journal.embeddings import similar
from belief_journal.evaluation.files import read_lines
from belief_journal.evaluation.pairs import claim
from belief_journal.providers.local.judge import LocalJudge
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot
from belief_journal.testing import isolated
from benchmarks.evaluation.pairs import OWN_PAIRS
from benchmarks.evaluation.run import Run, header, row

_SIZES = (1_000, 10_000, 50_000)
_DIMENSIONS = 384


class RandomEmbedder:
    """Costs next to nothing, so that the search is timed and not the model."""

    name = "random"

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        noise = (random.Random(text).randbytes(_DIMENSIONS) for text in texts)
        return [[byte - 127.5 for byte in vector] for vector in noise]


def _milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def report(run: Run) -> Iterator[str]:
    rows = read_lines(OWN_PAIRS / "working.jsonl")
    judging = partial(LocalJudge().compare, [(claim(r["a"], 1), claim(r["b"], 2)) for r in rows])
    yield header("what", "median")
    for what, repeats in (("new statements", 1), ("statements that it has read", 9)):
        each = _milliseconds(judging, repeats) / len(rows) * 1000
        yield row(f"local judge, a pair of {what}", f"{each:.0f} µs")
    if not run.embedder:
        return
    with isolated(EMBEDDER=run.embedder):
        embedding = partial(providers.configured("EMBEDDER").embed, [r["a"] for r in rows])
        yield row("embedding a short text", f"{_milliseconds(embedding, 3) / len(rows):.1f} ms")
    for size in _SIZES:
        yield from _search(size)


def _search(size: int) -> Iterator[str]:
    with isolated(EMBEDDER=RandomEmbedder()):
        journal, store = Journal("speed"), Store("speed")
        for start in range(0, size, 100):
            journal.append_many([{"statement": f"claim {n}"} for n in range(start, start + 100)])
        while similar.catch_up(Snapshot(store)) < size:
            pass

        def search() -> object:
            return similar.nearest(Snapshot(store), "a query", 100, list)

        first, later = _milliseconds(search), _milliseconds(search, 51)
    yield row(f"the 100 nearest of {size:,} claims", f"{later:.2f} ms (first: {first:.0f} ms)")
