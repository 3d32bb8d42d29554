"""LoCoMo's raw turns through capture: is a question's evidence stored, and is it found?"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from belief_journal import Journal
from belief_journal.testing import isolated
from benchmarks.evaluation.locomo import TOP, answerable, held_at
from benchmarks.evaluation.run import Run, header, row, share


def sessions(conversation: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
    """Each session as a chat transcript."""
    for name, turns in conversation.items():
        if isinstance(turns, list):
            start = held_at(conversation, name)
            yield [
                {
                    "role": "user",
                    "name": turn["speaker"],
                    "id": turn["dia_id"],
                    "content": turn["text"],
                    "captured_at": start + timedelta(seconds=10 * number),
                }
                for number, turn in enumerate(turns)
            ]


def report(run: Run) -> Iterator[str]:
    samples = json.loads((run.data / "locomo.json").read_text("utf-8"))
    yield header(
        "embedder", "evidence stored", f"in the top {TOP}", "claims", "closed", "disjuncts"
    )
    decisions: dict[str, None] = {}
    for embedder in run.embedders:
        counts = Counter[str]()
        for sample in samples:
            with isolated(JUDGE=run.judge, EMBEDDER=embedder):
                journal = Journal(f"{sample['sample_id']}-{embedder}")
                for messages in sessions(sample["conversation"]):
                    journal.capture_messages(messages)
                    journal.reconcile()
                turn_of = {e.id: e.turn_id for e in journal.entries(kinds=["assert"])}
                counts.update(_recall(journal, turn_of, sample["qa"]), claims=len(turn_of))
                for note in journal.entries(kinds=["supersede", "disjoin"]):
                    sides = (journal.get(side).statement for side in (note.target, note.other))
                    counts[note.kind] += 1
                    decisions[f"- {note.kind}: {' / '.join(sides)}"] = None
        yield row(
            embedder or "none",
            *(share(counts[name], counts["questions"]) for name in ("stored", "found")),
            *(f"{counts[name]:,}" for name in ("claims", "supersede", "disjoin")),
        )
    if run.verbose:
        yield from ("", *decisions)


def _recall(journal: Journal, turn_of: dict[str, Any], qa: list[dict[str, Any]]) -> Counter[str]:
    counts, stored = Counter[str](), set(turn_of.values())
    for question, evidence in answerable(qa):
        claims = journal.sheet(question, limit=TOP).claims[:TOP]
        cited = {turn_of[i] for claim in claims for i in claim.provenance.members}
        counts.update(questions=1, stored=bool(evidence & stored), found=bool(evidence & cited))
    return counts
