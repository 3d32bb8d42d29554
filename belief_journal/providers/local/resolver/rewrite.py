"""The changes to be made to a clause, and the references that account for them."""

from __future__ import annotations

import re

from belief_journal.core.turns import Reference, ReferenceKind, ResolutionStatus
from belief_journal.language import lexicon
from belief_journal.language.words import Sentence

_OWNING = lexicon.POSSESSIVES | lexicon.word_set("mine yours hers ours theirs")


class Rewrite:
    """Collects replacements in a sentence, and the references that account for them."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.references: list[Reference] = []
        self._edits: dict[int, tuple[int, str]] = {}

    def replace(self, start: int, end: int, text: str) -> None:
        self._edits.setdefault(start, (end, text))

    def refer(
        self,
        kind: ReferenceKind,
        span: tuple[int, int],
        meaning: str | None = None,
        assumption: str | None = None,
    ) -> None:
        """Records what some words mean: firmly, on an assumption, or (for None) not at all."""
        status = ResolutionStatus.assumed if assumption else ResolutionStatus.resolved
        self.references.append(
            Reference(
                kind=kind,
                surface=self.sentence.text[span[0] : span[1]],
                start=span[0],
                end=span[1],
                status=status if meaning else ResolutionStatus.indeterminate,
                resolved_text=meaning,
                assumption=assumption if meaning else None,
            )
        )

    def ask(
        self, kind: ReferenceKind, span: tuple[int, int], opening: str, among: list[str]
    ) -> None:
        """Records that the words could mean any of several things."""
        self.references.append(
            Reference(
                kind=kind,
                surface=self.sentence.text[span[0] : span[1]],
                start=span[0],
                end=span[1],
                status=ResolutionStatus.evidence_gap,
                candidates=tuple(among),
                question=f"{opening}: {', '.join(among[:-1])} or {among[-1]}?",
            )
        )

    def text(self) -> str:
        """The clause with its replacements."""
        text, position, pieces = self.sentence.text, 0, []
        for start, (end, replacement) in sorted(self._edits.items()):
            if start >= position:
                pieces += [text[position:start], replacement]
                position = end
        return "".join([*pieces, text[position:]])


def in_place_of(surface: str, name: str, following: str) -> str:
    """The name, in the form that can replace a pronoun or phrase that `following` comes after."""
    pronoun = surface.lower()
    if pronoun == "her":
        noun = re.match(r" +(\w+)", following.lower())
        owns = noun is not None and noun[1] not in lexicon.FUNCTION_WORDS - {"own"}
    else:
        owns = pronoun in _OWNING
    return f"{name}'s" if owns else name


def as_opening(text: str) -> str:
    """The text, fit to open a sentence. A name keeps its own case."""
    return text.capitalize()[0] + text[1:] if text.startswith(("the ", "a ", "an ")) else text
