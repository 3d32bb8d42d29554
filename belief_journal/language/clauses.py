"""Syntax: finds each clause's subject, main verb, tense and negation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from belief_journal.language.inflection import as_verb, is_past, known_forms
from belief_journal.language.lexicon import (
    ARTICLES,
    AUXILIARIES,
    BE,
    CONDITIONS,
    DETERMINERS,
    FREQUENCIES,
    FUNCTION_WORDS,
    LINKS,
    MODALS,
    OWN,
    PARTICLES,
    QUESTION_WORDS,
    REASONS,
    SUBJECT_PRONOUNS,
    word_set,
)
from belief_journal.language.lexicon.meanings import ADJECTIVES, STATES
from belief_journal.language.token import Keys, Token
from belief_journal.language.words import is_adverb

PHRASE_OPENERS = LINKS | {"named", "called", "instead of", "more than"}
DURATIONS = word_set("year month decade")
_NEGATIONS = frozenset({"not", "never", "no longer"})
_EMPHASIS = word_set("really very quite extremely highly fluently")
_EMPTY = word_set("currently still actually already finally officially indeed please")
_EMPTY |= word_set(
    """honestly lately personally basically literally simply kinda sorta fully unfortunately sadly
    completely successfully originally"""
)
_ADVERBS = FREQUENCIES | _EMPHASIS | _EMPTY | _NEGATIONS
_ADVERBS |= word_set("now also only just maybe recently anymore formerly previously instead")
_PLURAL_PRONOUNS = word_set("i we you they")
_BEFORE_A_NOUN = ARTICLES | OWN | PHRASE_OPENERS | word_set("my our your 's of and favourite this")
_NOT_IN_A_SUBJECT = CONDITIONS | REASONS | word_set("who that , ; to")
_ALWAYS_VERBS = word_set(
    "has meets starts ends begins happens expires renews opens closes goes takes"
)
_ALSO_ADJECTIVES = word_set(
    "interest fascinat excit inspir intrigu surpris confus frustrat amaz annoy bor"
)
_AFTER_A_VERB = DETERMINERS | PARTICLES | word_set("it them goodbye")
_OF_A_DATE = ("relative", "period", "year", "month", "day", "weekday")
_PLURAL_VERBS = word_set("go live run start happen get take stay need cost end come")
_LONGEST_SUBJECT = 9
_NAMES_AN_ACTIVITY = word_set("favourite hobby goal job passion dream")


class Scope(NamedTuple):
    """A limit on where, when or for what a frame holds: "for scripts", "on Mondays"."""

    link: str
    keys: Keys


Mood = Literal["fact", "past", "former", "future", "maybe"]
"""`former` is "used to", which unlike `past` says that it has ended."""

Change = Literal["", "now", "event"]
"""How a change is announced: by an adverb ("now", "no longer") or by a verb ("moved", "quit")."""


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
    ongoing: bool = False
    first_verb: Token | None = None
    """The first auxiliary, or else the verb itself."""
    also: bool = False
    only: bool = False
    uncapitalised: bool = False
    scopes: list[Scope] = field(default_factory=list)

    def deny(self) -> None:
        if self.negated:
            self.mood = "maybe"  # "Not unhappy" is not "happy".
            self.scopes.append(Scope("not", ()))
        self.negated = True


def clauses(tokens: list[Token]) -> Iterator[tuple[Clause, list[Token]]]:
    """Each clause of a statement, with the tokens that it was read from."""
    subject: list[Token] = []
    for part in _split(tokens):
        clause = parse(part, subject)
        subject = clause.subject
        yield clause, part


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for at, token in enumerate(tokens):
        if token.word in (".", ";", "!") or (
            token.word in ("and", "but")
            and opening(tokens[at + 1 :], tokens[start:at])
            and has_verb(tokens[start:at])
            and (CONDITIONS | REASONS).isdisjoint(t.key for t in tokens[start:at])
        ):
            if at > start:
                yield tokens[start:at]
            start = at + 1
    if start < len(tokens):
        yield tokens[start:]


def _without_adverbs(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.key not in _ADVERBS]


def has_verb(tokens: Sequence[Token]) -> bool:
    return _verb_position(_without_adverbs(tokens)) is not None


def opening(tokens: Sequence[Token], before: Sequence[Token]) -> Literal["subject", "verb", ""]:
    """What the tokens open a new clause with, if they do. A verb shares the earlier subject."""
    words, earlier = _without_adverbs(tokens), _without_adverbs(before)
    if len(words) < 2 or words[0].key in PHRASE_OPENERS | CONDITIONS | QUESTION_WORDS:
        return ""
    first, forms = words[0], known_forms(words[0].word)
    if first.word in SUBJECT_PRONOUNS | {"there"}:
        return "subject" if words[1].key not in (PHRASE_OPENERS | {"and", ","}) - {"like"} else ""
    if first.word in AUXILIARIES or first.key in _NEGATIONS:
        return (
            "verb"
            if words[1].word not in ("i", "you", "we") and has_verb(words) and (first.word != "not")
            else ""
        )
    at = _verb_position(words[:_LONGEST_SUBJECT])
    plural = bool(earlier) and (earlier[0].word in _PLURAL_PRONOUNS or _verb_position(earlier) == 0)
    if at == 0 and not first.capital:
        acts = forms & {"present", "past"} or (plural and words[1].word not in ("of", ","))
        return "verb" if acts else ""
    if not at or any(t.word in SUBJECT_PRONOUNS | _NOT_IN_A_SUBJECT for t in words[:at]):
        return "subject" if at and [t.word for t in words[at - 2 : at]] == ["and", "i"] else ""
    verb = words[at]
    sure = (
        verb.word in AUXILIARIES
        or (known_forms(verb.word) and at + 1 < len(words))
        or is_past(verb.word)
    )
    return (
        "subject"
        if sure and not (first.word in ("a", "an") and verb.word not in AUXILIARIES)
        else ""
    )


def _unfront(tokens: list[Token]) -> list[Token]:
    """Moves "On Mondays," to the end, where other scopes are."""
    words = [token.word for token in tokens]
    timed = next((at for at, t in enumerate(tokens) if t.sort not in ("rate", *_OF_A_DATE)), 0)
    if timed and words[timed] != "'s" and words[timed] not in BE:
        return tokens[timed + (words[timed] == ",") :] + tokens[:timed]
    if tokens[0].key in PHRASE_OPENERS | CONDITIONS | {"every", "each"}:
        opens = (
            at
            for at, word in enumerate(words[:7])
            if word in ("i", "we") or words[at : at + 2] == ["the", "user"]
        )
        at = (
            words.index(",")
            if "," in words
            else next(opens, 0)
            if words[0] not in CONDITIONS
            else 0
        )
        if at > 1:
            return [
                *tokens[at + (words[at] == ",") :],
                tokens[0]._replace(capital=False),
                *tokens[1:at],
            ]
    return tokens


def parse(tokens: list[Token], previous_subject: Sequence[Token] = ()) -> Clause:
    """Reads the tokens as one clause."""
    if [token.word for token in tokens[:2]] == ["actually", ","] and len(tokens) > 2:
        tokens = [tokens[2]._replace(first=True), *tokens[3:]]
    tokens = _unfront(tokens) if tokens else tokens
    clause = Clause(
        subject=[],
        uncapitalised=not any(t.capital and not t.first and t.word != "i" for t in tokens),
    )
    words = _take_adverbs(tokens, clause)
    at = _verb_position(words)
    if at is None:
        clause.rest = words
        return clause
    clause.subject, clause.first_verb = words[:at], words[at]
    if previous_subject and (at == 0 or words[0].word in ("he", "she", "they")) and at < 2:
        clause.subject = list(previous_subject)
    _read_verbs(words[at:], clause)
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
    for at, token in enumerate(tokens):
        key = "" if subordinate or (token.capital and at) else token.key
        following = tokens[at + 1].word if at + 1 < len(tokens) else ""
        degree = key == "so" and bool(kept) and kept[-1].word in BE
        subordinate |= key in CONDITIONS | REASONS | {"that", "who"} and not degree
        if key in ("now", "anymore", "instead", "again") and not (kept and kept[-1].word == "for"):
            clause.change = "now"
        elif key == "also" or (key == "too" and not following):
            clause.also = True
        elif key == "only":
            clause.only = True
        elif key == "maybe" or (key in ("nearly", "almost") and known_forms(following)):
            clause.mood = "maybe"
        elif key in ("formerly", "previously"):
            clause.mood = "past"
        elif key in FREQUENCIES:
            after_not = ("not",) if kept and kept[-1].key == "not" and key != "always" else ()
            clause.scopes.append(Scope("how", (*after_not, key)))
        elif _says_how(key, following):
            clause.scopes.append(Scope("how", (key,)))
        elif not (
            key in _EMPTY | _EMPHASIS
            or key == "by profession"
            or (
                key in ("just", "recently")
                and (known_forms(following) or following in _ADVERBS | AUXILIARIES or not following)
            )
            or (key == "," and not kept)
        ):
            kept.append(token)
    return kept


def _says_how(word: str, following: str) -> bool:
    """Whether it is an adverb before a verb that may limit it, as in "partly lives"."""
    unlisted = word.endswith("ly") and word not in _ADVERBS and is_adverb(word)
    return unlisted and bool(known_forms(following) or is_past(following))


def _verb_position(tokens: Sequence[Token]) -> int | None:
    """Where the verbs begin: 0 if the subject is left out."""
    guess = None
    for at, token in enumerate(tokens):
        before = tokens[at - 1] if at else None
        after = tokens[at + 1].word if at + 1 < len(tokens) else ""
        forms = known_forms(token.word)
        if token.sort or token.word == "'s" or (token.capital and before):
            continue
        if before is None:
            named = bool(known_forms(after) & {"present", "past"}) or after == "'s"
            named &= not is_past(token.word) and token.word not in ("stay", "keep", "get", "be")
            if (
                token.word.endswith("s")
                and token.word not in AUXILIARIES
                and after in _PLURAL_VERBS
            ):
                continue  # "Backups go to ..."
            opens = token.word in AUXILIARIES or bool(forms & {"base", "past"})
            opens |= (
                is_past(token.word)
                and not token.plural
                and token.key not in ADJECTIVES
                and after in _AFTER_A_VERB | {"to"}
            )
            if token.word in _NEGATIONS | (AUXILIARIES - MODALS) or (
                after not in AUXILIARIES | {"'s", "due"}
                and (("present" in forms and not is_past(after)) or (opens and not named))
            ):
                if (
                    token.word not in AUXILIARIES | _NEGATIONS
                    and "base" in forms
                    and _is_compound_noun(tokens)
                ):
                    continue
                return 0
        elif token.word == "due" and after in ("date", "dates"):
            continue
        elif (
            token.word in AUXILIARIES
            or token.key in _NEGATIONS
            or token.word == "due"
            or before.word in SUBJECT_PRONOUNS
            or (before.word == "others" and forms)
        ):
            return at
        elif before.key in _BEFORE_A_NOUN or after in BE | {"has", "'s", "due"}:
            continue
        elif (
            "present" in forms
            and (is_past(after) or after in AUXILIARIES | {"go", "live"})
            and not before.capital
        ):
            guess = guess or at  # "The test runs failed"
        elif "past" in forms and not is_past(token.word):
            guess = guess or at  # "The total cost"
        elif forms & {"present", "past"} or (before.plural and token.word in _PLURAL_VERBS):
            return at
        elif "base" in forms and (before.plural or "and" in [t.key for t in tokens[:at]]):
            guess = guess or at
        elif token.word.endswith(("s", "ed")) and token.key not in ADJECTIVES:
            if before.capital and not before.first:
                return at
            guess = guess or at
    return guess


def _is_compound_noun(tokens: Sequence[Token]) -> bool:
    """ "Work email is ..." and "book club meets ..." do not begin with a verb."""
    for token in tokens[1:4] if tokens[0].word not in ("stay", "keep", "get", "be") else ():
        if token.word in BE or is_past(token.word) or token.word in _ALWAYS_VERBS:
            return True
        if token.key in FUNCTION_WORDS:
            break
    return False


def _read_verbs(tokens: list[Token], clause: Clause) -> None:
    """Reads auxiliaries up to the main verb."""
    past = perfect = ongoing = never = False
    at = 0
    while at < len(tokens):
        word = tokens[at].word
        ahead = [token for token in tokens[at + 1 :] if token.key not in _NEGATIONS]
        next_word = ahead[0].word if ahead and not ahead[0].capital else ""
        next_forms = known_forms(next_word)
        denied_next = at + 1 < len(tokens) and tokens[at + 1].key in _NEGATIONS
        if word in _NEGATIONS:
            clause.deny()
            never |= word == "never"
            clause.change = "now" if word == "no longer" else clause.change
        elif word in MODALS and ahead:
            clause.modal = word
        elif (
            word in ("do", "does", "did")
            and ahead
            and (denied_next or ("base" in next_forms and len(ahead) > 1))
        ):
            past |= word == "did"
        elif word in ("has", "have", "had") and next_word == "got":
            tokens = [*tokens[:at], *(t for t in tokens[at + 1 :] if t.word != "got")]
            tokens.insert(at + denied_next, Token("have", "have"))
            continue
        elif word in ("has", "have", "had") and (
            "participle" in next_forms or (is_past(next_word) and not next_forms)
        ):
            perfect, past = True, word == "had"
        elif word == "used" and next_word == "to" and len(ahead) > 1:
            clause.mood, at = "former", at + 1
        elif word == "going" and next_word == "to" and _has_base_verb(ahead[1:]):
            clause.modal, at = "will", at + 1
        elif word in BE | {"been", "be"} and _is_ongoing(next_word, clause.subject):
            past, ongoing = past or word in ("was", "were"), True
        else:
            break
        at += 1
    if at == len(tokens):
        clause.rest = tokens
        return
    if tokens[at].word == "due":
        tokens = [*tokens[:at], Token("is", "is"), *tokens[at:]]
    clause.verb, forms = as_verb(tokens[at].word)
    clause.rest = tokens[at + 1 :]
    while clause.verb in ("be", "have") and clause.rest and clause.rest[0].key in _NEGATIONS:
        clause.change = "now" if clause.rest.pop(0).key == "no longer" else clause.change
        clause.deny()
    ambiguous = "base" in forms and (
        at > 0
        or clause.verb not in ("quit", "cut", "split", "put", "set", "hit", "shut", "hurt", "reset")
    )
    past |= "past" in forms and not perfect and not ambiguous
    lasting = ongoing or any(t.word == "since" for t in clause.rest) or _has_duration(clause.rest)
    if past and clause.modal == "will":
        clause.mood, clause.modal = "maybe", ""  # "Was going to" does not say that it happened.
    if clause.mood == "fact" and (past or (perfect and not lasting)):
        clause.mood = "past"
    clause.perfect, clause.ongoing = perfect and not past, ongoing
    if clause.mood == "past" and (never or (perfect and clause.negated)):
        clause.scopes.append(Scope("ever", ()))


def _has_base_verb(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and "base" in known_forms(tokens[0].word) and tokens[0].word != "work"


def _is_ongoing(word: str, subject: Sequence[Token]) -> bool:
    return (
        "gerund" in known_forms(word)
        and word.removesuffix("ing") not in _ALSO_ADJECTIVES
        and (word == "working" or word not in STATES)
        and word not in ADJECTIVES
        and _NAMES_AN_ACTIVITY.isdisjoint(token.key for token in subject)
    )


def _has_duration(tokens: Sequence[Token]) -> bool:
    return any(token.word == "for" for token in tokens[-4:]) and tokens[-1].key in DURATIONS
