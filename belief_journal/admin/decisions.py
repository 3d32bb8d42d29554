"""Carries out what a reviewer posts from the queue: one decision, many, or an undo."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from belief_journal.admin import access, queue
from belief_journal.admin.forms import Refusal, problem, split_names
from belief_journal.admin.links import agent_id_of, token_of
from belief_journal.core.entries import Entry
from belief_journal.core.fold import Status
from belief_journal.exceptions import AlreadySettled, EntryNotFound, InvalidEntry
from belief_journal.journal import Journal
from belief_journal.reconciliation.review import Disjunct

_SESSION_KEY = "belief_journal_decisions"
_MOST_AT_ONCE = 100
_SIDES = ("first", "second")


class Name(NamedTuple):
    """What a form says an item is. It holds ids only, so a session may keep it."""

    agent_id: str
    id: str
    seen: tuple[str, ...] = ()
    """A disjunct's version with its first and last side, a question's id, or a decision's item."""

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


def _unchanged(names: Sequence[Name]) -> dict[Name, Disjunct]:
    """The disjuncts that are still as they were shown."""
    items = queue.still_open((name.agent_id, name.id) for name in names)
    now = {(item.agent_id, item.id): item.disjunct for item in items}
    return {
        name: disjunct
        for name in names
        if (disjunct := now.get(name[:2])) and name.seen[:1] == (str(disjunct.version),)
    }


class Decisions:
    def __init__(self, request: HttpRequest, by: str) -> None:
        self.request, self.by = request, by
        self.reopened: str | None = None
        """The item that an undo has put back in the queue."""
        self.late: list[Name] = []
        """The items that were decided, or changed, after they were shown."""
        self.refused: tuple[Name, str] | None = None
        """The item and the problem, if what was typed for it is refused."""

    def make(self) -> None:
        posted = self.request.POST
        names = [Name.read(text) for text in posted.getlist("item")[:_MOST_AT_ONCE]]
        for name in names:
            access.require_visible(self.request, name.agent_id)
        outcome = next((n for n in ("answer", "winner") if n in posted), posted.get("outcome", ""))
        # Undo is for the last thing posted. If that decides nothing, there is nothing to undo.
        self.request.session.pop(_SESSION_KEY, None)
        if not names or not outcome:
            messages.warning(self.request, _("Select some items, and choose what is true of them."))
        elif outcome == "undo":
            self._undo(names)
        else:
            self._decide_all(names, outcome, posted.get("answer") or posted.get("text", ""))

    def _decide_all(self, names: list[Name], outcome: str, text: str) -> None:
        made: list[Name] = []
        problems, unchanged = Counter[str](), _unchanged(names) if len(names) > 1 else {}
        try:
            for name in names:
                # Items may share a side, and then this batch itself is what has changed it.
                follows = name in unchanged and any(m.agent_id == name.agent_id for m in made)
                try:
                    if follows:
                        entries = self._follow_up(name, unchanged[name], outcome)
                    else:
                        entries = [self._decide(name, outcome, text)]
                    made += [Name(name.agent_id, entry.id, (name.id,)) for entry in entries]
                except (AlreadySettled, EntryNotFound):
                    self.late.append(name)
                except Refusal as error:
                    if len(names) == 1 and outcome in ("correction", "answer"):
                        self.refused = name, problem(error, named=True)
                    else:
                        problems[problem(error, named=True)] += 1
        finally:
            # Even if Redis went away half way, what was decided can be undone.
            if made:
                self.request.session[_SESSION_KEY] = list(map(str, made))
        for cause, count in problems.items():
            text = ngettext(
                "%(count)d item was left: %(cause)s", "%(count)d items were left: %(cause)s", count
            )
            messages.error(self.request, text % {"count": count, "cause": cause})

    def _follow_up(self, name: Name, seen: Disjunct, outcome: str) -> list[Entry]:
        journal = Journal(name.agent_id)
        if journal.disjuncts(ids=[name.id]):
            return [self._decide(name, outcome, "", as_seen=False)]
        if outcome != "neither":
            raise InvalidEntry("outcome", _("Your decision on another item has closed it."))
        left = [i for i in seen.entry_ids if journal.explain(i).status != Status.retracted]
        return [journal.retract(i, whole_class=True, by=self.by) for i in left]

    def _decide(self, name: Name, outcome: str, text: str, *, as_seen: bool = True) -> Entry:
        journal, posted = Journal(name.agent_id), self.request.POST
        match name.seen:
            case [question_id] if outcome == "answer":
                return journal.answer(question_id, text, by=self.by)
            case [question_id] if outcome == "neither":
                return journal.dismiss(question_id, by=self.by)
            case [_question]:
                raise InvalidEntry("outcome", _("A question needs an answer of its own."))
            case [version, *ends] if len(ends) == 2 and version.isdecimal() and len(version) < 16:
                winner = dict(zip(_SIDES, ends, strict=True)).get(outcome, posted.get("winner"))
                return journal.settle(
                    name.id,
                    "winner" if winner else outcome,
                    winner=winner,
                    statement=text if outcome == "correction" else None,
                    tags=split_names(posted["tags"]) if "tags" in posted else None,
                    version=int(version) if as_seen else None,
                    by=self.by,
                )
        raise BadRequest("An item of the review queue must come with what was seen of it.")

    def _undo(self, names: Sequence[Name]) -> None:
        by_journal, undone = defaultdict[str, list[Name]](list), 0
        for name in names:
            by_journal[name.agent_id].append(name)
        for agent_id, own in by_journal.items():
            try:
                Journal(agent_id).undo([name.id for name in own], by=self.by)
            except (InvalidEntry, EntryNotFound) as error:
                text = _("Nothing was undone in %(journal)s. %(cause)s")
                cause = problem(error, named=True)
                messages.warning(self.request, text % {"journal": agent_id, "cause": cause})
            else:
                undone += len(own)
                self.reopened = self.reopened or next(iter(own[0].seen), None)
        if undone:
            text = ngettext(
                "%(count)d decision was undone.", "%(count)d decisions were undone.", undone
            )
            messages.success(self.request, text % {"count": undone})
