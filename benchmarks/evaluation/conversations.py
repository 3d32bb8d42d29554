"""Weeks of raw chat through capture: what is kept, what has ended, and what is junk."""

from __future__ import annotations

from collections.abc import Iterator

from belief_journal import Journal
from belief_journal.testing import isolated
from benchmarks.evaluation.run import Run, header, row, scorer

_FIGURES = ("live kept", "live doubted", "dead served")


def report(run: Run) -> Iterator[str]:
    scoring, misses = scorer(run, "score_conversations"), []
    records = scoring.load(run.data / "conversations", run.files)
    yield header("embedder", *_FIGURES, "junk a conversation", "answers", "of")
    for embedder in run.embedders:
        with isolated(JUDGE=run.judge, EMBEDDER=embedder):
            found = scoring.score(records, Journal, lambda *words: misses.append(words))
        yield row(
            embedder or "none",
            *(f"{found[name]:.1%}" for name in _FIGURES),
            *(f"{found[name]:.2f}" for name in ("junk a conversation", "answers")),
            ", ".join(f"{count:,} {name}" for name, count in found["of"].items()),
        )
    if run.verbose:
        yield from ("", *(f"- {' '.join(map(str, words))}" for words in misses))
