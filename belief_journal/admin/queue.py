"""What waits for review across journals. The index proposes, and each journal has the last word."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from belief_journal import installation
from belief_journal.admin.access import Journals
from belief_journal.capture.questions import Question, is_open, questions_of
from belief_journal.core.entries import Entry
from belief_journal.core.spans import to_datetime, to_micros
from belief_journal.core.stored import OUTVOTED
from belief_journal.index import stored_value
from belief_journal.models import ResolutionRecord, UnsettledDisjunct
from belief_journal.reading.browse.browser import Browser, browse_together
from belief_journal.reading.browse.overview import overview, unresolved_ids
from belief_journal.reconciliation.review import Disjunct, open_disjuncts

DISJUNCT, CONTEST, BRANCH, QUESTION = "disjunct", "contest", "branch", "question"
_KIND_BY_REASON = {OUTVOTED: CONTEST, "branch": BRANCH}
_MOST_JOURNALS_AHEAD = 200
_MOST_CHECKED = 400
_MOST_STALE = 5000

Position = tuple[int, str]
"""When an item opened, and its id: the order of the queue."""


class Item(NamedTuple):
    """A disjunct, or a claim with its first open question."""

    agent_id: str
    id: str
    opened_at: datetime
    disjunct: Disjunct | None = None
    claim: Entry | None = None
    question: Question | None = None

    @property
    def kind(self) -> str:
        return _KIND_BY_REASON.get(self.disjunct.reason, DISJUNCT) if self.disjunct else QUESTION

    @property
    def position(self) -> Position:
        return to_micros(self.opened_at), self.id


class Batch(NamedTuple):
    items: list[Item]
    counts: Counter[str]
    after: Position | None
    """Where the next page begins, if there is one."""
    following: str | None
    """The first item of the next page."""
    incomplete: bool
    """The index is so far behind that some items can only be seen once a worker has run."""


def indexed_disjuncts() -> QuerySet[UnsettledDisjunct]:
    now = stored_value(to_datetime(installation.now()))
    return UnsettledDisjunct.objects.filter(Q(open_until=None) | Q(open_until__gt=now))


def indexed_questions() -> QuerySet[ResolutionRecord]:
    return ResolutionRecord.objects.filter(question_open=True)


def still_open(named: Iterable[tuple[str, str]]) -> list[Item]:
    """Those of some (agent id, id) that wait for review now, in a few round trips for them all."""
    by_journal = defaultdict(list)
    for agent_id, item_id in named:
        by_journal[agent_id].append(item_id)
    reads = [
        (agent_id, partial(read, ids))
        for agent_id, ids in by_journal.items()
        for read in (_disjuncts, _questions)
    ]
    return [item for items in browse_together(reads) for item in items]


def _disjuncts(ids: Sequence[str], browser: Browser) -> list[Item]:
    agent_id, found = browser.snapshot.store.agent_id, open_disjuncts(browser.snapshot, (), ids)
    return [Item(agent_id, disjunct.id, disjunct.opened_at, disjunct) for disjunct in found]


def _questions(ids: Sequence[str], browser: Browser) -> list[Item]:
    store = browser.snapshot.store
    browser.snapshot.load(ids)
    return [
        Item(store.agent_id, claim.id, claim.captured_at, claim=claim, question=question)
        for claim in map(browser.entry, filter(None, map(browser.header, ids)))
        for question in islice(questions_of(claim).values(), 1)
        if is_open(browser.fold, claim.id, browser.view.at)
    ]


class _Table(NamedTuple):
    rows: QuerySet[Any]
    time: str
    id: str

    def of(self, agent_ids: Sequence[str]) -> dict[tuple[str, str], int]:
        """The primary keys of some journals' rows, by agent id and id."""
        rows = self.rows.filter(agent_id__in=agent_ids).values_list("agent_id", self.id, "pk")
        return {(agent_id, item_id): pk for agent_id, item_id, pk in rows}

    def without(self, pks: Iterable[int]) -> _Table:
        return self._replace(rows=self.rows.exclude(pk__in=sorted(pks)[:_MOST_STALE]))

    def first(self, after: Position | None, count: int) -> list[tuple[Position, str]]:
        rows = self.rows
        if after:
            time = stored_value(to_datetime(after[0]))
            tied = Q(**{self.time: time, f"{self.id}__gt": after[1]})
            rows = rows.filter(Q(**{f"{self.time}__gt": time}) | tied)
        found = rows.order_by(self.time, self.id).values_list(self.time, self.id, "agent_id")
        return [((_micros(time), item_id), agent_id) for time, item_id, agent_id in found[:count]]


def _micros(stored: datetime) -> int:
    zone = timezone.get_default_timezone()
    return to_micros(stored if timezone.is_aware(stored) else timezone.make_aware(stored, zone))


def read_queue(mine: Journals, kind: str, after: Position | None, size: int) -> Batch:
    """Oldest first, in a fixed number of queries and round trips."""
    disjuncts = _Table(indexed_disjuncts().filter(mine.condition()), "opened_at", "disjunct_id")
    questions = _Table(indexed_questions().filter(mine.condition()), "captured_at", "entry_id")
    disjuncts, questions, unindexed, incomplete = _corrected(mine, disjuncts, questions)

    counts = Counter(item.kind for item in unindexed)
    counts[QUESTION] += questions.rows.count()
    for reason, count in disjuncts.rows.values_list("reason").annotate(Count("pk")):
        counts[_KIND_BY_REASON.get(reason, DISJUNCT)] += count

    known = {(item.agent_id, item.id): item for item in unindexed if kind in ("", item.kind)}
    positions = [
        (i.position, i.agent_id) for i in known.values() if after is None or i.position > after
    ]
    if kind in ("", QUESTION):
        positions += questions.first(after, size + 1)
    if kind != QUESTION:
        positions += disjuncts._replace(rows=_of_kind(disjuncts.rows, kind)).first(after, size + 1)
    positions.sort()
    wanted = [(agent_id, item_id) for (_, item_id), agent_id in positions[:size]]
    known |= {(i.agent_id, i.id): i for i in still_open(w for w in wanted if w not in known)}
    items = [known[name] for name in wanted if name in known]
    if len(positions) <= size:
        return Batch(items, counts, None, None, incomplete)
    return Batch(items, counts, positions[size - 1][0], positions[size][0][1], incomplete)


def _of_kind(rows: QuerySet[Any], kind: str) -> QuerySet[Any]:
    if kind == DISJUNCT:
        return rows.exclude(reason__in=list(_KIND_BY_REASON))
    reasons = [reason for reason, its in _KIND_BY_REASON.items() if its == kind]
    return rows.filter(reason__in=reasons) if reasons else rows


def _corrected(
    mine: Journals, disjuncts: _Table, questions: _Table
) -> tuple[_Table, _Table, list[Item], bool]:
    """Compares the index with the journals that wait for a worker, which it has yet to follow.

    Returns the tables without the rows that may be out of date, the open items that they now
    lack, and whether there was more to compare than is read for one page.
    """
    just_one = len(mine.ids) == 1 and not mine.prefixes
    ahead = list(mine.ids) if just_one else [i for i in installation.awaiting_worker() if i in mine]
    compared = ahead[:_MOST_JOURNALS_AHEAD]
    reads: list[Any] = [(i, read) for i in compared for read in (overview, unresolved_ids)]
    found: list[Any] = browse_together(reads)
    live = list(zip(compared, found[::2], found[1::2], strict=True))
    opened = [(i, item_id) for i, now, _ in live for item_id in now.disjunct_ids]
    asked = [(i, item_id) for i, now, _ in live for item_id in now.question_ids]
    maybe = [(i, item_id) for i, _, unresolved in live for item_id in unresolved]
    disjunct_rows, question_rows = disjuncts.of(compared), questions.of(compared)

    new = [n for n in (*opened, *asked) if n not in disjunct_rows and n not in question_rows]
    # Redis lists every disjunct, but not every question: one that it lacks has to be looked up.
    doubted = sorted(question_rows.keys() - {*asked, *maybe})
    checked = [*new, *doubted, *(n for n in maybe if n not in question_rows)][:_MOST_CHECKED]
    items = {(item.agent_id, item.id): item for item in still_open(checked)}
    listed = disjunct_rows.keys() & set(opened)
    return (
        disjuncts.without(disjunct_rows[n] for n in disjunct_rows.keys() - set(opened)),
        questions.without(question_rows[n] for n in question_rows.keys() & set(checked)),
        [item for name, item in items.items() if name not in listed],
        len(ahead) > len(compared) or len(new) > _MOST_CHECKED,
    )
