"""Goes through a turn's sentences, and picks out the clauses that are worth keeping."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from belief_journal.core.turns import (
    FORGET,
    TAKES_BACK,
    Reference,
    ReferenceKind,
    ResolutionStatus,
    Turn,
    is_agent,
)
from belief_journal.language import lexicon
from belief_journal.language.gist import gist
from belief_journal.language.naming import Terms, first_phrase, terms_of
from belief_journal.language.parties import party
from belief_journal.language.patterns import pattern
from belief_journal.language.sentences import sentence_spans
from belief_journal.language.text import normalize
from belief_journal.language.token import keys_of
from belief_journal.language.tokens import tokenize
from belief_journal.providers.local.resolver import completing, worth
from belief_journal.providers.local.resolver.assertion import UNCLEAR, asides
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.facts import facts_in
from belief_journal.providers.local.resolver.participants import addressee, goes_by
from belief_journal.providers.local.resolver.splitting import Part, asks, split, tidy

LONGEST_SENTENCE = 1_500
_FORGET = pattern(
    r"""(?:(?:please|just|actually|oh|god|can you|could you|you can|i want you to|i'd like you to),? )*
    (?:forget|(?:don't|do not) (?:remember|store|save|keep)|(?:delete|erase|remove|wipe|scrub|clear|drop)(?=.* (?:memory|info|information|record|i (?:said|told|mentioned))))\b
    (?! to\b| it\W*$)(?: about)?(?: (?:what|everything|anything|all|the \w+|that \w+(?= about| i\b)))?
    (?: (?:that )?i(?:'ve)? (?:ever |just )?(?:said|told you|mentioned))?(?: (?:about|that))? ?(?P<what>.*?)
    (?: (?:information|info|thing|stuff|details?))?(?: from (?:your )?(?:memory|records?))?(?:,? please)?[\s.!?]*"""
)
_OF_MEMORY = pattern(r"\b(?:i|my|me|we|our|memory|info|information|record)\b")
_JUST_SAID = pattern(r"\b(?:that|what i (?:just )?(?:said|told you))\W*(?:please\W*)?$")
_SLIP = pattern(r"\b(?:typo|oops|whoops|sorry|correction|wait|no)\b|\*")
_REMEMBER = pattern(
    r"(?:\w+,? )?(?:(?:can|could|will|would) you (?:please )?(?:remember|note|keep in mind|remind me|add|remove|forget|always|never)|did (?:you know|i (?:tell you|mention)))\b"
)
_QUALIFIES = pattern(
    r"(?:that|this)(?:'s| is| one's| one is)(?: just| only)? (?P<scope>(?:for|in|on|at) [^,;]{3,60}?)[.!]*$"
)
_OBJECT_PRONOUN = pattern(
    r"(?<= )(?:it|them|that(?= (?:off|from|one|anymore|today|yesterday|already)\b|\W*$))\b(?!')"
)
_COMMENTS = lexicon.word_set("it that they which this")


@dataclass(frozen=True)
class Kept:
    words: Excerpt
    stated: bool = True
    references: tuple[Reference, ...] = ()
    """For pronouns that were already replaced. Their offsets are into the sentence."""


@dataclass
class Selection:
    kept: list[Kept] = field(default_factory=list)
    skip: str | None = None
    """Why nothing was kept."""
    whole: bool = True
    """False if the sentence also holds words that must not be stored."""
    forgotten: list[Kept] = field(default_factory=list)
    """What the speaker asks to have forgotten."""


class Selector:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._listener = addressee(turn)
        self._asides = asides(turn)
        self._spans = sentence_spans(turn.text)
        self._said: list[Excerpt] = []
        """The clauses kept so far in this turn."""

    def select(self, start: int, end: int) -> Selection:
        text = self._turn.text[start:end]
        if _QUALIFIES.match(text) and start > self._spans[0][0]:
            return Selection(skip="joined")
        selection, reasons = Selection(), list[str]()
        for clause, reason, references in self._clauses(text, start):
            origin = clause.origin() or (0, len(text))
            aside = self._aside(start + origin[0], start + origin[1])
            if reason == FORGET and not aside:
                selection.forgotten.append(Kept(clause))
                continue
            if reason := (aside if aside != UNCLEAR else None) or reason:
                reasons.append(reason)
                selection.whole &= aside in (None, UNCLEAR)
                continue
            for fact in facts_in(self._qualified(clause, end)):
                selection.kept.append(Kept(fact, aside is None, references))
                self._said.append(fact)
        if TAKES_BACK in reasons and self._said:
            reasons.remove(TAKES_BACK)  # It is about this turn, where `asides` deals with it.
        if not selection.kept:
            specific = (r for r in reasons if r != worth.SMALL_TALK)
            selection.skip = next(specific, None) or worth.pleasantry(text)
        return selection

    def aside(self, start: int, end: int) -> str | None:
        """Why this part of the turn is not asserted, if it plainly is not."""
        return None if (reason := self._aside(start, end)) == UNCLEAR else reason

    def _aside(self, start: int, end: int) -> str | None:
        return next((a.reason for a in self._asides if a.start < end and start < a.end), None)

    def _clauses(
        self, text: str, start: int
    ) -> Iterator[tuple[Excerpt, str | None, tuple[Reference, ...]]]:
        said = tidy(text)
        asked = text.rstrip("!\"”') ").endswith(("?", "？")) and not _REMEMBER.match(said.text)
        if asked and not re.search(r"[,;:—–-]|\b(?:so|and|but) ", said.text):
            yield said, "question", ()
            return
        parts = self._with_comments(said, split(said.strip(" ?") if not asked else said))
        previous = None
        for at, part in enumerate(parts):
            words = self._without_address(part.words)
            if match := _FORGET.fullmatch(words.text):
                what = words.group(match, "what")
                if not what and _JUST_SAID.search(words.text):
                    yield words, TAKES_BACK, ()
                    continue
                # "Forget Paris, what about Rome?" only changes the subject.
                own = what and (_OF_MEMORY.search(words.text) or what.clause.subject)
                yield (what, FORGET, ()) if own else (words, worth.REQUEST, ())
                continue
            if (asks(words.text) and not _REMEMBER.match(words.text)) or (
                asked and at == len(parts) - 1
            ):
                yield words, "question", ()
                continue
            whole = self._whole(part._replace(words=words), previous, start, alone=len(parts) == 1)
            whole, references = self._with_object(
                whole, previous if self._said and previous else None, text
            )
            agent = self._listener is None or is_agent(self._listener)
            yield (
                whole,
                worth.unworthy(
                    whole,
                    to_an_agent=agent and not is_agent(self._turn.speaker),
                    just_heard=lambda: self._just_heard,
                ),
                references,
            )
            previous = whole

    def _whole(self, part: Part, previous: Excerpt | None, start: int, *, alone: bool) -> Excerpt:
        if (
            _SLIP.search(self._turn.text[max(0, start - 20) : start + 20])
            and part.words.tokens
            and all(t.sort for t in part.words.tokens)
        ):
            part = part._replace(words="I meant " + part.words)
        if completing.is_correction(part.words) and (
            corrected := completing.as_correction(
                part.words, [*reversed(self._said), *self._said_before]
            )
        ):
            return corrected
        if alone and (heading := self._heading(start)):
            part = part._replace(words=completing.with_heading(part.words, heading))
        elif previous is None and self._turn.window and start == self._spans[0][0]:
            part = part._replace(words=completing.as_answer(part.words, self._turn.window[-1].text))
        return completing.completed(part, previous)

    def _heading(self, start: int) -> str | None:
        """The line that leads into the list of which this sentence is an item."""
        before = self._turn.text[:start]
        found = re.search(
            r"([^\n.!?]{3,80}):[ \t]*(?:\n[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+[^\n]*)+\Z",
            before[-2_000:],
        )
        return tidy(found[1].strip()).text if found else None

    def _with_comments(self, said: Excerpt, parts: list[Part]) -> list[Part]:
        """An event never ends, so it keeps what is said of it: "I saw Dune and I loved it"."""
        joined: list[Part] = []
        for part in parts:
            if joined and part.link != "but" and (words := [t.word for t in part.words.tokens]):
                leans = words[0] in _COMMENTS or (len(words) <= 6 and words[-1] in ("it", "them"))
                before = joined[-1].words
                if (
                    leans
                    and not asks(part.words.text)
                    and (found := gist(before.clause, before.tokens))
                ):
                    own = gist(part.words.clause, part.words.tokens)
                    plain = not (
                        found.acquires or found.changed or found.done or own.changed or own.done
                    )
                    if found.kind == "event" and plain and before.clause.subject:
                        gap = (
                            "; " if part.link not in ("and", "so", "because") else f" {part.link} "
                        )
                        joined[-1] = joined[-1]._replace(words=before + gap + part.words)
                        continue
            joined.append(part)
        return joined

    def _without_address(self, words: Excerpt) -> Excerpt:
        """Drops the name from "Dana, I moved" and "I moved, Dana!"."""
        for match in re.finditer(r"^(\w+), |, (\w+)(?=[.!]*$)", words.text):
            if goes_by(self._listener, match[1] or match[2]):
                return (words[: match.start()] + words[match.end() :]).strip(" !")
        return words

    def _qualified(self, clause: Excerpt, end: int) -> Excerpt:
        """ "The timeout is 5 seconds" takes in a next sentence such as "That's for the gateway"."""
        following = next((self._turn.text[a:b] for a, b in self._spans if a >= end), "")
        match = _QUALIFIES.match(following)
        return clause.strip(" .!") + f" {match['scope']}" if match else clause

    def _with_object(
        self, clause: Excerpt, previous: Excerpt | None, sentence: str
    ) -> tuple[Excerpt, tuple[Reference, ...]]:
        """Gives "I sold it" and "now I love it" the thing that was just spoken of."""
        match = _OBJECT_PRONOUN.search(clause.text)
        if match is None or not (span := clause.origin(*match.span())):
            return clause, ()
        found = gist(clause.clause, clause.tokens)
        if (
            terms_of(t for t in found.rest if t.end <= match.start())
            or not (found.changed or found.done or (found.stance and previous))
            or (found.stance and keys_of(found.subject[:1]) not in (("i",), ("we",)))
        ):
            return clause, ()
        latest = self._said[-1:] or (self._said_before if len(self._said_before) == 1 else [])
        if not latest or not (thing := _thing_in(latest[0])):
            return clause, ()
        reference = Reference(
            kind=ReferenceKind.pronoun,
            surface=sentence[slice(*span)],
            start=span[0],
            end=span[1],
            status=ResolutionStatus.assumed,
            resolved_text=thing,
            assumption=f"assumed {match[0]!r} refers to what was last spoken of, {thing}",
        )
        return clause[: match.start()] + thing + clause[match.end() :], (reference,)

    @cached_property
    def _said_before(self) -> list[Excerpt]:
        """The clauses of the speaker's last turn, latest first."""
        own = normalize(self._turn.speaker or "")
        last = next(
            (w.text for w in reversed(self._turn.window) if normalize(w.speaker or "") == own), ""
        )
        earlier = Selector(
            Turn(
                turn_id="",
                text=last,
                captured_at=self._turn.captured_at,
                speaker=self._turn.speaker,
            )
        )
        for start, end in sentence_spans(last)[-8:]:
            if end - start <= LONGEST_SENTENCE:
                earlier.select(start, end)
        return [replace(said, origins=(None,) * len(said.text)) for said in reversed(earlier._said)]

    @cached_property
    def _just_heard(self) -> Terms:
        heard = [w.text for w in self._turn.window[-1:] if is_agent(w.speaker)]
        return terms_of(tokenize(heard[0][:LONGEST_SENTENCE])) if heard else frozenset()


def _thing_in(clause: Excerpt) -> str | None:
    found = gist(clause.clause, clause.tokens)
    personal = keys_of(found.subject[:1]) in (("i",), ("we",)) or (
        party(found) and terms_of(found.rest) and found.verb != "be"
    )
    tokens = [t for t in first_phrase(found.rest if personal else found.subject) if t.end]
    while tokens and tokens[0].word in lexicon.PREPOSITIONS | {"over"}:
        del tokens[0]
    while tokens and not terms_of(tokens[-1:]):
        del tokens[-1]
    return clause.text[tokens[0].start : tokens[-1].end] if tokens else None
