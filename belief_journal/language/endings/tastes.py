"""A taste, and then word that it has changed."""

from __future__ import annotations

from belief_journal.language import lexicon
from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import meanings
from belief_journal.language.naming import WORKS, Match, holds, object_of, of_one_kind, terms_of

_PRAISES = lexicon.PRAISE | meanings.OPINIONS | {"favourite"}
_HABITS = lexicon.word_set("do play watch read follow listen find take drink eat")


def gone_off(old: Gist, new: Gist) -> Match:
    if not new.changed:
        return Match.none
    if new.stance and new.stance == -old.stance:
        liked = terms_of(object_of(new.rest))
        found = old.is_named_by(object_of(new.rest))
        # Going off coffee does not end a taste for coffee cake.
        is_another = old.head not in WORKS and not holds(liked, old.head) and len(liked - WORKS) < 2
        return min(found, Match.maybe) if is_another else found
    if not old.stance:
        # Going off Paris says nothing of living there, but it does of calling it wonderful.
        speaks_for_it = old.verb in _HABITS or old.terms & _PRAISES
        named = (new.stance < 0 or old.verb == "find") and old.is_named_by(
            object_of(new.rest)
        ) is Match.sure
        return Match.maybe if named and speaks_for_it else Match.none
    if old.verb == new.verb == "prefer" and of_one_kind(
        new.terms - old.terms, old.terms - new.terms
    ):
        return Match.maybe
    # "Now likes tea more than coffee" and "gave up coffee"
    if old.stance > 0 and new.ended and new.ended is not new.subject and not new.ends_verb:
        return min(old.is_named_by(new.ended), Match.sure if new.stance else Match.maybe)
    return Match.none
