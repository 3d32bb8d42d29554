"""Signs that a fact has changed, in news whose verb says nothing sure. They only raise a doubt."""

from __future__ import annotations

from itertools import pairwise

from belief_journal.language.endings.answers import another_product, another_version, answer_alike
from belief_journal.language.gist import GROUP, USER, Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.measures import MONEY, amounts, differ, measures_of
from belief_journal.language.naming import Terms, head_of, in_other_scopes, of_one_kind, terms_of
from belief_journal.language.quantities import PERIODS
from belief_journal.language.token import keys_of

_ENDING_WORDS = meanings.listed("ending_words")
_EVERYDAY = meanings.listed("everyday")
_COMMON_UNITS = PERIODS | MONEY | {"", "money", "minute", "second"}
_STATES_A_SETTING = word_set("be run use listen cost")
_ALTERS = {"raise": "pay", "promotion": "title", "promote": "title"}
_ONE_AT_A_TIME = word_set("home job car phone")


def may_have_changed(old: Gist, new: Gist) -> bool:
    if new.negated or new.also or new.kind == "task":
        return False
    in_news = (_another_figure, _another_date, _another_of_a_kind, _a_word_of_ending)
    return any(s(old, new) for s in (*in_news, answer_alike, another_version, another_product))


def _shared(old: Gist, new: Gist) -> Terms:
    """The terms that they have in common, besides whom they are about and units."""
    ours, theirs = (said.terms | _as_noun(said.verb) for said in (old, new))
    return (ours & theirs) - old.party - new.party - _COMMON_UNITS


def _as_noun(verb: str) -> Terms:
    """ "Remortgaged" is about the mortgage."""
    return (
        frozenset({verb[2:], verb[2:] + "e"})
        if verb.startswith("re") and len(verb) > 6
        else frozenset()
    )


def _another_figure(old: Gist, new: Gist) -> bool:
    """ "Rebalanced to 60% shares", or "prod is on Postgres 16" after "prod is on Postgres 14"."""
    ours, theirs = amounts(old.measures), amounts(new.measures)
    if (
        old.kind == "task"
        or not differ(ours, theirs)
        or in_other_scopes(old.rest, new.rest, ("for", "on"))
    ):
        return False
    shared = _shared(old, new)
    if new.is_news:
        units = {measure.unit for measure in ours} & {measure.unit for measure in theirs}
        rates = all(any(measure.sort == "rate" for measure in side) for side in (ours, theirs))
        telling = shared or units - _COMMON_UNITS or (rates and units - {"", "money"})
        return bool(telling) and (new.changed or new.verb not in _EVERYDAY)
    # With no word of change, only a thing's own setting is doubted, and only if all else is alike.
    alike = new.terms - _COMMON_UNITS <= old.terms or (
        old.terms - _COMMON_UNITS <= new.terms - {"final"} and "final" in new.terms
    )
    is_a_setting = {old.verb, new.verb} <= _STATES_A_SETTING | {"", "raise"} and not differ(
        *(amounts(measures_of(s.subject)) for s in (old, new))
    )
    return (
        bool(shared)
        and alike
        and is_a_setting
        and (not new.subject or bool(terms_of(new.subject) & old.terms))
    )


def _another_date(old: Gist, new: Gist) -> bool:
    """ "Rebooked Delhi for 6 December", after "the flight to Delhi leaves on 3 December"."""
    dates = [
        [measure for measure in said.measures if measure.sort in ("date", "clock", "weekdays")]
        for said in (old, new)
    ]
    moves = (
        new.changed
        or new.verb.startswith("re")
        or any(a.key in ("to", "for") and b.sort for a, b in pairwise(new.rest))
    )
    scheduled = old.kind != "event" or old.acquires
    return (
        new.is_news
        and bool(moves and scheduled and _shared(old, new))
        and differ(*dates)
        and old.kind != "task"
    )


def _another_of_a_kind(old: Gist, new: Gist) -> bool:
    """ "Dyed their hair black" after "is blond", or "got a place in Lima" after "lives in Oslo"."""
    if old.kind == "task" or not (new.is_news or _settles_in(new)):
        return False
    fresh, stale = new.terms - old.terms, old.terms - new.terms
    if new.verb in ("get", "promote") and _ALTERS.get(new.head or new.verb) in old.matters:
        return True
    if _shared(old, new) and of_one_kind(fresh, stale) and new.verb not in _EVERYDAY:
        return True
    rival_names = new.names - old.terms and old.names - new.terms
    starts = new.acquires or new.ended is new.subject or _settles_in(new)
    in_one_matter = old.matters & new.matters & _ONE_AT_A_TIME
    return bool(
        starts
        and in_one_matter
        and (old.party == new.party or {old.party, new.party} == {USER, GROUP})
        and (rival_names or new.ended is new.subject)
    )


def _settles_in(said: Gist) -> bool:
    return said.verb == "be" and keys_of(said.rest[:1]) == ("settled",)


def _a_word_of_ending(old: Gist, new: Gist) -> bool:
    """A word such as "dead" or "goodbye" beside the name of the thing."""
    words = {token.key for token in new.tokens if not token.word.endswith("ing")} | {new.verb}
    words |= {f"{a.word} {b.word}" for a, b in pairwise(new.tokens)}
    if not (words & _ENDING_WORDS) - old.terms - {old.verb} and new.ended is not new.subject:
        return False
    things = old.names | {old.head, head_of(old.subject)} | (old.terms & meanings.FIRST_NAMES)
    things = (things if new.ended is None else old.names) - old.party - new.party - {""}
    named = new.terms if new.ended is None or new.ended is new.subject else terms_of(new.ended)
    short_names = (name for name in new.names & named if len(name) > 2)
    return bool(things & named) or any(t.startswith(name) for name in short_names for t in things)
