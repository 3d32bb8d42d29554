"""Decides whether a clause is worth knowing later, or only belongs to the talk of the moment.

To lose a fact is worse than to keep a remark, so a name, a figure or a date goes a long way.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from belief_journal.language import lexicon
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.naming import WORKS, Terms, terms_of
from belief_journal.language.patterns import pattern
from belief_journal.language.token import Token, keys_of
from belief_journal.providers.local.resolver.excerpts import Excerpt

SMALL_TALK, REQUEST, REMARK, SUPPOSITION = "small_talk", "request", "remark", "supposition"

_data = meanings.load("talk")
_TALK = frozenset(meanings.items(_data["talk"])) | lexicon.PRAISE
_SAYS_LITTLE = _TALK.union(meanings.items(_data["common"]))
_OPINIONS = meanings.OPINIONS | lexicon.PRAISE
_ABOUT_THE_TALK = pattern("|".join(_data["about_the_talk"]))
_INSTRUCTION = pattern("|".join(_data["instructions"]))
_DEGREE = pattern(
    r"""(?<=\s)(?:really|just|actually|definitely|also|totally|so|very|pretty|quite|probably
    |honestly|particularly|especially|mainly|mostly|still|certainly|truly|literally|kinda|kind of
    |a bit|a little|more|absolutely|always|often|now)\s"""
)
_WISH = pattern(
    r"""(?:i |we )?(?:\w+ly )?(?:wish|dreamt|dreamed|had a dream)\b|one more [\w ]+ and\b|if\b
    |unless\b
    |(?:one|some) ?day\b
    |how i (?:\w+ )?(?:would|should|wish)|.*(?:\bwould|'d|\bcould)\b(?! (?:\w+ )?(?:prefer|like))
    (?:.* if\b| (?:kill|die|give anything)\b| love\b.*\b(?:one|some) ?day\b)"""
)
_HEDGE = pattern(
    r"""i (?:\w+ )?(?:think|thought|believe|guess|reckon|suppose|know|feel like|feel that)
    (?: that)? (?!about|of\b)(?=(?:\S+ ){2})"""
)
# A remark may let fall a sum that was paid, or a taste: "..., a topic I really dislike".
_TELLS_IN_PASSING = pattern(
    r"""[$€£] ?\d+\.\d\d|^(?=.*\b(?:i|me|my)\b).*[$€£] ?\d|\w i (?:\w+ly |just |also )*
    (?:love|like|enjoy|dislike|hate|adore|prefer)\b(?! (?:it|that|this|how|to|the way|you
    |your)\b)"""
)
_FOR_THIS_REPLY = pattern(
    r"""(?!i\b|we\b|my\b|our\b).*\b(?:for this one|this time
    |(?:this|the|your) (?:answer|reply|response))\W*$"""
)
_GREETINGS = word_set("hi hello hey yo bye goodbye hiya morning afternoon evening later soon see")
_THANKS = word_set("thanks thank thx ty cheers appreciate")
_POINTERS = word_set("it that this these those they there which them one")
_GENERAL = word_set(
    "a an some any many most every people nothing something no such what how each other"
)
_GENERALISES = word_set("can could would may might")
_SEEMS = word_set("seem sound look feel mean help depend show remind bring matter highlight")
_SAYS_IT_IS_OVER = word_set("finished sorted cancelled gone off")
_SHORT = 6
_LONGEST_PLAIN_FACT = 12


class Listener(NamedTuple):
    is_an_agent: bool
    """To an agent, people muse on the topic at hand. To each other, they tell of their lives."""
    last_said: Callable[[], Terms]
    told_of_a_taste: bool = False
    """The speaker's last clause gave a taste, which praise that follows only explains."""


def is_instruction(text: str) -> bool:
    """Whether it tells the listener how to act from now on."""
    return bool(_INSTRUCTION.search(text))


def pleasantry(text: str) -> str:
    """The reason to give for a sentence that is small talk."""
    said = set(re.findall(r"[a-z]+", text.lower()))
    return "thanks" if said & _THANKS else "greeting" if said & _GREETINGS else SMALL_TALK


def unworthy(said: Excerpt, listener: Listener) -> str | None:
    """Why the clause is not worth keeping, or None if it is."""
    if is_instruction(said.text):
        return None
    if _WISH.match(said.text):
        return SUPPOSITION
    weighed = _Weighing(said, listener)
    reason = weighed.reason()
    if reason in (SMALL_TALK, REMARK) and weighed.content and _TELLS_IN_PASSING.search(said.text):
        return None
    return reason


def _is_a_name(token: Token) -> bool:
    capital = token.capital and not token.first and token.word not in ("i", "ai")
    return not token.sort and (
        (capital and token.key not in _TALK) or token.key in meanings.FIRST_NAMES
    )


class _Weighing:
    def __init__(self, said: Excerpt, listener: Listener) -> None:
        self.said, self.listener = said, listener
        self.tokens, self.clause = said.tokens, said.clause
        self.keys = frozenset(keys_of(self.tokens))
        self.content = terms_of(self.tokens) - _SAYS_LITTLE
        self.named = any(map(_is_a_name, self.tokens))
        measures = [t for t in self.tokens if t.sort not in ("", "mark") and t.word != "1"]
        self.figures = bool(measures)
        self.exact = any(token.sort != "relative" for token in measures)
        """It has a figure or a date other than "today" and its like."""

    @property
    def specific(self) -> bool:
        return self.named or self.figures

    def reason(self) -> str | None:
        text, clause = self.said.text, self.clause
        if hedge := _HEDGE.match(text):
            inner = _Weighing(self.said[hedge.end() :], self.listener)
            opener = keys_of(inner.clause.subject[:1])
            return inner.reason() if {"i", "my", *meanings.FIRST_NAMES} & set(opener) else REMARK
        if text.lower().startswith("see you") or (
            _ABOUT_THE_TALK.match(_DEGREE.sub("", text)) and not self.exact
        ):
            return SMALL_TALK
        if _FOR_THIS_REPLY.match(text) or self._is_about_the_agent():
            return REQUEST
        if "=" in self.keys or not self._has_a_verb():
            return None if self._is_a_note() else SMALL_TALK
        if not clause.subject:
            return self._without_a_subject()
        if not (self.content or self.specific or self._tells_of_a_life()):
            return SMALL_TALK
        if clause.subject[0].word in lexicon.FIRST_PERSON or clause.subject[-1].word == "i":
            return self._of_the_speaker()
        return None if self._is_a_fact() else SMALL_TALK if len(self.tokens) <= _SHORT else REMARK

    def _is_about_the_agent(self) -> bool:
        """ "You" is beside the point in "I use Jira, in case you need it"."""
        near = keys_of([*self.clause.subject, *self.clause.rest[:3]])
        in_passing = (
            self.clause.subject and self.specific and lexicon.SECOND_PERSON.isdisjoint(near)
        )
        return (
            self.listener.is_an_agent and bool(self.keys & lexicon.SECOND_PERSON) and not in_passing
        )

    def _has_a_verb(self) -> bool:
        """The parser guesses at a verb that it does not know, and "just some errands" has none."""
        verb, first = self.clause.first_verb, self.tokens[0].word
        if verb is None or known_forms(verb.word) or verb.word in lexicon.AUXILIARIES:
            return bool(self.clause.verb)
        plain = len(self.tokens) < _SHORT and first not in lexicon.FUNCTION_WORDS - {"the"}
        personal = first in lexicon.SUBJECT_PRONOUNS | lexicon.POSSESSIVES
        return self.specific or personal or (plain and bool(self.clause.rest))

    def _is_a_note(self) -> bool:
        """Whether words with no verb still say something: "dentist Tuesday 3pm", "PORT=8080"."""
        first = self.tokens[0]
        if not self.content or first.word in lexicon.CONJUNCTIONS | {"like", "especially", "such"}:
            return False
        known = (
            first.key in meanings.KNOWN_WORDS
            or first.key in lexicon.FUNCTION_WORDS
            or known_forms(first.word)
        )
        may_be_a_name = (first.key in meanings.MATTERS and first.key not in meanings.IN_MATTER) or (
            first.capital and not known and len(self.content) > 1
        )
        names = (
            (self.named or may_be_a_name)
            and self.keys.isdisjoint(_OPINIONS | {"absolutely"})
            and len(self.tokens) > 1
        )
        # "Python at work"
        used_somewhere = first.key in meanings.KINDS and keys_of(self.tokens[1:2]) in (
            ("at",),
            ("for",),
        )
        ends = self.tokens[-1].key in _SAYS_IT_IS_OVER or keys_of(self.tokens[:2]) == ("no", "more")
        return bool(self.figures or "=" in self.keys or ends or names or used_somewhere)

    def _without_a_subject(self) -> str | None:
        verb = self.clause.first_verb
        commands = verb is not None and "base" in known_forms(verb.word)
        if not self.content - {self.clause.verb}:
            return SMALL_TALK
        sets_a_rule = self.clause.verb == "use" and not self.listener.is_an_agent
        return None if self.specific and (sets_a_rule or not commands) else REQUEST

    def _tells_of_a_life(self) -> bool:
        """Common words can still say something: "I work in the evening", "I got a job"."""
        subject, rest = self.clause.subject, self.clause.rest
        if subject[0].word not in lexicon.FIRST_PERSON or not rest:
            return False
        nouns = (t for t in (*subject, *rest) if t.plural or not known_forms(t.word) - {"base"})
        return self.clause.verb == "work" or bool(
            terms_of(nouns) - _TALK - {"love", "want", "need"}
        )

    def _of_the_speaker(self) -> str | None:
        said, clause = self.said.gist, self.clause
        if self.specific:
            return None
        points = _POINTERS.intersection(keys_of(said.rest[:2])) and len(clause.subject) == 1
        if points and not terms_of(said.rest) - _SAYS_LITTLE:
            return SMALL_TALK  # "I love that", "I'll try it"
        if said.stance or said.changed or said.kind == "task" or said.verb in ("rather", "want"):
            return None
        if clause.modal in ("would", "could"):
            return SUPPOSITION
        idles = clause.ongoing and {"just", "not"}.intersection(keys_of(self.tokens[2:3]))
        muses = clause.subject[0].word == "we" and clause.modal in _GENERALISES
        return SMALL_TALK if idles else REMARK if muses else None

    def _is_a_fact(self) -> bool:
        """Whether a clause about someone or something else is more than a remark on the topic."""
        clause, said, first = self.clause, self.said.gist, self.clause.subject[0]
        personal = bool(self.keys & lexicon.FIRST_PERSON)
        judges = clause.verb in _SEEMS | {"be"} and not _OPINIONS.isdisjoint(
            keys_of(clause.rest[:4])
        )
        judges = judges or keys_of(clause.rest[:2]) in (("more", "about"), ("all", "about"))
        muses = (
            judges
            or clause.verb in _SEEMS
            or clause.modal in _GENERALISES
            or (clause.verb == "make" and "me" in self.keys)
        )
        news = (
            said.ended is not None or said.changing is not None or said.done or bool(clause.change)
        )
        if first.word in lexicon.SECOND_PERSON:
            return not muses and (self.specific or len(self.tokens) <= _SHORT)
        if (self.exact and not clause.modal) or (
            news and self.named and not clause.modal and clause.verb == "be"
        ):
            return True
        praises = not self.keys.isdisjoint(_OPINIONS | {"so", "such"})
        if self.listener.told_of_a_taste and self.listener.is_an_agent and praises and not personal:
            return False
        tells = personal or clause.mood == "past" or self.named or first.word in ("it", "they")
        if tells and not self.listener.is_an_agent and len(self.content - _OPINIONS) > 1:
            return True
        if first.word in _POINTERS and len(clause.subject) == 1:
            acts = first.word == "they" or (first.word == "it" and clause.verb != "be")
            telling = (
                self.specific
                or news
                or "my" in self.keys
                or (acts and (personal or len(self.tokens) <= _SHORT))
            )
            return not muses and telling and (len(self.tokens) <= 8 or clause.mood == "past")
        of_someones_work = "'s" in keys_of(clause.subject) or first.word in lexicon.OWN
        if of_someones_work and (muses or not WORKS.isdisjoint(keys_of(clause.subject))):
            return said.changed and self.specific
        if (
            first.word in ("he", "she", "his", "her")
            or first.key in meanings.FIRST_NAMES | lexicon.RELATIONS
        ):
            return True
        if muses or self.tokens[0].word in _OPINIONS | {"same"} or "," in keys_of(self.tokens[:2]):
            return False
        if self.keys & {"my", "our"}:
            return True
        echoes = len(self.content) > 1 and 2 * len(self.content & self.listener.last_said()) > len(
            self.content
        )
        happened = said.kind == "event" and clause.verb != "be" and first.word not in _POINTERS
        particular = self.specific or news or happened or (personal and clause.negated)
        if echoes or (first.word in _GENERAL | _POINTERS and not particular):
            return False
        return personal or news or self.figures or len(self.tokens) <= _LONGEST_PLAIN_FACT
