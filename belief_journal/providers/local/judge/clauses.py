"""Syntax: finds each clause's subject, main verb, tense and negation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from belief_journal.language.english import word_set
from belief_journal.providers.local.judge.frames import Change, Mood, Scope, Token
from belief_journal.providers.local.judge.inflection import as_verb, known_forms
from belief_journal.providers.local.judge.values import ARTICLES, OWN
from belief_journal.providers.local.judge.vocabulary import ADJECTIVES, STATES

PREPOSITIONS = word_set(
    "in on at for with to from by as about over than since during after before until without per "
    "via into near around under between through within outside inside across against like named "
    "called towards"
) | {"instead of", "more than"}
CONDITIONS = word_set("if when whenever unless while except but where although though once")
REASONS = word_set("because so which")
DURATIONS = word_set("year month decade")
_BE = word_set("am is are was were")
_MODALS = word_set("can could may might must shall should will would")
_AUXILIARIES = _BE | _MODALS | word_set("has have had do does did")
_NEGATIONS = frozenset({"not", "never", "no longer"})
_FREQUENCIES = word_set("always usually often sometimes rarely mostly mainly")
_EMPHASIS = word_set("really very quite extremely highly fluently")
_EMPTY = word_set("currently still actually already finally officially indeed please")
_ADVERBS = _FREQUENCIES | _EMPHASIS | _EMPTY | _NEGATIONS
_ADVERBS |= word_set("now also only just maybe recently anymore formerly previously instead")
_PLURAL_PRONOUNS = word_set("i we you they")
_PRONOUNS = _PLURAL_PRONOUNS | word_set("he she it")
_BEFORE_A_NOUN = ARTICLES | OWN | PREPOSITIONS | word_set("my our your 's of and favourite this")
_NAMES_AN_ACTIVITY = word_set("favourite hobby goal job passion dream")


@dataclass
class Clause:
    subject: list[Token]
    verb: str = ""
    """The base form, or empty if no verb was found."""
    rest: list[Token] = field(default_factory=list)
    modal: str = ""
    negated: bool = False
    mood: Mood = "fact"
    change: Change = ""
    perfect: bool = False
    also: bool = False
    only: bool = False
    uncapitalised: bool = False
    scopes: list[Scope] = field(default_factory=list)

    def deny(self) -> None:
        if self.negated:
            self.mood = "maybe"  # "Not unhappy" is not "happy".
            self.scopes.append(Scope("not", ()))
        self.negated = True


def clauses(tokens: list[Token]) -> Iterator[Clause]:
    subject: list[Token] = []
    for part in _split(tokens):
        clause = _parse(_unfront(part), subject)
        subject = clause.subject
        yield clause


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for place, token in enumerate(tokens):
        if token.word in (".", ";", "!") or (
            token.word in ("and", "but")
            and _opens_a_clause(tokens[place + 1 :], tokens[start:place])
            and _verb_place(_without_adverbs(tokens[start:place])) is not None
            and (CONDITIONS | REASONS).isdisjoint(t.key for t in tokens[start:place])
        ):
            if place > start:
                yield tokens[start:place]
            start = place + 1
    if start < len(tokens):
        yield tokens[start:]


def _without_adverbs(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.key not in _ADVERBS]


def _opens_a_clause(tokens: list[Token], before: list[Token]) -> bool:
    words = _without_adverbs(tokens)
    if len(words) < 2 or not before:
        return False
    # A resolved "I" repeats the subject: "the user rows and the user sails".
    subject, length = before[0], 1 + (before[0].word in ARTICLES)
    if [word.key for word in words[:length]] == [word.key for word in before[:length]]:
        return _verb_place(words) is not None
    finite = (
        {"present", "past", "base"} if subject.word in _PLURAL_PRONOUNS else {"present", "past"}
    )
    return words[0].word in _PRONOUNS | _AUXILIARIES or (
        not words[0].capital and bool(known_forms(words[0].word) & finite)
    )


def _unfront(tokens: list[Token]) -> list[Token]:
    """Moves "On Mondays," to the end, where other scopes are."""
    words = [token.word for token in tokens]
    if tokens[0].sort in ("rate", "relative") and "'s" not in words[:2]:
        return tokens[2 if words[1:2] == [","] else 1 :] + tokens[:1]
    if "," in words and words[0] in PREPOSITIONS | CONDITIONS:
        comma = words.index(",")
        return [*tokens[comma + 1 :], tokens[0]._replace(capital=False), *tokens[1:comma]]
    return tokens


def _parse(tokens: list[Token], previous_subject: list[Token]) -> Clause:
    clause = Clause(subject=[], uncapitalised=not any(token.capital for token in tokens))
    words = _take_adverbs(tokens, clause)
    place = _verb_place(words)
    if place is None:
        clause.rest = words
        return clause
    clause.subject = words[:place]
    if previous_subject and (place == 0 or words[0].word in ("he", "she", "they")) and place < 2:
        clause.subject = previous_subject
    _read_verbs(words[place:], clause)
    if any(token.word == "?" for token in tokens) or (clause.negated and clause.only):
        clause.mood = "maybe"
    if clause.negated and any(token.key in _EMPHASIS for token in tokens):
        clause.scopes.append(Scope("how", ("very",)))
    if clause.negated and Scope("how", ("sometimes",)) in clause.scopes:
        clause.mood = "maybe"
    return clause


def _take_adverbs(tokens: list[Token], clause: Clause) -> list[Token]:
    """Notes in the clause what its adverbs say, and returns the other tokens."""
    kept: list[Token] = []
    subordinate = False
    for place, token in enumerate(tokens):
        key = "" if subordinate or (token.capital and place) else token.key
        following = tokens[place + 1].word if place + 1 < len(tokens) else ""
        subordinate |= key in CONDITIONS | REASONS | {"that", "who"}
        if key in ("now", "anymore", "instead", "again") and not (kept and kept[-1].word == "for"):
            clause.change = "now"
        elif key == "also" or (key == "too" and not following):
            clause.also = True
        elif key == "only":
            clause.only = True
        elif key == "maybe":
            clause.mood = "maybe"
        elif key in ("formerly", "previously"):
            clause.mood = "past"
        elif key in _FREQUENCIES:
            after_not = ("not",) if kept and kept[-1].key == "not" and key != "always" else ()
            clause.scopes.append(Scope("how", (*after_not, key)))
        elif not (
            key in _EMPTY | _EMPHASIS
            or key == "by profession"
            or (key in ("just", "recently") and (known_forms(following) or not following))
            or (key == "," and not kept)
        ):
            kept.append(token)
    return kept


def _verb_place(tokens: Sequence[Token]) -> int | None:
    """Where the verbs begin: 0 if the subject is left out."""
    guess = None
    for place, token in enumerate(tokens):
        before = tokens[place - 1] if place else None
        after = tokens[place + 1].word if place + 1 < len(tokens) else ""
        forms = known_forms(token.word)
        if token.sort or (token.capital and before):
            continue
        if before is None:
            named = bool(known_forms(after) & {"present", "past"}) or after == "'s"
            opens = token.word in _AUXILIARIES or bool(forms & {"base", "past"})
            if token.word in _NEGATIONS | (_AUXILIARIES - _MODALS) or (
                after not in _AUXILIARIES | {"'s", "due"}
                and ("present" in forms or (opens and not named))
            ):
                if "base" in forms and any(t.word in _BE for t in tokens[1:4]):
                    continue  # "Work email is ..."
                return 0
        elif token.word == "due" and after in ("date", "dates"):
            continue
        elif token.word in _AUXILIARIES or token.key in _NEGATIONS or token.word == "due":
            return place
        elif before.key in _BEFORE_A_NOUN or after in _BE | {"has", "'s", "due"}:
            continue
        elif before.word in _PRONOUNS or forms & {"present", "past"}:
            return place
        elif "base" in forms and (before.plural or "and" in [t.key for t in tokens[:place]]):
            guess = guess or place
        elif token.word.endswith(("s", "ed")) and token.key not in ADJECTIVES:
            if before.capital and not before.first:
                return place
            guess = guess or place
    return guess


def _read_verbs(tokens: list[Token], clause: Clause) -> None:
    """Reads auxiliaries up to the main verb."""
    past = perfect = ongoing = never = False
    place = 0
    while place < len(tokens):
        word = tokens[place].word
        ahead = [token for token in tokens[place + 1 :] if token.key not in _NEGATIONS]
        next_word = ahead[0].word if ahead and not ahead[0].capital else ""
        next_forms = known_forms(next_word)
        denied_next = place + 1 < len(tokens) and tokens[place + 1].key in _NEGATIONS
        if word in _NEGATIONS:
            clause.deny()
            never |= word == "never"
            clause.change = "now" if word == "no longer" else clause.change
        elif word in _MODALS and ahead:
            clause.modal = word
        elif word in ("do", "does", "did") and ahead and (denied_next or "base" in next_forms):
            past |= word == "did"
        elif word in ("has", "have", "had") and next_word == "got":
            tokens = [*tokens[:place], *(t for t in tokens[place + 1 :] if t.word != "got")]
            tokens.insert(place + denied_next, Token("have", "have"))
            continue
        elif word in ("has", "have", "had") and "participle" in next_forms:
            perfect, past = True, word == "had"
        elif word == "used" and next_word == "to" and len(ahead) > 1:
            clause.mood, place = "former", place + 1
        elif word == "going" and next_word == "to" and _has_base_verb(ahead[1:]):
            clause.modal, place = "will", place + 1
        elif word in _BE | {"been", "be"} and _is_ongoing(next_word, clause.subject):
            past, ongoing = past or word in ("was", "were"), True
        else:
            break
        place += 1
    if place == len(tokens):
        clause.rest = tokens
        return
    if tokens[place].word == "due":
        tokens = [*tokens[:place], Token("is", "is"), *tokens[place:]]
    clause.verb, forms = as_verb(tokens[place].word)
    clause.rest = tokens[place + 1 :]
    while clause.verb in ("be", "have") and clause.rest and clause.rest[0].key in _NEGATIONS:
        clause.change = "now" if clause.rest.pop(0).key == "no longer" else clause.change
        clause.deny()
    ambiguous = "base" in forms and (place > 0 or clause.verb not in ("quit", "cut", "split"))
    past |= "past" in forms and not perfect and not ambiguous
    lasting = ongoing or any(t.word == "since" for t in clause.rest) or _has_duration(clause.rest)
    if clause.mood == "fact" and (past or (perfect and not lasting)):
        clause.mood = "past"
    clause.perfect = perfect and not past
    if clause.mood == "past" and (never or (perfect and clause.negated)):
        clause.scopes.append(Scope("ever", ()))


def _has_base_verb(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and "base" in known_forms(tokens[0].word) and tokens[0].word != "work"


def _is_ongoing(word: str, subject: Sequence[Token]) -> bool:
    return (
        "gerund" in known_forms(word)
        and (word == "working" or word not in STATES)
        and word not in ADJECTIVES
        and _NAMES_AN_ACTIVITY.isdisjoint(token.key for token in subject)
    )


def _has_duration(tokens: Sequence[Token]) -> bool:
    return any(token.word == "for" for token in tokens[-4:]) and tokens[-1].key in DURATIONS
