"""Why an entry holds or does not: from the words said, through each recorded step."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from belief_journal.admin import wording
from belief_journal.admin.marking import Piece, referring
from belief_journal.admin.narrator import Narrator, Told
from belief_journal.capture.questions import references_of
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.explanation import explain
from belief_journal.core.stored import Header
from belief_journal.core.turns import Reference
from belief_journal.reading.browse.browser import Browser
from belief_journal.reconciliation.findings import JUDGED

_FIRST_STEPS, _LAST_STEPS = 10, 60


class Ground(NamedTuple):
    """One thing that a step rests on."""

    label: str
    text: str


class TrailStep(NamedTuple):
    told: Told
    grounds: list[Ground]
    can_undo: bool
    skipped_before: int


class Said(NamedTuple):
    pieces: list[Piece]
    references: list[tuple[Reference, str]]
    evidence: dict[str, Any]


def words_said(entry: Entry) -> Said | None:
    if not entry.verbatim:
        return None
    references = references_of(entry)
    return Said(
        referring(entry.verbatim, references),
        [(found, wording.worded(wording.RESOLUTIONS, found.status)) for found in references],
        entry.detail.get("resolution", {}),
    )


def trail(narrator: Narrator, header: Header) -> list[TrailStep]:
    """The steps of `Journal.explain`. Of very many, the first and the last."""
    browser = narrator.browser
    ids = [step.entry_id for step in explain(browser.view, header).steps if step.entry_id]
    skipped = max(len(ids) - _FIRST_STEPS - _LAST_STEPS, 0)
    del ids[_FIRST_STEPS : _FIRST_STEPS + skipped]
    browser.snapshot.load(ids)
    own = [node.header.id for node in browser.fold.class_of(header.id).nodes]
    steps = []
    for index, step in enumerate(filter(None, map(browser.header, ids))):
        about = [header.id] if header.id in step.under else own
        told = narrator.tell(step, about if header.kind == kinds.ASSERT else ())
        reasons = list(findings(step.rule, told.entry.detail))
        told_already = step.kind in (kinds.SETTLE, kinds.ERASE) or step.roots
        if step.rule and step.rule != JUDGED and not told_already:
            label = _("Note") if step.kind == kinds.RECONCILED else _("Why")
            label = _("Precedence") if step.rule in wording.PRECEDENCE else label
            reasons.append(Ground(label, wording.worded(wording.RULES, step.rule)))
        if told.entry.reason:
            reasons.append(Ground(_("Reason"), told.entry.reason))
        gap = skipped if index == _FIRST_STEPS else 0
        steps.append(TrailStep(told, reasons, can_undo(browser, step), gap))
    return steps


def findings(rule: str | None, detail: dict[str, Any]) -> Iterator[Ground]:
    """What was found before `rule` decided: by another rule, or by a verdict and its probe."""
    found_by = detail.get("found_by")
    if found_by and found_by not in (rule, JUDGED):
        yield Ground(_("Rule"), wording.worded(wording.RULES, found_by))
    if verdict := detail.get("verdict"):
        yield Ground(_("Verdict"), wording.worded(wording.VERDICTS, verdict))
        if swapped := detail.get("swapped"):
            yield Ground(_("Asked again, swapped"), wording.worded(wording.VERDICTS, swapped))
    if asked := detail.get("asked"):
        text = ngettext("with %(count)d other claim", "with %(count)d other claims", asked)
        yield Ground(_("Compared"), text % {"count": asked})
    if judge := detail.get("judge"):
        book = {"judge": judge, "version": detail.get("convention_book")}
        yield Ground(_("Judge"), _("%(judge)s, convention book %(version)s") % book)


def can_undo(browser: Browser, header: Header) -> bool:
    """A claim is retracted instead, and a disjunct is settled."""
    if header.kind in (kinds.ASSERT, kinds.DISJOIN, *kinds.BOOKKEEPING):
        return False
    gone = kinds.is_permanent(header.kind) or browser.entry(header).erased
    return not gone and not browser.fold.is_undone(header)
