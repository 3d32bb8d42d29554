"""Whether two clauses are about one person, and the endings that take two: parting, handover."""

from __future__ import annotations

from belief_journal.language import lexicon
from belief_journal.language.gist import GROUP, TAKE_OVER, USER, Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.naming import Match, head_of, matters_of, names_in, term_of, terms_of
from belief_journal.language.token import keys_of

_IN_CHARGE = word_set("own lead manage run maintain handle head oversee chair cover look do")
_POSTS = word_set("owner own lead charge responsible maintainer head manager contact point")
_HANDS_ON = word_set("hand pass give transfer reassign")
_BONDS = word_set("date marry engage have")
_WHAT_COUPLES_END = word_set("engagement relationship things quits")


def same_party(old: Gist, new: Gist) -> bool:
    """False where they are about different people, as "Tom" and "Tom's sister" are."""
    named = new.party | new.terms | USER.intersection(keys_of(new.rest))
    if not old.party or old.party & named or GROUP in (old.party, new.party):
        return True
    thing = next((words for words in (new.ended, new.changing) if words), new.rest)
    if not new.party or thing is new.subject:
        return not new.party or bool(new.party & old.terms)  # "Rocky died"
    # "The doctor upped the dose" may be about anyone, and "Zed left the club" only about Zed.
    definite = any(t.word == "the" for t in thing[:2]) or any(t.sort == "code" for t in thing)
    definite = definite or bool(names_in(thing) & old.terms)
    for_another = new.ended is None and not new.stance
    return definite and for_another and (old.party == USER or new.party != USER)


def is_in_charge(said: Gist) -> bool:
    return said.verb in _IN_CHARGE - {"do"} or not _POSTS.isdisjoint(said.terms)


def handed_over(old: Gist, new: Gist) -> Match:
    """ "Raj owns billing", and then "Mei took over billing" or "Mei now owns billing"."""
    if not new.is_news or not new.party or old.kind != "state" or old.stance:
        return Match.none
    keys = keys_of(new.rest)
    stop = next((at for at, key in enumerate(keys) if at and key in ("from", "to")), None)
    duty = [token for token in new.rest[:stop] if term_of(token) not in _POSTS]
    holder = old.party or old.names
    if holder & new.party or new.party & old.names:
        gives_it_up = new.verb in _HANDS_ON and ("to" in keys or "over" in keys)
        holds_it = is_in_charge(old) or old.verb in _IN_CHARGE
        return old.is_named_by(duty) if gives_it_up and holds_it else Match.none
    if not (holder and new.changed):
        return Match.none
    if new.verb == TAKE_OVER or (
        (new.verb in _IN_CHARGE or is_in_charge(new))
        and (old.verb in _IN_CHARGE or is_in_charge(old))
    ):
        found = old.is_named_by(duty) if terms_of(duty) else Match(bool(holder & new.terms))
        return found if is_in_charge(old) else min(found, Match.maybe)
    # "The treasurer is Maureen", and then "Sanjay is now treasurer".
    the_post = new.head in (head_of(old.subject), old.head) and not new.link and "a" not in keys[:1]
    return Match(
        bool(new.verb == old.verb == "be" and new.head and the_post and "an" not in keys[:1])
    )


def tells_of_a_parting(said: Gist) -> bool:
    if said.negated or said.kind == "task":
        return False
    words = {token.word for token in said.rest}
    of_a_person = names_in(said.tokens) & meanings.FIRST_NAMES or "partner" in matters_of(
        said.terms
    )
    couple = "and" in keys_of(said.subject) and said.party
    return bool(
        "divorce" in said.terms | {said.verb}
        or (said.verb in ("break", "split") and said.link == "up")
        or (said.verb in ("end", "call") and words & _WHAT_COUPLES_END)
        or (said.verb == "end" and keys_of(said.rest) == ("it",) and of_a_person)
        or (said.ended is not None and said.verb in ("dump", "separate") and of_a_person)
        or (said.done and couple and not (said.verb or said.rest))
        or (said.ended is said.subject and couple and said.verb in ("be", "split", "separate"))
    )


def parted(old: Gist, new: Gist) -> Match:
    """A couple's parting ends that they are a couple, and nothing else about either."""
    words, named = old.terms | {old.verb}, names_in(new.tokens)
    if old.negated or "divorce" in words or "partner" not in matters_of(words):
        return Match(bool(old.verb == "live" and old.link == "with" and named & old.terms))
    others = new.party - USER - GROUP - lexicon.PARTNERS
    if others and not others & old.terms and (USER | GROUP).isdisjoint(keys_of(new.tokens)):
        return Match.none  # Another couple.
    says_who = len(old.party) > 1 or "partner" in matters_of(terms_of(old.rest))
    is_the_bond = old.verb in _BONDS or (old.verb == "be" and says_who)
    someone_else = named - new.party and old.names and not old.names & new.terms
    return Match.sure if is_the_bond and new.ended is not None and not someone_else else Match.maybe
