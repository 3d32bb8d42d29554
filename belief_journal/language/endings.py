"""Whether a later clause ends what an earlier one says: surely, maybe, or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from belief_journal.language import lexicon
from belief_journal.language.gist import TAKE_OVER, Gist
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.measures import MONEY as _CURRENCIES
from belief_journal.language.measures import Measure, agree, differ, measures_of
from belief_journal.language.naming import (
    WORKS,
    Match,
    Terms,
    first_phrase,
    head_of,
    holds,
    match,
    matters_of,
    names_in,
    object_of,
    term_of,
    terms_of,
)
from belief_journal.language.parties import party, same_party
from belief_journal.language.quantities import PERIODS
from belief_journal.language.token import Token, keys_of

_LIGHT_VERBS = meanings.listed("light_verbs")
_MANY_VALUED = meanings.listed("many_valued")
_ENDING_WORDS = meanings.listed("ending_words")
_ALIKE = meanings.groups_in(meanings.CHANGES["alike"])
_CALLS_OFF = word_set(
    "cancel call drop scrap be fall abandon shelve pull back give bail bin can nix axe"
)
_IN_CHARGE = word_set("own lead manage run maintain handle head oversee chair cover look")
_POSTS = word_set("owner own lead charge responsible maintainer head manager contact point")
_MOST_TERMS_FOR_A_DOUBT = 6
_DIES = word_set("die pass put be")
_WORK_AND_HOME = word_set("job title manager home")
_PARTS_WAYS = word_set("divorce separate dump")
_IS_ITS_OWN_OBJECT = word_set("drink drive run")


def effect(old: Gist, new: Gist) -> Match:
    """In each subject, "user" is a speaker with no name, and "we" the speakers together."""
    if new.kind == "guess" or not _can_end(old):
        return Match.none
    if _tells_of_a_parting(new):
        return _parted(old, new)
    if handed := _handed_over(old, new):
        return _in_part(handed, old, new)
    if not same_party(old, new) or (old.kind == "guess"):
        return Match.none
    if old.stance:
        return _in_part(_gone_off(old, new), old, new)
    found = max(rule(old, new) for rule in (_done, _ended, _changed))
    if old.kind == "event" and not (old.changed or names_in(old.rest)):
        found = min(found, Match.maybe) if new.ended is None else found
    found = _in_part(found, old, new) or _hinted(old, new) or _other_figure(old, new)
    # In long clauses, a few words in common are mostly chance.
    rambles = max(len(said.terms) for said in (old, new)) > _MOST_TERMS_FOR_A_DOUBT
    return (
        Match.none
        if found is Match.maybe and rambles and not names_in(old.rest) & new.terms
        else found
    )


def _can_end(said: Gist) -> bool:
    """An event stays true unless it began a state, and what has ended stays ended."""
    if said.stance or said.value:
        return True
    return not (said.done or said.ends_verb or (said.kind == "event" and not said.acquires))


def _names(words: Sequence[Token], old: Gist) -> Match:
    return match(words, old.subject, old.verb, old.rest)


def _in_part(found: Match, old: Gist, new: Gist) -> Match:
    """Of "has a cat and a dog", the end of one is only a doubt."""
    if found is Match.sure:
        for at, key in enumerate(keys_of(old.rest)):
            if key in ("and", "or", ",") and at:
                sides = (terms_of(old.rest[:at][-4:]), terms_of(object_of(old.rest[at + 1 :])))
                if any(side and side.isdisjoint(new.terms) for side in sides):
                    return Match.maybe
    return found


def _amounts(tokens: Sequence[Token]) -> list[Measure]:
    return [found for found in measures_of(tokens) if found.sort not in ("date", "clock")]


def _gone_off(old: Gist, new: Gist) -> Match:
    if new.stance == -old.stance and new.changed:
        liked = object_of(new.rest)
        found, head = _names(liked, old), head_of(old.rest)
        # Going off coffee does not end a taste for coffee cake.
        other = (
            head not in WORKS
            and not holds(terms_of(liked), head)
            and len(terms_of(liked) - WORKS) < 2
        )
        return min(found, Match.maybe) if other else found
    if (
        new.changed
        and old.verb == new.verb == "prefer"
        and _of_one_kind(new.terms - old.terms, old.terms - new.terms)
    ):
        return Match.maybe
    if new.ended and old.stance > 0 and not new.ends_verb and new.ended is not new.subject:
        return (
            min(_names(new.ended, old), Match.sure if new.stance else Match.maybe)
            if new.changed
            and (new.stance or new.value or new.kind == "state" or new.verb not in _LIGHT_VERBS)
            else Match.none
        )
    return Match.none


def _done(old: Gist, new: Gist) -> Match:
    """A task, and then word that it was done."""
    under_way = (
        new.done
        and old.kind == "state"
        and (
            old.ongoing or (not party(old) and any(m.sort == "date" for m in measures_of(old.rest)))
        )
    )
    if (
        (new.kind != "event" and not new.done)
        or new.negated
        or old.negated
        or not (old.kind == "task" or under_way)
    ):
        return Match.none
    said = new.rest if party(new) and terms_of(new.rest) else new.tokens
    named = terms_of(said) | {new.verb}
    alike = (
        old.verb == new.verb
        or (new.done and old.verb in named)
        or meanings.share(_ALIKE, old.verb, new.verb)
        or new.verb in old.terms
    )
    general = new.done and new.verb in (
        "",
        "sort",
        "take",
        "handle",
        "wrap",
        "deal",
        "knock",
        "cross",
        "tick",
        "check",
    )
    if differ(_amounts(old.rest), _amounts(said)):
        return Match.none
    task = terms_of(first_phrase(old.rest))
    if not task and old.kind == "task":
        same = old.verb == new.verb and old.verb not in _LIGHT_VERBS | {""}
        return Match.sure if same or (new.done and old.verb in terms_of(said)) else Match.none
    if not task & named and not (old.verb in terms_of(said) and general):
        return Match.none
    found = _names(object_of(said), old)
    if not (alike or general):
        # "Got the new passport" may mean that it was renewed.
        return (
            min(found, Match.maybe)
            if (new.done or new.verb == "get") and head_of(said) == head_of(old.rest)
            else Match.none
        )
    if found is Match.maybe and alike and head_of(old.rest) in named:
        return Match.sure
    if (
        found is Match.sure
        and not holds(named, head_of(old.rest))
        and old.verb not in named
        and len(named & task) < 2 < len(task)
    ):
        return Match.maybe
    return found


def _ended(old: Gist, new: Gist) -> Match:
    if not (new.ended is not None and not old.negated) or (new.stance and not new.value):
        return Match.none
    ours, theirs = measures_of(old.tokens), measures_of(new.ended)
    if theirs and not terms_of(new.ended) and not new.ends_verb:
        related = agree(ours, theirs) and (new.terms & old.terms or new.verb == old.verb)
        return Match.sure if related else Match.none  # "At 4pm, not 3pm"
    if differ(_amounts(old.tokens), _amounts(new.ended)) or _other_scope(old, new):
        return Match.none
    if not new.ends_verb:
        found = _names(new.ended, old)
        if new.ended is new.subject and party(new) - {"user", "we"} and new.verb not in _DIES:
            # Someone who quits or moves out still likes what they liked.
            return found if _is_in_charge(old) or _matters(old) & _WORK_AND_HOME else Match.none
        in_passing = new.ended is new.subject and new.verb == "be" and old.verb == "be"
        unsure = (old.kind == "task" and new.verb not in _CALLS_OFF) or (
            in_passing and not measures_of(old.rest)
        )
        unsure = unsure or (old.kind == "event" and keys_of(new.ended[:1]) in (("a",), ("an",)))
        named = terms_of(new.ended)
        if len(named) == 1 and not names_in(new.ended):
            # "Lost the draft" ends having the draft, and says little of all else that mentions one.
            heads = frozenset({head_of(old.rest), head_of(old.subject), old.verb})
            if not (holds(heads, *named) or named & names_in(old.tokens) or len(old.terms) <= 3):
                return Match.none
            unsure = (
                unsure
                or old.ongoing
                or (new.verb == "lose" and old.verb not in _LIGHT_VERBS - {"be"})
            )
        return min(found, Match.maybe) if unsure else found
    subject = terms_of(new.subject) - party(new)
    if subject and not any(holds(old.terms, term) for term in subject):
        return Match.none
    same = new.verb == old.verb or new.verb in old.terms or old.verb in new.terms
    if not terms_of(new.ended):
        plain = same and new.verb not in _LIGHT_VERBS - _IS_ITS_OWN_OBJECT
        related = matters_of([new.verb]) & _matters(old)
        return (
            Match.sure
            if plain or (subject and not theirs)
            else Match.maybe
            if related
            else Match.none
        )
    if not (same or old.kind == "task" or {old.verb, new.verb} & _LIGHT_VERBS):
        return Match.none
    found = _names(new.ended, old)
    return (
        min(found, Match.maybe)
        if (old.kind == "task") != (new.kind == "task") and not same
        else found
    )


def _other_scope(old: Gist, new: Gist) -> bool:
    """ "Stopped using it for support" leaves "uses it for sales", and Sundays leave Saturdays."""
    for link in ("for", "on"):
        ours, theirs = (
            {
                b.key
                for a, b in pairwise(said.rest)
                if a.key == link and (term_of(b) or b.sort == "weekdays")
            }
            for said in (old, new)
        )
        if ours and theirs and ours.isdisjoint(theirs) and (new.ends_verb or link == "on"):
            return True
    return False


def _changed(old: Gist, new: Gist) -> Match:
    """Something has a new value."""
    if new.changing is None or old.negated or new.stance:
        return Match.none
    keys = keys_of(new.value)
    value = new.value[
        : next(
            (at for at, key in enumerate(keys) if at and key in ("from", "not", "instead of")), None
        )
    ]
    same_owner = new.changing is new.subject and party(old) == party(new)
    thing = [t for t in new.changing if not (same_owner and term_of(t) in party(new))]
    found = _names(
        thing if terms_of(thing) else [*([] if party(new) else new.subject), *value], old
    )
    ours, theirs = measures_of(old.tokens), measures_of(value)
    if theirs and not theirs[0].sort == "date" and terms_of(value):
        theirs = [measure for measure in theirs if measure.sort != "date"]
    if differ(ours, theirs):
        same_unit = {(m.sort, m.unit) for m in ours} & {(m.sort, m.unit) for m in theirs} - {
            ("number", ""),
            ("number", "money"),
            ("date", ""),
            ("clock", ""),
        }
        return found or (
            Match.maybe
            if terms_of(value) & old.terms
            or (same_unit and not names_in(thing))
            or _share_a_matter(old, new)
            else Match.none
        )
    if theirs and (agree(ours, theirs) or not terms_of(value)):
        return Match.none
    fresh, stale = terms_of(value) - old.terms, old.terms - new.terms
    if not value:
        return min(found, Match.maybe)  # "Changed gyms"
    if not stale or old.kind == "task" or not (fresh or new.kind == "event"):
        return Match.none
    of_one_kind = _of_one_kind(fresh, stale)
    if (
        found is Match.sure
        and terms_of(thing)
        and (new.kind == "event" or old.verb == new.verb or names_in(value))
    ):
        both_named = names_in(value) and names_in(old.rest) - new.terms and len(stale) <= 2
        return Match.sure if of_one_kind or (both_named and not names_in(thing)) else Match.maybe
    return (
        Match.maybe
        if _is_said_alike(old, new)
        or _share_a_matter(old, new)
        or (of_one_kind and (new.kind == "event" or old.verb == new.verb))
        or (new.changing is new.subject and new.kind == "event" and terms_of(value[1:]) & old.terms)
        or (found and terms_of(thing) and new.kind == "event")
        else Match.none
    )


def _of_one_kind(ours: Terms, theirs: Terms) -> bool:
    return any(meanings.share(meanings.KINDS, a, b) for a in ours for b in theirs)


def _other_figure(old: Gist, new: Gist) -> Match:
    """News with another figure in the same unit, whatever its verb: "rebalanced to 60% shares"."""
    leads_to_one = any(a.key == "to" and b.sort == "number" for a, b in pairwise(new.tokens))
    if new.negated or old.negated or old.kind != "state":
        return Match.none
    if not (new.changed or leads_to_one):
        # "Prod is on Postgres 14", and then "prod is on Postgres 16".
        alike = (
            old.terms == new.terms
            and new.kind == "state"
            and old.verb == new.verb
            and old.verb in ("be", "run", "use")
        )
        versions = [
            [m for m in _amounts(said.rest) if not m.unit and m.sort in ("number", "code")]
            for said in (old, new)
        ]
        return (
            Match.maybe
            if alike and terms_of(old.rest) and differ(*versions) and not _other_scope(old, new)
            else Match.none
        )
    ours, theirs = ([m for m in _amounts(said.tokens) if m.unit] for said in (old, new))
    units = {measure.unit for measure in ours} & {measure.unit for measure in theirs}
    related = (
        units - {"money", *PERIODS} or (old.terms & new.terms) - party(old) - units - _CURRENCIES
    )
    return Match.maybe if units and related and differ(ours, theirs) else Match.none


def _is_said_alike(old: Gist, new: Gist) -> bool:
    """Whether they differ only in their object, as "goes to Elm School" and "now goes to Oak"."""
    links = [
        said.rest[0].word if said.rest and said.rest[0].word in lexicon.LINKS else ""
        for said in (old, new)
    ]
    named = names_in(old.rest) and names_in(new.rest)
    same = old.verb == new.verb and links[0] == links[1] and party(old) == party(new)
    plain = max(len(said.terms - party(said)) for said in (old, new)) <= 4 and not (
        old.ongoing or new.ongoing
    )
    return bool(
        same and plain and (old.verb not in _MANY_VALUED or (links[0] and named))
    ) and terms_of(old.subject) - party(old) == terms_of(new.subject) - party(new)


def _share_a_matter(old: Gist, new: Gist) -> bool:
    return bool(party(old) or not party(new) or new.kind == "event") and bool(
        _matters(old) & _matters(new)
    )


def _matters(said: Gist) -> Terms:
    main = [*said.subject, *first_phrase(said.value or said.rest), *(said.changing or ())]
    words = {
        *((terms_of(main) | names_in(said.rest)) - party(said)),
        said.verb,
        *(t.word for t in main if t.plural),
    }
    first = said.rest[0].word if said.rest else ""
    if said.verb in ("be", "move") and names_in(said.rest[1:3]) and party(said):
        # To be in a place is to live there, and to be at or with a firm to work there.
        words |= {"in": {"home"}, "at": {"job", "school"}, "with": {"job"}}.get(first, set())
    if (
        said.verb in ("move", "settle")
        and said.changing is said.subject
        and party(said)
        and not measures_of(said.value[:1])
    ):
        words.add("home")
    if said.verb == "work" and first != "at" and first != "for":
        words = words - {"work"} | ({"gym"} if first == "out" else set())
    return matters_of(words)


def _hinted(old: Gist, new: Gist) -> Match:
    """A word such as "dead" or "goodbye" beside the name of the thing."""
    if new.negated or new.stance or new.kind == "task" or old.negated or new.ended is not None:
        return Match.none
    words = {token.key for token in new.tokens if not token.word.endswith("ing")} | {new.verb}
    words |= {f"{a.word} {b.word}" for a, b in pairwise(new.rest)}
    about = (
        (names_in(old.rest) | {head_of(old.rest), head_of(old.subject)})
        - party(old)
        - party(new)
        - {""}
    )
    if not (words & _ENDING_WORDS) or words & _ENDING_WORDS <= old.terms | {old.verb}:
        return Match.none
    about |= {term for term in old.terms - party(old) if term in meanings.FIRST_NAMES} - party(new)
    short_names = {
        name
        for name in names_in(new.rest)
        for own in about
        if len(name) > 2 and own.startswith(name)
    }
    return Match.maybe if about & new.terms or short_names else Match.none


def _tells_of_a_parting(said: Gist) -> bool:
    if said.negated or said.kind == "task":
        return False
    breaks_up = said.verb in ("break", "split") and keys_of(said.rest[:1]) == ("up",)
    ends_it = said.verb in ("end", "call") and bool(
        {"engagement", "relationship", "things", "quits"} & {t.word for t in said.rest}
    )
    couple = (
        "and" in keys_of(said.subject)
        and said.ended is said.subject
        and bool(party(said))
        and said.verb == "be"
    )
    return (
        breaks_up
        or ends_it
        or couple
        or "divorce" in said.terms
        or (
            said.verb in _PARTS_WAYS
            and said.ended is not None
            and (
                said.verb != "dump"
                or bool(names_in(said.tokens) & meanings.FIRST_NAMES)
                or not said.ended
                or "partner" in matters_of(said.terms)
            )
        )
    )


def _parted(old: Gist, new: Gist) -> Match:
    """A couple's parting ends that they are a couple, and nothing else about either."""
    words = old.terms | {old.verb}
    if old.negated or "divorce" in words or "partner" not in matters_of(words):
        return (
            _ended(old, new)
            if old.verb == "live"
            and "with" in keys_of(old.rest[:1])
            and names_in(new.tokens) & old.terms
            else Match.none
        )
    theirs, ours = (
        party(new) - {"user", "we"} - lexicon.PARTNERS,
        set(keys_of(new.tokens)) & {"user", "we"},
    )
    if theirs and not ours and not theirs & old.terms:
        return Match.none  # Another couple.
    defines = old.verb in ("date", "marry", "engage", "have") or (
        old.verb == "be" and (len(party(old)) > 1 or "partner" in matters_of(terms_of(old.rest)))
    )
    strangers = (
        names_in(new.tokens) - party(new)
        and names_in(old.rest)
        and not names_in(old.rest) & new.terms
    )
    sure = defines and new.ended is not None and not strangers
    return Match.sure if sure else Match.maybe


def _handed_over(old: Gist, new: Gist) -> Match:
    """ "Raj owns billing", and then "Mei took over billing" or "Mei now owns billing"."""
    if not new.changed or new.negated or old.kind != "state" or old.stance or not party(new):
        return Match.none
    if new.verb == "hand" and party(new) & old.terms and new.changing:
        return _names(new.changing, old)
    holder = party(old) or names_in(old.rest)
    if not holder or holder & party(new):
        return Match.none
    keys = keys_of(new.rest)
    duty = [
        t
        for t in new.rest[: keys.index("from") if "from" in keys else None]
        if term_of(t) not in _POSTS
    ]
    if new.verb == TAKE_OVER or (_is_in_charge(new) and _is_in_charge(old)):
        found = (
            _names(duty, old)
            if terms_of(duty)
            else Match.maybe
            if holder & new.terms
            else Match.none
        )
        return found if _is_in_charge(old) else min(found, Match.maybe)
    # "The treasurer is Maureen", and then "Sanjay is now treasurer".
    turned = (
        new.verb == old.verb == "be"
        and head_of(new.rest)
        and head_of(new.rest) in (head_of(old.subject), head_of(old.rest))
        and new.rest[0].word not in lexicon.LINKS | {"a", "an"}
    )
    return Match.maybe if turned else Match.none


def _is_in_charge(said: Gist) -> bool:
    return said.verb in _IN_CHARGE or not _POSTS.isdisjoint(said.terms)


def are_other_matters(a: Gist, b: Gist) -> bool:
    """Whether each names something that the other does not. "To Paris" is not "from Paris"."""
    ours, theirs = (said.terms | {said.verb} | _directions(said) for said in (a, b))
    general = _LIGHT_VERBS | {"due", "deadline", "schedule", "need", ""}
    return bool(ours - theirs - general and theirs - ours - general) and not (
        a.changed or b.changed
    )


def _directions(said: Gist) -> Terms:
    pairs = pairwise(said.tokens)
    return frozenset(f"{a.key} {b.key}" for a, b in pairs if a.key in ("to", "from") and term_of(b))
