"""Asks the judge, in calls that many claims share, and remembers what it said."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from belief_journal.core.entries import Entry, Verdict
from belief_journal.interruptions import time_limit_in
from belief_journal.providers.errors import ProviderDown, describe
from belief_journal.providers.llm import convention_book
from belief_journal.providers.usage import metered
from belief_journal.store import usage
from belief_journal.store.lease import Lease

logger = logging.getLogger("belief_journal")

Pair = tuple[Entry, Entry]

DECISIVE = (Verdict.same, Verdict.conflict, Verdict.update)
"""The verdicts that would change something, and so are asked again with the order swapped."""


class Judging:
    """The judge, for one slice of work."""

    def __init__(self, judge: Any, lease: Lease) -> None:
        self.judge = judge
        self.instant = bool(getattr(judge, "instant", False))
        self.signature = {
            "judge": str(getattr(judge, "name", type(judge).__name__)) if judge else None,
            "convention_book": convention_book.VERSION,
        }
        self.verdicts: dict[tuple[str, str], Verdict] = {}
        self.unanswered: set[str] = set()
        """The claims that must wait."""
        self.patience = 3
        """So many failures in a row are an outage. Retries raise it, to get past refused claims."""
        self.closed_until: int | None = None
        """When the judge may be asked again, if a budget is spent or its server said to wait."""
        self.time_limit: BaseException | None = None
        """Once it has struck, nothing more is asked, so that what was answered can be committed."""
        self.meter = usage.Meter(lease.store, "judge")
        self._lease = lease
        self._failures = 0
        self._down = False
        self._asked: set[str] = set()
        self._rules_out = getattr(judge, "rules_out", None)

    def answers(self, new: Entry, old: Entry) -> tuple[Verdict, Verdict | None] | None:
        """The verdict and, where one is needed, the swapped one. None until both are known."""
        key = (new.id, old.id)
        if key not in self.verdicts and self._rules_out and self._rules_out(new, old):
            self.verdicts[key] = Verdict.compatible
        first = self.verdicts.get(key)
        if first not in DECISIVE:
            return None if first is None else (first, None)
        swapped = self.verdicts.get((old.id, new.id))
        return None if first is None or swapped is None else (first, swapped)

    def expected(self, new: Entry, old: Entry) -> tuple[Verdict, Verdict] | None:
        """What `answers` will most likely give, while the swapped verdict is still to be asked.

        A plan that rests on it is never committed. It shows which further pairs the outcome would
        bring onto a shortlist, so that they can share the second call.
        """
        first = self.verdicts.get((new.id, old.id))
        return (first, first) if first and new.id not in self.unanswered else None

    def ask(self, questions: Mapping[str, Sequence[Pair]]) -> None:
        """One call, unless it fails: one refused claim must not hold up the others."""
        pairs = [pair for own in questions.values() for pair in own]
        if self._call([order for pair in pairs for order in self._orders(*pair)]):
            self._failures = 0
            self._asked.update(questions)
        elif len(questions) > 1:
            for claim_id, own in questions.items():
                self.ask({claim_id: own})
        else:
            self._failures += not self.instant
            self.unanswered.update(questions)

    def _orders(self, new: Entry, old: Entry) -> list[Pair]:
        """A pair that comes up after its claim's first call goes both ways, to save a third."""
        if (new.id, old.id) in self.verdicts:
            return [(old, new)]
        late = new.id in self._asked and not self.instant
        return [(new, old), (old, new)] if late else [(new, old)]

    def _call(self, pairs: Sequence[Pair]) -> bool:
        fresh = list({(a, b): None for a, b in pairs if (a.id, b.id) not in self.verdicts})
        size = getattr(self.judge, "batch_size", len(fresh) or 1)
        return all(self._compare(fresh[at : at + size]) for at in range(0, len(fresh), size))

    def _compare(self, pairs: list[Pair]) -> bool:
        store = self._lease.store
        if self._failures >= self.patience or self._down or self.closed_until or self.time_limit:
            return False
        if not self.instant:
            self._lease.renew()
            self.closed_until = usage.closed_until(store, "judge")
            if self.closed_until:
                return False
        failed = False
        with metered() as counts:
            try:
                given = zip(pairs, self.judge.compare(pairs), strict=True)
                self.verdicts |= {(a.id, b.id): Verdict(answer) for (a, b), answer in given}
            except Exception as error:
                self.time_limit = time_limit_in(error)
                logger.warning(
                    "The judge gave no usable answer for journal %r (%s).",
                    store.agent_id,
                    describe(error),
                )
                failed = True
                if isinstance(error, ProviderDown):
                    self._down = True
                    usage.pause(store, "judge", error.retry_after)
                    self.closed_until = usage.closed_until(store, "judge")
        self.meter.count(counts, failed=failed)
        return not failed
