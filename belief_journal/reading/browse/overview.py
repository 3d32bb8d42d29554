"""How a journal stands right now, from Redis alone: the index may not have followed it yet."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from belief_journal.core.entries import Entry
from belief_journal.core.spans import DAWN, FOREVER
from belief_journal.core.stored import BLANK
from belief_journal.core.turns import TAG_PREFIX, ResolutionStatus
from belief_journal.core.view import EVIDENCE_GAP
from belief_journal.reading.browse.browser import Browser
from belief_journal.search import documents
from belief_journal.store import retries, review_queue, usage
from belief_journal.store.search import SearchResult, propose
from belief_journal.store.snapshot import Snapshot, State

_MOST_QUESTIONS = 2000
_MOST_UNRESOLVED = 100
_CLAIMS_SAMPLED = 400


class Overview(NamedTuple):
    state: State
    claims: int
    """Every claim that was not erased, whether it holds or not."""
    disjunct_ids: list[str]
    question_ids: list[str]
    """Like `disjunct_ids`, these only propose. The fold decides what is open."""

    @property
    def lag(self) -> int:
        """The entries that the reconciler has yet to see."""
        return self.state.position - max(self.state.cursor, self.state.erased_through)


def overview(browser: Browser) -> Overview:
    """Two round trips."""
    snapshot = browser.snapshot
    result = _latest(snapshot, [documents.tag_term(EVIDENCE_GAP)], _MOST_QUESTIONS)
    disjunct_ids = review_queue.ids(snapshot.store)
    return Overview(snapshot.state, result.total, disjunct_ids, _unclosed(result))


def unresolved_ids(browser: Browser) -> list[str]:
    """The latest claims whose worst reference is past asking about. A few have a question too."""
    term = documents.tag_term(TAG_PREFIX + ResolutionStatus.indeterminate)
    return _unclosed(_latest(browser.snapshot, [term], _MOST_UNRESOLVED))[::-1]


def provider_use(browser: Browser) -> tuple[int, int]:
    """How many claims wait for the judge, and the tokens that the journal has spent today."""
    store = browser.snapshot.store
    return retries.count(store), usage.tokens_today(store)[0]


def _unclosed(result: SearchResult) -> list[str]:
    closed = (documents.RETRACTED, documents.SUPERSEDED)
    return [
        documents.id_of(document)
        for document in sorted(result.documents)
        if document[documents.STATE] not in closed
    ]


def common_names(snapshot: Snapshot, most: int) -> tuple[list[str], list[str]]:
    """The subjects and the keys that the latest claims name most often, normalised."""
    result = _latest(snapshot, [documents.EVERYTHING, documents.key_term(None)], _CLAIMS_SAMPLED)
    terms = Counter(
        term
        for document in result.documents
        for term in document[documents.TERMS + 1 : -1].decode().split("\n\t")
    )
    subjects, keys = (
        [term[1:] for term, _ in terms.most_common() if term[0] == mark and term[1:]][:most]
        for mark in (documents.subject_term(""), documents.key_term(None))
    )
    return subjects, keys


def latest_conversations(snapshot: Snapshot, most: int) -> list[Entry]:
    """The last claim of each conversation that the latest claims come from, latest first."""
    result = _latest(snapshot, [documents.EVERYTHING], _CLAIMS_SAMPLED)
    by_arrival = sorted(result.documents, key=lambda document: document[documents.SEQ])
    snapshot.load_bodies(ids := [documents.id_of(document) for document in by_arrival])
    last = {name: i for i in ids if (name := (snapshot.body(i) or BLANK).conversation_id)}
    snapshot.load(ids := sorted(last.values(), key=ids.index, reverse=True)[:most])
    return snapshot.entries([found[0] for i in ids if (found := snapshot.headers(i))])


def _latest(snapshot: Snapshot, terms: list[str], few: int) -> SearchResult:
    return propose(
        snapshot, {"a": terms}, few=few, pivot=documents.sortable(FOREVER), earliest=DAWN
    )
