"""Goes through a turn's sentences, and picks out the clauses that are worth keeping."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from belief_journal.core.turns import FORGET, TAKES_BACK, Reference, Turn, WindowTurn, is_agent
from belief_journal.language.lexicon import FIRST_PERSON
from belief_journal.language.naming import Terms, terms_of
from belief_journal.language.patterns import pattern
from belief_journal.language.sentences import sentence_spans
from belief_journal.language.text import normalize
from belief_journal.language.token import keys_of
from belief_journal.language.tokens import tokenize
from belief_journal.providers.local.resolver import completing, objects, worth
from belief_journal.providers.local.resolver.assertion import UNCLEAR, asides
from belief_journal.providers.local.resolver.corrections import corrected
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.facts import facts_in
from belief_journal.providers.local.resolver.forgetting import request_to_forget
from belief_journal.providers.local.resolver.participants import addressee, goes_by
from belief_journal.providers.local.resolver.splitting import Part, asks, split, with_comments
from belief_journal.providers.local.resolver.tidying import tidy

LONGEST_SENTENCE = 1_500
QUESTION = "question"

_TELLS_BY_ASKING = pattern(
    r"""(?:\w+,? )?(?:(?:can|could|will|would) you (?:please )?
    (?:remember|note|keep in mind|remind me|add|remove|forget|always|never)
    |did (?:you know|i (?:tell you|mention)))\b"""
)
_HAS_PARTS = re.compile(r"[,;:—–-]|\b(?:so|and|but) ")
_QUALIFIES = pattern(
    r"""(?:that|this)(?:'s| is| one's| one is)(?: just| only)? (?P<scope>
    (?:for|in|on|at) [^,;]{3,60}?)[.!]*$"""
)
_HEADING = re.compile(r"([^\n.!?]{3,80}):[ \t]*(?:\n[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+[^\n]*)+\Z")
_ADDRESS = re.compile(r"^(\w+), |, (\w+)(?=[.!]*$)")
_LONGEST_LIST = 2_000
_SENTENCES_LOOKED_BACK = 8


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
        self._addressee = addressee(turn)
        self._asides = asides(turn)
        self._spans = sentence_spans(turn.text)
        self._ends = {end: at for at, (_, end) in enumerate(self._spans)}
        self._said: list[Excerpt] = []
        """The clauses kept so far in this turn."""

    def select(self, start: int, end: int) -> Selection:
        text = self._turn.text[start:end]
        qualifies = _QUALIFIES.match(text) and start > self._spans[0][0]
        if qualifies or (text.endswith(":") and completing.leads_in(tidy(text[:-1]))):
            return Selection(skip="joined")
        selection, reasons = Selection(), list[str]()
        for clause, reason in self._clauses(text, start):
            origin = clause.words.origin() or (0, len(text))
            aside = self._aside(start + origin[0], start + origin[1])
            if reason == FORGET and not aside:
                selection.forgotten.append(clause)
            elif reason := (aside if aside != UNCLEAR else None) or reason:
                reasons.append(reason)
                selection.whole &= aside in (None, UNCLEAR)
            else:
                for fact in facts_in(self._qualified(clause.words, end)):
                    selection.kept.append(Kept(fact, aside is None, clause.references))
                    self._said.append(fact)
        if TAKES_BACK in reasons and self._said:
            reasons.remove(TAKES_BACK)  # It is about this turn, where `asides` deals with it.
        if not selection.kept:
            specific = (reason for reason in reasons if reason != worth.SMALL_TALK)
            selection.skip = next(specific, None) or worth.pleasantry(text)
        return selection

    def aside(self, start: int, end: int) -> str | None:
        """Why this part of the turn is not asserted, if it plainly is not."""
        return None if (reason := self._aside(start, end)) == UNCLEAR else reason

    def _aside(self, start: int, end: int) -> str | None:
        return next((a.reason for a in self._asides if a.start < end and start < a.end), None)

    def _clauses(self, text: str, start: int) -> Iterator[tuple[Kept, str | None]]:
        """Each clause of the sentence, made whole, with any reason not to keep it."""
        said = tidy(text)
        asked = text.rstrip("!\"”') ").endswith(("?", "？")) and not _TELLS_BY_ASKING.match(
            said.text
        )
        if asked and not _HAS_PARTS.search(said.text):
            yield Kept(said), QUESTION
            return
        parts = with_comments(split(said if asked else said.strip(" ?")))
        previous = None
        for part in parts:
            words = self._without_address(part.words)
            opens_a_question = asks(words.text) and not _TELLS_BY_ASKING.match(words.text)
            if request := request_to_forget(words):
                yield Kept(request[0]), request[1]
            elif opens_a_question or (asked and part is parts[-1]):
                yield Kept(words), QUESTION
            else:
                whole = self._whole(part._replace(words=words), previous, start, len(parts) == 1)
                clause = self._with_object(whole, text, follows_a_clause=bool(previous))
                yield clause, worth.unworthy(clause.words, self._listener())
                previous = clause.words

    def _listener(self) -> worth.Listener:
        return worth.Listener(
            is_an_agent=is_agent(self._addressee or "assistant")
            and not is_agent(self._turn.speaker),
            last_said=lambda: self._just_heard,
            told_of_a_taste=bool(self._said and self._said[-1].gist.stance),
        )

    def _whole(self, part: Part, previous: Excerpt | None, start: int, alone: bool) -> Excerpt:
        turn, words = self._turn, part.words
        at = start + (words.origin() or (0, 0))[0]
        if correction := corrected(words, turn.text[max(0, at - 30) : at + 20], self._earlier):
            return correction
        if alone and (heading := _HEADING.search(turn.text, max(0, start - _LONGEST_LIST), start)):
            words = completing.with_heading(words, tidy(heading[1].strip()).text)
        elif previous is None and turn.window and start == self._spans[0][0]:
            words = completing.as_answer(words, turn.window[-1].text)
        return completing.completed(part._replace(words=words), previous)

    def _without_address(self, words: Excerpt) -> Excerpt:
        """Drops the name from "Dana, I moved" and "I moved, Dana!"."""
        for match in _ADDRESS.finditer(words.text):
            if goes_by(self._addressee, match[1] or match[2]):
                return (words[: match.start()] + words[match.end() :]).strip(" !")
        return words

    def _qualified(self, clause: Excerpt, end: int) -> Excerpt:
        """ "The timeout is 5 seconds" takes in a next sentence such as "That's for the gateway"."""
        at = self._ends.get(end, len(self._spans)) + 1
        match = at < len(self._spans) and _QUALIFIES.match(self._turn.text, *self._spans[at])
        return clause.strip(" .!") + f" {match['scope']}" if match else clause

    def _with_object(self, said: Excerpt, sentence: str, *, follows_a_clause: bool) -> Kept:
        pronoun = objects.open_pronoun(said, follows_a_clause=follows_a_clause and bool(self._said))
        # An earlier turn that said several things leaves "it" open.
        latest = pronoun and (self._said[-1:] or self._said_before)
        if not pronoun or not latest or len(latest) > 1:
            return Kept(said)
        words, references = objects.with_thing(said, pronoun, latest[0], sentence)
        return Kept(words, references=references)

    def _earlier(self) -> Iterator[Excerpt]:
        yield from reversed(self._said[-_SENTENCES_LOOKED_BACK:])
        yield from self._said_before

    @cached_property
    def _said_before(self) -> list[Excerpt]:
        """The clauses of the last turn, or of the one before a reply, latest first."""
        turns = (w for w in reversed(self._turn.window[-2:]) if not is_agent(w.speaker))
        return next(filter(None, map(self._said_in, turns)), [])

    def _said_in(self, last: WindowTurn) -> list[Excerpt]:
        turn = self._turn
        text = last.text[-_SENTENCES_LOOKED_BACK * LONGEST_SENTENCE :]
        earlier = Selector(
            Turn(turn_id="", text=text, captured_at=turn.captured_at, speaker=last.speaker)
        )
        for start, end in earlier._spans[-_SENTENCES_LOOKED_BACK:]:
            if end - start <= LONGEST_SENTENCE:
                earlier.select(start, end)
        # Another person's "I" is not this speaker's.
        own = normalize(last.speaker or "") == normalize(turn.speaker or "")
        usable = (s for s in earlier._said if own or FIRST_PERSON.isdisjoint(keys_of(s.tokens)))
        return [replace(said, origins=(None,) * len(said.text)) for said in usable][::-1]

    @cached_property
    def _just_heard(self) -> Terms:
        heard = [w.text for w in self._turn.window[-1:] if is_agent(w.speaker)]
        return terms_of(tokenize(heard[0][:LONGEST_SENTENCE])) if heard else frozenset()
