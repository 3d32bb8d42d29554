"""Whether a later clause ends what an earlier one says: surely, maybe, or not at all.

In each subject, "user" is the speaker of both, and "we" is all the speakers together.
"""

from __future__ import annotations

from belief_journal.language.endings import changes, hints, losses, people, tasks, tastes
from belief_journal.language.gist import Gist
from belief_journal.language.measures import differ, measures_of
from belief_journal.language.naming import Match, names_in, object_of, terms_of
from belief_journal.language.token import keys_of

# In longer clauses, a few words in common are mostly chance.
_MOST_TERMS_FOR_A_DOUBT = 6


def effect(old: Gist, new: Gist) -> Match:
    if "guess" in (old.kind, new.kind) or not _can_end(old):
        return Match.none
    if people.tells_of_a_parting(new):
        return people.parted(old, new)
    found = people.handed_over(old, new)
    if not found and people.same_party(old, new):
        found = tastes.gone_off(old, new) if old.stance or new.stance else _of_a_fact(old, new)
    if found is Match.sure and says_more(old, new):
        return Match.maybe
    rambles = max(len(old.terms), len(new.terms)) > _MOST_TERMS_FOR_A_DOUBT
    is_chance = found is Match.maybe and rambles and not old.names & new.terms and not new.stance
    return Match.none if is_chance else found


def _can_end(said: Gist) -> bool:
    """An event stays true unless it began a state, and what has ended stays ended."""
    if said.stance or said.value:
        return True
    return not (said.done or said.ends_verb or (said.kind == "event" and not said.acquires))


def _of_a_fact(old: Gist, new: Gist) -> Match:
    if old.negated or losses.is_off_for_once(old, new):
        return Match.none
    found = max(tasks.done(old, new), losses.ended(old, new), changes.changed(old, new))
    if old.kind == "event" and not (old.changed or old.names) and new.ended is None:
        found = min(found, Match.maybe)
    return found or (Match.maybe if hints.may_have_changed(old, new) else Match.none)


def says_more(old: Gist, new: Gist) -> bool:
    """Of "has a cat and a dog", the end of one would lose the other."""
    has_a_new_figure = new.changed and differ(old.measures, new.measures)
    for at, key in enumerate(keys_of(old.rest)):
        # A new date for "on 3 June at Hartley Barn" leaves the place.
        is_a_detail = has_a_new_figure and key in ("at", "in") and measures_of(old.rest[:at])
        if is_a_detail and names_in(old.rest[at + 1 : at + 3]) - new.terms and not new.names:
            return True
        if at and key in ("and", "or", ",", "alongside"):
            sides = (terms_of(old.rest[:at][-4:]), terms_of(object_of(old.rest[at + 1 :])))
            if any(side and side.isdisjoint(new.terms) for side in sides):
                return True
    return False
