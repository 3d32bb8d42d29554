"""The review queue's page."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from belief_journal.admin import access, queue, trail, wording
from belief_journal.admin.decisions import Decisions, Name, last_decisions
from belief_journal.admin.links import Links, agent_id_of
from belief_journal.admin.marking import Piece, differences
from belief_journal.admin.narrator import Narrator
from belief_journal.admin.pages import Page
from belief_journal.core.entries import Entry
from belief_journal.core.stored import OUTVOTED, is_entry_id
from belief_journal.reading.browse.browser import Browser

PAGE_SIZE = 20
_UNDO_OFFERED = 3600 * 1_000_000
"""After an hour, a decision is undone from its claim's page, not by a stray key here."""
_TABS = {
    "": _("All"),
    queue.DISJUNCT: _("Disjuncts"),
    queue.CONTEST: _("Contests"),
    queue.BRANCH: _("Keyed branches"),
    queue.QUESTION: _("Questions"),
}
_LABELS = {
    queue.DISJUNCT: _("Disjunct"),
    queue.CONTEST: _("Contest"),
    queue.BRANCH: _("Keyed branch"),
    queue.QUESTION: _("Question"),
}
_POSITION = re.compile(r"(-\d{1,16}|\d{1,17})\.([0-9a-f]{20})")


class Side(NamedTuple):
    entry: Entry
    url: str
    pieces: list[Piece]
    times: int
    claim_type: str


def _position(text: str) -> queue.Position | None:
    if not text:
        return None
    match = _POSITION.fullmatch(text)
    if match is None:
        raise Http404
    return int(match[1]), match[2]


class ReviewPage(Page):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._page()

    def post(self, request: HttpRequest) -> HttpResponse:
        decisions = Decisions(request, self.by)
        if refused := decisions.make():
            return self._page(*refused)
        following = request.POST.get("next", "")
        focus = decisions.reopened or (following if is_entry_id(following) else None)
        return redirect(request.get_full_path() + (f"#item-{focus}" if focus else ""))

    def _page(self, refused: Name | None = None, problem: str = "") -> HttpResponse:
        """What a reviewer typed for a `refused` item is shown again, with the problem."""
        asked, mine, links = self.request.GET, access.visible(self.request), None
        kind = asked.get("kind", "")
        if "journal" in asked:
            links = Links(self.site.name, agent_id_of(asked["journal"]))
            access.require_visible(self.request, links.agent_id)
            mine = access.Journals(ids=[links.agent_id])
        if kind not in _TABS:
            raise Http404
        batch = queue.read_queue(mine, kind, _position(asked.get("after", "")), PAGE_SIZE)
        items = batch.items
        if links and is_entry_id(chosen := asked.get("item", "")):
            first = queue.still_open([(links.agent_id, chosen)])
            items = [*first, *(item for item in items if item.id != chosen)]
        cards = [self._card(item) for item in items]
        for card, following in zip(cards, [*items[1:], *items[-2:-1]], strict=False):
            card["next"] = following.id
        for card, item in zip(cards, items, strict=True):
            if refused and (refused.agent_id, refused.id) == (item.agent_id, item.id):
                card |= {"problem": problem, "typed": self.request.POST.get("text", "")}
        counts = {"": batch.counts.total(), **batch.counts}
        return self.render(
            "review",
            status=400 if refused else 200,
            title=_("Review queue"),
            links=links,
            tab="review",
            cards=cards,
            kinds=[(name, label, counts.get(name, 0)) for name, label in _TABS.items()],
            kind=kind,
            after=batch.after and f"{batch.after[0]}.{batch.after[1]}",
            incomplete=batch.incomplete,
            decided=self._decided(),
        )

    def _card(self, item: queue.Item) -> dict[str, Any]:
        links, disjunct = Links(self.site.name, item.agent_id), item.disjunct
        card = {"item": item, "links": links, "label": _LABELS[item.kind]}
        if disjunct is None:
            assert item.claim and item.question
            return card | {
                "name": Name(item.agent_id, item.id, (item.question.id,)),
                "url": links.entry(item.id),
                "said": trail.words_said(item.claim),
            }
        first, second = disjunct.entries
        marked = differences(first.statement, second.statement)
        sides = [
            Side(e, links.entry(e.id), pieces, n + 1, wording.worded(wording.TYPES, e.claim_type))
            for e, pieces, n in zip(disjunct.entries, marked, disjunct.confirmations, strict=True)
        ]
        keys = [entry.detail.get("key") for entry in disjunct.entries]
        return card | {
            "name": Name(item.agent_id, item.id, (str(disjunct.version), *disjunct.entry_ids)),
            "sides": sides,
            "why": wording.worded(wording.RULES, disjunct.reason),
            "grounds": list(trail.findings(disjunct.reason, disjunct.detail)),
            "key": keys[1] or keys[0],
            "one_key": keys[0] and keys[0] == keys[1],
            "is_contest": disjunct.reason == OUTVOTED,
        }

    def _decided(self) -> dict[str, Any] | None:
        """This reviewer's last decisions, which can be undone."""
        names = last_decisions(self.request)
        if not names or not access.may(self.request, access.REVIEW):
            return None
        browser = Browser.of(names[0].agent_id)
        browser.open([names[0].id])
        header = browser.header(names[0].id)
        if (
            header is None
            or browser.ended_by(header)
            or browser.view.at - header.recorded > _UNDO_OFFERED
        ):
            return None
        narrator = Narrator(browser, Links(self.site.name, names[0].agent_id))
        return {"names": names, "told": narrator.tell(header), "quote": narrator.quote(header.id)}
