"""What English words mean, read from the TOML files beside this one."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any


def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


def items(text: str) -> list[str]:
    """The entries of a list that commas and line ends separate."""
    return [item.strip() for item in text.replace("\n", ",").split(",") if item.strip()]


def _lines(text: str) -> list[list[str]]:
    return [items(line) for line in text.strip().splitlines()]


def _groups_of(groups: Mapping[str, Iterable[str]]) -> dict[str, frozenset[str]]:
    found = defaultdict(set)
    for group, members in groups.items():
        for member in members:
            found[member].add(group)
    return {member: frozenset(names) for member, names in found.items()}


def _listed(table: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: items(text) for name, text in table.items()}


def _unnamed(text: str) -> dict[str, list[str]]:
    return {"/".join(line): line for line in _lines(text)}


def groups_in(text: str) -> dict[str, frozenset[str]]:
    """For each entry of a list, the lines on which it stands."""
    return _groups_of(_unnamed(text))


_words, _places = load("words"), load("places")
_states = _unnamed(_words["states"]) | {"colour": items(_words["kinds"]["colour"])}
_regions = _listed(_places["regions"] | _places["cities"])
_parents = _groups_of(_listed(_words["covers"]) | _regions)


def _ancestors(word: str) -> frozenset[str]:
    parents = _parents.get(word, frozenset())
    return parents.union(*map(_ancestors, parents))


MEMBERS = _listed(_words["kinds"]) | _unnamed(_words["options"]) | _states
KINDS = _groups_of(MEMBERS)
STATES = _groups_of(_states)
ALIASES = groups_in(_words["aliases"])
BROADER = {word: _ancestors(word) for word in _parents}
NARROWER = {broad: [w for w in BROADER if broad in BROADER[w]] for broad in _words["covers"]}
PLACES = frozenset(_regions).union(*_regions.values())
COUNTRY_SIZED = frozenset(_regions).union(
    *(_regions[name] for name in _regions if name not in _parents or name == "united states")
)
"""Places in which a town that is not listed may well lie."""
ADJECTIVES = frozenset(items(_words["adjectives"]) + MEMBERS["nationality"] + MEMBERS["religion"])
SEVERAL = frozenset(items(_words["several"]))
PEOPLE = SEVERAL | {word for word in BROADER if "family" in BROADER[word]} | {"user", "manager"}
FIRST_NAMES = frozenset(items(_words["first_names"]))
ROLES = frozenset(items(_words["roles"]))
HOMONYMS = frozenset(items(_words["homonyms"]))
SINGLE_NOUNS = items(_words["single_nouns"])
IN_MATTER = _listed(load("matters"))
IN_MATTER["car"] += MEMBERS["carmaker"]
IN_MATTER["title"] += MEMBERS["profession"]
MATTERS = _groups_of(IN_MATTER)
CONVERSE_COMPARATIVES = {less: more for more, less in _lines(_words["comparatives"])}

TERMS: dict[tuple[str, ...], str] = {
    tuple(term.split()): term
    for term in (*KINDS, *BROADER, *_words["covers"], *PLACES, *ADJECTIVES, *PEOPLE, *FIRST_NAMES)
} | {
    tuple(term.split()): line[0]
    for line in _lines(_words["synonyms"]) + _lines(_places["synonyms"])
    for term in line
}
"""Every known word or run of words, and the term that stands for it."""
KNOWN_WORDS = frozenset(word for term in TERMS for word in term)


CHANGES = load("changes")


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists in changes.toml."""
    return frozenset(items(CHANGES[name]))


def covers(broad: str, narrow: str) -> bool:
    """Whether whatever is `narrow` is also `broad`: "meat" covers "steak", "Peru" covers "Lima"."""
    return broad == narrow or broad in BROADER.get(narrow, ())


def overlap(a: str, b: str) -> bool:
    return covers(a, b) or covers(b, a)


def share(groups: Mapping[str, frozenset[str]], a: str, b: str) -> bool:
    """Whether two terms are distinct members of one of the groups."""
    return not groups.get(a, frozenset()).isdisjoint(groups.get(b, ())) and not overlap(a, b)


OPINIONS = frozenset(items(load("talk")["opinions"]))
