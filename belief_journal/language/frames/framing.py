"""Semantics: turns a clause into a frame, through the attribute table where that applies."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.language.clauses import PHRASE_OPENERS, Clause, Scope
from belief_journal.language.frames.attributes import Attribute, Table
from belief_journal.language.frames.model import Frame, Phrase
from belief_journal.language.frames.owners import POSSESSIVE, is_thing, owner_keys
from belief_journal.language.frames.predicates import ANY_HABIT, has_happened
from belief_journal.language.frames.scopes import WHEN, Part, divide, sort_out
from belief_journal.language.frames.values import phrase
from belief_journal.language.inflection import as_verb, known_forms
from belief_journal.language.lexicon import ARTICLES, word_set
from belief_journal.language.lexicon import meanings as known
from belief_journal.language.token import Token, keys_of
from belief_journal.language.wordings import Predicates

FAVOURITE = "favourite"
_ONE_OF_A_KIND = word_set("favourite preferred default primary main")
_FAVOURITE_SORTS = word_set("name place time amount literal kind word")
_BRANDS = word_set("device carmaker cloud")
_FORMER = word_set("former ex old previous last late")
_SCHEDULES = word_set("date deadline start end departure arrival")
_ROLES_HELD = word_set("employer occupation manager spouse partner home")
_KNOWN_BY_NAME = word_set("manager wife husband spouse partner mother father doctor employer")
_ALSO_PASTIMES = word_set("baker driver photographer writer")
_GROUPS = word_set("team project group department")
_TAKE_AN_OBJECT = word_set("allergic intolerant")
_BECOMES = Predicates.of(
    change="""change to, move to, rise to, drop to, fall to, increase to, decrease to, go up to
    go down to, be changed to, be moved to, be raised to, be increased to, be reduced to, be cut to
    be lowered to, be extended to, be updated to, be pushed to, be pushed back to"""
)
_REPLACES = Predicates.of(
    change="upgrade to, downgrade to, be upgraded to, be downgraded to, move to, change to"
)
_HOLDS = Predicates.of(
    state=f"have, be on, be in, use, subscribe to, {ANY_HABIT}",
    change="upgrade to, downgrade to, move to, change to",
)


def frame(clause: Clause, table: Table, default_owner: Sequence[Token]) -> Frame:
    _turn_around(clause, table)
    return (
        _by_noun(clause, table, default_owner)
        or _by_verb(clause, table)
        or _by_object(clause, table)
        or _plain(clause)
    )


def _turn_around(clause: Clause, table: Table) -> None:
    """Gives converse phrasings one direction."""
    keys = [token.key for token in clause.rest]
    subject = clause.subject
    if clause.verb == "be" and keys and "'s" not in keys_of(subject):
        # "Sam is Dana's spouse", "Quin is the CEO of Lumen"
        owned = "'s" in keys[1:-1] or (keys[0] == "the" and "of" in keys)
        if keys[0] == "a" and keys[2:3] == ["of"] and keys[1] in known.SEVERAL:
            clause.subject, clause.rest = [*clause.rest[3:], POSSESSIVE, clause.rest[1]], subject
            return
        if owned and PHRASE_OPENERS.isdisjoint(keys[: keys.index("'s" if "'s" in keys else "of")]):
            clause.subject, clause.rest = clause.rest, subject
            return
    if clause.verb == "be" and keys[1:2] == ["than"] and keys[0] in known.CONVERSE_COMPARATIVES:
        more = known.CONVERSE_COMPARATIVES[keys[0]]
        clause.subject, clause.rest = clause.rest[2:], [Token(more, more), clause.rest[1], *subject]
    elif clause.verb == "be" and keys[1:2] == ["by"] and len(keys) > 2:
        listed = any(rest != clause.rest for _, rest in table.predicates.matches("be", clause.rest))
        agent, parts = divide(clause.rest[2:])
        if "participle" in known_forms(clause.rest[0].word) and not (
            listed or parts or "time" in agent.sorts
        ):
            verb = as_verb(clause.rest[0].word)[0]
            clause.verb = "have" if verb == "own" else verb
            clause.subject, clause.rest = clause.rest[2:], subject
    elif clause.verb == "belong" and keys[:1] == ["to"] and len(keys) > 1:
        if is_thing(subject):
            clause.subject, clause.verb, clause.rest = clause.rest[1:], "have", subject
        else:
            clause.verb = "be"
            clause.rest = [Token("member", "member"), Token("of", "of"), *clause.rest[1:]]


def _by_noun(clause: Clause, table: Table, default_owner: Sequence[Token]) -> Frame | None:
    """ "Dana's manager is Priya", "the deadline for the report moved to Friday"."""
    rest, event = clause.rest, False
    if has_happened(clause) and (found := next(_BECOMES.matches(clause.verb, rest), None)):
        rest, event = found[1], True
    elif clause.verb != "be" or clause.modal:
        return None
    if len(rest) > 1 and rest[0].word in ("in", "on", "at"):
        value, parts = divide(rest[1:])
        value = value._replace(sorts=value.sorts & {"time", "place", "street"})
    else:
        value, parts = divide(rest)

    subject = clause.subject
    keys = [token.key for token in subject]
    if keys[-2:] == ["'s", "name"] and keys[-3:-2] and keys[-3] in _KNOWN_BY_NAME:
        subject, keys = subject[:-2], keys[:-2]
    start = len(keys) - keys[::-1].index("'s") if "'s" in keys else 0
    owner = subject[:start] or (list(default_owner) if keys[:1] != ["the"] else [])
    if not _FORMER.isdisjoint(keys[start : start + 2]):
        return None
    noun = [
        t for t in subject[start:] if t.key not in ("new", "current") and t.word not in ARTICLES
    ]
    if "new" in keys[start:]:
        clause.change = clause.change or "now"
    if noun and noun[0].key in _ONE_OF_A_KIND and not noun[-1].plural and value.keys:
        kind = FAVOURITE if noun[0].key == "preferred" else noun[0].key
        scope = Scope("of", owner_keys(noun[1:]))
        result = _build(clause, owner, kind, value, parts, event=event)
        return result._replace(scopes=(scope, *result.scopes), single=_FAVOURITE_SORTS)
    ends = [i for i, token in enumerate(noun) if token.key in ("of", "for")]
    for end in (len(noun), *ends):
        if PHRASE_OPENERS.intersection(token.key for token in noun[:end]):
            continue
        for attribute, modifiers in table.named_by(noun[:end]):
            several = noun[end - 1].plural and attribute.name not in ("eyes", "pronouns")
            if value.sorts & attribute.row.values and not several:
                whose = [
                    *(owner if start or not (modifiers or noun[end:]) else ()),
                    *noun[end + 1 :],
                    *modifiers,
                ]
                return _of_attribute(clause, table, attribute, whose, value, parts, event=event)
    if event and "amount" in value.sorts:
        return _build(clause, subject, "be", value, parts, event=True)
    return None


def _by_verb(clause: Clause, table: Table) -> Frame | None:
    """ "Dana lives in Oslo", "Dana moved to Lima", "Priya manages Dana"."""
    if clause.modal:
        return None
    for attribute, rest in table.predicates.matches(clause.verb, clause.rest):
        role = attribute.role
        event = role in ("changes", "hints", "ends")
        passive = clause.verb == "be" and clause.mood == "fact" and not clause.negated
        if (event and not (has_happened(clause) or passive)) or (
            role == "verbs_of_things" and not is_thing(clause.subject)
        ):
            continue
        if [token.key for token in rest[1:]] == ["year old"]:
            rest = rest[:1]
        value, parts = divide(rest)
        within = value.determiner == "a" and parts and parts[0].link == "in"
        if within and "place" in parts[0].value.sorts & attribute.row.values:
            value, parts = parts[0].value, [Part("which", value), *parts[1:]]  # "A flat in Oslo"
        owner = clause.subject
        if role == "converses":
            if "name" not in value.sorts and _GROUPS.isdisjoint(value.keys[-1:]):
                continue
            owner, value = list(value.tokens), phrase(owner)
        elif len(rest) < len(clause.rest) and role != "verbs_of_things":
            value = _as_name_if_uncapitalised(value, clause)
        total = role == "ends" and not rest and bool(clause.rest)
        if value.sorts & attribute.row.values or total:
            result = _of_attribute(clause, table, attribute, owner, value, parts, event=event)
            if role == "hints":
                return result._replace(mood="maybe")
            return result._replace(negated=True) if role == "ends" else result
    return None


def _as_name_if_uncapitalised(value: Phrase, clause: Clause) -> Phrase:
    """In text with no capitals, a lone unknown word after "works at" is taken for a name."""
    if (
        clause.uncapitalised
        and value.sorts & {"word", "kind"}
        and len(value.keys) == 1
        and not (value.determiner or value.tokens[0].plural or known_forms(value.keys[0]))
        and (
            value.keys[0] not in known.KNOWN_WORDS
            or value.keys[0] in known.FIRST_NAMES
            or value.sorts & _BRANDS
        )
    ):
        return phrase([value.tokens[0]._replace(capital=True)])
    return value


def _by_object(clause: Clause, table: Table) -> Frame | None:
    """ "Is on the Pro plan", "has a budget of $500", "has no manager"."""
    for meaning, rest in _HOLDS.matches(clause.verb, clause.rest):
        event = meaning == "change"
        if clause.modal or (event and not has_happened(clause)):
            continue
        whole, parts = divide(rest)
        noun, given = list(whole.tokens), None
        if "of" in whole.keys:
            place = whole.keys.index("of")
            noun, given = noun[:place], phrase(noun[place + 1 :])
        for attribute, modifiers in table.named_by(noun):
            value = given or phrase(modifiers)
            owner = [*clause.subject, *modifiers] if given else clause.subject
            # "Has a Volvo car" and "has a gold account" leave room for another.
            another = clause.verb == "have" and whole.determiner == "a" and not given
            exists = clause.verb == "have" and not value.keys and attribute.name in _ROLES_HELD
            counts = not given and "number" in value.sorts  # "Has two phones"
            if exists or (value.sorts & attribute.row.values and not counts):
                result = _of_attribute(clause, table, attribute, owner, value, parts, event=event)
                return result._replace(loose=another or result.loose)
    return None


def _of_attribute(
    clause: Clause,
    table: Table,
    attribute: Attribute,
    owner: Sequence[Token],
    value: Phrase,
    parts: list[Part],
    *,
    event: bool,
) -> Frame:
    name, row = attribute.name, attribute.row
    result = _build(clause, owner, name, value, parts, event=event, details=row.details)
    settled = (row.permanent and result.mood == "past") or (
        name in _SCHEDULES and result.mood == "future"
    )
    return result._replace(
        single=table.sorts[name], mood="fact" if settled else result.mood, loose=row.needs_change
    )


def _plain(clause: Clause) -> Frame:
    verb, rest = clause.verb, clause.rest
    if has_happened(clause) and (found := next(_REPLACES.matches(verb, rest), None)):
        return _build(clause, clause.subject, ANY_HABIT, *divide(found[1]), event=True)
    value, parts = divide(rest)
    joined_as = verb == "join" and has_happened(clause) and parts and parts[0].link == "as"
    if joined_as and "organisation" in value.sorts and "profession" in parts[0].value.sorts:
        result = _build(
            clause, clause.subject, "employer", value, parts, event=True, details=("as",)
        )
        return result._replace(single=frozenset({"organisation"}))
    paid = "profession" in value.sorts and value.keys[-1] not in _ALSO_PASTIMES
    if verb == "be" and paid and not clause.modal:
        result = _build(clause, clause.subject, "occupation", value, parts, details=("at", "for"))
        return result._replace(single=frozenset({"profession"}), loose=True)
    # A preposition straight after the verb, or after an adjective, belongs to the relation.
    describes = verb == "be" and len(value.keys) == 1 and value.keys[0] in _TAKE_AN_OBJECT
    if parts and parts[0].link not in (WHEN, "rate", "since") and (describes or not value.keys):
        verb = " ".join((verb, *value.keys, parts[0].link))
        value, parts = parts[0].value, parts[1:]
    return _build(clause, clause.subject, f"{clause.modal} {verb}".strip(), value, parts)


def _build(
    clause: Clause,
    owner: Sequence[Token],
    relation: str,
    value: Phrase,
    parts: list[Part],
    *,
    event: bool = False,
    details: Sequence[str] = (),
) -> Frame:
    change = "event" if event else clause.change
    scopes, added = sort_out(parts, event=change == "event", details=details)
    return Frame(
        owner=owner_keys(owner),
        relation=relation,
        value=value,
        scopes=(*scopes, *clause.scopes),
        details=tuple(added),
        negated=clause.negated,
        mood="fact" if event else clause.mood,
        change=change,
        also=clause.also,
        only=clause.only,
    )
