"""The gist of a clause: what it names, and whether it says that something changed or ended.

Frames are exact, and so find only rivals that are worded alike. A gist keeps less, and lets an
ending be matched with what it ends however loosely either was said.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from belief_journal.language import lexicon, naming
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.measures import Measure, measures_of
from belief_journal.language.naming import Match, Terms, first_phrase, names_in, terms_of
from belief_journal.language.token import Token, keys_of

Kind = Literal["state", "event", "task", "guess"]

USER = frozenset({"user"})
GROUP = frozenset({"we"})
TAKE_OVER = "take over"

_PEOPLE = (lexicon.RELATIONS | meanings.PEOPLE | meanings.FIRST_NAMES | lexicon.TITLES) - USER
_WHAT_PEOPLE_DO = lexicon.LIKING | word_set(
    """live work drive have own use take play speak study teach go need want sell quit leave join
    manage lead smoke"""
)
# To be in a place is to live there, and to be at or with a firm is to work there.
_MATTERS_OF_A_LINK = {"in": {"home"}, "at": {"job", "school"}, "with": {"job"}}


@dataclass(frozen=True)
class Gist:
    subject: Sequence[Token] = ()
    verb: str = ""
    """The verb that says what happens: "renew" for "needs to renew" and "finished renewing"."""
    rest: Sequence[Token] = ()
    terms: Terms = frozenset()
    kind: Kind = "state"
    negated: bool = False
    ongoing: bool = False
    also: bool = False
    """It says that it adds to what holds."""
    changed: bool = False
    """It says that things are different now."""
    stance: int = 0
    """1 if its object is now liked, and -1 if it is not."""
    acquires: bool = False
    """It is an event that begins a state, as "adopted a dog" does."""
    done: bool = False
    """It says that something was finished."""
    ended: Sequence[Token] | None = None
    """What it says is no longer so. With `ends_verb`, only that verb's bond to it has ended."""
    ends_verb: bool = False
    changing: Sequence[Token] | None = None
    """What it says has a new `value`. Empty if it does not say what."""
    value: Sequence[Token] = ()

    @cached_property
    def tokens(self) -> list[Token]:
        return [*self.subject, *self.rest]

    @cached_property
    def measures(self) -> list[Measure]:
        return measures_of(self.tokens)

    @cached_property
    def names(self) -> Terms:
        """Those after the verb."""
        return names_in(self.rest)

    @cached_property
    def head(self) -> str:
        """The noun of its object."""
        return naming.head_of(self.rest)

    @property
    def link(self) -> str:
        """The preposition after the verb, if there is one."""
        return self.rest[0].word if self.rest and self.rest[0].word in lexicon.PREPOSITIONS else ""

    @property
    def is_news(self) -> bool:
        """Whether it says that something has happened or is different now."""
        return not self.negated and (
            self.kind == "event" or (self.changed and self.kind == "state")
        )

    @cached_property
    def party(self) -> Terms:
        """The words for the person whom it is about. Empty for a thing of nobody's."""
        subject, keys = self.subject, keys_of(self.subject)
        owner = subject[: keys.index("'s")] if "'s" in keys else subject
        owned = subject[len(owner) :]
        is_a_person = keys and (keys[-1] in _PEOPLE or subject[-1].capital or keys.count("'s") > 1)
        if is_a_person and not _PEOPLE.isdisjoint(keys_of(owned)):
            # "The user's son Caleb", and "the user's son is Caleb".
            gives_a_name = self.verb == "be" and len(self.rest) <= 2 and not self.link
            return terms_of(owned) | (self.names if gives_a_name else frozenset())
        own = set(keys_of(owner))
        if own & (USER | GROUP):
            return USER if own & USER else GROUP
        may_be_a_name = 0 < len(owner) <= 2 and owner[0].word not in lexicon.DETERMINERS
        acts = self.verb in _WHAT_PEOPLE_DO or self.stance or self.kind == "task" or owned
        named = own & _PEOPLE or (may_be_a_name and owner[0].capital and acts)
        return terms_of(owner) if named else frozenset()

    @cached_property
    def matters(self) -> Terms:
        """The matters, such as home and job, that its verb and main nouns belong to."""
        main = [*self.subject, *first_phrase(self.value or self.rest), *(self.changing or ())]
        words = set((terms_of(main) | self.names) - self.party)
        words |= {self.verb, *(token.word for token in main if token.plural)}
        if self.verb == "work" and self.link not in ("at", "for"):
            words = words - {"work"} | ({"gym"} if self.link == "out" else set())
        if self.party and not measures_of(self.rest[1:2]):
            if self.verb == "be" and names_in(self.rest[1:3]):
                words |= _MATTERS_OF_A_LINK.get(self.link, set())
            elif self.verb in ("move", "settle") and self.link:
                words.add("home")
            elif self.verb in ("join", "start", "transfer") and (self.names or self.link == "to"):
                words |= {"job", "title"} if self.verb == "transfer" else {"job"}
        return naming.matters_of(words)

    def is_named_by(self, words: Sequence[Token]) -> Match:
        return naming.match(words, self.subject, self.verb, self.rest)
