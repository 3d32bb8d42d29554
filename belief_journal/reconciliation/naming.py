"""Lets the reconciler treat the names of one subject as one name."""

from __future__ import annotations

import re
from itertools import islice

from msgspec.structs import replace

from belief_journal.core.aliases import Aliases, Link, link_of, with_aliases
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Fold
from belief_journal.core.gate import audience
from belief_journal.core.stored import BLANK, Body, Header
from belief_journal.core.turns import is_role, name_of
from belief_journal.language.patterns import whole_word
from belief_journal.language.text import normalize
from belief_journal.reading import aliases
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot

MOST_JUDGED_AGAIN = 500


def _applies(link: Link, body: Body, readers: frozenset[str]) -> bool:
    """A link joins the claims of its own readers. A caller's with no tags joins all."""
    own = audience(body.tags)
    return own == readers or not (own or link.said)


class Naming:
    """Looks nothing up until `in_use` is set, since most journals have no alias."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.in_use = False
        self._found: dict[tuple[str, frozenset[str]], Aliases] = {}

    def every_name(self, entry: Entry | Body) -> tuple[str, ...]:
        if not self.in_use:
            return entry.subjects
        readers = audience(entry.tags)
        lists = (with_aliases([name], self._aliases(name, readers)) for name in entry.subjects)
        return tuple(dict.fromkeys(name for names in lists for name in names))

    def unified(self, entry: Entry) -> Entry:
        """The claim as it would read if everyone had used the same name for each subject."""
        for subject in entry.subjects if self.in_use and "alias" not in entry.detail else ():
            own, known = normalize(subject), self._aliases(subject, audience(entry.tags))
            names = {own, *known.get(own, ())}
            chosen = min(names, key=lambda name: (not is_role(name), name))
            # Two people who both spoke as "user" each keep their own name.
            if chosen != own and names == {chosen, *known[chosen]}:
                entry = _renamed(entry, own, chosen)
        return entry

    def brought_together(self, fold: Fold, claim: Header) -> list[Header]:
        """For a new link, the claims under its rarer name, which have yet to meet the other's."""
        body = self.snapshot.body(claim.id) or BLANK
        link = link_of(body)
        if link is None or [node.header.id for node in fold.class_of(claim.id).members] != [
            claim.id
        ]:
            return []
        first, second = (self._judged(fold, name, link, body) for name in link.names)
        # With a third name, either side may have claims to meet that are under neither of these.
        known = self._aliases(link.first, audience(body.tags))
        if len(known.get(link.first, ())) > 1:
            return list(dict.fromkeys([*first, *second]))[:MOST_JUDGED_AGAIN]
        return min(first, second, key=len)

    def _judged(self, fold: Fold, name: str, link: Link, body: Body) -> list[Header]:
        found = every(self.snapshot, {"s": [documents.subject_term(name)]}, self.snapshot.state.now)
        own = (d for d in found if _applies(link, body, audience(documents.tags_of(d))))
        plain = (d for d in own if not documents.has(d, documents.needle(documents.ANY_LINK)))
        self.snapshot.load(ids := [documents.id_of(d) for d in islice(plain, MOST_JUDGED_AGAIN)])
        nodes = filter(None, map(fold.node, ids))
        return [node.header for node in nodes if not (node.pending or node.retracted)]

    def _aliases(self, name: str, readers: frozenset[str]) -> Aliases:
        key = (term := documents.link_term(name), readers)
        if key not in self._found:
            self._found[key] = aliases.find(
                self.snapshot, [term], lambda link, body: _applies(link, body, readers)
            )
        return self._found[key]


def _renamed(entry: Entry, old: str, new: str) -> Entry:
    shown = name_of(new) if is_role(new) else new.title()
    spellings = re.findall(whole_word(name_of(old)), entry.statement, re.IGNORECASE)
    statement = entry.statement
    if spellings:
        # Only as it is first spelt, so that "Will will come" keeps its verb.
        statement = re.sub(whole_word(spellings[0]), lambda _: shown, statement)
    speaks = normalize(entry.speaker or "") == old
    return replace(
        entry,
        statement=statement[:1].upper() + statement[1:]
        if statement.startswith(shown)
        else statement,
        subjects=tuple(dict.fromkeys(new if normalize(s) == old else s for s in entry.subjects)),
        speaker=(new if is_role(new) else shown) if speaks else entry.speaker,
    )
