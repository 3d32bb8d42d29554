"""The judge on labelled pairs, each asked in both orders as the reconciler would."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from belief_journal import providers
from belief_journal.providers.judge import Judge
from belief_journal.testing import isolated
from benchmarks.evaluation.claims import claim
from benchmarks.evaluation.run import Run, header, read_lines, row, share

OWN_PAIRS = Path(__file__).parent.parent / "pairs"
_PAIRS_PER_CALL = 64
_EFFECTS = {"same": "same", "conflict": "conflict", "update": "conflict"}


def effects(judge: Judge, rows: Sequence[dict[str, Any]]) -> list[str]:
    """For each row "same" if it would merge, "conflict" if it would close, else "compatible"."""
    pairs = [(claim(r["a"], 2 * n + 1), claim(r["b"], 2 * n + 2)) for n, r in enumerate(rows)]
    found = []
    for start in range(0, len(pairs), _PAIRS_PER_CALL):
        part = pairs[start : start + _PAIRS_PER_CALL]
        answers = zip(judge.compare([(b, a) for a, b in part]), judge.compare(part), strict=True)
        for first, swapped in answers:
            agree = _EFFECTS.get(first) == _EFFECTS.get(swapped)
            found.append(_EFFECTS.get(first, "compatible") if agree else "compatible")
    return found


def is_harmful(label: str, effect: str) -> bool:
    """A `different` pair may or may not conflict, so only a merge is known to be wrong."""
    return effect not in (label, "compatible") and (label, effect) != ("different", "conflict")


def report(run: Run) -> Iterator[str]:
    yield header("pairs", "restatements merged", "conflicts caught", "wrongly closed or merged")
    mistakes = []
    with isolated(JUDGE=run.judge):
        for path in (*sorted(OWN_PAIRS.glob("*.jsonl")), *sorted(run.data.glob("pairs-*.jsonl"))):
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
