"""The gist of a clause: what it names, and whether it says that something changed or ended.

Frames are exact, and so find only rivals that are worded alike. A gist keeps less, and lets an
ending be matched with what it ends however loosely either was said.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from belief_journal.language import lexicon
from belief_journal.language.clauses import Clause, parse
from belief_journal.language.inflection import as_verb, known_forms
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.naming import Terms, matters_of, names_in, object_of, terms_of
from belief_journal.language.quantities import TIME_SORTS
from belief_journal.language.token import Token, keys_of
from belief_journal.language.wordings import Predicates
from belief_journal.language.words import is_adverb

Kind = Literal["state", "event", "task", "guess"]
TAKE_OVER = "take over"

_WRAPPERS = Predicates.of(**meanings.CHANGES["wrappers"])
_PREDICATES = Predicates.of(**meanings.CHANGES["predicates"])
_MARKS_A_CHANGE = word_set("actually instead officially replacement")
_OF_LATE = word_set("lately recently")
_LISTS = word_set("list task todo agenda calendar")
_TAKES_OFF_A_LIST = word_set("remove delete cross tick check take scratch drop strike")
_REPORTS = word_set("say tell inform confirm announce remind report")
_SELDOM_CHANGES = word_set("go get put set fall jump drop cut grow")
_PROMOTES = word_set("make become promote name appoint elect")
_DEGREES = word_set("myself themself right way much mad")
_SEPARABLE = lexicon.PARTICLES | {"over", "in"}
_KIND_OF_MODAL: dict[str, Kind] = dict.fromkeys(("must", "should", "will"), "task")
_KIND_OF_MODAL |= dict.fromkeys(("may", "might", "could"), "guess")


class Gist(Struct, frozen=True):
    subject: Sequence[Token] = ()
    verb: str = ""
    """The verb that says what happens: "renew" for "needs to renew" and "finished renewing"."""
    rest: Sequence[Token] = ()
    kind: Kind = "state"
    negated: bool = False
    ongoing: bool = False
    changed: bool = False
    """It says that things are different now."""
    stance: int = 0
    """1 if its object is now liked, and -1 if it is not."""
    acquires: bool = False
    """It is an event that begins a state, as "adopted a dog" does."""
    done: bool = False
    """It says that something was finished."""
    ended: Sequence[Token] | None = None
    """What it says is no longer so. With `ends_verb`, only that verb's bond to it has ended."""
    ends_verb: bool = False
    changing: Sequence[Token] | None = None
    """What it says has a new `value`. Empty if it does not say what."""
    value: Sequence[Token] = ()
    terms: Terms = frozenset()

    @property
    def tokens(self) -> list[Token]:
        return [*self.subject, *self.rest]


def gist(clause: Clause, tokens: Sequence[Token]) -> Gist:
    """`tokens` are those that the clause was parsed from."""
    keys = keys_of(clause.rest)
    if (
        "that" in keys[:9]
        and not clause.negated
        and not _REPORTS.isdisjoint([clause.verb, *keys[: keys.index("that")]])
    ):
        reported = clause.rest[keys.index("that") + 1 :]
        if (inner := parse(reported)).subject:
            return gist(inner, reported)  # "The clinic says that the visit has moved"
    happened = clause.mood == "past" and not (
        clause.perfect
        and clause.verb == "be"
        and keys[:1] in (("set",), ("scheduled",), ("booked",))
    )
    kind: Kind = "guess" if clause.mood == "maybe" else "event" if happened else "state"
    is_new = "new" in keys_of(clause.subject) or (
        "new" in keys[:3] and bool(matters_of(terms_of(clause.rest[:4])))
    )
    lately = not _OF_LATE.isdisjoint(keys_of(tokens))
    found = Gist(
        subject=clause.subject,
        verb=clause.verb,
        rest=list(_plainly(clause.rest)),
        kind=_KIND_OF_MODAL.get(clause.modal, kind),
        negated=clause.negated,
        ongoing=clause.ongoing,
        changed=bool(clause.change) or is_new or not _MARKS_A_CHANGE.isdisjoint(keys_of(tokens)),
    )
    found = _with_its_particle(_unwrapped(_in_active_form(found), clause))
    if found.kind != "guess":
        found = (
            _as_taste(replace(found, changed=found.changed or lately), clause)
            or _as_denial(found, clause)
            or _as_news(found, clause)
        )
        if found.ended is None:
            found = replace(found, ended=_displaced(found))
    return replace(found, terms=terms_of([*clause.subject, *clause.rest]))


def _plainly(tokens: Sequence[Token]) -> Iterator[Token]:
    """Without words of degree, and with "up to" as the two words that it is after "went"."""
    for token in tokens:
        if token.key == "up to":
            yield from (token._replace(word=word, key=word) for word in token.key.split())
        elif (
            token.capital
            or token.word == "not"
            or not (
                token.word in _DEGREES
                or is_adverb(token.word)
                or (token.word == "so" and token is tokens[0])
            )
        ):
            yield token


def _in_active_form(found: Gist) -> Gist:
    """ "The trip got cancelled" is read as "the trip cancelled", with the thing as its subject."""
    first = found.rest[0] if found.rest else None
    if found.verb not in ("be", "get") or not first or first.capital or found.kind == "task":
        return found
    base, forms = as_verb(first.word)
    matches = (
        m for table in (_PREDICATES, _WRAPPERS) for m in table.matches(found.verb, found.rest)
    )
    listed = any(len(rest) < len(found.rest) for _, rest in matches)
    if "participle" not in forms or listed or ("base" in forms and base not in ("put", "cut")):
        return found
    acts = any(meaning != "acquires" for meaning, _ in _PREDICATES.matches(base, found.rest[1:]))
    if (
        found.kind != "event"
        and not acts
        and found.rest[1:2]
        and found.rest[1].sort not in TIME_SORTS
    ):
        return found  # "Is based in Oslo" is a state.
    return replace(found, verb=base, rest=found.rest[1:], kind="event")


def _with_its_particle(found: Gist) -> Gist:
    """ "Called the whole thing off" is read as "called off the whole thing"."""
    for at, token in enumerate(found.rest[1:7], 1):
        following = found.rest[at + 1 : at + 2]
        if token.word in _SEPARABLE and not (
            following and (terms_of(following) or following[0].word in lexicon.DETERMINERS)
        ):
            if any(not rest for _, rest in _PREDICATES.matches(found.verb, [token])):
                return replace(found, rest=[token, *found.rest[:at], *found.rest[at + 1 :]])
    return found


def _unwrapped(found: Gist, clause: Clause) -> Gist:
    """Reads "needs to", "finished" and their like, and moves on to the verb that they lead to."""
    for meaning, rest in _WRAPPERS.matches(found.verb, found.rest):
        if found.verb == "make" and rest and (inner := parse(rest)).subject and inner.verb:
            rest = [Token(inner.verb, inner.verb), *inner.rest]  # "Make sure I exercise"
        if not rest or rest[0].sort:
            continue
        link = found.rest[-len(rest) - 1].word if len(found.rest) > len(rest) else ""
        verb, forms = as_verb(rest[0].word)
        if not ("gerund" in forms or link in ("to", "and") or found.verb in ("make", "find")):
            continue
        happened = found.kind == "event" and not found.negated
        inner_gist = replace(found, verb=verb, rest=rest[1:])
        if meaning in ("finished", "stopped") and not (happened or found.verb == "be"):
            continue
        if meaning == "task" and happened and found.verb != "have" and not clause.perfect:
            if found.verb not in ("decide", "promise", "forget"):
                return replace(inner_gist, kind="guess")  # "Wanted to call" says nothing of now.
        if meaning == "task" and not (happened and found.verb == "have"):
            inner_gist = replace(inner_gist, kind="task")
        elif meaning == "finished":
            inner_gist = replace(inner_gist, kind="event", done=True)
        elif meaning == "stopped":
            inner_gist = replace(inner_gist, kind="state", negated=True, changed=True)
        elif meaning == "begun" and happened:
            inner_gist = replace(inner_gist, kind="state", changed=True)
        return _unwrapped(inner_gist, clause)
    return found


def _as_taste(found: Gist, clause: Clause) -> Gist | None:
    former = clause.mood == "former"
    for meaning, rest in _PREDICATES.matches(found.verb, found.rest):
        if meaning in ("likes", "dislikes", "tired_of") and rest and found.kind != "task":
            if meaning == "tired_of" and rest[0].word in ("to", "for", "at", "in"):
                continue  # "Went off to college"
            flips = (meaning != "likes") + found.negated + former
            changed = found.changed or former or meaning == "tired_of"
            return replace(found, rest=rest, stance=(-1) ** flips, changed=changed, kind="state")
    return None


def _as_denial(found: Gist, clause: Clause) -> Gist | None:
    """ "Used to smoke", "no longer smokes", "isn't going to Japan", "took it off the list"."""
    if found.verb in _TAKES_OFF_A_LIST and not _LISTS.isdisjoint(keys_of(found.rest)):
        ends = [at for at, token in enumerate(found.rest) if token.word in ("from", "off")]
        thing = found.rest[: ends[-1]] if ends and ends[-1] else found.rest
        return replace(found, done=True, kind="event", verb="", rest=thing)
    former = clause.mood == "former"
    denies = found.negated and (
        found.changed
        or (found.kind == "task" and clause.modal != "will")
        or clause.ongoing
        or "after all" in " ".join(keys_of(found.rest))
    )
    if denies and any(
        meaning == "ends" for meaning, _ in _PREDICATES.matches(found.verb, found.rest)
    ):
        return found  # "Is not going to give up"
    if not (former or denies) or found.negated == former or found.kind == "event":
        return found if found.negated or former else None
    if found.verb == "track":
        return replace(found, done=True, kind="event", negated=False, verb="")
    return replace(found, ended=object_of(found.rest), ends_verb=True, changed=True)


def _as_news(found: Gist, clause: Clause) -> Gist:
    if found.kind == "task":
        rescheduled = (
            found.changed
            and clause.modal == "will"
            and keys_of(found.subject[-1:]) not in (("user",), ("we",))
        )
        return replace(found, changing=found.subject, value=found.rest) if rescheduled else found
    matches = list(_PREDICATES.matches(found.verb, found.rest))
    if found.kind == "event" and any(meaning == "acquires" for meaning, _ in matches):
        found = replace(found, acquires=True)
    for meaning, rest in matches:
        if (read := _by_meaning(found, meaning, rest, clause)) is not None:
            return read
    promoted = (
        found.kind == "event"
        and found.verb in _PROMOTES
        and "title" in matters_of(terms_of(found.rest[:4]))
    )
    if promoted or (found.changed and (found.kind == "state" or found.acquires or clause.perfect)):
        of_a_thing = found.verb == "be" or not found.rest
        return replace(
            found, changed=True, changing=found.subject if of_a_thing else (), value=found.rest
        )
    return found


def _by_meaning(found: Gist, meaning: str, rest: list[Token], clause: Clause) -> Gist | None:
    words = [token.word for token in rest]
    thing = object_of(rest) if words and words[0] not in lexicon.LINKS | {","} else []
    has_object, happened = bool(terms_of(thing)), found.kind == "event"
    if (
        meaning == "ended"
        and not has_object
        and words[:1] not in (["to"], ["on"], ["at"], ["in"], ["until"])
    ):
        return replace(found, ended=found.subject, changed=True, kind="event")
    if (
        meaning == "rid_of"
        and has_object
        and (found.changed or "done" in keys_of(found.rest[:1]) or found.rest[0].key == "finished")
    ):
        return replace(found, ended=thing, changed=True, done=True, verb="")
    if (
        meaning == "finishes"
        and not clause.ongoing
        and (happened or (found.verb == "be" and not has_object))
    ):
        return replace(
            found,
            done=True,
            kind="event",
            rest=rest,
            verb="" if found.verb in ("be", "do", "finish", "complete") else found.verb,
        )
    if meaning == "takes_over" and "with" not in words and (happened or clause.ongoing):
        return replace(found, verb=TAKE_OVER, rest=rest, changed=True, kind="state")
    if meaning == "changes" and (happened or found.verb == "be"):
        if changed := _changed_to(found, rest):
            return changed
    if meaning == "replaces" and happened and (links := {"with", "for"}.intersection(words[1:])):
        at = min(map(words.index, links))
        if found.verb in ("leave", "drop") and not names_in(rest[at + 1 :]):
            return None  # "Left the office for a meeting"
        return replace(found, ended=rest[:at], value=rest[at + 1 :], changed=True, acquires=True)
    if meaning == "ends" and happened and not _only_sounds_final(found.verb, words):
        stop = next((at for at, word in enumerate(words) if at and word in ("for", "to")), None)
        if (
            thing
            and not has_object
            and not thing[0].sort
            and thing[0].word not in lexicon.PARTICLES
        ):
            return None  # "Lost it" does not say what.
        return replace(found, ended=thing[:stop] if has_object else found.subject, changed=True)
    return None


def _changed_to(found: Gist, rest: list[Token]) -> Gist | None:
    words = [token.word for token in rest]
    bare = len(rest) == len(found.rest)
    if "to" not in words[:-1]:
        names_only_the_thing = found.verb in ("change", "switch", "swap") and terms_of(rest)
        return (
            replace(found, changing=object_of(rest), changed=True) if names_only_the_thing else None
        )
    at = words.index("to")
    value = rest[at + 1 :]
    # "Went to Rome" and "got to the airport" change nothing, unlike "went from 10 to 20".
    if (
        bare
        and found.verb in _SELDOM_CHANGES
        and not value[0].sort
        and not (found.verb == "go" and words[0] == "from")
    ):
        return None
    if (
        "base" in known_forms(value[0].word)
        and not value[0].capital
        and len(value) > 1
        and not value[1].sort
    ):
        return None  # "Pushed me to try" is no change.
    target = rest[: min(at, words.index("from") if "from" in words else at)]
    changing = target if terms_of(target) else found.subject
    return replace(found, changing=changing, value=value, changed=True, acquires=True)


def _only_sounds_final(verb: str, words: list[str]) -> bool:
    """Such as "dropped the kids off", "left for work", "stopped by" and "passed the exam"."""
    if verb in ("leave", "stop") and ({"for", "by", "at", "in", "on"} & set(words[:4])):
        return words[:1] != ["job"] and "job" not in words[:3]
    return (
        (verb in ("drop", "cut") and bool({"to", "off"} & set(words[1:])))
        or words[:1] == ["off"]
        or (verb == "pass" and bool(words) and words[0] in lexicon.DETERMINERS)
    )


def _displaced(found: Gist) -> list[Token] | None:
    """The "Oslo" of "moved from Oslo to Lima", "Lima instead of Oslo" and "Lima, not Oslo"."""
    keys = keys_of(found.rest)
    for at, key in enumerate(keys[:-1]):
        moved = key == "from" and (found.acquires or found.verb == TAKE_OVER) and found.changed
        preferred = (
            key in ("over", "more than", "than")
            and found.changed
            and found.verb != "be"
            and (found.stance > 0 or "more" in keys[:at])
        )
        corrected = key == "not" and at > 0 and (keys[at - 1] in (",", "and", "(") or found.changed)
        if moved or preferred or corrected or key == "instead of":
            stop = next((i for i in range(at + 2, len(keys)) if keys[i] in ("to", "for")), None)
            return object_of(found.rest[at + 1 : stop])
    return None
