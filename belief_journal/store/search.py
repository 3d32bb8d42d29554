"""Asks Redis which claims are worth folding."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from belief_journal.core.spans import DAWN, FOREVER
from belief_journal.core.stored import Header
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.store.journal import Store, WriteStep
from belief_journal.store.keys import Key
from belief_journal.store.server import Script
from belief_journal.store.snapshot import Snapshot

_PROPOSE = Script("propose", keys=Key.turns.value, flags="no-writes", uses=("postings", "ranges"))
_POSTINGS_PER_CALL = 2000

Groups = Mapping[str, Sequence[str]]
"""Terms, by a one-character group name. A claim must have a term of every group."""

GATE = "g"
"""The group of a reader's tags."""
PROBE = "?"
"""The group of terms that are only counted. If any claim has one, a search takes nothing."""


class SearchResult(NamedTuple):
    documents: list[Document]
    counts: dict[str, int]
    """How many claims, live or not, have each term."""
    total: int
    frontier: bytes
    """Every match from this sort key up was found. Empty if every match was."""


def propose(
    snapshot: Snapshot,
    groups: Groups,
    *,
    few: int,
    budget: int = 0,
    pivot: bytes = b"",
    ceiling: bytes = b"",
    earliest: int | None = None,
    flags: str = "",
    newest: int | None = None,
    extra: Sequence[bytes] = (),
) -> SearchResult:
    """One round trip. See propose.lua for the arguments."""
    named = [(group, term) for group, terms in groups.items() for term in terms]
    # Most of a period's terms, of the hints and of the probes have no list.
    breadth = sum(group not in "d?" and not term.startswith("+") for group, term in named)
    state, total, counts, cutoffs, chunks = snapshot.store.run(
        _PROPOSE,
        pivot,
        ceiling,
        budget,
        max(min(few, _POSTINGS_PER_CALL // (breadth or 1)), 1),
        b"" if earliest is None else earliest,
        flags,
        b"" if newest is None else newest,
        b"".join(extra),
        *[group + term for group, term in named],
    )
    snapshot.observe(state)
    reached: dict[str, bytes] = {}
    for (group, _), cutoff in zip(named, cutoffs, strict=True):
        if cutoff != b"?" and group != PROBE:
            reached[group] = max(reached.get(group, b""), cutoff[:13], cutoff[13:])
    return SearchResult(
        [document for chunk in chunks for document in chunk if document],
        {term: count for (_, term), count in zip(named, counts, strict=True)},
        total,
        min(reached.values(), default=b""),
    )


def older(
    snapshot: Snapshot, groups: Groups, frontier: bytes, few: int, earliest: int
) -> Iterator[SearchResult]:
    """Goes on from a frontier into the past, taking more each time."""
    while frontier:
        few *= 4
        result = propose(
            snapshot, groups, few=few, pivot=frontier, ceiling=frontier, earliest=earliest
        )
        yield result
        frontier = result.frontier


def every(snapshot: Snapshot, groups: Groups, earliest: int = DAWN) -> Iterator[Document]:
    """Each match once, latest first. Those that were spent before `earliest` may be left out."""
    wanted = [[documents.needle(term) for term in terms] for terms in groups.values()]
    for result in older(snapshot, groups, documents.sortable(FOREVER), 64, earliest):
        for document in sorted(result.documents, reverse=True):
            fits = all(any(documents.has(document, term) for term in terms) for terms in wanted)
            if fits and document >= result.frontier:
                yield document


def said_in(
    snapshot: Snapshot, *, turn_id: str | None = None, conversation_id: str | None = None
) -> list[Header]:
    """The claims of a turn, of a conversation or of both, live or dead, in the log's order.

    An erased claim belongs to neither. The reader gate is the caller's to apply.
    """
    narrowest = documents.origin_terms(turn_id, conversation_id)[:1]
    ids = [documents.id_of(document) for document in every(snapshot, {"o": narrowest})]
    snapshot.load(ids)
    # The terms are short hashes, so the body has the last word.
    found = [
        headers[0]
        for entry_id in ids
        if (headers := snapshot.headers(entry_id))
        and (body := snapshot.body(entry_id))
        and turn_id in (None, body.turn_id)
        and conversation_id in (None, body.conversation_id)
    ]
    return sorted(found, key=lambda header: header.seq)


def scheduled(store: Store, after: int, until: int) -> list[str]:
    """The claims that were written ahead of their start, or with an end, which is in a period."""
    low, high = (documents.sortable(instant + 1) for instant in (after, until))
    found = store.read("ZRANGEBYLEX", Key.schedule, b"[" + low, b"(" + high)
    return [member[len(low) :].decode() for member in found]


def documents_at(store: Store, sort_keys: Sequence[bytes]) -> list[Document]:
    """Those that are stored. An erased claim has none."""
    return [document for document in store.read("HMGET", Key.documents, *sort_keys) if document]


def end_document(entry_id: str, state: int, end: int | None) -> WriteStep:
    """Gives a document its state and end. With None, it ends at the instant of the write."""
    return "document", entry_id, bytes((state,)), b"" if end is None else documents.sortable(end)
