"""The journal's codes in words that can be translated."""

from __future__ import annotations

from typing import Any

from django.utils.translation import gettext_lazy as _

from belief_journal.core import kinds, wording
from belief_journal.core.fold import Status

RULES = {code: _(text) for code, text in wording.RULES.items()}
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
SUMMARIES = {status: _(text) for status, text in wording.SUMMARIES.items()}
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
    kinds.REDACTED: _("Name removed"),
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
