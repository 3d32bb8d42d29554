"""Long conversations: does the sheet recall the evidence, and what does the judge close?"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from belief_journal import Entry, Journal
from benchmarks.evaluation.run import Run, header, reconciled, row, share

_TURN = re.compile(r"D\d+:\d+")
_UNANSWERABLE = 5
TOP = 10


def held_at(conversation: dict[str, Any], session: str) -> datetime:
    when = conversation[f"{session}_date_time"]
    return datetime.strptime(when, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)


def answerable(qa: list[dict[str, Any]]) -> Iterator[tuple[str, set[str]]]:
    """Each question that has an answer, with the turns that it cites."""
    for question in qa:
        evidence = set(_TURN.findall(" ".join(question["evidence"])))
        if question["category"] != _UNANSWERABLE and evidence:
            yield question["question"], evidence


def observations(conversation: dict[str, Any]) -> list[dict[str, Any]]:
    """As traits, which unlike notes can be closed."""
    claims = []
    for name, by_speaker in conversation["observation"].items():
        said_at = held_at(conversation["conversation"], name.removesuffix("_observation"))
        claims += [
            {
                "statement": statement,
                "subjects": [speaker],
                "claim_type": "trait",
                "captured_at": said_at,
                "metadata": {"turns": _TURN.findall(str(cited))},
            }
            for speaker, observed in by_speaker.items()
            for statement, cited in observed
        ]
    return claims


def report(run: Run) -> Iterator[str]:
    conversations = json.loads((run.data / "locomo.json").read_text("utf-8"))
    yield header("embedder", "evidence in the top 10", "claims", "closed", "merged", "disjuncts")
    decisions: dict[str, None] = {}
    for embedder in run.embedders:
        counts = Counter[str]()
        for conversation in conversations:
            claims = observations(conversation)
            with reconciled(
                "locomo", claims, per_write=1, JUDGE=run.judge, EMBEDDER=embedder
            ) as opened:
                journal, entries = opened
                counts.update(_recall(journal, entries, conversation["qa"]), claims=len(entries))
                for kind, text in _decisions(journal, entries):
                    counts[kind] += 1
                    decisions[text] = None
        yield row(
            embedder or "none",
            share(counts["hits"], counts["questions"]),
            *(f"{counts[name]:,}" for name in ("claims", "supersede", "merge", "disjoin")),
        )
    if decisions:
        yield from ("", "Nothing labels these, so read them:", "", *decisions)


def _recall(journal: Journal, entries: list[Entry], qa: list[dict[str, Any]]) -> Counter[str]:
    turns = {entry.id: entry.metadata["turns"] for entry in entries}
    counts = Counter[str]()
    for question, evidence in answerable(qa):
        claims = journal.sheet(question, limit=TOP).claims[:TOP]
        cited = {t for claim in claims for i in claim.provenance.members for t in turns[i]}
        counts.update(questions=1, hits=bool(evidence & cited))
    return counts


def _decisions(journal: Journal, entries: list[Entry]) -> Iterator[tuple[str, str]]:
    said = {entry.id: entry.statement for entry in entries}
    for entry in entries:
        for note in journal.annotations(entry.id):
            if note.other and note.target == entry.id:
                yield note.kind, f"- {note.kind}: {entry.statement} / {said[note.other]}"
