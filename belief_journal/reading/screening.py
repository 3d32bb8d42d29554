"""Tells from a search document alone whether a request could show its claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from belief_journal.core.filters import NO_FILTERS
from belief_journal.reading.request import Request
from belief_journal.search import documents
from belief_journal.search.documents import Document, needle

_KEY_GROUPS = 0x41
"""The group of the first metadata key is "A", that of the second "B", and so on."""


def having(found: list[Document], terms: Iterable[str]) -> list[Document]:
    """Those with any of the terms."""
    rest = found
    for wanted in map(needle, terms):
        rest = [document for document in rest if document.find(wanted) < 0]  # `in` is slower.
    lacking = set(rest)
    return [document for document in found if document not in lacking]


class Screen:
    def __init__(self, request: Request) -> None:
        self.request, filters = request, request.filters
        subjects = [documents.subject_term(subject) for subject in request.subjects]
        groups = {
            "s": subjects and [*subjects, *request.also_under],
            "t": [documents.type_term(name) for name in request.claim_types],
            "p": [documents.speaker_term(speaker) for speaker in filters.speakers],
        }
        for number, pairs in enumerate(filters.metadata):
            groups[chr(_KEY_GROUPS + number)] = [documents.metadata_term(pair) for pair in pairs]
        self.groups = {name: terms for name, terms in groups.items() if terms}
        """A claim needs a term of each."""
        self._wanted = list(self.groups.values())
        if filters.has_period:
            self.groups["d"] = documents.period_terms(filters.since, filters.until)
        self.wants_echoes = filters != NO_FILTERS
        """A restatement stands in for an earlier claim's words, but not for who said it or when."""

    def asked_for(self, found: list[Document]) -> list[Document]:
        for terms in self._wanted:
            found = having(found, terms)
        if (filters := self.request.filters).has_period:
            found = [d for d in found if filters.in_period(documents.said_at(d))]
        if not self.request.with_links:
            found = [document for document in found if document.find(documents.CALLERS_LINK) < 0]
        return found

    def admitted(self, found: list[Document]) -> list[Document]:
        """Those that pass the reader gate."""
        for rule in self.request.gate:
            tags = [documents.tag_term(tag) for tag in rule.tags]
            for terms in [[tag] for tag in tags] if rule.match == "all" else [tags]:
                found = having(found, terms)
        return found

    def unspent(self, found: Sequence[Document], now: int) -> list[Document]:
        """Those that have begun, and whose documents do not show that they have ended."""
        as_of, known_at = self.request.as_of, self.request.known_at
        at = documents.sortable(now if as_of is None else as_of)
        known = documents.sortable(now if known_at is None else min(known_at, now))
        return [
            document
            for document in found
            if document[documents.START] <= at
            and (
                not documents.is_spent(document, at, known)
                or (self.wants_echoes and document[documents.STATE] == documents.ECHO)
            )
        ]

    def showable(self, now: int) -> Callable[[list[Document]], list[Document]]:
        return lambda found: self.unspent(self.admitted(self.asked_for(found)), now)
