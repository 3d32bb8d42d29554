"""What sort of thing a value is, and whether two values exclude each other."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from belief_journal.language.frames.model import Phrase
from belief_journal.language.lexicon import ARTICLES, OWN, TITLES, word_set
from belief_journal.language.lexicon import meanings as known
from belief_journal.language.quantities import TIME_SORTS, is_year, weekday_of
from belief_journal.language.token import Keys, Token

_LITERALS = word_set("email url phone code")
_INEXACT = word_set("about around roughly approximately nearly almost over under or and between +")
_INEXACT |= {"at least", "at most", "up to", "more than", "less than", "another", "more", "-"}
_STREETS = word_set("street st road rd avenue ave lane drive boulevard blvd way square terrace")
_ROOMS = word_set("room floor gate building hall terminal seat desk")
_IN_A_NAME = word_set("of and de 's")
_LEGAL_FORMS = word_set("inc ltd llc corp corporation co gmbh plc")
_ADJECTIVE_ENDINGS = ("ous", "ful", "ive", "able", "ible", "less", "ed", "ly", "est")
_NOT_PRACTISING = word_set("former ex retired aspiring amateur trained good bad great and of 's")
_LONGEST_WORDS = 3

SORTS = word_set(
    "any name person organisation place street room time number ordinal amount money literal "
    "word kind"
) | {kind for kind in known.MEMBERS if "/" not in kind}


def phrase(tokens: Sequence[Token]) -> Phrase:
    determiner = ""
    if len(tokens) > 1 and tokens[0].word in ARTICLES | OWN:
        determiner = "own" if tokens[0].word in OWN else tokens[0].word
        determiner = "a" if determiner == "an" else determiner
    kept = [
        token
        for token in tokens
        if token.word not in (",", "(", ")")
        and (token.word not in ARTICLES | OWN or _is_letter(token) or token is tokens[-1])
    ]
    if len(kept) > 1 and kept[-1].key in _LEGAL_FORMS:
        kept.pop()
    if len(kept) == 3 and kept[1].key == "and":
        kept[0], kept[2] = sorted((kept[0], kept[2]), key=lambda token: token.key)
    keys = tuple(token.key for token in kept)
    if len(keys) == 1 and keys[0] in known.HOMONYMS and kept[0].capital and not kept[0].first:
        determiner = "name"
    return Phrase(tuple(kept), keys, determiner, _sorts(kept, keys, determiner))


def _is_letter(token: Token) -> bool:
    return token.word == "a" and token.capital and not token.first


def _sorts(tokens: Sequence[Token], keys: Keys, determiner: str) -> frozenset[str]:
    if not tokens:
        return frozenset()
    found = {"any"}
    sorts = [token.sort for token in tokens]
    if len(keys) == 1 and keys[0] in known.KINDS:
        found |= {"kind", *known.KINDS[keys[0]]}
    if "carmaker" in known.KINDS.get(keys[0], ()):
        found.add("carmaker")
    if "profession" in known.KINDS.get(keys[-1], ()) and _NOT_PRACTISING.isdisjoint(keys):
        found.add("profession")
    if sorts == ["ordinal"]:
        found.add("ordinal")
    if all(key in known.PLACES for key in keys):
        found.add("place")
    if keys[-1] in _STREETS or (sorts[0] == "number" and _STREETS.intersection(keys)):
        return frozenset(found | {"street"})
    if _LITERALS.issuperset(sorts):
        found.add("literal")
    if _INEXACT.isdisjoint(keys):
        if sorts[0] in TIME_SORTS or (len(keys) == 1 and is_year(tokens[0])):
            found.add("time")
        if "number" in sorts:
            found |= {"amount", "number"} if len(keys) == 1 else {"amount"}
            found |= {"money"} if keys[-1] in ("dollar", "euro", "pound", "yen", "rupee") else set()
    if len(keys) == 2 and _ROOMS.intersection(keys):
        return frozenset(found | {"room"})
    if keys[0] in known.ROLES:
        return frozenset(found | {"word"})
    describes = keys[-1] in known.ADJECTIVES or keys[-1] == "free"
    capitals = all(t.capital or t.key in _IN_A_NAME or t.sort == "number" for t in tokens)
    if capitals and tokens[0].capital and determiner != "a" and not (describes and len(keys) == 1):
        found |= {"name", "person" if keys[0] in known.FIRST_NAMES else "organisation"}
    if (
        len(keys) <= _LONGEST_WORDS
        and not any(token.sort or (token.capital and not token.first) for token in tokens)
        and not (describes or keys[-1].endswith(_ADJECTIVE_ENDINGS) or determiner in ("a", "own"))
        and "'s" not in keys
    ):
        found.add("word")
    return frozenset(found)


def exclusive(a: Phrase, b: Phrase, sorts: frozenset[str], *, moved: bool = False) -> bool:
    """Whether two values are of one of the sorts, and surely not two ways to give one value."""
    if set(a.keys) <= set(b.keys) or set(b.keys) <= set(a.keys):
        return False
    either = a.sorts | b.sorts
    shared = a.sorts & b.sorts & sorts
    if "place" in either & sorts:
        return _different_places(a, b, moved=moved)
    if "time" in shared:
        return _different_times(a, b)
    if shared & {"amount", "number"}:
        return differ_only_in_number(a, b)
    if "literal" in shared:
        one, other = a.tokens[0], b.tokens[0]
        short, long = sorted(("".join(value.keys).lstrip("0") for value in (a, b)), key=len)
        # A number may come with or without its country code, and a link with or without a scheme.
        within = short == long or (one.sort in ("phone", "url") and short in long)
        return one.sort == other.sort and not within
    if "room" in shared:
        return bool(_ROOMS.intersection(a.keys, b.keys))
    if "street" in shared:
        one_street, other_street = (set(p.keys) - _STREETS for p in (a, b))
        return not (one_street <= other_street or other_street <= one_street)
    if any(known.overlap(x, y) for x in a.keys for y in b.keys if x != y):
        return False
    if shared & {"name", "person", "organisation"}:
        return not _may_be_one_name(a.keys, b.keys)
    if "word" in shared:
        return set(a.keys).isdisjoint(b.keys) or alternatives(a, b)
    if shared & {"any", "ordinal"}:
        return True
    if "profession" in shared:
        return known.share(known.KINDS, a.keys[-1], b.keys[-1])
    return bool(shared - {"place"}) and known.share(known.KINDS, a.keys[0], b.keys[0])


def _different_places(a: Phrase, b: Phrase, *, moved: bool) -> bool:
    if not all(p.sorts & {"place", "name"} for p in (a, b)):
        return False
    if not {a.keys[0], b.keys[0]}.isdisjoint(set(a.keys) & set(b.keys)):
        return False
    one, other = a.keys[0], b.keys[0]
    if one in known.PLACES and other in known.PLACES and "place" in a.sorts & b.sorts:
        return not known.overlap(one, other)
    listed, unlisted = (a, b) if "place" in a.sorts else (b, a)
    # A place that is not listed may lie in the other, or around it.
    return moved and listed.keys[0] not in known.COUNTRY_SIZED and not unlisted.determiner


def _different_times(a: Phrase, b: Phrase) -> bool:
    one, other = _moment(a), _moment(b)
    if one.get("") != other.get(""):
        return False  # Another time zone, perhaps.
    return any(one[part] != other[part] for part in one.keys() & other.keys() - {"relative"})


def _moment(value: Phrase) -> dict[str, str]:
    parts = {"year" if is_year(token) else token.sort: token.key for token in value.tokens}
    weekday = weekday_of(parts)
    return parts | {"weekday": weekday} if weekday else parts


def differ_only_in_number(a: Phrase, b: Phrase) -> bool:
    if "amount" not in a.sorts & b.sorts or len(a.keys) != len(b.keys):
        return False
    differing = [(x, y) for x, y in zip(a.tokens, b.tokens, strict=True) if x.key != y.key]
    return bool(differing) and all(
        x.sort == y.sort == "number" and _magnitude(x) != _magnitude(y) for x, y in differing
    )


def _magnitude(token: Token) -> Decimal:
    return Decimal(token.key.replace(",", ""))


def _may_be_one_name(a: Keys, b: Keys) -> bool:
    """ "Sam" and "Samantha", "Bob" and "Robert", "IBM" spelt out, "Dr Shah" and "Priya"."""
    if (a[0] in TITLES) != (b[0] in TITLES):
        return True
    short, long = sorted((a, b), key=len)
    initials = "".join(key[0] for key in long if key not in _IN_A_NAME)
    if short[0] == initials or "".join(short) == "".join(long):
        return True
    return all(any(_may_be_one_word(x, y) for y in long) for x in short)


def _may_be_one_word(a: str, b: str) -> bool:
    if a[-1].isdigit() or b[-1].isdigit():
        return a == b
    return a.startswith(b) or b.startswith(a) or known.share(known.ALIASES, a, b)


def sole_difference(a: Keys, b: Keys) -> tuple[str, str] | None:
    """The one term that each has and the other lacks, if they are otherwise alike."""
    only_a, only_b = set(a) - set(b), set(b) - set(a)
    if len(only_a) == len(only_b) == 1 and "and" not in a and "or" not in a:
        return only_a.pop(), only_b.pop()
    return None


def alternatives(a: Phrase, b: Phrase) -> bool:
    """Whether they pick different options of one kind: "window seats", "aisle seats"."""
    terms = sole_difference(a.keys, b.keys)
    return terms is not None and (known.share(known.KINDS, *terms) or _negates(*terms))


def opposite_states(a: Phrase, b: Phrase, place: int) -> bool:
    """Whether they differ only at one place, by opposites: "open", "closed"; "fair", "unfair"."""
    if a.keys == ("non", *b.keys) or b.keys == ("non", *a.keys):
        return True
    terms = sole_difference(a.keys, b.keys)
    if terms is None or terms != (a.keys[place], b.keys[place]):
        return False
    return known.share(known.STATES, *terms) or _negates(*terms)


def _negates(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    return len(short) > 3 and long.removesuffix(short) in ("un", "dis", "non")
