"""Tells what entries say in plain sentences, with links where the journal has ids."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import wording
from belief_journal.admin.links import Links
from belief_journal.core import kinds
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Status
from belief_journal.core.spans import to_datetime
from belief_journal.core.stored import MISRECORDED, OUTVOTED, RECONCILER, UNDONE, Header
from belief_journal.reading.browse.browser import Browser
from belief_journal.templatetags.belief_journal import when

_LONGEST_QUOTE = 160
_NOTES_PER_ROW = 3
QUOTES = 3

# Each as told in the log, of its target, and of its other claim.
_SENTENCES: dict[str, tuple[Any, ...]] = {
    kinds.CONFIRM: (_("{target} was confirmed"), _("Confirmed")),
    kinds.MERGE: (
        _("{other} was said again by {speaker}, as {target}"),
        _("Says the same as {other}"),
        _("Said again by {speaker}, as {target}"),
    ),
    kinds.SUPERSEDE: (
        _("{target} was replaced by {other} from {start}"),
        _("Replaced by {other} from {start}"),
        _("Replaced {target} from {start}"),
    ),
    MISRECORDED: (
        _("{target} was corrected to {other}"),
        _("Corrected to {other}"),
        _("Took the place of {target}"),
    ),
    OUTVOTED: (
        _("{target} was outvoted by {other}"),
        _("Outvoted by {other}"),
        _("Contested by {target}, which it outvotes"),
    ),
    kinds.DISJOIN: (
        _("{target} was set against {other} for review"),
        _("Set against {other} for review"),
        _("Set against {target} for review"),
    ),
    kinds.RETRACT: (_("{target} was retracted"), _("Retracted")),
    kinds.ERASE: (_("An entry was erased"), _("Erased")),
    kinds.REDACTED: (_("A name was removed from an entry"), _("A name was removed")),
    kinds.RECONCILED: (_("{target} was reconciled"), _("Reconciled")),
    kinds.REQUEUE: (_("{target} went back to the reconciler"), _("Went back to the reconciler")),
}
_CHOICES = {"winner": _("{claim} is right"), "correction": _("they are corrected to {claim}")}
_FOR_ALL = {"both": _("all are true"), "neither": _("none is true")}
_CUSTOM = (_("{target} was annotated as “{kind}”"), _("Annotated as “{kind}”"))


class Badge(NamedTuple):
    style: str
    label: Any


class Relation(NamedTuple):
    label: Any
    quotes: list[SafeString | str]
    more: int


@dataclass
class Told:
    """An entry, ready to be shown."""

    entry: Entry
    url: str
    sentence: SafeString | str = ""
    actor: str = ""
    badges: list[Badge] = field(default_factory=list)
    notes: list[Told] = field(default_factory=list)
    earlier_notes: int = 0
    void: bool = False

    @property
    def kind(self) -> str:
        if self.entry.rule == OUTVOTED:
            return gettext("Contest")
        if self.entry.rule == MISRECORDED:
            return gettext("Correction")
        if self.entry.rule == UNDONE and self.entry.kind == kinds.RETRACT:
            return gettext("Undo")
        return wording.worded(wording.KINDS, self.entry.kind)

    @property
    def is_dated(self) -> bool:
        """Whether it became true at another time than it was recorded, to the minute."""
        return abs(self.entry.valid_from - self.entry.recorded_at).total_seconds() >= 60

    @property
    def claim_type(self) -> str:
        return wording.worded(wording.TYPES, self.entry.claim_type)

    @property
    def is_claim(self) -> bool:
        return self.entry.kind == kinds.ASSERT


class Narrator:
    def __init__(self, browser: Browser, links: Links, **clocks: object) -> None:
        """`clocks` go into each link, so that a reader stays at the instant that they chose."""
        self.browser = browser
        self.links = links
        self._clocks = clocks

    def url(self, entry_id: str) -> str:
        return self.links.entry(entry_id, **self._clocks)

    def tell(self, header: Header, about: Collection[str] = ()) -> Told:
        """An annotation is told more briefly beside the claims that it is `about`."""
        entry = self.browser.entry(header)
        told = Told(entry, self.url(header.id), actor=entry.speaker or entry.by or "")
        if header.kind == kinds.ASSERT:
            told.badges = self._badges(header)
            return told
        told.sentence = self.sentence(header, about)
        if header.origin == RECONCILER and header.kind != kinds.RECONCILED:
            told.actor = gettext("the reconciler")
        if ending := self.browser.ended_by(header):
            told.void = ending.kind == kinds.RETRACT
            told.badges = [Badge("void", _("Undone") if told.void else _("Settled"))]
        elif header.kind == kinds.SUPERSEDE and self.browser.fold.is_void(header.other):
            told.badges = [Badge("void", _("Its winner was retracted"))]
        return told

    def row(self, header: Header, wanted: Collection[Header] = ()) -> Told:
        """A claim comes with the last things that happened to it: of the `wanted`, if any."""
        told = self.tell(header)
        if header.kind == kinds.ASSERT:
            notes = self.browser.annotations(header)
            shown = [note for note in notes if note in wanted] or notes
            told.notes = [self.tell(note, [header.id]) for note in shown[-_NOTES_PER_ROW:]]
            told.earlier_notes = len(notes) - len(told.notes)
        return told

    def relation(self, label: Any, entry_ids: Sequence[str]) -> Relation:
        quotes = [self.quote(entry_id) for entry_id in entry_ids[-QUOTES:]]
        return Relation(label, quotes, len(entry_ids) - len(quotes))

    def quote(self, entry_id: str | None) -> SafeString | str:
        header = self.browser.header(entry_id)
        if header is None:
            return gettext("an entry that cannot be read")
        entry, url = self.browser.entry(header), self.url(header.id)
        if header.kind != kinds.ASSERT:
            return format_html('<a href="{}">{}</a>', url, gettext("an annotation"))
        if entry.erased:
            return format_html('<a href="{}">{}</a>', url, gettext("an erased claim"))
        text = Truncator(entry.statement).chars(_LONGEST_QUOTE)
        return format_html('<a href="{}"><q dir="auto">{}</q></a>', url, text)

    def sentence(self, header: Header, about: Collection[str] = ()) -> SafeString | str:
        if header.kind == kinds.TURN:
            return gettext("A turn of conversation arrived")
        if header.target is None:
            if header.kind == kinds.ERASE:
                return gettext("The whole journal was erased")
            return format_html(gettext("The journal was annotated as “{kind}”"), kind=header.kind)
        if header.kind == kinds.SETTLE:
            return self._settlement(header, about)
        if header.kind == kinds.RETRACT and (undone := self._annotation(header.target)):
            return self._undoing(undone, about)
        forms = _SENTENCES.get(header.rule or "") or _SENTENCES.get(header.kind, _CUSTOM)
        form = (
            forms[1] if header.target in about else forms[2] if header.other in about else forms[0]
        )
        said = self.browser.snapshot.body(header.target)
        return format_html(
            str(form),
            target=self.quote(header.target),
            other=header.other and self.quote(header.other),
            start=when(to_datetime(header.start)),
            speaker=(said and (said.speaker or said.by)) or pgettext("unknown speaker", "someone"),
            kind=header.kind,
        )

    def _annotation(self, entry_id: str | None) -> Header | None:
        header = self.browser.header(entry_id)
        return header if header and header.kind != kinds.ASSERT else None

    def _undoing(self, undone: Header, about: Collection[str]) -> SafeString:
        # Undoing an undoing restores the step, however long the chain is.
        restores = False
        while undone.kind == kinds.RETRACT and (earlier := self._annotation(undone.target)):
            undone, restores = earlier, not restores
        form = gettext("Restored: {step}") if restores else gettext("Undone: {step}")
        return format_html(form, step=self.sentence(undone, about))

    def _settlement(self, header: Header, about: Collection[str]) -> SafeString:
        outcome = wording.worded(wording.OUTCOMES, header.rule)
        written = self.browser.written_with(header)
        closure = next((step for step in written if step.kind == kinds.SUPERSEDE), None)
        others = {step.target for step in written if step.kind == kinds.SETTLE} - {header.target}
        if closure and header.rule in _CHOICES:
            outcome = format_html(str(_CHOICES[header.rule]), claim=self.quote(closure.other))
            if header.rule == "winner" and not about:
                form = gettext("Settled for {winner}, against {loser}")
                if others:
                    form = gettext("Settled for {winner}, against {loser} and others")
                return format_html(
                    form, winner=self.quote(closure.other), loser=self.quote(closure.target)
                )
        second, first = header.under
        if others and header.rule in _FOR_ALL:
            outcome = str(_FOR_ALL[header.rule])
        if first in about or second in about:
            other = self.quote(second if first in about else first)
            return format_html(
                gettext("Settled against {other}: {outcome}"), other=other, outcome=outcome
            )
        form = gettext("{first} against {second} was settled: {outcome}")
        if others:
            form = gettext("{first}, {second} and others were settled: {outcome}")
        return format_html(
            form,
            first=self.quote(first),
            second=self.quote(second),
            outcome=outcome,
        )

    def _badges(self, claim: Header) -> list[Badge]:
        status, node = self.browser.status(claim), self.browser.fold.node(claim.id)
        if status is None or node is None:
            return [Badge("void", _("Not known yet"))]
        badges = [Badge(status.value, wording.STATUSES[status])]
        if status is Status.holds and (disjuncts := self.browser.disjuncts(claim)):
            contested = all(disjunct.header.rule == OUTVOTED for disjunct in disjuncts)
            badges.append(Badge("doubt", _("Contested") if contested else _("Uncertain")))
        if node.shown_as_pending:
            badges.append(Badge("pending", _("Pending")))
        return badges
