"""A fact, and then word that its thing was sold, cancelled or given up, or is no longer so."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from belief_journal.language.endings.people import is_in_charge
from belief_journal.language.gist import GROUP, USER, Gist
from belief_journal.language.lexicon import word_set
from belief_journal.language.measures import agree, amounts, differ, measures_of
from belief_journal.language.naming import (
    LIGHT_VERBS,
    Match,
    head_of,
    holds,
    in_other_scopes,
    matters_of,
    names_in,
    terms_of,
)
from belief_journal.language.quantities import TIME_SORTS
from belief_journal.language.token import Token, keys_of

_CALLS_OFF = word_set(
    "cancel call drop scrap be fall abandon shelve pull back give bail bin can nix axe"
)
_DIES = word_set("die pass put be")
_WHAT_A_PERSON_LEAVES = word_set("job title manager doctor home")
_NEEDS_NO_OBJECT = word_set("drink drive run")


def ended(old: Gist, new: Gist) -> Match:
    if new.ended is None:
        return Match.none
    named = measures_of(new.ended)
    if named and not terms_of(new.ended) and not new.ends_verb:
        related = new.terms & old.terms or new.verb == old.verb  # "At 4pm, not 3pm"
        return Match.sure if related and agree(old.measures, named) else Match.none
    links = ("for", "on") if new.ends_verb else ("on",)
    if differ(amounts(old.measures), amounts(named)) or in_other_scopes(old.rest, new.rest, links):
        return Match.none
    return _no_longer(old, new, new.ended) if new.ends_verb else _gone(old, new, new.ended)


def is_off_for_once(old: Gist, new: Gist) -> bool:
    """ "Yoga is cancelled this week" and "done with work" end no habit."""
    if old.verb == "work" and new.done and terms_of(new.ended or ()) == {"work"}:
        return True
    if new.done and new.ended and any(a.key == "for" and b.sort for a, b in pairwise(new.ended)):
        return old.kind == "state"  # "Done with tennis for today"
    dated = any(token.sort in TIME_SORTS for token in new.rest)
    recurs = any(measure.sort in ("weekdays", "rate") for measure in old.measures)
    is_off = new.ended is new.subject and new.verb in ("be", "cancel", "call")
    return dated and recurs and is_off


def _gone(old: Gist, new: Gist, thing: Sequence[Token]) -> Match:
    """The thing itself has ended: "sold the car", "the trip is off"."""
    found, terms = old.is_named_by(thing), terms_of(thing)
    if thing is new.subject and new.party - USER - GROUP and new.verb not in _DIES:
        # Someone who quits or moves out still likes what they liked.
        return found if is_in_charge(old) or old.matters & _WHAT_A_PERSON_LEAVES else Match.none
    doubts = [
        old.kind == "task" and new.verb not in _CALLS_OFF,
        thing is new.subject and new.verb == old.verb == "be" and not old.measures,
        old.kind == "event" and keys_of(thing[:1]) in (("a",), ("an",)),
    ]
    if len(terms) == 1 and not names_in(thing):
        # "Lost the draft" ends having the draft, and says little of all else that mentions one.
        heads = frozenset({old.head, head_of(old.subject), old.verb}) | names_in(old.tokens)
        if not holds(heads, *terms) and len(old.terms) > 3:
            return Match.none
        doubts += [old.ongoing, new.verb == "lose" and old.verb not in LIGHT_VERBS - {"be"}]
    return min(found, Match.maybe) if any(doubts) else found


def _no_longer(old: Gist, new: Gist, thing: Sequence[Token]) -> Match:
    """Only a bond to the thing has ended: "no longer teaches French" leaves "speaks French"."""
    subject = terms_of(new.subject) - new.party
    if subject and not any(holds(old.terms, term) for term in subject):
        return Match.none
    same_verb = new.verb in old.terms | {old.verb} or old.verb in new.terms
    if not terms_of(thing):
        says_enough = same_verb and new.verb not in LIGHT_VERBS - _NEEDS_NO_OBJECT
        if says_enough or (subject and not measures_of(thing)):
            return Match.sure
        return Match.maybe if matters_of([new.verb]) & old.matters else Match.none
    if same_verb:
        return old.is_named_by(thing)
    if old.kind != "task" and LIGHT_VERBS.isdisjoint({old.verb, new.verb}):
        return Match.none
    alike = (old.kind == "task") == (new.kind == "task")
    return min(old.is_named_by(thing), Match.sure if alike else Match.maybe)
