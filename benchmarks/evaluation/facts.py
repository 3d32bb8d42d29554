"""Facts that replace each other: is every survivor served, and no dead fact?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from belief_journal import Entry, Journal, Verdict
from belief_journal.evaluation.files import read_lines
from benchmarks.evaluation.run import Run, header, reconciled, row, share

Fact = dict[str, str]


class TruthJudge:
    """Never wrong, so what it misses is the fault of the shortlist or the reconciler."""

    name = "truth"

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = {fact["statement"]: fact for fact in facts}
        self.calls = 0

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> list[Verdict]:
        self.calls += 1
        return [self._verdict(self.facts[a.statement], self.facts[b.statement]) for a, b in pairs]

    def _verdict(self, a: Fact, b: Fact) -> Verdict:
        if _question(a) != _question(b):
            return Verdict.compatible
        return Verdict.same if a["value"] == b["value"] else Verdict.conflict


def _question(fact: Fact) -> tuple[str, str]:
    return fact["subject"], fact["relation"]


def report(run: Run) -> Iterator[str]:
    facts = read_lines(run.data / "facts.jsonl")
    questions = read_lines(run.data / "facts-questions.jsonl")
    surviving = {fact["statement"] for fact in {_question(f): f for f in facts}.values()}
    dead = {fact["statement"] for fact in facts} - surviving
    value_of = {fact["statement"]: fact["value"] for fact in facts}

    yield header(
        "judge", "subjects", "embedder", "survivors lost", "dead facts served",
        "top claim answers", "calls a claim",
    )  # fmt: skip
    setups: list[tuple[Any, bool, str | None]] = [
        (TruthJudge(facts), True, None),
        *((TruthJudge(facts), False, embedder) for embedder in run.embedders),
        (run.judge, True, None),
    ]
    for judge, with_subjects, embedder in setups:
        claims = [
            {
                "statement": fact["statement"],
                "subjects": [fact["subject"]] if with_subjects else [],
                "claim_type": "trait",
            }
            for fact in facts
        ]
        with reconciled("facts", claims, JUDGE=judge, EMBEDDER=embedder) as (journal, _):
            served = {s for s in value_of if _is_served(journal, s)}
            answered = sum(
                value_of[claim.statement] in question["answers"]
                for question in questions
                for claim in journal.sheet(question["question"], limit=1).claims[:1]
            )
        truth = isinstance(judge, TruthJudge)
        yield row(
            judge.name if truth else judge,
            "yes" if with_subjects else "no",
            embedder or "none",
            share(len(surviving - served), len(surviving)),
            share(len(dead & served), len(dead)),
            f"{answered} of {len(questions)}",
            f"{judge.calls / len(facts):.3f}" if truth else "-",
        )
        if run.verbose and truth:
            yield from (f"- lost: {statement}" for statement in sorted(surviving - served))
            yield from (f"- served: {statement}" for statement in sorted(dead & served))


def _is_served(journal: Journal, statement: str) -> bool:
    return any(claim.statement == statement for claim in journal.sheet(statement, limit=10).claims)
