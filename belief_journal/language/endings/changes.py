"""A fact, and then word that its thing has a new value: "upped to", "moved to", "is now"."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.language.gist import Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.measures import Measure, agree, differ, measures_of
from belief_journal.language.naming import Match, names_in, of_one_kind, term_of, terms_of
from belief_journal.language.token import Token, keys_of

_MANY_VALUED = meanings.listed("many_valued")
_SAYS_ONLY_WHEN = word_set("date deadline")
_LONGEST_PLAIN_FACT = 4


def changed(old: Gist, new: Gist) -> Match:
    if new.changing is None or new.also:
        return Match.none
    value = _before_what_it_replaces(new.value)
    same_owner = new.changing is new.subject and old.party == new.party
    thing = [token for token in new.changing if not (same_owner and term_of(token) in new.party)]
    # "Now takes 20mg of lisinopril" names its thing among the words of the value.
    found = old.is_named_by(
        thing if terms_of(thing) else [*([] if new.party else new.subject), *value]
    )
    if not value:
        return min(found, Match.maybe)  # "Changed gyms"
    given = _as_values(measures_of(value), value)
    if differ(old.measures, given):
        vague = terms_of(thing) and terms_of(thing) <= _SAYS_ONLY_WHEN  # "The date is now ..."
        return found or (Match.maybe if vague or old.matters & new.matters else Match.none)
    if given and (agree(old.measures, given) or not terms_of(value)):
        return Match.none
    return _in_words(old, new, found if terms_of(thing) else Match.none, thing, value)


def _in_words(
    old: Gist, new: Gist, found: Match, thing: Sequence[Token], value: Sequence[Token]
) -> Match:
    """The new value is a word or a name, so it may answer another question."""
    fresh, stale = terms_of(value) - old.terms, old.terms - new.terms
    happened = new.kind == "event"
    if not stale or old.kind == "task" or not (fresh or happened):
        return Match.none
    rivals = of_one_kind(fresh, stale)
    if found is Match.sure and (happened or old.verb == new.verb or names_in(value)):
        both_named = names_in(value) and old.names - new.terms and len(stale) <= 2
        return Match.sure if rivals or (both_named and not names_in(thing)) else Match.maybe
    doubts = (
        _is_said_alike(old, new),
        old.matters & new.matters and (old.party or not new.party or happened),
        rivals and (happened or old.verb == new.verb),
        happened and (found or (new.changing is new.subject and terms_of(value[1:]) & old.terms)),
        happened
        and not terms_of(thing)
        and new.verb == "switch"
        and old.link == "on"
        and old.names,
    )
    return Match.maybe if any(doubts) else Match.none


def _before_what_it_replaces(value: Sequence[Token]) -> Sequence[Token]:
    stops = (
        at for at, key in enumerate(keys_of(value)) if at and key in ("from", "not", "instead of")
    )
    return value[: next(stops, None)]


def _as_values(measures: list[Measure], value: Sequence[Token]) -> list[Measure]:
    """In "moved to Lima yesterday", the date is when it changed, and not the new value."""
    if measures and (terms_of(value[:1]) or measures[0].sort not in ("date", "clock")):
        return [measure for measure in measures if measure.sort != "date"]
    return measures


def _is_said_alike(old: Gist, new: Gist) -> bool:
    """Whether they differ only in their object, as "goes to Elm" and "now goes to Oak" do."""
    shapes = [(s.verb, s.link, s.party, terms_of(s.subject) - s.party) for s in (old, new)]
    plain = all(len(s.terms - s.party) <= _LONGEST_PLAIN_FACT and not s.ongoing for s in (old, new))
    one_at_a_time = old.verb not in _MANY_VALUED or bool(old.link and old.names and new.names)
    return shapes[0] == shapes[1] and plain and one_at_a_time
