"""Which of two conflicting classes wins."""

from __future__ import annotations

from belief_journal.core.classes import Standing
from belief_journal.core.entries import STABLE_TYPES, Verdict
from belief_journal.core.stored import OUTVOTED

STATED = "stated"
UPDATE = "update"
DATED = "dated"
LATER = "later"
TIE = "tie"


def precedence(
    new: Standing, old: Standing, verdict: Verdict, claim_type: str, follows: bool | None = None
) -> tuple[bool | None, str]:
    """Whether the new claim's class wins (None on a full tie), and the step that decided.

    `follows` says which is the later where both begin at one instant, if that is known.
    """
    if new.stated != old.stated:
        return new.stated, STATED
    is_later = follows if new.latest == old.latest else new.latest > old.latest
    if is_later is not None:
        if verdict is Verdict.update:
            return is_later, UPDATE
        if (new if is_later else old).given:
            return is_later, DATED
    if claim_type in STABLE_TYPES and new.confirmations != old.confirmations:
        wins = new.confirmations > old.confirmations
        return wins, LATER if wins is is_later else OUTVOTED
    return is_later, TIE if is_later is None else LATER
