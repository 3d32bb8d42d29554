"""Rewrites a clause's predicate into the one wording that stands for its paraphrases."""

from __future__ import annotations

from belief_journal.language.clauses import PHRASE_OPENERS, Clause
from belief_journal.language.inflection import as_verb, gerund, known_forms
from belief_journal.language.lexicon import ARTICLES, CONDITIONS, meanings, word_set
from belief_journal.language.token import Token
from belief_journal.language.tokens import tokenize
from belief_journal.language.wordings import Predicates

ATTITUDES = word_set("like love dislike hate prefer")
ANY_HABIT = "adopt"
"""The relation of "switched to tea" and "quit coffee", which do not say what is done with it."""

_verbs = meanings.load("verbs")
_RELATIONAL_NOUNS: dict[str, str] = _verbs["relational_nouns"]
_PARAPHRASES = Predicates.of(**_verbs["paraphrases"])
_MODAL_PHRASES = Predicates.of(
    can="be able to, know how to", cannot="be unable to", must="have to, need to, be required to"
)
_NOUNS_OF_INTENT = {"goal": "aim", "aim": "aim", "ambition": "aim", "plan": "plan", "wish": "want"}
_RECIPROCALS = {"be married": "to", "get married": "to", "be engaged": "to", "date": ""}
_RECIPROCALS |= {"be divorced": "from", "divorce": "", "break up": "with", "split up": "with"}
_HANDED_IN = Predicates.of(
    due="be submitted by, be finished by, be delivered by, be paid by, be filed by, be ready by"
)
_SWITCHES = word_set("switch move migrate change transition upgrade downgrade relocate go")


def simplify(clause: Clause) -> None:
    _read_existence(clause)
    _read_couple(clause)
    _read_intent(clause)
    _read_modal(clause)
    _put_origin_last(clause)
    if clause.rest and clause.rest[0].word == "no" and len(clause.rest) > 1:
        clause.rest = clause.rest[1:]
        clause.deny()
    _read_relational_noun(clause)
    if clause.verb == "go" and clause.rest and "gerund" in known_forms(clause.rest[0].word):
        _take_verb(clause, clause.rest)
    _paraphrase(clause)
    if _read_aspect(clause):
        _paraphrase(clause)
    if clause.verb in ATTITUDES:
        _read_attitude(clause)
    if clause.verb == "be" and clause.perfect and has_happened(clause) and len(clause.rest) == 1:
        state = clause.rest[0]  # "Has been closed"
        if (
            state.key in meanings.STATES
            and state.word.endswith("ed")
            and state.key not in ("cancelled", "married", "engaged")
        ):
            _announce(clause, ended=False)
    if clause.verb == "drink" and not clause.rest:
        clause.rest = tokenize("alcohol")


def _take_verb(clause: Clause, tokens: list[Token]) -> None:
    clause.verb, clause.rest = as_verb(tokens[0].word)[0], tokens[1:]


def _read_existence(clause: Clause) -> None:
    """ "There are two lifts in the hotel" says what the hotel has."""
    places = [i for i, token in enumerate(clause.rest[:-1]) if token.word in ("in", "on", "at")]
    if [token.word for token in clause.subject] == ["there"] and len(places) == 1:
        clause.subject, clause.verb = clause.rest[places[0] + 1 :], "have"
        clause.rest = clause.rest[: places[0]]


def _read_couple(clause: Clause) -> None:
    """ "Ann and Bo are married" says that Ann is married to Bo."""
    if len(clause.subject) != 3 or clause.subject[1].word != "and":
        return
    one, other = sorted(clause.subject[::2], key=lambda token: token.key)
    clause.subject = [one, clause.subject[1], other]
    link = _RECIPROCALS.get(" ".join((clause.verb, *(token.key for token in clause.rest))))
    if link is not None:
        clause.subject, clause.rest = [one], [*clause.rest, *tokenize(link), other]


def _read_intent(clause: Clause) -> None:
    """ "Her goal is to run" says that she aims to run."""
    words = [token.key for token in clause.subject]
    intends = words[-2:-1] == ["'s"] and words[-1] in _NOUNS_OF_INTENT
    if intends and clause.verb == "be" and clause.rest and clause.rest[0].word == "to":
        clause.subject, clause.verb = clause.subject[:-2], _NOUNS_OF_INTENT[words[-1]]


def _read_modal(clause: Clause) -> None:
    for modal, rest in _MODAL_PHRASES.matches(clause.verb, clause.rest):
        # "Need not" is not "must not".
        if rest and not clause.modal and not (modal == "must" and clause.negated):
            _take_verb(clause, rest)
            clause.modal = modal.removesuffix("not")
            if modal == "cannot":
                clause.deny()
            break
    modal, verb = clause.modal, clause.verb
    if modal == "can" and clause.negated and verb in ("stand", "bear"):
        clause.verb, clause.negated = "hate", False
    elif modal == "would" and verb in ("like", "love"):
        clause.verb = "want"
    elif modal == "would" and verb == "rather":
        clause.verb, clause.rest = "prefer", [Token("to", "to"), *clause.rest]
    elif modal == "must" and (due := next(_HANDED_IN.matches(verb, clause.rest), None)):
        clause.rest = tokenize("due") + due[1]
    elif modal == "will":
        clause.mood = "future" if clause.mood == "fact" else clause.mood
    elif modal in ("may", "might", "could"):
        clause.mood = "maybe"
    elif (modal, verb) not in (("can", "speak"), ("can", "play"), ("would", "prefer")):
        return
    clause.modal = ""


def _put_origin_last(clause: Clause) -> None:
    """ "Moved from Oslo to Lima" becomes "moved to Lima from Oslo"."""
    words = [token.word for token in clause.rest]
    if "from" in words[:2] and "to" in words[words.index("from") :]:
        start = words.index("from")
        end = words.index("to", start)
        if clause.verb in _SWITCHES or (start == 1 and words[0].endswith("ed")):
            clause.rest = clause.rest[:start] + clause.rest[end:] + clause.rest[start:end]
    if clause.verb == "replace" and "with" in words:
        middle = words.index("with")
        old, new = clause.rest[:middle], clause.rest[middle + 1 :]
        clause.verb, clause.rest = "switch", [*tokenize("to"), *new, *tokenize("from"), *old]


def _read_relational_noun(clause: Clause) -> None:
    words = [token for token in clause.rest if token.word not in ARTICLES]
    if not 2 <= len(words) <= 3 or any(t.key in PHRASE_OPENERS or t.key == "'s" for t in words):
        return
    meaning = _RELATIONAL_NOUNS.get(f"{clause.verb} {words[-1].key}")
    first = words[0]
    describes = first.key in meanings.ADJECTIVES or first.key in meanings.STATES
    if words[-1].key == "person" and first.key not in meanings.BROADER:
        return  # "A cat person" likes cats, and "a kind person" is only kind.
    if (
        meaning
        and (first.capital or not describes)
        and first.key not in ("former", "ex", "non", "known")
    ):
        # In a compound the object is singular, though a dog lover loves dogs.
        counted = meanings.covers("pet", words[-2].key)
        _reword(clause, meaning, [token._replace(plural=counted) for token in words[:-1]])


def _paraphrase(clause: Clause) -> None:
    for meaning, rest in _PARAPHRASES.matches(clause.verb, clause.rest):
        if meaning.endswith("anything") and rest:
            continue
        _reword(clause, meaning, rest)
        return


def _reword(clause: Clause, meaning: str, rest: list[Token]) -> None:
    words = meaning.split()
    if words[0] == "not":
        clause.deny()
        del words[0]
    if words[0] == "did":
        clause.mood = "past" if clause.mood == "fact" else clause.mood
        del words[0]
    if words[0] in ("start", "stop") and len(words) > 1:
        if not has_happened(clause):
            return
        _announce(clause, ended=words.pop(0) == "stop")
    clause.verb, clause.rest = as_verb(words[0])[0], tokenize(" ".join(words[1:])) + rest


def has_happened(clause: Clause) -> bool:
    """Whether a verb of change reports one, and does not deny or foresee it."""
    return clause.mood == "past" and not clause.negated and not clause.modal


def _announce(clause: Clause, *, ended: bool) -> None:
    clause.mood, clause.change, clause.negated = "fact", "event", ended


def _read_aspect(clause: Clause) -> bool:
    """Reads "stopped smoking" as no longer smoking. True if that uncovered another verb."""
    if not clause.rest or not has_happened(clause):
        return False
    first = clause.rest[0]
    if clause.verb in ("start", "stop", "quit", ANY_HABIT) and first.word.endswith("ing"):
        _announce(clause, ended=clause.verb in ("stop", "quit"))
        _take_verb(clause, clause.rest)
        return True
    is_job = any(token.key == "job" for token in clause.rest[:2])
    if clause.verb in ("quit", ANY_HABIT) and first.key not in PHRASE_OPENERS and not is_job:
        _announce(clause, ended=clause.verb == "quit")
        clause.verb = ANY_HABIT
    return False


def _read_attitude(clause: Clause) -> None:
    """Gives "to hike" as "hiking", and "likes tea more than coffee" as a preference."""
    rest = clause.rest
    if len(rest) > 1 and rest[0].word == "to" and "base" in known_forms(rest[1].word):
        rest = tokenize(gerund(rest[1].word)) + rest[2:]
    if len(rest) > 1 and "gerund" in known_forms(rest[0].word):
        activity = Clause([], as_verb(rest[0].word)[0], rest[1:])
        _paraphrase(activity)
        if activity.rest != rest[1:] and not activity.negated:
            rest = tokenize(gerund(activity.verb)) + activity.rest
    keys = [token.key for token in rest]
    if "better" in keys[:-1] and keys[keys.index("better") + 1] == "than":
        del rest[keys.index("better")]
        rest[keys.index("better")] = Token("more than", "more than")
    for place, token in enumerate(rest):
        if token.key in CONDITIONS:
            break
        compares = token.key == "more than" and clause.verb in ("like", "love")
        if place and (compares or (clause.verb == "prefer" and _introduces_the_loser(rest, place))):
            clause.verb = "prefer"
            rest = [*rest[:place], Token("instead of", "instead of"), *rest[place + 1 :]]
            break
    clause.rest = rest


def _introduces_the_loser(rest: list[Token], place: int) -> bool:
    if rest[place].key != "to":
        return rest[place].key in ("over", "than")
    # In "prefers walking to work", what follows is no rival of what came before.
    following = rest[place + 1 :]
    return bool(following) and (
        not rest[0].word.endswith("ing") or following[0].word.endswith("ing")
    )
