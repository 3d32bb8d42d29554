"""Two names of one subject. A link is a claim, so it is undone, erased and exported as one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from belief_journal.core.stored import Body, unpack
from belief_journal.core.turns import is_role
from belief_journal.language.text import normalize

Aliases = Mapping[str, tuple[str, ...]]
"""For a normalised name, the other names of its subject."""


class Link(NamedTuple):
    first: str
    second: str
    said: bool
    """A speaker gave their own name. Otherwise a caller made the link with `Journal.alias`."""


def link_of(body: Body) -> Link | None:
    """A claim keeps its link in its `detail`, as "alias"."""
    link = unpack(body.detail).get("alias") if b'"alias"' in body.detail else None
    return Link(normalize(link[0]), normalize(link[1]), link[2]) if link else None


def joined(name: str, links: Iterable[Link]) -> tuple[str, ...]:
    """The other names that links lead to. Two people who both spoke as "user" are not one."""
    found, links = [name], list(links)
    for reached in found:
        for link in links:
            if reached in link[:2] and (reached == name or not (link.said and is_role(reached))):
                found += [other for other in (link.first, link.second) if other not in found]
    return tuple(found[1:])


def with_aliases(names: Iterable[str], aliases: Aliases) -> tuple[str, ...]:
    every = (other for name in names for other in (name, *aliases.get(normalize(name), ())))
    return tuple(dict.fromkeys(every))
