"""Two answers to one question, with no word of change between them. They only raise a doubt."""

from __future__ import annotations

from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import word_set
from belief_journal.language.measures import differ, measures_of
from belief_journal.language.naming import head_of, in_other_scopes, terms_of
from belief_journal.language.token import keys_of

_GIVES_A_VALUE = word_set("be go point cost")
_SAYS_NOT_WHICH = word_set("the all 's user")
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


def _has_another_name(old: Gist, new: Gist) -> bool:
    return bool(old.names and new.names - old.terms) and len(old.terms - old.party) <= 5


def _is_another_value(old: Gist, new: Gist) -> bool:
    ours, theirs = (
        [t for t in said.rest if t.sort in ("code", "url", "email")] for said in (old, new)
    )
    if ours and theirs:
        return terms_of(ours).isdisjoint(terms_of(theirs))
    alike = terms_of(new.rest) <= old.terms
    return alike and differ(measures_of(old.rest), measures_of(new.rest))
