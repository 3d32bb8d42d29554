"""Two names of one subject. A link is a claim, so it is undone, erased and exported as one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from belief_journal.core.stored import Body, unpack
from belief_journal.core.turns import is_agent, is_role, name_of
from belief_journal.language import lexicon
from belief_journal.language.text import normalize

Aliases = Mapping[str, tuple[str, ...]]
"""For a normalised name, the other names of its subject."""

_NAMING = re.compile(
    r"(?:['’]s (?:full |first |real |nick)?name is"
    r"| (?:goes by|is called|(?:wants|prefers) to be called))"
    r" ([^\W\d](?:[\w'’-]{0,40})(?: [^\W\d][\w'’-]{0,40}){0,3})[.!]?"
)
_NO_NAME = (
    lexicon.FUNCTION_WORDS
    | lexicon.PRAISE
    | lexicon.word_set(
        """wrong misspelled misspelt spelled spelt incorrect missing common unusual long short
        private different difficult unknown secret bus train car bike"""
    )
) - {"will", "may"}


class Link(NamedTuple):
    first: str
    second: str
    said: bool
    """A speaker gave their own name. Otherwise a caller made the link with `Journal.alias`."""

    @property
    def names(self) -> tuple[str, str]:
        return self.first, self.second


def self_given(statement: str, speaker: str | None) -> Link | None:
    """The link that a captured claim makes by giving its speaker's own name."""
    if speaker is None or is_agent(speaker):
        return None
    whose = name_of(speaker)
    found = statement.lower().startswith(whose.lower()) and _NAMING.fullmatch(statement, len(whose))
    if not found or normalize(found[1]) == normalize(speaker):
        return None
    # "Hard to spell" is no name. One that was typed in lower case has a word or two.
    parts = found[1].split()
    if any(normalize(part) in _NO_NAME for part in parts):
        return None
    is_name = (parts[0][0].isupper() and parts[-1][0].isupper()) or len(parts) < 3
    return Link(speaker, found[1], said=True) if is_name else None


def link_of(body: Body) -> Link | None:
    """A claim keeps its link in its `detail`, as "alias"."""
    link = unpack(body.detail).get("alias") if b'"alias"' in body.detail else None
    return Link(normalize(link[0]), normalize(link[1]), link[2]) if link else None


def joined(name: str, links: Iterable[Link]) -> tuple[str, ...]:
    """The other names that links lead to. Two people who both spoke as "user" are not one."""
    found, links = [name], list(links)
    for reached in found:
        for link in links:
            if reached in link.names and (reached == name or not (link.said and is_role(reached))):
                found += [other for other in link.names if other not in found]
    return tuple(found[1:])


def with_aliases(names: Iterable[str], aliases: Aliases) -> tuple[str, ...]:
    every = (other for name in names for other in (name, *aliases.get(normalize(name), ())))
    return tuple(dict.fromkeys(every))
