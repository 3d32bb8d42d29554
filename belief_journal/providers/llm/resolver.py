"""A resolver that asks a language model about many turns at once, and checks all that it says."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from belief_journal.core.turns import (
    Answer,
    Candidate,
    Turn,
    WindowTurn,
    generate_candidates,
    interpretations,
)
from belief_journal.language.dates import find_dates
from belief_journal.providers import usage
from belief_journal.providers.llm import controls, extraction_prompt
from belief_journal.providers.llm.extraction_prompt import Reply, Result
from belief_journal.providers.llm.inventions import possible_days
from belief_journal.providers.llm.selection import checked
from belief_journal.providers.llm.transport import Transport
from belief_journal.providers.local.resolver import LocalResolver
from belief_journal.providers.resolver import Job

logger = logging.getLogger("belief_journal")

_SENTENCES_PER_CALL = 100
_TOKENS_PER_SENTENCE = 80
_CHARACTERS_AROUND = 2000


class ModelResolver:
    """Selects, splits and resolves up to `batch_size` sentences in one call."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.name = transport.name
        self.batch_size = transport.options.batch_size or _SENTENCES_PER_CALL

    def resolve(self, turn: Turn, candidates: Sequence[Candidate]) -> list[Answer]:
        return self.resolve_many([Job(turn, candidates)])[0]

    def resolve_many(self, jobs: Sequence[Job]) -> list[list[Answer]]:
        """None for a sentence whose result is missing or fails a check."""
        if not any(job.candidates for job in jobs):
            return [[] for _ in jobs]
        *results, control = self._ask([*jobs, _control(jobs[-1].turn)])
        local = [LocalResolver().resolve(*job) for job in jobs]
        passed = _passes(*control)
        usage.report(resolver_failed_controls=int(not passed))
        if not passed:
            logger.warning(
                "%s got the control message wrong, so the local rules read these messages. "
                "Score it with manage.py belief_evaluate.",
                self.name,
            )
            return local
        heard = [text for group in _grouped(jobs) for text in [_text_of(group)] * len(group)]
        return [
            [
                checked(result, candidate, job.turn, interpretations(by_rule), said)
                for result, candidate, by_rule in zip(own, job.candidates, ruled, strict=True)
            ]
            for job, own, ruled, said in zip(jobs, results, local, heard, strict=True)
        ]

    def _ask(self, jobs: Sequence[Job]) -> list[list[Result | None]]:
        """For each sentence, the one result that the reply has under its number."""
        sentences = [candidate.text for job in jobs for candidate in job.candidates]
        tokens = _TOKENS_PER_SENTENCE * len(sentences) + sum(map(len, sentences)) // 4
        data = {"conversations": _conversations(jobs)}
        reply = self._transport.ask(extraction_prompt.TEXT, data, Reply, tokens=tokens)
        times = Counter(result.sentence for result in reply.results)
        found = {result.sentence: result for result in reply.results if times[result.sentence] == 1}
        numbers = count(1)
        return [[found.get(next(numbers)) for _ in job.candidates] for job in jobs]


def _control(like: Turn) -> Job:
    text = f"{controls.FACT} {controls.PLEASANTRY}"
    turn = Turn(turn_id="", text=text, captured_at=like.captured_at, speaker=controls.SPEAKER)
    return Job(turn, generate_candidates("", text))


def _passes(fact: Result | None, pleasantry: Result | None) -> bool:
    if fact is None or pleasantry is None or fact.skip or pleasantry.claims:
        return False
    return any(controls.FACT_WORD in c.statement and c.until is None for c in fact.claims)


def _grouped(jobs: Sequence[Job]) -> list[list[tuple[Sequence[WindowTurn], Job]]]:
    """The conversations of a batch, with each turn after the part of its window that is new.

    A turn whose window holds the turn before it goes on from there, so nothing is sent twice.
    """
    groups: list[list[tuple[Sequence[WindowTurn], Job]]] = []
    previous = None
    for job in jobs:
        window = job.turn.window
        earlier = [(said.turn_id, said.speaker) for said in window]
        if previous and previous in earlier:
            window = window[earlier.index(previous) + 1 :]
        else:
            groups.append([])
        groups[-1].append((window, job))
        previous = (job.turn.turn_id, job.turn.speaker)
    return groups


def _text_of(group: Sequence[tuple[Sequence[WindowTurn], Job]]) -> str:
    return " ".join(text for new, job in group for text in (*(w.text for w in new), job.turn.text))


def _conversations(jobs: Sequence[Job]) -> list[list[dict[str, Any]]]:
    conversations: list[list[dict[str, Any]]] = []
    numbers = count(1)
    for group in _grouped(jobs):
        conversations.append([])
        for window, job in group:
            conversations[-1] += ({"speaker": said.speaker, "text": said.text} for said in window)
            conversations[-1].append(_message(job, numbers))
    return conversations


def _message(job: Job, numbers: Iterator[int]) -> dict[str, Any]:
    turn, candidates = job
    message: dict[str, Any] = {
        "speaker": turn.speaker,
        "said_at": f"{turn.said_at:%A} {turn.said_at.isoformat(timespec='minutes')}",
    }
    # The sentences alone would hide a quoted block, a list, or what was said around them.
    if candidates and " ".join(c.text for c in candidates) != turn.text.strip():
        start = max(0, candidates[0].start - _CHARACTERS_AROUND)
        message["text"] = turn.text[start : candidates[-1].end + _CHARACTERS_AROUND].strip()
    return message | {"sentences": [_sentence(next(numbers), c.text, turn) for c in candidates]}


def _sentence(number: int, text: str, turn: Turn) -> dict[str, Any]:
    dates = [
        {
            "surface": text[mention.start : mention.end],
            "days": sorted(map(str, possible_days(text, turn, mention.start, mention.end))),
        }
        for mention in find_dates(text, turn.said_at)
    ]
    return {"sentence": number, "text": text} | ({"dates": dates} if dates else {})
