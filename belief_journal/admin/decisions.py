"""Carries out what a reviewer posts from the queue: one decision, many, or an undo."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from belief_journal.admin import access, queue
from belief_journal.admin.forms import Refusal, problem
from belief_journal.admin.links import agent_id_of, token_of
from belief_journal.core.entries import Entry
from belief_journal.core.stored import ANSWERED
from belief_journal.exceptions import AlreadySettled, EntryNotFound, InvalidEntry
from belief_journal.journal import Journal
from belief_journal.reading.browse.browser import Browser

_SESSION_KEY = "belief_journal_decisions"
_MOST_AT_ONCE = 100
_SIDES = ("first", "second")


class Name(NamedTuple):
    """What a form says an item is. It holds ids only, so a session may keep it."""

    agent_id: str
    id: str
    seen: tuple[str, ...] = ()
    """A disjunct's version and its two sides as they were shown, or a question's id."""

    def __str__(self) -> str:
        return "/".join([token_of(self.agent_id), self.id, *self.seen])

    @classmethod
    def read(cls, text: str) -> Name:
        if "/" not in text:
            raise BadRequest("An item of the review queue is named journal/id.")
        token, item_id, *seen = text.split("/")
        return cls(agent_id_of(token), item_id, tuple(seen))


def last_decisions(request: HttpRequest) -> list[Name]:
    names = map(Name.read, request.session.get(_SESSION_KEY, ()))
    return [name for name in names if name.agent_id in access.visible(request)]


class Decisions:
    def __init__(self, request: HttpRequest, by: str) -> None:
        self.request, self.by = request, by
        self.reopened: str | None = None
        """The item that an undo has put back in the queue."""

    def make(self) -> tuple[Name, str] | None:
        """Returns the item and the problem if what was typed for it is refused."""
        posted = self.request.POST
        names = [Name.read(text) for text in posted.getlist("item")[:_MOST_AT_ONCE]]
        for name in names:
            access.require_visible(self.request, name.agent_id)
        outcome = "answer" if "answer" in posted else posted.get("outcome", "")
        if not names or not outcome:
            messages.warning(self.request, _("Select some items, and choose what is true of them."))
        elif outcome == "undo":
            self._undo(names)
        else:
            return self._decide_all(names, outcome, posted.get("answer") or posted.get("text", ""))
        return None

    def _decide_all(self, names: list[Name], outcome: str, text: str) -> tuple[Name, str] | None:
        made: list[Name] = []
        late, problems = 0, Counter[str]()
        try:
            for name in names:
                try:
                    made.append(Name(name.agent_id, self._decide(name, outcome, text).id))
                except (AlreadySettled, EntryNotFound):
                    late += 1
                except Refusal as error:
                    if len(names) == 1 and outcome in ("correction", "answer"):
                        return name, problem(error, named=True)
                    problems[problem(error, named=True)] += 1
        finally:
            # Even if Redis went away half way, what was decided can be undone.
            if made:
                self.request.session[_SESSION_KEY] = list(map(str, made))
        self._report(late, problems)
        return None

    def _report(self, late: int, problems: Counter[str]) -> None:
        if late:
            text = ngettext(
                "Another reviewer or a new claim got there first, so %(count)d item was left as it "
                "is. If it is still in the queue, look at it again.",
                "Another reviewer or a new claim got there first, so %(count)d items were left as "
                "they are. If they are still in the queue, look at them again.",
                late,
            )
            messages.warning(self.request, text % {"count": late})
        for cause, count in problems.items():
            text = ngettext(
                "%(count)d item was left: %(cause)s", "%(count)d items were left: %(cause)s", count
            )
            messages.error(self.request, text % {"count": count, "cause": cause})

    def _decide(self, name: Name, outcome: str, text: str) -> Entry:
        journal = Journal(name.agent_id)
        match name.seen:
            case [question_id] if outcome == "answer":
                return journal.answer(question_id, text, by=self.by)
            case [_question] if outcome == "neither":
                if not queue.still_open([(name.agent_id, name.id)]):
                    raise AlreadySettled("question_id", "was answered.")
                return journal.retract(name.id, by=self.by)
            case [_question]:
                raise InvalidEntry("outcome", _("A question needs an answer of its own."))
            case [version, first, second] if version.isdecimal() and len(version) < 16:
                return journal.settle(
                    name.id,
                    "winner" if outcome in _SIDES else outcome,
                    winner=dict(zip(_SIDES, (first, second), strict=True)).get(outcome),
                    statement=text if outcome == "correction" else None,
                    version=int(version),
                    by=self.by,
                )
        raise BadRequest("An item of the review queue must come with what was seen of it.")

    def _undo(self, names: Sequence[Name]) -> None:
        undone = sum(map(self._take_back, reversed(names)))
        self.request.session.pop(_SESSION_KEY, None)
        if undone:
            text = ngettext(
                "%(count)d decision was undone.", "%(count)d decisions were undone.", undone
            )
            messages.success(self.request, text % {"count": undone})
        if left := len(names) - undone:
            text = ngettext(
                "%(count)d decision had been undone or erased already.",
                "%(count)d decisions had been undone or erased already.",
                left,
            )
            messages.warning(self.request, text % {"count": left})

    def _take_back(self, name: Name) -> bool:
        """Retracting a settlement, an answer or a retraction puts its item back in the queue."""
        browser = Browser.of(name.agent_id)
        header = browser.header(name.id)
        if header is None or browser.ended_by(header) or browser.entry(header).erased:
            return False
        journal = Journal(name.agent_id)
        closed = [
            h for h in browser.annotations(header) if h.rule == ANSWERED and h.other == header.id
        ]
        # An answer that has restatements by now would still close its question without itself.
        also = closed if len(browser.fold.family(header.id)) > 1 else []
        try:
            for entry in (header, *also):
                journal.retract(entry.id, by=self.by)
        except InvalidEntry:
            return False  # It was erased just now.
        self.reopened = closed[0].target if closed else header.target
        return True
