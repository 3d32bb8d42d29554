"""Runs the shipped sets against the configured providers, apart from every real journal."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from secrets import token_hex
from typing import Any

from django.db import router, transaction

from belief_journal import conf, providers
from belief_journal.core.entries import Verdict
from belief_journal.evaluation import files, pairs, stories
from belief_journal.journal import Journal
from belief_journal.models import ClaimClass
from belief_journal.providers.errors import describe
from belief_journal.providers.usage import metered
from belief_journal.store import usage
from belief_journal.testing.isolation import isolated

logger = logging.getLogger("belief_journal")

_ROLES = ("JUDGE", "RESOLVER", "EMBEDDER")
_FAULTS = {"holds": "beliefs_lost", "ended": "dead_beliefs_served", "never": "junk_stored"}
_MISSED = {"same": "restatements_missed", "conflict": "conflicts_missed"}


@dataclass
class Scores:
    providers: dict[str, str | None]
    faults: dict[str, list[int]] = field(default_factory=dict)
    """For each kind of fault, how many there were and how many chances."""
    usage: Counter[str] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def count(self, fault: str, happened: bool, example: str) -> None:
        tally = self.faults.setdefault(fault, [0, 0])
        tally[:] = tally[0] + happened, tally[1] + 1
        if happened:
            self.misses.append(f"{fault.replace('_', ' ')}: {example}")


def score(most: int | None, progress: Callable[[int, int], None]) -> Scores:
    """With `most`, on that many stories and as many pairs. The daily budgets do not apply."""
    chosen = {role: getattr(conf.settings(), role) for role in _ROLES}
    with isolated(**chosen, DAILY_TOKENS=None, DAILY_TOKENS_PER_JOURNAL=None):
        scores = Scores({role.lower(): _name(role) for role in _ROLES})
        rows = files.read_lines(files.STORIES, most)
        for done, story in enumerate(rows, 1):
            _score_story(story, scores)
            progress(done, len(rows))
        scores.usage.update(usage.totals())
        if judge := providers.configured("JUDGE"):
            _score_pairs(judge, files.read_lines(files.PAIRS, most), scores)
    return scores


def _name(role: str) -> str | None:
    provider, setting = providers.configured(role), getattr(conf.settings(), role)
    unnamed = setting if isinstance(setting, str) else type(provider).__name__
    return provider and str(getattr(provider, "name", unnamed))


def _score_story(story: dict[str, Any], scores: Scores) -> None:
    database = router.db_for_write(ClaimClass)
    with transaction.atomic(database):
        for mark in stories.play(story, Journal(f"evaluation-{token_hex(8)}")):
            scores.count(_FAULTS[mark.sort], not mark.met, f"{mark.words!r} in {list(mark.served)}")
        transaction.set_rollback(True, database)  # The index keeps no row of it.


def _score_pairs(judge: Any, rows: list[dict[str, Any]], scores: Scores) -> None:
    found = pairs.effects(judge, rows, partial(_compare, judge, scores.usage))
    for row, effect in zip(rows, found, strict=True):
        example = f"{row['a']!r} and {row['b']!r} were taken as {effect}"
        scores.count("wrongly_closed_or_merged", pairs.is_harmful(row["label"], effect), example)
        if row["label"] in _MISSED:
            scores.count(_MISSED[row["label"]], effect != row["label"], example)


def _compare(judge: Any, spent: Counter[str], part: Sequence[pairs.Pair]) -> list[Verdict | None]:
    verdicts: list[Verdict | None] = [None] * len(part)
    with metered() as counts:
        try:
            verdicts = [Verdict(v) for _, v in zip(part, judge.compare(part), strict=True)]
        except Exception as error:
            logger.warning("The judge gave no usable answer (%s).", describe(error))
    spent.update(counts, judge_calls=1, judge_failures=int(None in verdicts))
    return verdicts
