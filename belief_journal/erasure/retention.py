"""Applies the `RETENTION` setting, a bounded part of all the journals at a time."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from belief_journal import conf
from belief_journal.conf import Retention
from belief_journal.core import kinds
from belief_journal.core.classes import Node
from belief_journal.core.fold import Fold
from belief_journal.core.spans import FOREVER, end_of
from belief_journal.core.stored import Body
from belief_journal.erasure.requests import Request
from belief_journal.exceptions import JournalUnavailable
from belief_journal.language.text import normalize
from belief_journal.store import meta, shards, sweeps
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

ENTRIES_PER_SWEEP = 2000
JOURNALS_PER_SWEEP = 200
_PAGE = 500
_DAY = 86_400 * 1_000_000
_NOTE = Body(by="retention")
_NO_ACTIVITY = (kinds.ERASE, kinds.REDACTED, kinds.RECONCILED, kinds.REQUEUE)


class RetentionStep(NamedTuple):
    """A stretch of one journal, and what was past its time there."""

    read: int
    through: int
    """The seq that it ended at."""
    claims: int = 0
    idle: bool = False


def sweep() -> None:
    """Goes on from where the last sweep stopped."""
    policy = conf.settings().RETENTION
    if policy is None:
        return
    done, current, after = sweeps.retention_at()
    names = list(islice(shards.agent_ids(after=done), JOURNALS_PER_SWEEP))
    room = ENTRIES_PER_SWEEP
    for name in names:
        try:
            for step in apply(Store(name), policy, after if name == current else 0):
                if policy.dry_run and (step.claims or step.idle):
                    going = "everything" if step.idle else f"{step.claims} claims"
                    logger.warning("Retention would erase %s of journal %r.", going, name)
                if (room := room - step.read) <= 0:
                    sweeps.record_retention(done, name, step.through)
                    return
        except JournalUnavailable as error:
            logger.error("Retention passed over journal %r. %s", name, error)
        done = name
    sweeps.record_retention(done if len(names) == JOURNALS_PER_SWEEP else "", "", 0)


def apply(store: Store, policy: Retention, after: int = 0) -> Iterator[RetentionStep]:
    """Erases, unless it is a dry run, as far as the caller reads on."""
    state = Snapshot(store).state
    if meta.restoring(store):
        return
    read = 0
    if not after and policy.idle_days:
        idle, read = _idleness(store, state.now - int(policy.idle_days * _DAY))
        if idle:
            if policy.dry_run or Request(store, "retention", _NOTE).erase_everything(
                state.position
            ):
                yield RetentionStep(read, state.position, idle=True)
            return
    if not (policy.ended_days or policy.max_age):
        yield RetentionStep(read, state.position)
        return
    for start in range(max(after, state.erased_through), state.position, _PAGE):
        snapshot = Snapshot(store)
        page = snapshot.log(start, _PAGE)
        snapshot.load(claims := [header.id for header in page if header.kind == kinds.ASSERT])
        fold = Fold(snapshot)
        nodes = filter(None, map(fold.node, claims))
        due = [node.header.id for node in nodes if _is_due(fold, node, policy, state.now)]
        if due and not policy.dry_run:
            Request(store, "retention", _NOTE).erase(due)
        yield RetentionStep(read + len(page), start + len(page), len(due))
        read = 0


def _idleness(store: Store, since: int) -> tuple[bool, int]:
    """Whether nobody has written since an instant, and how many entries were read to tell.

    What the app itself writes does not count, unless there is more of it than a sweep reads.
    """
    snapshot = Snapshot(store)
    top, bottom, read = snapshot.state.position, snapshot.state.erased_through, 0
    # A journal that was erased whole has only the record of that.
    for size in (8, ENTRIES_PER_SWEEP) if top > bottom + bool(bottom) else ():
        newest = snapshot.log(max(top - size, 0), size)
        read += len(newest)
        for header in reversed(newest):
            if header.recorded <= since or header.kind not in _NO_ACTIVITY:
                return header.recorded <= since, read
    return False, read


def _is_due(fold: Fold, node: Node, policy: Retention, now: int) -> bool:
    body = None if node.erased else fold.source.body(node.header.id)
    if body is None:
        return False
    said = min(node.header.recorded, FOREVER if body.captured is None else body.captured)
    tags = set(map(normalize, body.tags))
    for rule in policy.max_age:
        fits = rule.claim_type in (None, body.claim_type)
        if fits and (not rule.tag or normalize(rule.tag) in tags) and now - said > rule.days * _DAY:
            return True
    return policy.ended_days is not None and now - _ended(fold, node) > policy.ended_days * _DAY


def _ended(fold: Fold, node: Node) -> int:
    """Never before the journal learned of it, so that a backdated mistake can still be undone."""
    own = node.header
    if node.retracted:
        filed = fold.source.headers(own.id)
        return max(h.recorded for h in filed if h.kind == kinds.RETRACT and h.target == own.id)
    folded = fold.class_of(own.id)
    learned = (closure.header.recorded for closure in folded.closures.get(own.id, ()))
    return max(end_of(folded.held(node)), own.recorded, *learned)
