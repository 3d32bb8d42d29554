"""Turns the clauses that are worth keeping into claims that stand alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from belief_journal.core.turns import (
    FORGET,
    TAKES_BACK,
    Answer,
    Candidate,
    Interpretation,
    Reference,
    Turn,
)
from belief_journal.language.identification import is_english
from belief_journal.language.sentences import sentence_spans
from belief_journal.language.text import normalize
from belief_journal.language.words import Sentence
from belief_journal.providers.local.resolver import lasting, times
from belief_journal.providers.local.resolver.antecedents import resolve_antecedents
from belief_journal.providers.local.resolver.assertion import takes_back_the_last_turn
from belief_journal.providers.local.resolver.excerpts import Excerpt, Span
from belief_journal.providers.local.resolver.filing import Filing, file
from belief_journal.providers.local.resolver.mentions import Said
from belief_journal.providers.local.resolver.participants import addressee, resolve_participants
from belief_journal.providers.local.resolver.rewrite import Rewrite, as_opening
from belief_journal.providers.local.resolver.selecting import LONGEST_SENTENCE, Kept, Selector
from belief_journal.providers.local.resolver.tidying import tidy, without_lead_in

_SENTENCES_IN_REACH = 40


class Interpreter:
    """Interprets the sentences of one turn, in order."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._listener = addressee(turn)
        self._selector = Selector(turn)

    def interpret(self, candidate: Candidate) -> Answer:
        text = candidate.text
        if len(text) > LONGEST_SENTENCE:
            reason = self._selector.aside(candidate.start, candidate.end)
            return Interpretation(statement=text, skip=reason) if reason else None
        sentence = Sentence(text)
        if not any(word.is_word for word in sentence):
            return Interpretation(statement=text, skip="no_words")
        if not candidate.start and takes_back_the_last_turn(text) and self._turn.window:
            rest = self._claims(candidate)
            return [
                Interpretation(statement=text, skip=TAKES_BACK),
                *(r for r in rest if not r.skip),
            ]
        found = self._claims(candidate) if is_english(sentence) else [self._as_said(candidate)]
        return found[0] if len(found) == 1 else found

    def _as_said(self, candidate: Candidate) -> Interpretation:
        """A sentence in another language."""
        text, speaker = candidate.text, self._turn.speaker
        skip = "question" if text.rstrip("! ").endswith(("?", "？", "؟")) else None
        skip = self._selector.aside(candidate.start, candidate.end) or skip
        return Interpretation(
            statement=text, skip=skip, subjects=(normalize(speaker),) if speaker else ()
        )

    def _claims(self, candidate: Candidate) -> list[Interpretation]:
        selection = self._selector.select(candidate.start, candidate.end)
        if not (selection.kept or selection.forgotten):
            # Its dates are still read, for a caller who resolves without storing.
            rewrite = Rewrite(Sentence(candidate.text))
            times.resolve_times(rewrite, self._turn.said_at)
            return [
                Interpretation(
                    statement=rewrite.text(),
                    skip=selection.skip,
                    references=tuple(rewrite.references),
                )
            ]
        earlier = [
            *self._window,
            *self._sentences(self._turn.text[: candidate.start], self._turn.speaker),
        ]
        named = (self._claim(what, candidate.text, earlier) for what in selection.forgotten)
        claims = [replace(request, skip=FORGET) for request in named]
        alone = len(selection.kept) == 1 and selection.whole and not selection.forgotten
        opening = selection.kept and selection.kept[0].words.origin()
        if opening and (skipped := candidate.text[: opening[0]]).count(" ") > 2:
            # "That reminds me of Joyce; I dislike his style"
            earlier.append(Said(skipped, self._turn.speaker, self._listener))
        for kept, span in self._with_own_words(selection.kept, candidate.text):
            claim = self._claim(kept, candidate.text, earlier[-_SENTENCES_IN_REACH:])
            claims.append(claim if alone else replace(claim, span=span))
            earlier.append(Said(kept.words.text, self._turn.speaker, self._listener))
        return claims

    def _with_own_words(
        self, clauses: list[Kept], sentence: str
    ) -> Iterator[tuple[Kept, Span | None]]:
        """Each clause, and what it leads to, with the words that no earlier clause has used."""
        used: set[Span | None] = {None}
        for kept in clauses:
            own = sorted(filter(None, set(kept.words.origins) - used))
            used.update(kept.words.origins)
            span = (own[0][0], own[-1][1]) if own else kept.words.origin()
            if span and kept is clauses[0] and not without_lead_in(tidy(sentence[: span[0]]) + " "):
                span = (0, span[1])
            yield kept, span
            if outcome := lasting.outcome(kept.words, self._turn):
                yield Kept(outcome[0], kept.stated), span

    def _claim(self, kept: Kept, sentence: str, earlier: list[Said]) -> Interpretation:
        turn, rewrite = self._turn, Rewrite(Sentence(kept.words.text))
        times.resolve_times(rewrite, turn.said_at)
        resolve_participants(rewrite, turn, lasting=kept.words.clause.mood != "past")
        resolve_antecedents(rewrite, Said(kept.words.text, turn.speaker, self._listener), earlier)
        references = [*kept.references, *_in_the_sentence(rewrite.references, kept.words, sentence)]
        statement = _as_a_sentence(rewrite.text(), sentence)
        filing = file(statement, references, turn) if statement else Filing(())
        return Interpretation(
            statement=statement,
            references=tuple(sorted(references, key=lambda reference: reference.start)),
            stated=kept.stated,
            valid_to=lasting.end_of(kept.words, turn),
            **filing._asdict(),
        )

    @cached_property
    def _window(self) -> list[Said]:
        return [
            said for turn in self._turn.window for said in self._sentences(turn.text, turn.speaker)
        ]

    def _sentences(self, text: str, speaker: str | None) -> list[Said]:
        own = normalize(speaker or "") == normalize(self._turn.speaker or "")
        listener = self._listener if own else self._turn.speaker
        spans = sentence_spans(text[-20 * LONGEST_SENTENCE :])[-_SENTENCES_IN_REACH:]
        text = text[-20 * LONGEST_SENTENCE :]
        return [Said(text[start:end][:LONGEST_SENTENCE], speaker, listener) for start, end in spans]


def _in_the_sentence(
    references: list[Reference], clause: Excerpt, sentence: str
) -> Iterator[Reference]:
    """The references whose words the speaker said, with their offsets into the whole sentence."""
    for reference in references:
        if span := clause.origin(reference.start, reference.end):
            yield replace(reference, surface=sentence[slice(*span)], start=span[0], end=span[1])


def _as_a_sentence(rewritten: str, said: str) -> str:
    """A sentence that needed no change stays exactly as it was said."""
    if rewritten == said:
        return said
    opener = re.match(r"[a-z]+\b(?![_./=@-]\w)", rewritten)
    rewritten = rewritten[0].upper() + rewritten[1:] if opener else rewritten
    return as_opening(rewritten) + (
        "." if re.search(r"[\w)]$", rewritten) and not re.search(r"\S+[/=@]\S+$", rewritten) else ""
    )
