"""How a claim stands to each class on its shortlist: by rule where one applies, else by verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

from belief_journal import conf
from belief_journal.core.decision import KEYED_BELIEF, Finding
from belief_journal.core.entries import Entry, Verdict
from belief_journal.core.fold import Fold
from belief_journal.core.gate import audience
from belief_journal.core.spans import FOREVER, around, to_micros
from belief_journal.providers.local import changes
from belief_journal.reconciliation import rules
from belief_journal.reconciliation.judging import Judging, Pair

JUDGED = "judged"
MAY_HAVE_ENDED = "may-have-ended"
SPLIT_VERDICT = "split-verdict"


@dataclass
class Findings:
    found: dict[str, Finding] = field(default_factory=dict)
    answers: dict[str, tuple[Verdict, Verdict | None]] = field(default_factory=dict)
    questions: list[Pair] = field(default_factory=list)
    """What the judge has yet to answer."""
    undecided: bool = False
    """A better judge might say more."""


def examine(
    fold: Fold, new: Entry, shortlist: Sequence[Entry], judging: Judging, zone: tzinfo
) -> Findings:
    """Claims with other readers are examined apart and never merged, so none sways a hidden one."""
    by_readers: dict[frozenset[str], list[Entry]] = {}
    for old in shortlist:
        by_readers.setdefault(audience(old.tags), []).append(old)
    result = Findings()
    for readers, olds in by_readers.items():
        part, own = _examine(fold, new, olds, judging, zone), readers == audience(new.tags)
        result.found |= {
            i: f for i, f in part.found.items() if own or f.verdict is not Verdict.same
        }
        result.answers |= part.answers
        result.questions += part.questions
        result.undecided |= part.undecided
    return result


def _examine(
    fold: Fold, new: Entry, shortlist: Sequence[Entry], judging: Judging, zone: tzinfo
) -> Findings:
    ruled = {old.id: finding for old in shortlist if (finding := _by_rule(new, old, zone))}
    rest = [old for old in shortlist if old.id not in ruled]
    if any(_is_repeat(fold, new, old_id, finding) for old_id, finding in ruled.items()):
        # Its class has met every other already. But a task can be done a second time.
        rest = rest if changes.tells_of_one(new) else []
    elif any(finding.rule == rules.DEADLINE_MOVED for finding in ruled.values()):
        rest = [old for old in rest if rules.may_be_one_deadline(new, old, zone)]
    asked = {old.id for old in rest[: conf.settings().SHORTLIST_SIZE]} if judging.judge else set()

    result = Findings(ruled)
    for old in rest:
        answers = judging.answers(new, old) if old.id in asked else (Verdict.unsure, None)
        if answers is None:
            result.questions.append((new, old))
            if (answers := judging.expected(new, old)) is None:
                continue
        if old.id in asked:
            result.answers[old.id] = answers
        finding = _by_verdict(new, old, *answers, zone)
        if (
            not finding
            and old.id in asked
            and answers[0] is Verdict.unsure
            and changes.may_end(new, old)
        ):
            finding = Finding(Verdict.unsure, MAY_HAVE_ENDED)
        if finding:
            result.found[old.id] = finding
        elif answers[0] is Verdict.unsure:
            result.undecided = True
    return result


def _by_rule(new: Entry, old: Entry, zone: tzinfo) -> Finding | None:
    if "key" in new.detail and new.detail["key"] == old.detail.get("key"):
        return Finding(Verdict.conflict, KEYED_BELIEF)
    return rules.by_rule(new, old, zone)


def _is_repeat(fold: Fold, new: Entry, old_id: str, finding: Finding) -> bool:
    """Whether a claim adds no words and no time to a class, and cannot tip a contest for it."""
    start, end = to_micros(new.valid_from), to_micros(new.valid_to) if new.valid_to else FOREVER
    folded = fold.class_of(old_id)
    return (
        finding.rule == rules.SAME_WORDS
        and around(fold.spans(folded), start) is not None
        and any(node.header.end >= end and node.header.start <= start for node in folded.members)
    )


def _by_verdict(
    new: Entry, old: Entry, first: Verdict, swapped: Verdict | None, zone: tzinfo
) -> Finding | None:
    if swapped is not None:
        if first is swapped:
            return Finding(first, JUDGED)
        if {first, swapped} == {Verdict.conflict, Verdict.update}:
            return Finding(Verdict.conflict, JUDGED)
    if Verdict.same not in (first, swapped) and rules.answer_one_question(new, old):
        return Finding(Verdict.conflict, rules.SAME_TOPIC)
    if swapped is not None:
        return Finding(Verdict.unsure, SPLIT_VERDICT)
    if first is Verdict.unsure and rules.may_be_one_deadline(new, old, zone):
        return Finding(Verdict.unsure, rules.UNCLEAR_DEADLINE)
    return None
