"""Two answers to one question, with no sure word of change between them. They raise a doubt."""

from __future__ import annotations

from itertools import pairwise

from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import word_set
from belief_journal.language.measures import differ, measures_of
from belief_journal.language.naming import head_of, in_other_scopes, matters_of, names_in, terms_of
from belief_journal.language.token import Token, keys_of

_GIVES_A_VALUE = word_set("be go point cost")
_SAYS_NOT_WHICH = word_set("the all 's user")
_NUMBERED = word_set(
    """room chapter gate route level phase step part season episode week day year grade floor
    platform line page section unit terminal table act book volume round stage zone ward exit bus
    flat apartment suite building class group team sprint lesson module ticket issue"""
)
_SCOPES = ("for", "on", "of")


def answer_alike(old: Gist, new: Gist) -> bool:
    """ "The release captain is Stefan", and then "Aisha is the release captain"."""
    thing = terms_of(old.subject) - old.party
    if not thing or old.kind != "state" or old.verb not in _GIVES_A_VALUE:
        return False
    names_it = head_of(old.subject) in new.terms and 2 * len(thing & new.terms) >= len(thing)
    if not names_it or in_other_scopes(old.tokens, new.tokens, _SCOPES):
        return False
    if differ(measures_of(old.subject), measures_of(new.subject)):
        return False  # "Room 1" and "room 2"
    if new.changed or "new" in keys_of(new.rest[:3]):
        return differ(old.measures, new.measures) or _has_another_name(old, new)
    if new.kind != "state" or (old.verb, old.link) != (new.verb, new.link):
        return False
    if thing <= terms_of(new.rest):
        is_the_one = new.rest[0].word == "the" and all(token.capital for token in new.subject)
        return is_the_one and bool(old.names - new.terms)
    # "The work email" is not "the personal email", nor "the flight to" "the flight from".
    is_the_same = set(keys_of(new.subject)) <= _SAYS_NOT_WHICH.union(keys_of(old.subject))
    return is_the_same and _is_another_value(old, new)


def another_version(old: Gist, new: Gist) -> bool:
    """ "The API runs on Node 18", and then "we are on Node 22"."""
    ours, theirs = (
        {a.key: b.key for a, b in pairwise(said.tokens) if b.sort == "number" and _is_a_product(a)}
        for said in (old, new)
    )
    things = [terms_of(said.subject) - said.party for said in (old, new)]
    apart = (all(things) and things[0] != things[1]) or in_other_scopes(old.rest, new.rest, ["for"])
    return not apart and any(theirs.get(name, number) != number for name, number in ours.items())


def another_product(old: Gist, new: Gist) -> bool:
    """ "Tracks bugs in Jira", and then "the migration to Linear is done"."""
    may_replace = new.acquires and "for" not in keys_of(new.rest)
    if not (new.changed or new.done or may_replace) or old.kind == "task":
        return False
    ours, theirs = (matters_of(names_in(a.tokens) - b.terms) for a, b in ((old, new), (new, old)))
    return bool(ours & theirs) and not in_other_scopes(old.rest, new.rest, ["for"])


def _is_a_product(token: Token) -> bool:
    return token.capital and not token.first and token.key not in _NUMBERED


def _has_another_name(old: Gist, new: Gist) -> bool:
    return bool(old.names and new.names - old.terms) and len(old.terms - old.party) <= 5


def _is_another_value(old: Gist, new: Gist) -> bool:
    ours, theirs = (
        [t for t in said.rest if t.sort in ("code", "url", "email")] for said in (old, new)
    )
    if ours and theirs:
        return terms_of(ours).isdisjoint(terms_of(theirs))
    alike = terms_of(new.rest) - {"start"} <= old.terms
    return alike and differ(measures_of(old.rest), measures_of(new.rest))
