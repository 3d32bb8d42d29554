"""The judge on labelled pairs, each asked in both orders as the reconciler would."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from belief_journal import providers
from belief_journal.evaluation.files import PAIRS, read_lines
from belief_journal.evaluation.pairs import effects, is_harmful
from belief_journal.testing import isolated
from benchmarks.evaluation.run import Run, header, row, share

OWN_PAIRS = Path(__file__).parent.parent / "pairs"


def report(run: Run) -> Iterator[str]:
    yield header("pairs", "restatements merged", "conflicts caught", "wrongly closed or merged")
    mistakes = []
    with isolated(JUDGE=run.judge):
        own = (PAIRS, *sorted(OWN_PAIRS.glob("*.jsonl")))
        for path in (*own, *sorted(run.data.glob("pairs-*.jsonl"))):
            rows = read_lines(path)
            results = list(zip(rows, effects(providers.configured("JUDGE"), rows), strict=True))
            total = Counter(r["label"] for r in rows)
            right = Counter(effect for r, effect in results if effect == r["label"])
            harmed = sum(is_harmful(r["label"], effect) for r, effect in results)
            caught = (share(right[label], total[label]) for label in ("same", "conflict"))
            yield row(path.name, *caught, f"{harmed} of {len(rows)}")
            mistakes += [
                f"- {r['label']}, taken as {effect}: {r['a']} / {r['b']}"
                for r, effect in results
                if is_harmful(r["label"], effect)
                or (run.verbose and r["label"] not in (effect, "different"))
            ]
    if mistakes:
        yield from ("", *mistakes)
