"""Gives a statement its subjects, its claim type and, where only one value can hold, a topic."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from belief_journal.core.turns import (
    GROUP,
    Reference,
    ReferenceKind,
    ResolutionStatus,
    TemporalRole,
    Turn,
    is_agent,
    is_role,
    name_of,
)
from belief_journal.language import lexicon
from belief_journal.language.clauses import Clause, clauses
from belief_journal.language.frames.framing import FAVOURITE
from belief_journal.language.gist import Gist
from belief_journal.language.naming import terms_of
from belief_journal.language.patterns import whole_word
from belief_journal.language.quantities import TIME_SORTS
from belief_journal.language.summarising import gist
from belief_journal.language.text import normalize
from belief_journal.language.token import keys_of
from belief_journal.language.tokens import tokenize
from belief_journal.language.words import Sentence
from belief_journal.providers.local.reader import reader
from belief_journal.providers.local.resolver.mentions import names
from belief_journal.providers.local.resolver.participants import addressee
from belief_journal.providers.local.resolver.worth import is_instruction

_MOST_SUBJECTS = 12
_LONGEST_SUBJECT = 60
_SCHEDULING = lexicon.word_set("due scheduled rescheduled planned set booked")
_BONDS = lexicon.word_set("married engaged dating date report manage marry divorce")


class Filing(NamedTuple):
    subjects: tuple[str, ...]
    claim_type: str = "note"
    topic: str | None = None


def file(statement: str, references: Sequence[Reference], turn: Turn) -> Filing:
    people = [person for person in (turn.speaker, addressee(turn)) if person]
    parsed = list(clauses(tokenize(statement))) or [(Clause([]), [])]
    clause, tokens = parsed[0]
    subjects = _subjects(statement, clause, people)
    claim_type = (
        "note"
        if len(parsed) > 1
        else _claim_type(statement, clause, gist(clause, tokens), references)
    )
    if subjects and claim_type != "note":
        return Filing(subjects, claim_type, _topic(statement, subjects, turn))
    # An event is filed under everyone whom it names.
    named = [person for person in people if _names(statement, person)]
    named += [mention.name for mention in names(Sentence(statement)) if mention.person]
    named += [c for r in references if r.kind is ReferenceKind.pronoun for c in r.candidates]
    if not named and turn.speaker and not is_agent(turn.speaker):
        named.append(turn.speaker)
    everyone = dict.fromkeys(
        [*subjects, *(normalize(n) for n in named if len(n) < _LONGEST_SUBJECT)]
    )
    return Filing(tuple(everyone)[:_MOST_SUBJECTS], claim_type)


def _names(statement: str, person: str) -> bool:
    return bool(re.search(whole_word(name_of(person)), statement, re.IGNORECASE))


def _subjects(statement: str, clause: Clause, people: list[str]) -> tuple[str, ...]:
    """Whom or what a clause is about: its subject, or the owner of that."""
    tokens = clause.subject
    if not tokens or tokens[0].word in lexicon.PRONOUNS | lexicon.DETERMINERS - {"the"}:
        return ()
    if len(tokens) > 2 and tokens[-2].key in lexicon.RELATIONS and tokens[-1].capital:
        tokens = tokens[-1:]  # "Dana's sister Ada" is Ada.
    keys = keys_of(tokens)
    if "deadline" in keys[:-2]:
        tokens = tokens[keys.index("deadline") + 2 :]
    stop = next(
        (
            at
            for at, t in enumerate(tokens)
            if at and (t.key == "'s" or t.key in lexicon.PREPOSITIONS or t.word == ",")
        ),
        None,
    )
    said = normalize(statement[tokens[0].start : tokens[:stop][-1].end])
    known = {normalize(name_of(person)): normalize(person) for person in people}
    found = [
        known.get(part) or part.removeprefix("the ").removesuffix(" deadline")
        for part in said.split(" and ")
    ]
    if "others" in found:
        found = found[:1] if is_role(found[0]) else [found[0], GROUP]
    return tuple(dict.fromkeys(s for s in found if s and len(s) < _LONGEST_SUBJECT))


def _claim_type(
    statement: str, clause: Clause, found: Gist, references: Sequence[Reference]
) -> str:
    if is_instruction(statement):
        return "procedure"
    unknown = (r for r in references if r.status is ResolutionStatus.indeterminate)
    if any(
        r.kind is not ReferenceKind.relative_time and r.surface.lower() not in lexicon.FIRST_PERSON
        for r in unknown
    ):
        return "note"  # "Tom likes it" and "Tom hates it" may be about different things.
    if _is_scheduled(found) or (
        found.kind != "event" and any(r.temporal_role is TemporalRole.deadline for r in references)
    ):
        return "deadline"
    owned = set(keys_of(clause.subject))
    if not clause.verb or found.kind == "guess" or clause.verb in lexicon.REPORTING:
        return "note"
    if found.kind == "task":
        return "procedure" if clause.modal in ("must", "should") and clause.scopes else "goal"
    if found.stance or found.verb in lexicon.LIKING or owned & {"favourite", "preferred"}:
        return "preference"
    if found.verb in lexicon.WANTING or owned & {"goal", "dream", "ambition"}:
        return "goal"
    related = (
        found.verb == "be"
        and any(
            t.key in lexicon.RELATIONS | {"manager"}
            for t in (*clause.subject[-1:], *found.rest[-1:])
        )
        and "'s" in keys_of([*clause.subject, *found.rest])
        and any(t.capital for t in (*clause.subject[-1:], *found.rest[-1:]))
    )
    if related or found.verb in _BONDS or _BONDS.intersection(keys_of(found.rest[:1])):
        return "relationship"
    return "note" if found.kind == "event" and not found.changed else "trait"


def _is_scheduled(found: Gist) -> bool:
    """Whether it does no more than say when something is: "the launch is on 3 March"."""
    when = (
        found.value
        if found.changing is not None
        else found.rest
        if found.verb == "be" and found.kind == "state"
        else ()
    )
    dated = any(token.sort in TIME_SORTS[1:5] and token.sort != "weekday" for token in when)
    things = (
        found.subject
        and found.subject[-1].key not in ("user", "birthday", "anniversary")
        and not (found.subject[-1].capital and not found.subject[-1].first)
    )
    return bool(
        dated
        and things
        and not terms_of(t for t in when if t.word not in _SCHEDULING)
        and not (when and when[0].word in ("since", "until", "from"))
    )


def _topic(statement: str, subjects: tuple[str, ...], turn: Turn) -> str | None:
    """Only for an exact value. A place, firm or date may lie within another: a judge decides."""
    frames = reader().read(statement, subjects, turn.speaker).frames
    if len(frames) != 1 or len(subjects) != 1:
        return None
    frame = frames[0]
    if (
        not frame.single
        or frame.negated
        or frame.also
        or frame.mood != "fact"
        or len(frame.owner) != 1
    ):
        return None
    if frame.relation == FAVOURITE and len(frame.scopes) == 1 and frame.scopes[0].keys:
        return " ".join((FAVOURITE, *frame.scopes[0].keys))
    return frame.relation if frame.relation == "age" and not frame.scopes else None
