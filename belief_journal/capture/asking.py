"""Asks the resolver about many turns in few calls, within the budgets."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from belief_journal import providers
from belief_journal.core.turns import Answer, Candidate, Interpretation, Turn, interpretations
from belief_journal.exceptions import InvalidEntry, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.interruptions import pass_on
from belief_journal.providers.errors import ProviderDown, describe
from belief_journal.providers.resolver import Job, Resolver
from belief_journal.providers.usage import metered
from belief_journal.store import usage
from belief_journal.store.journal import Store

logger = logging.getLogger("belief_journal")

KILL_SWITCH = "BELIEF_JOURNAL_RESOLUTION_ENABLED"
MOST_CLAIMS_PER_SENTENCE = 32
_MOST_CHARACTERS_PER_CALL = 40_000
_MOST_FAILURES_IN_A_ROW = 3

Answers = Sequence[Sequence[Interpretation]]
"""For each sentence, what the resolver made of it. Empty where it gave nothing usable."""


def active_resolver() -> Resolver | None:
    """The configured resolver, or None while either kill switch is off."""
    if os.environ.get(KILL_SWITCH, "").strip().lower() in ("0", "false", "no", "off"):
        return None
    resolver: Resolver | None = providers.configured("RESOLVER")
    return resolver


def is_remote(resolver: Resolver | None) -> bool:
    return resolver is not None and not getattr(resolver, "instant", False)


def takes_batches(resolver: Resolver | None) -> bool:
    return hasattr(resolver, "resolve_many")


def ask(
    resolver: Resolver | None,
    turn: Turn,
    candidates: Sequence[Candidate],
    payer: Store | None = None,
) -> Answers | None:
    """The resolver's answers, or None if it is off, unavailable or over the payer's budget."""
    return ask_all(resolver, [Job(turn, candidates)], payer)[0]


def ask_all(
    resolver: Resolver | None,
    jobs: Sequence[Job],
    payer: Store | None = None,
    before_call: Callable[[], object] | None = None,
) -> list[Answers | None]:
    """What `ask` would give for each turn."""
    if resolver is None:
        return [None] * len(jobs)
    asking = _Asking(resolver, payer if is_remote(resolver) else None, before_call)
    for batch in batches(resolver, jobs):
        if not asking.call(batch) and len(batch) > 1:
            for part in batch:  # One turn that is refused must not cost the others.
                asking.call([part])
    found = ([asking.answers.get((at, c)) for c in job.candidates] for at, job in enumerate(jobs))
    return [None if None in own else [answer or [] for answer in own] for own in found]


def batches(resolver: Any, jobs: Sequence[Job]) -> Iterator[list[tuple[int, Job]]]:
    """The calls to make: parts of jobs, each with the place of its job."""
    size = getattr(resolver, "batch_size", fields.MAX_BATCH)
    batch: list[tuple[int, Job]] = []
    sentences = characters = 0
    for at, (turn, candidates) in enumerate(jobs):
        for start in range(0, len(candidates), size):
            part = candidates[start : start + size]
            length = part[-1].end - part[0].start + len(turn.window[-1].text if turn.window else "")
            sentences, characters = sentences + len(part), characters + length
            full = sentences > size or characters > _MOST_CHARACTERS_PER_CALL
            if batch and (full or not takes_batches(resolver)):
                yield batch
                batch, sentences, characters = [], len(part), length
            batch.append((at, Job(turn, part)))
    if batch:
        yield batch


class _Asking:
    def __init__(
        self, resolver: Any, payer: Store | None, before_call: Callable[[], object] | None
    ) -> None:
        self.answers: dict[tuple[int, Candidate], list[Interpretation]] = {}
        self._resolver, self._payer, self._before_call = resolver, payer, before_call
        self._failures = 0

    def call(self, batch: Sequence[tuple[int, Job]]) -> bool:
        payer = self._payer
        if self._failures >= _MOST_FAILURES_IN_A_ROW:
            return False
        if payer and usage.closed_until(payer, "resolver"):
            return False
        if self._before_call:
            self._before_call()
        failures, self._failures = self._failures, 0
        with metered() as counts:
            try:
                self.answers |= {
                    (at, candidate): _storable(answer)
                    for (at, job), given in zip(batch, self._resolve(batch), strict=True)
                    for candidate, answer in zip(job.candidates, given, strict=True)
                }
            except Exception as error:
                pass_on(error)
                logger.warning("The resolver gave no usable answer (%s).", describe(error))
                self._failures = failures + 1
                if isinstance(error, ProviderDown):
                    self._failures = _MOST_FAILURES_IN_A_ROW
                    if payer:
                        usage.pause(payer, "resolver", error.retry_after)
        if payer:
            meter = usage.Meter(payer, "resolver")
            meter.count(counts, failed=bool(self._failures))
            meter.flush()
        return not self._failures

    def _resolve(self, batch: Sequence[tuple[int, Job]]) -> Any:
        jobs = [job for _, job in batch]
        if takes_batches(self._resolver):
            return self._resolver.resolve_many(jobs)
        return [self._resolver.resolve(*job) for job in jobs]


def _storable(answer: Answer) -> list[Interpretation]:
    """Empty for an answer that a write would refuse, so that it cannot cost the whole turn."""
    try:
        found = msgspec.json.decode(
            msgspec.json.encode(interpretations(answer)), type=list[Interpretation]
        )
        for claim in found:
            if claim.skip is None:
                fields.text("statement", claim.statement)
                fields.names("subjects", claim.subjects)
                fields.optional("topic", claim.topic)
                fields.names("search_words", claim.search_words)
    except (InvalidEntry, NeverRecordError, msgspec.ValidationError, TypeError):
        return []
    return found if len(found) <= MOST_CLAIMS_PER_SENTENCE else []
