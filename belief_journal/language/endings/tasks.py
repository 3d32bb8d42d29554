"""A task, and then word that it was done."""

from __future__ import annotations

from itertools import pairwise

from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.measures import amounts, differ, measures_of
from belief_journal.language.naming import (
    LIGHT_VERBS,
    Match,
    Terms,
    first_phrase,
    head_of,
    holds,
    object_of,
    term_of,
    terms_of,
)

_ALIKE = meanings.groups_in(meanings.CHANGES["alike"])
_FINISHES_ANYTHING = word_set("sort take handle wrap deal knock cross tick check") | {""}
_ENDS_WITH_ITS_AIM = word_set("save look search hunt")
_IN_ANY_DEADLINE = LIGHT_VERBS | {"due", "deadline", "schedule", "need", ""}


def done(old: Gist, new: Gist) -> Match:
    if (
        new.negated
        or new.ongoing
        or not (new.done or new.kind == "event")
        or not _is_to_be_done(old, new)
    ):
        return Match.none
    said = new.rest if new.party and terms_of(new.rest) else new.tokens
    if differ(amounts(measures_of(old.rest)), amounts(measures_of(said))):
        return Match.none
    task, named = terms_of(first_phrase(old.rest)), terms_of(said) | {new.verb}
    # "Finished the exercise" names "needs to exercise" by its verb.
    by_its_verb = new.done and old.verb in terms_of(said)
    if not task:
        same = old.verb == new.verb and old.verb not in LIGHT_VERBS | {""}
        is_theirs = bool(new.party) or not old.party or by_its_verb
        return (
            Match.sure if old.kind == "task" and is_theirs and (same or by_its_verb) else Match.none
        )
    if not (task & named or by_its_verb):
        return Match.none
    found = old.is_named_by(object_of(said))
    alike = (
        by_its_verb
        or new.verb in old.terms | {old.verb}
        or meanings.share(_ALIKE, old.verb, new.verb)
    )
    if not (alike or (new.done and new.verb in _FINISHES_ANYTHING)):
        # "Got the new passport" may mean that it was renewed.
        suggests_it = (new.done or new.verb in ("get", "buy")) and head_of(said) == old.head
        return min(found, Match.maybe) if suggests_it else Match.none
    if found is Match.maybe and alike and old.head in named:
        return Match.sure
    names_little = (
        not holds(named, old.head) and old.verb not in named and len(named & task) < 2 < len(task)
    )
    return min(found, Match.maybe) if names_little else found


def _is_to_be_done(old: Gist, new: Gist) -> bool:
    """A task. Only "finished" and its like also end what is under way or on the calendar."""
    on_the_calendar = not old.party and any(measure.sort == "date" for measure in old.measures)
    under_way = old.kind == "state" and (old.ongoing or on_the_calendar)
    return old.kind == "task" or (under_way and (new.done or old.verb in _ENDS_WITH_ITS_AIM))


def are_other_matters(a: Gist, b: Gist) -> bool:
    """Whether each names something that the other does not. "To Paris" is not "from Paris"."""
    ours, theirs = ((s.terms | {s.verb} | _directions(s)) - _IN_ANY_DEADLINE for s in (a, b))
    return bool(ours - theirs and theirs - ours) and not (a.changed or b.changed)


def _directions(said: Gist) -> Terms:
    pairs = pairwise(said.tokens)
    return frozenset(f"{a.key} {b.key}" for a, b in pairs if a.key in ("to", "from") and term_of(b))
