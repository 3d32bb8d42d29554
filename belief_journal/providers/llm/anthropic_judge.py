"""A judge that asks one of Anthropic's models."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from belief_journal import conf
from belief_journal.core.entries import Entry, Verdict
from belief_journal.providers.llm import convention_book
from belief_journal.providers.llm.anthropic_transport import ProviderUnavailable, ask, object_schema

_TOKENS_PER_PAIR = 24
_TOKENS_TO_THINK = 2048  # A model's reasoning counts towards `max_tokens`.


_SCHEMA = object_schema(
    verdicts={
        "type": "array",
        "items": object_schema(
            pair={"type": "integer"},
            verdict={"type": "string", "enum": [verdict.value for verdict in Verdict]},
        ),
    }
)


class _Answer(msgspec.Struct):
    pair: int
    verdict: Verdict


class _Reply(msgspec.Struct):
    verdicts: list[_Answer]


class AnthropicJudge:
    """Judges any number of pairs in one call, under the convention book."""

    @property
    def name(self) -> str:
        return f"anthropic:{conf.settings().ANTHROPIC_MODEL}"

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> list[Verdict]:
        """Raises `ProviderUnavailable` unless the reply answers every pair exactly once."""
        if not pairs:
            return []
        distinct = dict.fromkeys(entry for pair in pairs for entry in pair)
        ids = {entry: f"c{number}" for number, entry in enumerate(distinct, 1)}
        data = {
            "claims": [{"id": label, **_describe(entry)} for entry, label in ids.items()],
            "pairs": [
                {"pair": number, "a": ids[a], "b": ids[b]} for number, (a, b) in enumerate(pairs, 1)
            ],
        }
        max_tokens = _TOKENS_TO_THINK + _TOKENS_PER_PAIR * len(pairs)
        reply = ask(convention_book.TEXT, data, _SCHEMA, max_tokens=max_tokens)
        answers: list[_Answer] = []
        with suppress(msgspec.ValidationError):  # Its message would quote the reply.
            answers = sorted(msgspec.convert(reply, _Reply).verdicts, key=lambda a: a.pair)
        if [answer.pair for answer in answers] != list(range(1, len(pairs) + 1)):
            raise ProviderUnavailable(
                f"Anthropic's reply did not give one verdict for each of {len(pairs)} pairs."
            )
        return [answer.verdict for answer in answers]


def _describe(entry: Entry) -> dict[str, Any]:
    """What the model needs of a claim. Its tags, metadata and verbatim text stay on the host."""
    fields = {
        "statement": entry.statement,
        "subjects": entry.subjects,
        "topic": entry.topic,
        "speaker": entry.speaker,
        "said_at": entry.captured_at.date().isoformat(),
        "valid_from": entry.valid_from.isoformat(timespec="seconds"),
        "seq": entry.seq,
    }
    return {name: value for name, value in fields.items() if value}
