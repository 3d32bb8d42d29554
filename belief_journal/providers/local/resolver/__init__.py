"""A resolver for English that needs no key, model or download."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.core.turns import Candidate, Interpretation, Turn
from belief_journal.language.sentences import sentence_spans
from belief_journal.language.text import normalize
from belief_journal.providers.local.resolver.antecedents import resolve_antecedents
from belief_journal.providers.local.resolver.filing import Filing, file
from belief_journal.providers.local.resolver.mentions import Said
from belief_journal.providers.local.resolver.participants import addressee, resolve_participants
from belief_journal.providers.local.resolver.selection import select
from belief_journal.providers.local.resolver.times import resolve_times
from belief_journal.providers.local.resolver.words import Rewrite

__all__ = ["LocalResolver"]

_SENTENCES_IN_REACH = 40
_LONGEST_SENTENCE = 1_500


class LocalResolver:
    """Resolves by rule what it can be sure of. For the rest it states an assumption, or asks."""

    instant = True

    def resolve(self, turn: Turn, candidates: Sequence[Candidate]) -> list[Interpretation | None]:
        listener = addressee(turn)
        history: list[Said] = []
        for earlier in turn.window:
            own = normalize(earlier.speaker or "") == normalize(turn.speaker or "")
            said = _sentences(earlier.text, earlier.speaker, listener if own else turn.speaker)
            history += said.values()
        current = _sentences(turn.text, turn.speaker, listener)
        return [
            _interpret(
                candidate,
                turn,
                [*history, *(said for end, said in current.items() if end <= candidate.start)],
            )
            for candidate in candidates
        ]


def _sentences(text: str, speaker: str | None, listener: str | None) -> dict[int, Said]:
    return {
        end: Said(text[start:end][:_LONGEST_SENTENCE], speaker, listener)
        for start, end in sentence_spans(text)
    }


def _interpret(candidate: Candidate, turn: Turn, earlier: list[Said]) -> Interpretation | None:
    if len(candidate.text) > _LONGEST_SENTENCE:
        return None  # A log or a table, not a sentence.
    listener = addressee(turn)
    sentence, skip = select(candidate.text, listener)
    rewrite = Rewrite(sentence)
    resolve_times(rewrite, turn.said_at)
    if skip == "small_talk" and any(reference.day for reference in rewrite.references):
        skip = None  # "The day after tomorrow" is an answer.
    resolve_participants(rewrite, turn)
    current = Said(sentence.text, turn.speaker, listener, sentence.start, sentence.end)
    resolve_antecedents(rewrite, current, earlier[-_SENTENCES_IN_REACH:])
    statement = rewrite.statement()
    references = tuple(sorted(rewrite.references, key=lambda reference: reference.start))
    filing = Filing(()) if skip else file(statement, references, turn)
    return Interpretation(statement=statement, skip=skip, references=references, **filing._asdict())
