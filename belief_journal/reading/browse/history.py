"""A page of a journal's history: its log, or the claims that the postings find."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from belief_journal.core import kinds
from belief_journal.core.spans import DAWN, FOREVER
from belief_journal.core.stored import BLANK, Header
from belief_journal.language.text import normalize
from belief_journal.reading.browse.browser import Browser
from belief_journal.reading.history import positions_at
from belief_journal.search import documents
from belief_journal.store.search import propose
from belief_journal.store.snapshot import Snapshot

ANY_KIND = "*"
_LOG_STRIDES = (500, 10_000, 25_000, 25_000)
_DOCUMENTS_PER_PAGE = 2000
_BODIES_PER_PAGE = 2000
_CLAIMS_PER_PAGE = 400


@dataclass(frozen=True, kw_only=True)
class Filter:
    terms: Sequence[str] = ()
    """A claim must have every one. See `core.documents`."""
    kind: str = ""
    """One kind, `ANY_KIND`, or blank for all but the bookkeeping."""
    speaker: str = ""
    """Who said it, or who did it."""
    recorded: tuple[int, int] = (DAWN, FOREVER)
    began: tuple[int, int] = (DAWN, FOREVER)
    reaches: int = DAWN
    """Claims that had ended by then are left out."""

    @property
    def finds_claims(self) -> bool:
        """Then the page is of claims, ordered by when they became true."""
        return bool(self.terms) or self.began != (DAWN, FOREVER)


class Found(NamedTuple):
    headers: list[Header]
    cursor: bytes
    """Where to go on from, or empty. A page may be short if its bounded search ran out first."""
    total: int | None = None
    """How many claims have the rarest term."""
    steps: frozenset[Header] = frozenset()
    """The entries that have the wanted kind, person and dates: claims, or what befell them."""


def page(browser: Browser, wanted: Filter, cursor: bytes, size: int) -> Found:
    """Newest first. The browser has read ahead for what is found."""
    seqs = _seqs_between(browser.snapshot, *wanted.recorded)
    found = (_claims if wanted.finds_claims else _log)(browser, wanted, seqs, cursor, size)
    browser.open(header.id for header in found.headers)
    return found


def _seqs_between(snapshot: Snapshot, since: int, until: int) -> range:
    before, last = positions_at(snapshot, [since - 1, until - 1])
    return range(before + 1, last + 1)


def _log(browser: Browser, wanted: Filter, seqs: range, cursor: bytes, size: int) -> Found:
    low, high = seqs.start - 1, seqs.stop - 1
    if cursor:
        high = min(high, int.from_bytes(cursor, "big") - 1)
    room = _BODIES_PER_PAGE if wanted.speaker else size + 1
    headers: list[Header] = []
    for stride in _LOG_STRIDES:
        if high <= low or len(headers) >= room:
            break
        count = min(stride, high - low)
        high -= count
        headers += [h for h in reversed(browser.snapshot.log(high, count)) if _is_kind(h, wanted)]
    if len(headers) > room:
        headers, high = headers[:room], headers[room - 1].seq - 1
    spoken = set(_said_by(browser, wanted, [header.id for header in headers]))
    headers = [header for header in headers if header.id in spoken]
    if len(headers) > size:
        headers, high = headers[:size], headers[size].seq
    return Found(headers, (high + 1).to_bytes(5, "big") if high > low else b"")


def _claims(browser: Browser, wanted: Filter, seqs: range, cursor: bytes, size: int) -> Found:
    snapshot, terms = browser.snapshot, wanted.terms or [documents.EVERYTHING]
    by_step = bool(wanted.speaker or wanted.kind not in ("", ANY_KIND) or seqs.start > 1)
    counts = propose(snapshot, {"a": terms}, few=1).counts
    rarest = min(terms, key=counts.__getitem__)
    sifted = (
        len(terms) > 1 or by_step or (*wanted.recorded, wanted.reaches) != (DAWN, FOREVER, DAWN)
    )
    bottom, top = map(documents.sortable, wanted.began)
    top = min(top, cursor or top)
    few = _DOCUMENTS_PER_PAGE if sifted else size + 1
    result = propose(snapshot, {"a": [rarest]}, few=few, pivot=top, ceiling=top, earliest=DAWN)
    reach = result.frontier if result.frontier > bottom else b""
    needles = [documents.needle(term) for term in terms]
    at = documents.sortable(wanted.reaches), documents.sortable(browser.fold.known_at)
    matches = {
        documents.id_of(document): document
        for document in sorted(result.documents, reverse=True)
        if max(reach, bottom) <= document < top
        and int.from_bytes(document[documents.SEQ], "big") < seqs.stop
        if wanted.reaches == DAWN or _reaches(document, *at)
        if all(documents.has(document, needle) for needle in needles)
    }

    def at_most(ids: list[str], room: int) -> list[str]:
        nonlocal reach
        if len(ids) > room:
            reach = matches[ids[room - 1]][documents.SORT_KEY]
        return ids[:room]

    ids, steps = list(matches), list[Header]()
    if by_step:
        snapshot.load(ids := at_most(ids, _CLAIMS_PER_PAGE))
        steps = [
            h for i in ids for h in snapshot.headers(i) if h.seq in seqs and _is_kind(h, wanted)
        ]
        spoken = set(_said_by(browser, wanted, [step.id for step in steps]))
        steps = [step for step in steps if step.id in spoken]
        ids = [i for i in ids if any(header.id in spoken for header in snapshot.headers(i))]
    snapshot.load(ids := at_most(ids, size))
    headers = [header for i in ids if (header := browser.header(i))]
    return Found(headers, reach, counts[rarest], frozenset(steps))


def _reaches(document: documents.Document, instant: bytes, known_at: bytes) -> bool:
    """A retracted claim's document has lost its end, so only the fold can tell."""
    retracted = document[documents.STATE] == documents.RETRACTED
    return retracted or not documents.is_spent(document, instant, known_at)


def _is_kind(header: Header, wanted: Filter) -> bool:
    return (
        wanted.kind in (header.kind, ANY_KIND)
        if wanted.kind
        else header.kind not in kinds.BOOKKEEPING
    )


def _said_by(browser: Browser, wanted: Filter, ids: list[str]) -> list[str]:
    if not wanted.speaker:
        return ids
    browser.snapshot.load_bodies(ids)
    name, bodies = normalize(wanted.speaker), {i: browser.snapshot.body(i) or BLANK for i in ids}
    return [
        i
        for i, body in bodies.items()
        if name in (normalize(body.speaker or ""), normalize(body.by or ""))
    ]
