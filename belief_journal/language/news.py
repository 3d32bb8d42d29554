"""Reads the verbs that tell of an ending or a change, as lexicon/changes.toml lists them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from belief_journal.language import lexicon
from belief_journal.language.clauses import Clause
from belief_journal.language.gist import TAKE_OVER, Gist
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.measures import measures_of
from belief_journal.language.naming import matters_of, names_in, object_of, terms_of
from belief_journal.language.token import Token, keys_of
from belief_journal.language.wordings import Predicates

PREDICATES = Predicates.of(**meanings.CHANGES["predicates"])

_PROMOTES = word_set("make become promote name appoint elect")
_SELDOM_CHANGES = word_set("go get put set fall jump drop cut grow")
_CHANGES_BY_ITSELF = word_set("change switch swap halve double rename retitle")
_PUTS_OFF = word_set("slip move shift")
_WHEREABOUTS = word_set("to on at in until for")


def as_news(found: Gist, clause: Clause) -> Gist:
    if found.kind == "task":
        rescheduled = found.changed and clause.modal == "will" and not found.party
        return replace(found, changing=found.subject, value=found.rest) if rescheduled else found
    matches = list(PREDICATES.matches(found.verb, found.rest))
    if found.kind == "event" and any(meaning == "acquires" for meaning, _ in matches):
        # "Got a coffee for $4" and "got 7,000 steps" begin nothing.
        counted = any(m.unit == "money" for m in measures_of(found.rest)) or (
            keys_of(found.rest[:1]) and found.rest[0].sort == "number"
        )
        found = replace(found, acquires=not counted or bool(found.names))
    for meaning, rest in matches:
        if meaning in _READERS and (read := _READERS[meaning](found, rest)):
            return read
    promoted = (
        found.kind == "event"
        and found.verb in _PROMOTES
        and "title" in matters_of(terms_of(found.rest[:4]))
    )
    if promoted or (found.changed and (found.kind == "state" or found.acquires or clause.perfect)):
        changing = found.subject if found.verb == "be" or not found.rest else ()
        return replace(found, changed=True, changing=changing, value=found.rest)
    return found


def _thing(rest: list[Token]) -> list[Token]:
    """The object, if the verb has one."""
    thing = object_of(rest) if rest and rest[0].word not in lexicon.LINKS | {",", "and"} else []
    return thing if terms_of(thing) else []


def _is_over(found: Gist, rest: list[Token]) -> Gist | None:
    if _thing(rest) or _WHEREABOUTS.intersection(keys_of(rest[:1])):
        return None  # "Is off to Rome"
    return replace(found, ended=found.subject, changed=True, kind="event")


def _is_rid_of(found: Gist, rest: list[Token]) -> Gist | None:
    if not _thing(rest) or not (found.changed or found.rest[0].key == "finished"):
        return None
    return replace(found, ended=_thing(rest), changed=True, done=True, verb="")


def _finishes(found: Gist, rest: list[Token]) -> Gist | None:
    is_about_to = found.verb == "be" and keys_of(rest[:1]) == ("to",)  # "Is ready to play"
    if (
        found.ongoing
        or is_about_to
        or not (found.kind == "event" or (found.verb == "be" and not _thing(rest)))
    ):
        return None
    verb = "" if found.verb in ("be", "do", "finish", "complete") else found.verb
    return replace(found, done=True, kind="event", rest=rest, verb=verb)


def _takes_over(found: Gist, rest: list[Token]) -> Gist | None:
    if "with" in keys_of(rest) or not (found.kind == "event" or found.ongoing):
        return None
    return replace(found, verb=TAKE_OVER, rest=rest, changed=True, kind="state")


def _changes(found: Gist, rest: list[Token]) -> Gist | None:
    is_put_off = found.verb in _PUTS_OFF and not found.party and not found.negated
    if found.kind != "event" and found.verb != "be" and not is_put_off:
        return None
    keys = keys_of(rest)
    at = next((at for at, key in enumerate(keys[:-1]) if key in ("to", "into")), None)
    if at is None:
        by_itself = found.verb in _CHANGES_BY_ITSELF and "for" not in keys and _thing(rest)
        return replace(found, changing=_thing(rest), changed=True) if by_itself else None
    value, bare = rest[at + 1 :], len(rest) == len(found.rest)
    # "Went to Rome" changes nothing, unlike "went from 10 to 20", and nor does "pushed me to try".
    travels = bare and found.verb in _SELDOM_CHANGES and not value[0].sort and keys[0] != "from"
    urges = (
        "base" in known_forms(value[0].word)
        and not value[0].capital
        and terms_of(value[1:2]) | set(keys_of(value[1:2])) & lexicon.DETERMINERS
    )
    if travels or (urges and found.verb in ("push", "move", "get", "put", "set", "hand")):
        return None
    thing = rest[: min(at, keys.index("from")) if "from" in keys else at]
    changing = thing if terms_of(thing) else found.subject
    return replace(found, changing=changing, value=value, changed=True, acquires=True)


def _replaces(found: Gist, rest: list[Token]) -> Gist | None:
    at = next((at for at, token in enumerate(rest) if at and token.word in ("with", "for")), None)
    if at is None or found.kind != "event":
        return None
    if found.verb in ("leave", "drop") and not names_in(rest[at + 1 :]):
        return None  # "Left the office for a meeting"
    return replace(found, ended=rest[:at], value=rest[at + 1 :], changed=True, acquires=True)


def _ends(found: Gist, rest: list[Token]) -> Gist | None:
    words = [token.word for token in rest]
    if found.kind != "event" or _only_sounds_final(found.verb, words):
        return None
    if not (thing := _thing(rest)):
        says_what = not words or words[0] not in lexicon.PRONOUNS | lexicon.DETERMINERS
        return replace(found, ended=found.subject, changed=True) if says_what else None
    stop = next((at for at, word in enumerate(words) if at and word in ("for", "to", "off")), None)
    return replace(found, ended=thing[:stop], changed=True)


def _only_sounds_final(verb: str, words: list[str]) -> bool:
    """Such as "dropped the kids off", "left for work" and "ran out of milk"."""
    if verb in ("leave", "stop") and "job" not in words[:3]:
        return not {"for", "by", "at", "in", "on", "with"}.isdisjoint(words[:4])
    return (
        words[:1] == ["off"]
        or (verb == "run" and words[:1] == ["of"])
        or (verb in ("drop", "cut") and not {"to", "off"}.isdisjoint(words[1:]))
    )


_READERS: dict[str, Callable[[Gist, list[Token]], Gist | None]] = {
    "ended": _is_over,
    "rid_of": _is_rid_of,
    "finishes": _finishes,
    "takes_over": _takes_over,
    "changes": _changes,
    "replaces": _replaces,
    "ends": _ends,
}


def displaced(found: Gist, lately: bool) -> list[Token] | None:
    """The "Oslo" of "moved from Oslo to Lima", "Lima instead of Oslo" and "Lima, not Oslo"."""
    keys, changed = keys_of(found.rest), found.changed or lately
    for at, key in enumerate(keys[:-1]):
        moved = key == "from" and found.changed and (found.acquires or found.verb == TAKE_OVER)
        compares = found.stance > 0 or (found.verb != "be" and "more" in keys[:at])
        preferred = key in ("over", "more than", "than") and changed and compares
        corrected = key == "not" and at > 0 and (keys[at - 1] in (",", "and", "(") or found.changed)
        taken_off = key == "off" and found.verb == "take" and keys[at - 1 : at] == ("user",)
        if moved or preferred or corrected or taken_off or key == "instead of":
            stop = next((i for i in range(at + 2, len(keys)) if keys[i] in ("to", "for")), None)
            return object_of(found.rest[at + 1 : stop])
    return None
