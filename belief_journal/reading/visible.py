"""Finds candidates for a reader with tags, in a way that no hidden claim can sway.

An ordinary search stops after so many postings, and hidden claims would use some of them up. This
one takes, for each word, a fixed number of the latest claims that the reader may see.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from belief_journal.core.spans import DAWN
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.store import search
from belief_journal.store.snapshot import Snapshot

_WHOLE_LISTS = 400
_PER_WORD = 100

Wanted = Callable[[list[Document]], list[Document]]


class VisibleSearch:
    """`groups` has the words as "w"."""

    def __init__(
        self,
        snapshot: Snapshot,
        groups: dict[str, list[str]],
        probes: list[str],
        *,
        few: int,
        pivot: bytes,
        earliest: int | None,
        ceiling: bytes,
    ) -> None:
        self.snapshot, self.groups, self.earliest = snapshot, groups, earliest
        self.words = groups.get("w", [documents.EVERYTHING])
        self.size = max(few, _PER_WORD) if "w" in groups else few
        # The reader's own lists come first. For most readers they are all that there is to read.
        first = search.propose(
            snapshot,
            {search.GATE: groups[search.GATE], search.PROBE: probes},
            few=few,
            budget=_WHOLE_LISTS if "w" in groups else few,
            pivot=pivot,
            ceiling=ceiling,
            earliest=None if earliest is None else DAWN,
            flags="t",
        )
        self.first, self.counts = first.documents, first.counts
        self._known: dict[bytes, Document] = {}
        self._frontiers = dict.fromkeys(self.words, first.frontier)

    def pages(
        self, wanted: Wanted, extra: Sequence[Document]
    ) -> Iterator[tuple[list[Document], bool]]:
        """Ever larger sets of wanted candidates, each with whether there may be more."""
        self._keep(self.first, wanted)
        while True:
            latest = self._latest(wanted)
            found = {document for own in latest for document in own}
            more = any(len(own) == self.size for own in latest)
            yield sorted(found.union(wanted(list(extra))), reverse=True), more
            self.size *= 4

    def _latest(self, wanted: Wanted) -> list[list[Document]]:
        few = self.size
        while True:
            known = sorted(self._known.values(), reverse=True)
            latest = {word: self._having(word, known) for word in self.words}
            short = [w for w in self.words if self._frontiers[w] and len(latest[w]) < self.size]
            if not short:
                return list(latest.values())
            frontier = max(self._frontiers[word] for word in short)
            result = search.propose(
                self.snapshot,
                self.groups | ({"w": short} if "w" in self.groups else {}),
                few=few,
                budget=_WHOLE_LISTS,
                pivot=frontier,
                ceiling=frontier,
                earliest=self.earliest,
            )
            self._keep(result.documents, wanted)
            self._frontiers |= {w: min(self._frontiers[w], result.frontier) for w in short}
            few *= 4

    def _keep(self, found: list[Document], wanted: Wanted) -> None:
        needles = [documents.needle(word) for word in self.words]
        matching = {document for needle in needles for document in found if needle in document}
        self._known |= {d[documents.SORT_KEY]: d for d in wanted(list(matching))}

    def _having(self, word: str, known: list[Document]) -> list[Document]:
        needle, frontier = documents.needle(word), self._frontiers[word]
        return [d for d in known if d >= frontier and needle in d][: self.size]
