"""A judge that asks a language model, and believes it only if it gets the control pairs right."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from random import Random
from typing import Annotated, Any

from msgspec import Struct

from belief_journal.core.entries import Entry, Verdict
from belief_journal.providers import usage
from belief_journal.providers.errors import ProviderUnavailable
from belief_journal.providers.llm import controls, convention_book
from belief_journal.providers.llm.controls import Control
from belief_journal.providers.llm.schemas import one_of
from belief_journal.providers.llm.transport import Transport
from belief_journal.providers.llm.unrelated import are_unrelated
from belief_journal.providers.local.judge import LocalJudge

Pair = tuple[Entry, Entry]

_PAIRS_PER_CALL = 96
_TOKENS_PER_PAIR = 24
_RIVALS = {Verdict.conflict, Verdict.update}


class _Answer(Struct):
    pair: int
    verdict: Annotated[str, one_of(Verdict)]


class _Reply(Struct):
    verdicts: list[_Answer]


class ModelJudge:
    """Judges under the convention book, `batch_size` pairs to a call."""

    def __init__(self, transport: Transport) -> None:
        self._transport, self._local = transport, LocalJudge()
        self.name = transport.name
        self.batch_size = transport.options.batch_size or _PAIRS_PER_CALL
        self.related = self._local.related

    def rules_out(self, a: Entry, b: Entry) -> bool:
        return are_unrelated(a, b, self._local)

    def compare(self, pairs: Sequence[Pair]) -> list[Verdict]:
        """Raises `ProviderUnavailable` unless every pair is answered, and every control rightly."""
        parts = (pairs[at : at + self.batch_size] for at in range(0, len(pairs), self.batch_size))
        verdicts = [verdict for part in parts for verdict in self._with_controls(part)]
        return list(map(self._checked, pairs, verdicts))

    def _checked(self, pair: Pair, verdict: Verdict) -> Verdict:
        """Where the model sees a restatement and the local rules a rival, neither is believed."""
        if verdict is not Verdict.same and verdict not in _RIVALS:
            return verdict
        both = {verdict, *self._local.compare([pair])}
        return Verdict.unsure if Verdict.same in both and both & _RIVALS else verdict

    def _with_controls(self, pairs: Sequence[Pair]) -> list[Verdict]:
        # The same pairs make the same request, so that a failure can be reproduced.
        chance = Random("\0".join(entry.statement for pair in pairs for entry in pair))
        mixed: list[tuple[Pair, Control | None]] = [(pair, None) for pair in pairs]
        for control in controls.pairs_for(chance):
            disguised = _as_claims(control, like=chance.choice(pairs))
            mixed.insert(chance.randint(0, len(mixed)), (disguised, control))
        answers = list(zip(mixed, self._ask([pair for pair, _ in mixed]), strict=True))
        wrong = sum(verdict not in known.right for (_, known), verdict in answers if known)
        usage.report(judge_failed_controls=int(wrong > 0))
        if wrong:
            raise ProviderUnavailable(
                f"{self.name} got {wrong} of {len(controls.PAIRS)} control pairs wrong, so none of "
                "its verdicts was used. Score it with manage.py belief_evaluate."
            )
        return [verdict for (_, known), verdict in answers if not known]

    def _ask(self, pairs: Sequence[Pair]) -> list[Verdict]:
        distinct = {entry.id: entry for pair in pairs for entry in pair}
        labels = {entry_id: f"c{number}" for number, entry_id in enumerate(distinct, 1)}
        data = {
            "claims": [{"id": labels[key], **_describe(entry)} for key, entry in distinct.items()],
            "pairs": [
                {"pair": number, "a": labels[a.id], "b": labels[b.id]}
                for number, (a, b) in enumerate(pairs, 1)
            ],
        }
        tokens = _TOKENS_PER_PAIR * len(pairs)
        reply = self._transport.ask(convention_book.TEXT, data, _Reply, tokens=tokens)
        answers = sorted((a.pair, a.verdict.strip().lower()) for a in reply.verdicts)
        numbers = [number for number, word in answers if word in Verdict.__members__]
        if len(answers) != len(pairs) or numbers != list(range(1, len(pairs) + 1)):
            raise ProviderUnavailable(
                f"The reply of {self.name} did not give one verdict for each of {len(pairs)} pairs."
            )
        return [Verdict(word) for _, word in answers]


def _as_claims(control: Control, like: Pair) -> Pair:
    """The control with the dates and the order of a real pair, so that it does not stand out."""
    model = min(like, key=lambda entry: entry.seq)
    earlier, later = (
        Entry(
            id=f"control:{statement}",
            seq=model.seq + days,
            kind=model.kind,
            recorded_at=model.recorded_at,
            captured_at=model.captured_at + timedelta(days=days - 1),
            valid_from=model.captured_at + timedelta(days=days - 1),
            statement=statement,
            subjects=(control.subject,),
        )
        for days, statement in enumerate((control.earlier, control.later))
    )
    return (earlier, later) if like[0] is model else (later, earlier)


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
