"""A sentence as a row of words, and the changes to be made to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from belief_journal.core.turns import Reference, ReferenceKind, ResolutionStatus
from belief_journal.language.english import as_opening
from belief_journal.providers.local.resolver import lexicon

_TOKEN = regex.compile(
    r"(?P<stem>\w+(?:[-.@/:+]+\w+|['’](?!(?:s|m|re|ve|ll|d)\b)\w+)*)"
    r"(?:['’](?P<clitic>s|m|re|ve|ll|d)\b)?|[^\w\s]",
    regex.IGNORECASE,
)
_QUOTED = regex.compile(r'"[^"]*"|“[^“”]*”|```.*|`[^`]*`', regex.DOTALL)
_BARE_NOT = regex.compile(r"^(do|does|did|ca|wo|is|are|was|has|have|could|would|should)nt$")
_NOUN_ENDINGS = ("ing", "tion", "ness", "ment", "ity", "ship", "ed", "ful", "ous", "ies")
_KNOWN = (
    lexicon.FUNCTION_WORDS
    | lexicon.VERBS
    | lexicon.VERBS_S
    | lexicon.IRREGULAR_PAST
    | lexicon.SMALL_TALK
    | lexicon.COMMON_NOUNS
    | lexicon.RELATIONS
    | {"last", "next", "long", "new"}
)


@dataclass(frozen=True)
class Word:
    """A word or a mark. "She's" is the word "she" with the clitic "s"; `end` excludes it."""

    text: str = ""
    low: str = ""
    clitic: str = ""
    start: int = 0
    end: int = 0
    quoted: bool = False

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalnum()

    @property
    def full_end(self) -> int:
        return self.end + (len(self.clitic) + 1 if self.clitic else 0)


_NOTHING = Word()


class Sentence:
    """Indexing past either end gives an empty word, so that rules can look around freely."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        self.text = text
        self.start, self.end = start, len(text) if end is None else end
        quoted = {at for match in _QUOTED.finditer(text) for at in range(*match.span())}
        self.words = [
            Word(
                text=(written := match["stem"] or match[0]),
                low=_BARE_NOT.sub(r"\1n't", written.lower().replace("’", "'")),
                clitic=(match["clitic"] or "").lower(),
                start=match.start(),
                end=match.start() + len(written),
                quoted=match.start() in quoted,
            )
            for match in _TOKEN.finditer(text, self.start, self.end)
        ]

    def __getitem__(self, place: int) -> Word:
        return self.words[place] if 0 <= place < len(self.words) else _NOTHING

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def between(self, first: int, stop: int) -> str:
        """The text of the words from `first` up to `stop`."""
        return self.text[self[first].start : self[stop - 1].end]

    def past_adverbs(self, place: int) -> int:
        while lexicon.is_adverb(self[place].low) or self[place + 1].low == "longer":
            place += 1 + (self[place + 1].text == "," and self[place + 2].low == self[place].low)
        return place

    def is_verb(self, place: int) -> bool:
        """Whether the word can be the verb of a subject that comes before it."""
        word = self[place]
        if word.low in lexicon.AUXILIARIES:
            return True
        finite = word.low in lexicon.VERBS_S or lexicon.is_past(word.low)
        return finite and not word.text.istitle()

    def is_name(self, place: int) -> bool:
        word = self[place]
        if not word.text[:1].isupper() or word.low in lexicon.FUNCTION_WORDS - {"will", "may"}:
            return False
        verb = self[self.past_adverbs(place + 1)].low
        acts = verb in lexicon.VERBS_S or verb in ("is", "has", "was") or lexicon.is_past(verb)
        if word.low in lexicon.CALENDAR_WORDS or word.low == "will":
            return acts and word.low in ("april", "may", "june", "will", "jan")
        if place and self[place - 1].text not in ':"“-–—(!?.':
            return True
        # A capital that opens a sentence proves nothing, so the word must also act as a name does.
        personal = verb.removesuffix("s") in lexicon.LIKING | {"live", "work", "use", "own", "want"}
        derived = len(word.low) > 4 and word.low.endswith(_NOUN_ENDINGS)
        if word.low in _KNOWN or (derived and not (personal and verb.endswith("s"))):
            return False
        joined = self[place + 1 + (verb == "and")].text.istitle()
        singular = verb.endswith("s") or verb in lexicon.AUXILIARIES - {"are", "were", "have"}
        return acts or joined or singular or bool(word.clitic)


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

    def statement(self) -> str:
        """The sentence with its replacements. One that needs none comes back as it was."""
        text, position, pieces = self.sentence.text, self.sentence.start, []
        for start, (end, replacement) in sorted(self._edits.items()):
            if start >= position:
                pieces += [text[position:start], replacement]
                position = end
        rewritten = "".join([*pieces, text[position : self.sentence.end]])
        if rewritten == text:
            return text
        if self.sentence.start not in self._edits and self.sentence[0].text.islower():
            rewritten = rewritten[0].upper() + rewritten[1:]
        return as_opening(rewritten) + ("." if regex.search(r"[\w)]$", rewritten) else "")
