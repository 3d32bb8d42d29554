"""Short, casual chats, marked with what must hold, must have ended or must never be believed."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from belief_journal import Journal
from belief_journal.evaluation.files import STORIES
from belief_journal.testing import isolated
from benchmarks.evaluation.run import Run, header, row, scorer, share

OWN_STORIES = Path(__file__).parent.parent / "stories"
_MARKS = ("holds", "never", "ended")


def report(run: Run) -> Iterator[str]:
    scoring, misses = scorer(run, "score_stories"), []
    yield header("stories", *_MARKS)
    own = (path for path in (*OWN_STORIES.iterdir(), STORIES) if path.match(f"{run.files}.jsonl"))
    for path in (run.data / "stories.jsonl", *sorted(own, key=lambda path: path.name)):
        with isolated(JUDGE=run.judge):
            found = scoring.score(path, Journal, lambda *words: misses.append(words))
        yield row(path.name, *(share(*found[mark]) for mark in _MARKS))
    if run.verbose:
        yield from ("", *(f"- {' '.join(map(str, words))}" for words in misses))
