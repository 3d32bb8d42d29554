"""Finds the other names of subjects, by the links that hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from belief_journal.core.aliases import Aliases, Link, joined, link_of
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, admits, audience, writer_of
from belief_journal.core.spans import FOREVER, around
from belief_journal.core.stored import Body, Header
from belief_journal.core.turns import is_role
from belief_journal.language.text import normalize
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot

Counts = Callable[[Link, Body], bool]


def for_reader(gate: Gate) -> Counts:
    """What one set of readers was told of a name must not join two people for everyone."""
    if gate:
        return lambda _, body: admits(gate, body)
    return lambda link, body: not (writer_of(body) or (link.said and audience(body.tags)))


def names_of(snapshot: Snapshot, gate: Gate, name: str) -> tuple[str, ...]:
    """A subject's name, and then its other names, as this reader knows them now."""
    own = normalize(name)
    return own, *find(snapshot, [documents.link_term(own)], for_reader(gate)).get(own, ())


def find(
    snapshot: Snapshot, terms: Iterable[str], counts: Counts, known_at: int | None = None
) -> Aliases:
    """The aliases of the names that some link terms stand for.

    A link is about names, so one that holds now also joins the claims from before it was made.
    """
    links: set[Link] = set()
    asked, wanted = set(terms), sorted(set(terms))
    while wanted:
        links.update(link for _, link, _ in holding(snapshot, wanted, counts, known_at))
        ends = (n for link in links for n in link.names if not (link.said and is_role(n)))
        wanted = sorted({*map(documents.link_term, ends)} - asked)
        asked.update(wanted)
    ordered = sorted(links)
    return {name: joined(name, ordered) for link in ordered for name in link.names}


def holding(
    snapshot: Snapshot, terms: Sequence[str], counts: Counts, known_at: int | None = None
) -> Iterator[tuple[Header, Link, Body]]:
    """The links under some terms that hold now, or that held as far as was known at a time."""
    at = snapshot.state.now if known_at is None else known_at
    fold = Fold(snapshot, FOREVER if known_at is None else known_at)
    snapshot.load(ids := [documents.id_of(d) for d in every(snapshot, {"l": terms}, at)])
    for node in filter(None, map(fold.node, ids)):
        body = snapshot.body(node.header.id)
        link = link_of(body) if body and not node.retracted else None
        if body and link and counts(link, body):
            folded = fold.class_of(node.header.id)
            if around(folded.held(node), at) and around(fold.spans(folded), at):
                yield node.header, link, body
