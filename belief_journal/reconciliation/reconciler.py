"""Works through a journal's tail, a batch of claims to a commit."""

from __future__ import annotations

import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from belief_journal import conf, providers
from belief_journal.core import kinds
from belief_journal.core.decision import Outcome, decide, set_free
from belief_journal.core.fold import Fold
from belief_journal.core.stored import BLANK, RECONCILER, Body, Header, pack
from belief_journal.embeddings import similar
from belief_journal.exceptions import JournalUnavailable
from belief_journal.interruptions import pass_on
from belief_journal.reconciliation.findings import Findings, examine
from belief_journal.reconciliation.judging import Judging, Pair
from belief_journal.reconciliation.shortlist import Shortlister
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.store import meta, retries
from belief_journal.store.journal import AlreadyWritten, Raced, Refused, WriteStep
from belief_journal.store.lease import Lease
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.draft import Draft

logger = logging.getLogger("belief_journal")

LOSER_ABSENT = "loser-absent"
UNDECIDED = "undecided"

_BATCH = 32
_LOG_PAGE = 256
_RETRIES_IN_ORDER = 1000


class Work(NamedTuple):
    entry_id: str
    seq: int
    """It is compared with the claims up to here."""
    tries: int | None = None
    """None unless it is being tried again."""


class Reconciler:
    """One slice of work on one journal, under its lease."""

    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self.store = lease.store
        self.judging = Judging(providers.configured("JUDGE"), lease)
        self.zone = timezone.get_default_timezone()
        self.written: Counter[str] = Counter()
        """Annotations, by kind."""
        self._joins: Counter[str] = Counter()
        self._retries: list[tuple[str, int]] | None = None
        self._losers: dict[str, set[str]] = {}

    def run(self, room: int) -> int:
        """Reconciles about `room` claims at most. Returns the seq up to which it has seen all."""
        try:
            while True:
                snapshot = Snapshot(self.store)
                work, cursor = self._next_work(snapshot, min(room, _BATCH))
                if not work and cursor == snapshot.state.cursor:
                    return cursor
                self._reconcile(snapshot, work, cursor)
                if self.judging.time_limit:
                    raise self.judging.time_limit from None
                room -= len(work)
                if room <= 0:
                    return cursor
        finally:
            self.judging.meter.flush()

    def _next_work(self, snapshot: Snapshot, size: int) -> tuple[list[Work], int]:
        state = snapshot.state
        cursor = max(state.cursor, state.erased_through)
        if self._retries is None:
            self._retries = self._due(snapshot)
        if self._retries:
            batch, self._retries = self._retries[:size], self._retries[size:]
            return [Work(entry_id, cursor, tries) for entry_id, tries in batch], cursor
        work: dict[str, Work] = {}
        through = min(cursor + _LOG_PAGE, state.position)
        for header in snapshot.log(cursor, _LOG_PAGE) if through > cursor else ():
            if header.kind in (kinds.ASSERT, kinds.REQUEUE):
                if len(work) == size:
                    return list(work.values()), header.seq - 1
                entry_id = header.target or header.id
                work.setdefault(entry_id, Work(entry_id, header.seq))
        return list(work.values()), through

    def _due(self, snapshot: Snapshot) -> list[tuple[str, int]]:
        """The claims to try again, with their tries so far, in the journal's order."""
        waiting = retries.due(self.store, snapshot.state.now // 1_000_000, _RETRIES_IN_ORDER)
        snapshot.load(waiting)
        self.judging.patience += 2 * max(waiting.values(), default=0)
        return sorted(waiting.items(), key=lambda item: [h.seq for h in snapshot.headers(item[0])])

    def _reconcile(self, snapshot: Snapshot, work: list[Work], cursor: int) -> None:
        while True:
            draft = self._plan(snapshot, work)
            sort_keys = [
                documents.sort_key_of(h[0]) for w in work if (h := snapshot.headers(w.entry_id))
            ]
            frontier = max([snapshot.state.frontier, *sort_keys])
            moved = meta.set_cursor(cursor, frontier)
            draft.steps += [self.lease.step, moved]
            try:
                draft.commit(cursor=cursor)
            except AlreadyWritten:
                pass  # Its reply was lost, and it was sent again.
            except Raced:
                # The verdicts are kept, so folding again costs no further call.
                self._note_losers(draft)
                before, snapshot = snapshot.state, Snapshot(self.store)
                self.lease.renew()
                if snapshot.state.epoch != before.epoch or snapshot.state.position < cursor:
                    return
                if len(work) > 1 and work[0].tries is None:
                    # A smaller batch rests on fewer entries, so it cannot lose for ever.
                    work, cursor = work[: len(work) // 2], work[len(work) // 2].seq - 1
                continue
            self._count(draft)
            return

    def _plan(self, snapshot: Snapshot, work: Sequence[Work]) -> Draft:
        """Plans the batch in order, asks the judge what that left open, and plans it again.

        The last plan needed nothing more, so it is what one claim after another would give.
        """
        snapshot.load(item.entry_id for item in work)
        found = (snapshot.headers(item.entry_id) for item in work)
        headers = {own[0].id: own[0] for own in found if own and snapshot.body(own[0].id)}
        shortlister = Shortlister(snapshot, self.judging.judge, self.zone)
        broken: set[str] = set()
        if providers.configured("EMBEDDER"):
            with _contained(broken, *headers):
                similar.index(snapshot, list(headers.values()))
        wanted: list[str] = []
        stored = Fold(snapshot)
        for item in work:
            node = stored.node(item.entry_id)
            if (
                node
                and node.pending
                and not node.retracted
                and node.header.id in headers.keys() - broken
            ):
                with _contained(broken, item.entry_id):
                    wanted += shortlister.search(node.header, item.seq)
        snapshot.load(wanted)

        while True:
            draft = Draft(snapshot)
            questions: dict[str, Sequence[Pair]] = {}
            queue = deque(work)
            while queue:
                item, planned = queue.popleft(), len(draft.items)
                header = headers.get(item.entry_id)
                finished = header is None
                if header and header.id not in broken:
                    with _contained(broken, header.id):
                        finished = self._settle(draft, shortlister, header, questions)
                        # What this claim set free is judged next, as it would be with no backlog.
                        for freed in set_free(
                            draft.fold, [i.header for i in draft.items[planned:]]
                        ):
                            draft.annotate(kinds.REQUEUE, freed, rule="holds-again")
                            shortlister.search(freed, item.seq)
                            headers[freed.id] = freed
                            queue.appendleft(Work(freed.id, item.seq))
                        if finished and len(draft.items) > planned:
                            for met in shortlister.naming.brought_together(draft.fold, header):
                                draft.annotate(kinds.REQUEUE, met, rule="aliased")
                if not finished:
                    draft.steps.append(self._postpone(item))
                elif item.tries is not None:
                    draft.steps.append(retries.done(item.entry_id))
            if not questions:
                return draft
            self.judging.ask(questions)

    def _settle(
        self,
        draft: Draft,
        shortlister: Shortlister,
        claim: Header,
        questions: dict[str, Sequence[Pair]],
    ) -> bool:
        """Adds a claim's outcomes to the draft. Returns whether it is done with."""
        fold, judging = draft.fold, self.judging
        node = fold.node(claim.id)
        if node is None or not node.pending:
            return True
        findings = Findings()
        if not node.retracted:
            shortlist = shortlister.shortlist(fold, claim)
            new, others = shortlister.entry(claim.id), [shortlister.entry(i) for i in shortlist]
            findings = examine(fold, new, others, judging, self.zone)
            while findings.questions and judging.instant and claim.id not in judging.unanswered:
                judging.ask({claim.id: findings.questions})
                findings = examine(fold, new, others, judging, self.zone)
            if findings.questions and claim.id not in judging.unanswered:
                questions[claim.id] = findings.questions
            if findings.found or fold.class_of(claim.id).edges:
                for outcome in decide(fold, claim, findings.found, shortlister.naming.every_name):
                    self._record(draft, outcome, findings, shortlist.get(outcome.compared))
        if findings.questions:
            return False

        lost = self._losers.get(claim.id, ())
        absent = sorted(i for i in lost if i not in findings.found)
        detail: dict[str, Any] = {"absent": absent} if absent else {}
        if findings.answers:
            detail |= judging.signature | {"asked": len(findings.answers)}
        rule = LOSER_ABSENT if absent else UNDECIDED if findings.undecided else None
        body = Body(detail=pack(detail)) if detail else BLANK
        draft.annotate(kinds.RECONCILED, claim, body, rule=rule, origin=RECONCILER)
        return True

    def _record(
        self, draft: Draft, outcome: Outcome, found: Findings, document: Document | None
    ) -> None:
        detail: dict[str, Any] = self.judging.signature | {"compared": outcome.compared}
        if finding := found.found.get(outcome.compared):
            detail["found_by"] = finding.rule
        if answers := found.answers.get(outcome.compared):
            detail["verdict"], detail["swapped"] = answers
        else:
            detail["judge"] = None
        covers = outcome.covers
        if outcome.kind == kinds.MERGE and document:
            terms = documents.terms_of(outcome.target, draft.body(outcome.target.id) or BLANK)
            earlier = document[documents.SORT_KEY] < documents.sort_key_of(outcome.target)
            if earlier and documents.is_found_alike(document, terms):
                covers = outcome.compared
        draft.annotate(
            outcome.kind,
            outcome.target,
            Body(detail=pack(detail)),
            other=outcome.other.id,
            start=outcome.start,
            end=outcome.end,
            rule=outcome.rule,
            origin=RECONCILER,
            covers=covers,
        )

    def _postpone(self, item: Work) -> WriteStep:
        second = self.store.server.second()  # A call that failed may have outlasted the wait.
        if until := self.judging.closed_until:
            return retries.at(item.entry_id, item.tries or 0, max(until, second + 1))
        return retries.later(self.store, item.entry_id, item.tries or 0, second)

    def _note_losers(self, draft: Draft) -> None:
        for header, *_ in draft.items:
            if header.kind == kinds.SUPERSEDE and header.other and header.target:
                self._losers.setdefault(header.other, set()).add(header.target)

    def _count(self, draft: Draft) -> None:
        self.written.update(header.kind for header, *_ in draft.items)
        for header, *_ in draft.items:
            if header.kind == kinds.MERGE and header.other:
                self._joins[header.other] += 1
                if self._joins[header.other] == conf.settings().CLASS_GROWTH_ALERT + 1:
                    logger.warning(
                        "Class %s of journal %r grew by more than %d claims in one pass. Check "
                        "that they do say the same thing.",
                        header.other,
                        self.store.agent_id,
                        conf.settings().CLASS_GROWTH_ALERT,
                    )


@contextmanager
def _contained(broken: set[str], *entry_ids: str) -> Iterator[None]:
    """Keeps a fault with some claims from blocking the queue: they wait, as in an outage."""
    try:
        yield
    except (JournalUnavailable, Refused, ImproperlyConfigured):
        raise
    except Exception as error:
        pass_on(error)
        # The traceback shows where. The error's own message may quote a claim.
        quiet = (Exception, Exception(type(error).__name__), error.__traceback__)
        logger.error("Could not reconcile %s.", ", ".join(entry_ids), exc_info=quiet)
        broken.update(entry_ids)
