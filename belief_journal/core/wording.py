"""Rules and statuses in words. `explain` uses them as they are, and the admin translates them."""

from __future__ import annotations

from belief_journal.core.fold import Status


def gettext_noop(text: str) -> str:
    """Marks a text for `makemessages`, which goes by this name. The core cannot import Django."""
    return text


RULES = {
    "same-words": gettext_noop("They are the same words about the same subjects."),
    "same-deadline": gettext_noop("They give one obligation the same date."),
    "deadline-moved": gettext_noop("They give one obligation different dates."),
    "same-topic": gettext_noop("They answer one question differently."),
    "judged": gettext_noop("The judge said so in both orders."),
    "contest": gettext_noop("They were in a contest already."),
    "stated": gettext_noop("What was stated beats what was inferred."),
    "update": gettext_noop("The later one says that things changed."),
    "dated": gettext_noop("The later one was given its date outright."),
    "later": gettext_noop("The later one wins."),
    "outvoted": gettext_noop("Nothing says that things changed, and one was said more often."),
    "tie": gettext_noop("They began at the same instant, and nothing else tells them apart."),
    "split-verdict": gettext_noop("The judge answered differently when they were swapped."),
    "unclear-deadline": gettext_noop("They may be one obligation, and the judge gave no verdict."),
    "note": gettext_noop("One is a note, and the later one does not announce a change."),
    "may-have-ended": gettext_noop(
        "The later one announces a change, and may be about the same thing."
    ),
    "turn-retracted": gettext_noop("Its message was edited or deleted."),
    "takes-back": gettext_noop("Its speaker took it back."),
    "forget": gettext_noop("Its speaker asked to have it forgotten."),
    "other-subjects": gettext_noop(
        "The one that would win does not name all of the other’s subjects."
    ),
    "evidence-gap": gettext_noop("It is unclear who or what the one that would win refers to."),
    "hidden": gettext_noop("One was written through reader tags that cannot see the other."),
    "keyed": gettext_noop("One is a keyed belief, which changes only when it is written."),
    "branch": gettext_noop("They are for one key, but differ in subject or predicate."),
    "new-version": gettext_noop("It is a later version of the key."),
    "corrected": gettext_noop("Someone said that it changed."),
    "misrecorded": gettext_noop("It was recorded wrongly."),
    "undone": gettext_noop("A decision was undone."),
    "against-correction": gettext_noop(
        "One is a person’s correction, and the other was known before it."
    ),
    "answered": gettext_noop("Its clarifying question was answered."),
    "settled": gettext_noop("A reviewer decided so."),
    "loser-absent": gettext_noop("The claim that it would have closed was already gone."),
    "undecided": gettext_noop("Some comparisons had no verdict."),
    "aliased": gettext_noop("Its subject has another name, whose claims it must meet."),
    "holds-again": gettext_noop("It holds again, so it must meet what was said meanwhile."),
    "confirmed": gettext_noop("It was confirmed while outvoted."),
    "rejudge": gettext_noop("It is offered to a new judge."),
}
"""Why a step was taken, by its rule code."""

SUMMARIES = {
    Status.holds: gettext_noop("It holds."),
    Status.erased: gettext_noop("It was erased. Only its id, times and edges are left."),
    Status.retracted: gettext_noop("It does not hold: it was retracted, as never true."),
    Status.superseded: gettext_noop("It does not hold: it was replaced."),
    Status.outranked: gettext_noop(
        "It does not hold: another correction of the same claim is preferred."
    ),
    Status.outvoted: gettext_noop(
        "It does not hold: it is outvoted, and waits for repeats or a review."
    ),
    Status.not_yet: gettext_noop("It does not hold yet."),
    Status.expired: gettext_noop("It does not hold: its time has passed."),
}
