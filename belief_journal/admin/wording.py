"""The journal's codes in words that can be translated."""

from __future__ import annotations

from typing import Any

from django.utils.translation import gettext_lazy as _

from belief_journal.core import kinds
from belief_journal.core.fold import Status

RULES = {
    "same-words": _("They are the same words about the same subjects."),
    "same-deadline": _("They give one obligation the same date."),
    "deadline-moved": _("They give one obligation different dates."),
    "same-topic": _("They answer one question differently."),
    "judged": _("The judge said so in both orders."),
    "contest": _("They were in a contest already."),
    "stated": _("What was stated beats what was inferred."),
    "update": _("The later one says that things changed."),
    "dated": _("The later one was given its date outright."),
    "later": _("The later one wins."),
    "outvoted": _("Nothing says that things changed, and one was said more often."),
    "tie": _("They began at the same instant, and nothing else tells them apart."),
    "split-verdict": _("The judge answered differently when they were swapped."),
    "unclear-deadline": _("They may be one obligation, and the judge gave no verdict."),
    "note": _("One is a note, and only a person closes a note or lets one close a claim."),
    "other-subjects": _("The one that would win does not name all of the other’s subjects."),
    "evidence-gap": _("It is unclear who or what the one that would win refers to."),
    "hidden": _("One was written through reader tags that cannot see the other."),
    "keyed": _("One is a keyed belief, which changes only when it is written."),
    "branch": _("They are for one key, but differ in subject or predicate."),
    "new-version": _("It is a later version of the key."),
    "corrected": _("Someone said that it changed."),
    "misrecorded": _("It was recorded wrongly."),
    "undone": _("A decision was undone."),
    "against-correction": _("One is a person’s correction, and the other was known before it."),
    "answered": _("Its clarifying question was answered."),
    "settled": _("A reviewer decided so."),
    "loser-absent": _("The claim that it would have closed was already gone."),
    "undecided": _("Some comparisons had no verdict."),
    "holds-again": _("It holds again, so it must meet what was said meanwhile."),
    "confirmed": _("It was confirmed while outvoted."),
    "rejudge": _("It is offered to a new judge."),
}
PRECEDENCE = frozenset({"stated", "update", "dated", "later", "outvoted", "tie"})

STATUSES = {
    Status.holds: _("Holds"),
    Status.erased: _("Erased"),
    Status.retracted: _("Retracted"),
    Status.superseded: _("Replaced"),
    Status.outranked: _("Outranked"),
    Status.outvoted: _("Outvoted"),
    Status.not_yet: _("Not yet"),
    Status.expired: _("Expired"),
}
SUMMARIES = {
    Status.holds: _("It holds."),
    Status.erased: _("It was erased. Only its id, times and edges are left."),
    Status.retracted: _("It does not hold: it was retracted, as never true."),
    Status.superseded: _("It does not hold: it was replaced."),
    Status.outranked: _("It does not hold: another correction of the same claim is preferred."),
    Status.outvoted: _("It does not hold: it is outvoted, and waits for repeats or a review."),
    Status.not_yet: _("It does not hold yet."),
    Status.expired: _("It does not hold: its time has passed."),
}
VERDICTS = {
    "same": _("they say the same"),
    "conflict": _("they cannot both hold"),
    "update": _("the later one reports a change"),
    "compatible": _("both can hold"),
    "unsure": _("unsure"),
}
TYPES = {
    "deadline": _("deadline"),
    "goal": _("goal"),
    "preference": _("preference"),
    "procedure": _("procedure"),
    "relationship": _("relationship"),
    "trait": _("trait"),
    "note": _("note"),
}
KINDS = {
    kinds.ASSERT: _("Claim"),
    kinds.CONFIRM: _("Confirmation"),
    kinds.MERGE: _("Merge"),
    kinds.SUPERSEDE: _("Replacement"),
    kinds.DISJOIN: _("Disjunct"),
    kinds.SETTLE: _("Settlement"),
    kinds.RETRACT: _("Retraction"),
    kinds.ERASE: _("Erasure"),
    kinds.RECONCILED: _("Reconciliation"),
    kinds.REQUEUE: _("Requeue"),
    kinds.TURN: _("Turn"),
}
OUTCOMES = {
    "winner": _("one of them is right"),
    "same": _("they say the same thing"),
    "both": _("both are true"),
    "neither": _("neither is true"),
    "correction": _("a correction replaces both"),
}
RESOLUTIONS = {
    "resolved": _("Resolved"),
    "assumed": _("Assumed"),
    "evidence_gap": _("Unclear"),
    "indeterminate": _("Unresolved"),
}


def worded(table: dict[str, Any], code: str | None) -> str:
    """A code that the table lacks, such as a host's own kind, stands for itself."""
    return str(table.get(code or "", code or ""))
