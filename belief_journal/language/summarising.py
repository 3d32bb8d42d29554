"""Works out the gist of a clause."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from belief_journal.language import lexicon
from belief_journal.language.clauses import Clause, parse
from belief_journal.language.gist import Gist, Kind
from belief_journal.language.inflection import as_verb
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.naming import matters_of, object_of, terms_of
from belief_journal.language.news import PREDICATES, as_news, displaced
from belief_journal.language.quantities import TIME_SORTS
from belief_journal.language.token import Token, keys_of
from belief_journal.language.wordings import Predicates
from belief_journal.language.words import is_adverb

_WRAPPERS = Predicates.of(**meanings.CHANGES["wrappers"])
_MARKS_A_CHANGE = word_set("instead officially replacement henceforth")
_OF_LATE = word_set("lately recently")
_REPORTS = word_set("say tell inform confirm announce remind report")
_TOLERATES = word_set("stand bear stomach abide")
_LISTS = word_set("list task todo agenda calendar")
_TAKES_OFF_A_LIST = word_set("remove delete cross tick check take scratch drop strike")
_ARRANGED = word_set("set scheduled booked")
_DEGREES = word_set("myself themself right way much mad")
_SEPARABLE = lexicon.PARTICLES | {"over", "in"}
_KIND_OF_MODAL: dict[str, Kind] = dict.fromkeys(("must", "should", "will"), "task")
_KIND_OF_MODAL |= dict.fromkeys(("may", "might", "could"), "guess")


def gist(clause: Clause, tokens: Sequence[Token]) -> Gist:
    """`tokens` are those that the clause was parsed from."""
    if reported := _reported(clause):
        return gist(parse(reported), reported)
    if clause.verb == "think" and clause.mood == "former" and parse(clause.rest).subject:
        return gist(replace(parse(clause.rest), mood="former"), tokens)  # "Used to think I liked"
    keys, kind = keys_of(tokens), _kind(clause)
    found = Gist(
        subject=clause.subject,
        verb=clause.verb,
        rest=list(_plainly(clause.rest)),
        terms=terms_of([*clause.subject, *clause.rest]),
        kind=kind,
        negated=clause.negated,
        ongoing=clause.ongoing,
        also=clause.also,
        changed=_marks_a_change(clause, keys) or ("actually" in keys and kind != "event"),
    )
    found = _with_its_particle(_unwrapped(_in_active_form(found), clause))
    if found.kind == "guess":
        return found
    lately = not _OF_LATE.isdisjoint(keys)
    found = _as_taste(found, clause, lately) or _as_denial(found, clause) or as_news(found, clause)
    return found if found.ended is not None else replace(found, ended=displaced(found, lately))


def _reported(clause: Clause) -> list[Token]:
    """The "the visit has moved" of "the clinic says that the visit has moved"."""
    keys = keys_of(clause.rest[:9])
    at = keys.index("that") if "that" in keys and not clause.negated else None
    if at is None or _REPORTS.isdisjoint([clause.verb, *keys[:at]]):
        return []
    return clause.rest[at + 1 :] if parse(clause.rest[at + 1 :]).subject else []


def _kind(clause: Clause) -> Kind:
    arranged = clause.perfect and clause.verb == "be" and _ARRANGED & set(keys_of(clause.rest[:1]))
    kind: Kind = "event" if clause.mood == "past" and not arranged else "state"
    return _KIND_OF_MODAL.get(clause.modal, "guess" if clause.mood == "maybe" else kind)


def _marks_a_change(clause: Clause, keys: Sequence[str]) -> bool:
    new_one = "new" in keys_of(clause.rest[:3]) and matters_of(terms_of(clause.rest[:4]))
    # "As of today" begins something, where "since 2019" only says how long it has been.
    onset = any(token.word in ("as of", "effective") for token in clause.rest) or (
        keys_of(clause.rest[-5:]).count("from") and clause.rest[-1].sort in TIME_SORTS
    )
    marked = not _MARKS_A_CHANGE.isdisjoint(keys) or "new" in keys_of(clause.subject)
    return bool(clause.change or new_one or marked or (onset and "to" not in keys))


def _plainly(tokens: Sequence[Token]) -> Iterator[Token]:
    """Without words of degree, and with "up to" as the two words that it is after "went"."""
    for at, token in enumerate(tokens):
        degree = token.word in _DEGREES or is_adverb(token.word) or (token.word == "so" and not at)
        if token.key == "up to":
            yield from (token._replace(word=word, key=word) for word in token.key.split())
        elif token.capital or token.word == "not" or not degree:
            yield token


def _in_active_form(found: Gist) -> Gist:
    """ "The trip got cancelled" is read as "the trip cancelled", with the thing as its subject."""
    if found.verb not in ("be", "get") or not found.rest or found.kind == "task":
        return found
    first, *after = found.rest
    base, forms = as_verb(first.word)
    if (
        first.capital
        or "participle" not in forms
        or ("base" in forms and base not in ("put", "cut"))
    ):
        return found
    wordings = (
        *PREDICATES.matches(found.verb, found.rest),
        *_WRAPPERS.matches(found.verb, found.rest),
    )
    if any(len(rest) < len(found.rest) for _, rest in wordings):
        return found
    acts = any(meaning != "acquires" for meaning, _ in PREDICATES.matches(base, after))
    if found.kind != "event" and not acts and after and after[0].sort not in TIME_SORTS:
        return found  # "Is based in Oslo" is a state.
    return replace(found, verb=base, rest=after, kind="event")


def _with_its_particle(found: Gist) -> Gist:
    """ "Called the whole thing off" is read as "called off the whole thing"."""
    for at, token in enumerate(found.rest[1:7], 1):
        after = found.rest[at + 1 : at + 2]
        has_an_object = terms_of(after) or lexicon.DETERMINERS.intersection(keys_of(after))
        listed = (rest for _, rest in PREDICATES.matches(found.verb, [token]))
        if token.word in _SEPARABLE and not has_an_object and [] in listed:
            return replace(found, rest=[token, *found.rest[:at], *found.rest[at + 1 :]])
    return found


def _unwrapped(found: Gist, clause: Clause) -> Gist:
    """Reads "needs to", "finished" and their like, and moves on to the verb that they lead to."""
    happened = found.kind == "event" and not found.negated
    for meaning, rest in _WRAPPERS.matches(found.verb, found.rest):
        if not (inner := _led_to(found, rest)):
            continue
        if meaning in ("finished", "stopped") and not (happened or found.verb == "be"):
            continue
        if meaning == "task" and not (happened and found.verb == "have"):
            # "Wanted to call" says nothing of now, unlike "decided to" and "has wanted to".
            binds = clause.perfect or found.verb in ("decide", "promise", "forget")
            inner = replace(inner, kind="guess" if happened and not binds else "task")
        elif meaning == "finished":
            inner = replace(inner, kind="event", done=True)
        elif meaning == "stopped":
            inner = replace(inner, kind="state", negated=True, changed=True)
        elif meaning == "begun" and happened:
            inner = replace(inner, kind="state", changed=True)
        return _unwrapped(inner, clause)
    return found


def _led_to(found: Gist, rest: list[Token]) -> Gist | None:
    """The gist with the verb that `rest` begins with in place of its own, if it begins with one."""
    if found.verb == "make" and (inner := parse(rest)).subject and inner.verb:
        return replace(found, verb=inner.verb, rest=inner.rest)  # "Make sure I exercise"
    if not rest or rest[0].sort:
        return None
    verb, forms = as_verb(rest[0].word)
    link = found.rest[-len(rest) - 1].word if len(found.rest) > len(rest) else ""
    is_a_verb = "gerund" in forms or link in ("to", "and") or rest[0].word == "drawn"
    return replace(found, verb=verb, rest=rest[1:]) if is_a_verb else None


def _as_taste(found: Gist, clause: Clause, lately: bool) -> Gist | None:
    former = clause.mood == "former"
    matches = list(PREDICATES.matches(found.verb, found.rest))
    if (
        found.verb == "find"
        and len(found.rest) > 1
        and found.rest[-1].word in lexicon.PRAISE - {"hard", "tough", "sad", "terrible"}
    ):
        matches = [("likes", list(found.rest[:-1]))]
    if found.negated and clause.modal == "can" and found.verb in _TOLERATES:
        matches = [("likes", list(found.rest))]
    for meaning, rest in matches if found.kind != "task" or found.verb == "avoid" else ():
        went_somewhere = meaning == "tired_of" and keys_of(rest[:1]) in (
            ("to",),
            ("for",),
            ("at",),
            ("in",),
        )
        if meaning in ("likes", "dislikes", "tired_of") and rest and not went_somewhere:
            flips = (meaning != "likes") + found.negated + former
            changed = found.changed or lately or former or meaning == "tired_of"
            return replace(found, rest=rest, stance=(-1) ** flips, changed=changed, kind="state")
    return None


def _as_denial(found: Gist, clause: Clause) -> Gist | None:
    """ "Used to smoke", "no longer smokes", "isn't going to Japan", "took it off the list"."""
    keys = keys_of(found.rest)
    if not found.verb and keys[:2] == ("no", "more"):
        return replace(found, ended=object_of(found.rest[2:]), changed=True, kind="event")
    if found.verb in _TAKES_OFF_A_LIST and not _LISTS.isdisjoint(keys):
        stop = max(
            (at for at, key in enumerate(keys) if at and key in ("from", "off")), default=None
        )
        return replace(found, done=True, kind="event", verb="", rest=found.rest[:stop])
    if (
        found.negated
        and found.verb == "renew"
        and found.kind == "event"
        and "yet" not in keys
        and not clause.perfect
    ):
        return replace(found, ended=object_of(found.rest), negated=False, changed=True)
    former = clause.mood == "former"
    if not (former or found.negated):
        return None
    drops_a_plan = clause.ongoing or (found.kind == "task" and clause.modal != "will")
    is_new = found.changed or drops_a_plan or "after all" in " ".join(keys)
    # "Is not going to give up" denies an ending.
    goes_on = any(meaning == "ends" for meaning, _ in PREDICATES.matches(found.verb, found.rest))
    if (
        found.kind == "event"
        or found.negated == former
        or (found.negated and (goes_on or not is_new))
    ):
        return found
    if found.verb == "track":  # To stop tracking a task is to be rid of it.
        return replace(found, done=True, kind="event", negated=False, verb="")
    return replace(found, ended=object_of(found.rest), ends_verb=True, changed=True)
