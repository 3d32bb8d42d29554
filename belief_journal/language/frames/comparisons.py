"""The few general ways in which two frames cannot both hold."""

from __future__ import annotations

from belief_journal.language.clauses import Scope
from belief_journal.language.frames import values
from belief_journal.language.frames.model import Frame, Phrase
from belief_journal.language.frames.parser import is_plural
from belief_journal.language.frames.predicates import ANY_HABIT, ATTITUDES
from belief_journal.language.frames.scopes import WHEN
from belief_journal.language.lexicon import meanings as known
from belief_journal.language.lexicon import word_set

_HABITS = word_set("use drink eat prefer drive play take study ride employer plan car run host")
_HABITS |= {"subscribe to", "be on", "run on", "commute", ANY_HABIT}
_COUNTING = word_set(
    "be have need pay owe take last spend employ contain hold seat sleep work use speak manage "
    "charge allow prefer"
)
_OBJECT_OPTIONAL = word_set("drive cook teach")
_OF_A_KIND = word_set("like love dislike hate prefer fear want")
_MANY_VALUED = _OF_A_KIND - {"prefer"} | word_set("have speak know play use visit need")
_MANY_VALUED |= {"be allergic to"}
_HARMLESS = word_set("young old older younger little big small new twin adult pet")
_ALWAYS = frozenset({Scope("how", ("always",))})
_OPINIONS = word_set("find think consider")
_OCCASIONS = frozenset({WHEN, "rate", "how"})


def contradicts(earlier: Frame, later: Frame) -> bool:
    if earlier.owner != later.owner:
        return _reversed_comparison(earlier, later)
    if (
        earlier.owner[1:]
        and earlier.owner[-1] in known.SEVERAL
        and not (later.negated and later.change)
    ):
        return False
    if earlier.relation != later.relation and not _one_habit(earlier, later):
        return False
    if later.mood == "former":
        later = later._replace(mood="fact", negated=True) if not later.negated else later
        return (
            earlier.mood == later.mood
            and earlier.value.keys == later.value.keys
            and _denial(earlier, later)
            and earlier.scopes == later.scopes
        )
    if earlier.mood != later.mood or earlier.mood not in ("fact", "past"):
        return False
    if earlier.negated or later.negated:
        return _denial(earlier, later)
    if earlier.mood == "past" or later.also or earlier.also:
        return False
    if set(earlier.scopes) - _ALWAYS != set(later.scopes) - _ALWAYS:
        return _opposed_scopes(earlier, later)
    return any(
        rule(earlier, later)
        for rule in (_second_value, _other_count, _opposite_state, _other_choice, _replacement)
    )


def _one_habit(a: Frame, b: Frame) -> bool:
    if a.relation == "have" and b.relation == ANY_HABIT:
        return b.negated and b.value.determiner == "own"  # "Cancelled her membership"
    return ANY_HABIT in (a.relation, b.relation) and {a.relation, b.relation} <= _HABITS


def _denial(earlier: Frame, later: Frame) -> bool:
    """One denies what the other says, or something that the other is a case of."""
    if earlier.negated == later.negated:
        return False
    denied, said = (earlier, later) if earlier.negated else (later, earlier)
    limits = set(denied.scopes)
    if said.mood == "past":
        # Only "never" reaches another occasion.
        return limits == {Scope("ever", ())} and _includes(denied, said)
    if denied.change == "event" and (denied.relation == "have" or not denied.value.keys):
        # Having sold a car or lost a job stays true when another comes, and spares a second one.
        ends_one = denied.relation == "have" or denied.single
        if ends_one and (
            denied is earlier or "amount" in said.value.sorts or is_plural(said.value)
        ):
            return False
    if any(scope.link == "named" and scope not in said.details for scope in denied.details):
        return False
    if said.relation in _OF_A_KIND:
        # One can dislike a kind of thing and still like a case of it.
        return limits == set(said.scopes) and _same_thing(denied.value, said.value)
    further = set(said.scopes) - limits
    return (
        limits <= set(said.scopes)
        and all(scope.link in _OCCASIONS and scope.keys != ("rarely",) for scope in further)
        and not (further and said.relation == "be")
        and _includes(denied, said)
    )


def _same_thing(a: Phrase, b: Phrase) -> bool:
    return (
        a.keys == b.keys
        and (is_plural(a) == is_plural(b) or "a" in (a.determiner, b.determiner))
        and all((a.determiner == mark) == (b.determiner == mark) for mark in ("own", "name"))
    )


def _includes(denied: Frame, said: Frame) -> bool:
    broad, narrow = denied.value.keys, said.value.keys
    if broad == narrow or broad == ("anything",):
        return True
    if not broad:
        return bool(denied.single) or denied.relation in _OBJECT_OPTIONAL
    # Most modifiers make another thing of it: "oat milk" is no milk.
    return (
        len(broad) == 1
        and bool(narrow)
        and known.covers(broad[0], narrow[-1])
        and all(
            (token.sort == "number" and token.key != "0") or token.key in _HARMLESS
            for token in said.value.tokens[:-1]
        )
    )


def _second_value(earlier: Frame, later: Frame) -> bool:
    if earlier.loose and later.loose and not later.change:
        return False
    sorts = earlier.single & later.single
    if earlier.relation == later.relation and (earlier.only or later.only) and not later.scopes:
        sorts |= {"kind"}
    return bool(sorts) and values.exclusive(
        earlier.value, later.value, sorts, moved=bool(later.change)
    )


def _other_count(a: Frame, b: Frame) -> bool:
    """ "Has two cats" and "has three cats", but not "has a 5-year-old" or "has an iPhone 15"."""
    counts = a.relation in _COUNTING or any(scope.link == "rate" for scope in a.scopes)
    return (
        counts
        and values.differ_only_in_number(a.value, b.value)
        and all(f.value.tokens[0].sort == "number" and not f.value.determiner for f in (a, b))
        and (a.relation == "be" or _is_count(a.value))
    )


def _is_count(value: Phrase) -> bool:
    """False where the number is part of a description: "12 inch records"."""
    return len(value.keys) <= 2 or value.keys[2] == "of" or value.keys[1] in _HARMLESS


def _opposed_scopes(a: Frame, b: Frame) -> bool:
    """Once or twice a week, always or rarely, with sugar or without."""
    differing = set(a.scopes) ^ set(b.scopes)
    if a.value.keys != b.value.keys or len(differing) != 2 or len(a.scopes) != len(b.scopes):
        return False
    one, other = sorted(differing)
    if one.link == other.link == "rate":
        # Daily and weekly backups can both be made, but one bill has one cycle.
        billing = a.relation == "pay" or a.value.keys == ("billed",)
        periods = {scope.keys[0].partition("/")[2] for scope in differing}
        return len(periods) == 1 or (billing and "amount" not in a.value.sorts)
    if (one.link, other.link) == ("with", "without"):
        return one.keys == other.keys and a.relation in ("take", "drink", "prefer")
    return (
        one.link == other.link == "how"
        and ("rarely",) in (one.keys, other.keys)
        and (not {one.keys, other.keys}.isdisjoint({("always",), ("often",), ("usually",)}))
    )


def _opposite_state(a: Frame, b: Frame) -> bool:
    if a.relation in _OPINIONS:
        return len(a.value.keys) > 1 and values.opposite_states(a.value, b.value, -1)
    if a.relation not in ("be", "work", "occupation"):
        return False
    if "literal" in a.value.sorts & b.value.sorts and len(a.owner) > 1:
        return values.exclusive(a.value, b.value, frozenset({"literal"}))
    return values.opposite_states(a.value, b.value, 0)


def _other_choice(a: Frame, b: Frame) -> bool:
    if not a.relation == b.relation == "prefer":
        return False
    over_a, over_b = (
        next((keys for link, keys in f.details if link == "instead of"), None) for f in (a, b)
    )
    if over_a is None and over_b is None:
        return values.alternatives(a.value, b.value)
    return (
        all(
            over is None or over in (other.value.keys, other.value.keys[:-1])
            for over, other in ((over_a, b), (over_b, a))
        )
        and a.value.keys != b.value.keys
    )


def _replacement(earlier: Frame, later: Frame) -> bool:
    """ "Switched to Emacs" ends the use of another editor, and of nothing else."""
    switched = later.relation == ANY_HABIT or (later.relation == "use" and later.change == "now")
    if not switched or any(link in ("from", "instead of") for link, _ in later.details):
        return False
    a, b = earlier.value, later.value
    return values.alternatives(a, b) or (len(a.keys) > 1 and values.differ_only_in_number(a, b))


def _reversed_comparison(a: Frame, b: Frame) -> bool:
    """ "Rae is older than Sid" and "Sid is older than Rae"."""
    return (
        a.relation == b.relation == "be"
        and a.scopes == (Scope("than", b.owner),)
        and b.scopes == (Scope("than", a.owner),)
        and a.value.keys == b.value.keys
        and a.mood == b.mood == "fact"
        and not (a.negated or b.negated)
    )


def independent(a: Frame, b: Frame) -> bool:
    """Whether two frames are plainly about different matters."""
    if not (a.relation and b.relation):
        return False
    about_a, about_b = {*a.owner, *a.value.keys}, {*b.owner, *b.value.keys}
    if a.owner != b.owner:
        return (
            bool(a.owner and b.owner)
            and about_a.isdisjoint(b.owner)
            and about_b.isdisjoint(a.owner)
        )
    if a.change or b.change or a.only or b.only:
        return False
    if any(known.overlap(x, y) for x in a.value.keys for y in b.value.keys):
        return False
    if a.negated or b.negated:
        return {a.relation, b.relation} <= ATTITUDES
    if a.single and b.single:
        return a.relation != b.relation
    if a.relation == b.relation == "prefer":
        kinds_a, kinds_b = (
            {kind for key in f.value.keys for kind in known.KINDS.get(key, ())} for f in (a, b)
        )
        return bool(kinds_a and kinds_b) and kinds_a.isdisjoint(kinds_b)
    return a.relation == b.relation and a.relation in _MANY_VALUED
