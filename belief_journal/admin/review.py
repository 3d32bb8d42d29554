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
from belief_journal.core.gate import audience
from belief_journal.core.stored import is_entry_id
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
        decisions.make()
        if decisions.refused or decisions.late:
            return self._page(decisions)
        focus = decisions.reopened or request.POST.get("next", "")
        return redirect(request.get_full_path() + (f"#item-{focus}" if is_entry_id(focus) else ""))

    def _page(self, posted: Decisions | None = None) -> HttpResponse:
        """What a reviewer typed for an item that was left is shown again, with the reason."""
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
            items = list({item.id: item for item in (*first, *items)}.values())
        cards = {(item.agent_id, item.id): self._card(item) for item in items}
        ids = [item.id for item in items]
        last = [batch.following] if batch.following else ids[-2:-1]
        for card, following in zip(cards.values(), [*ids[1:], *last], strict=False):
            card["next"] = following
        late = [self._late(name) for name in posted.late] if posted else []
        typed = self.request.POST.get("text", "")
        name, problem = (posted and posted.refused) or (posted and posted.late[0], "")
        if name and (left := cards.get((name.agent_id, name.id))):
            left |= {"left": True, "problem": problem, "typed": typed}
            left["tags"] = self.request.POST.get("tags", left.get("tags"))
            typed = ""
        counts = {"": batch.counts.total(), **batch.counts}
        return self.render(
            "review",
            status=400 if problem else 200,
            title=_("Review queue"),
            links=links,
            tab="review",
            cards=list(cards.values()),
            late=late,
            typed=typed,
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
        first, *rest = (entry.statement for entry in disjunct.entries)
        pairs = [differences(first, other) for other in rest]
        marked = [pairs[0][0], *(pair[1] for pair in pairs)]
        sides = [
            Side(e, links.entry(e.id), pieces, n + 1, wording.worded(wording.TYPES, e.claim_type))
            for e, pieces, n in zip(disjunct.entries, marked, disjunct.confirmations, strict=True)
        ]
        keys = [key for entry in disjunct.entries if (key := entry.detail.get("key"))]
        tags = [audience(entry.tags) for entry in disjunct.entries]
        ends = disjunct.entry_ids[0], disjunct.entry_ids[-1]
        return card | {
            "name": Name(item.agent_id, item.id, (str(disjunct.version), *ends)),
            "sides": sides,
            "why": wording.worded(wording.RULES, disjunct.reason),
            "grounds": list(trail.findings(disjunct.reason, disjunct.detail)),
            "key": keys[-1] if keys else None,
            "one_key": len(set(keys)) < len(keys),
            "tags_differ": any(own != tags[0] for own in tags),
            "tags": ", ".join(sorted(frozenset.intersection(*tags))),
        }

    def _late(self, name: Name) -> dict[str, Any]:
        """What got to an item first: its settlement, or the last thing that happened to a side."""
        browser = Browser.of(name.agent_id)
        browser.open([name.id, *name.seen[1:]])
        narrator = Narrator(browser, Links(self.site.name, name.agent_id))
        header = browser.header(name.id)
        if header is None:
            return {"agent_id": name.agent_id, "claims": [narrator.quote(name.id)]}
        claims = list(dict.fromkeys([*name.seen[1:], *(header.under or [header.id])]))
        steps = [step for claim_id in claims for step in browser.steps(claim_id)]
        step = browser.ended_by(header) or max(steps, key=lambda step: step.seq, default=None)
        return {
            "agent_id": name.agent_id,
            "claims": [narrator.quote(claim_id) for claim_id in claims[:2]],
            "told": step and narrator.tell(step),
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
            or browser.fold.is_undone(header)
            or browser.view.at - header.recorded > _UNDO_OFFERED
        ):
            return None
        narrator = Narrator(browser, Links(self.site.name, names[0].agent_id))
        return {"names": names, "told": narrator.tell(header), "quote": narrator.quote(header.id)}
