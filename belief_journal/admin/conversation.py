"""A conversation: its turns in order, the claims that each gave, and what became of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from belief_journal.admin.forms import Form, NameField
from belief_journal.admin.narrator import Narrator, Told
from belief_journal.admin.pages import JournalPage
from belief_journal.core.entries import Entry
from belief_journal.reading.browse.overview import latest_conversations

TURNS_PER_PAGE = 50
_SUGGESTIONS = 30


class ConversationForm(Form):
    id = NameField(_("Conversation id"), strip=False)


class ConversationPage(JournalPage):
    tab = "conversation"

    def get(self, request: HttpRequest) -> HttpResponse:
        browser, form, context = self.browse(), ConversationForm(request.GET), dict[str, Any]()
        if form.is_valid() and (wanted := form.cleaned_data["id"]).strip():
            with form.refusals():
                read = self.journal.entries
                claims = read(conversation_id=wanted) or read(conversation_id=wanted.strip())
                page = Paginator(_turns(claims), TURNS_PER_PAGE).get_page(request.GET.get("page"))
                browser = self.browse()
                browser.open(claim.id for turn in page for claim in turn)
                narrator = Narrator(browser, self.links)
                turns = [(turn[0], _sentences(narrator, turn)) for turn in page]
                context = {"page": page, "turns": turns}
        else:
            context = {"latest": latest_conversations(browser.snapshot, _SUGGESTIONS)}
        return self.render("conversation", title=_("Conversation"), form=form, **context)


def _turns(claims: Iterable[Entry]) -> list[list[Entry]]:
    """By when they were said, since a turn may be recorded late."""
    turns = defaultdict(list)
    for claim in claims:
        turns[claim.turn_id or claim.id].append(claim)
    return sorted(turns.values(), key=lambda turn: (turn[0].captured_at, turn[0].seq))


def _sentences(narrator: Narrator, turn: Iterable[Entry]) -> list[tuple[str | None, list[Told]]]:
    """The words said, each once, with the claims that they gave."""
    found = defaultdict(list)
    for claim in turn:
        if header := narrator.browser.header(claim.id):
            found[claim.verbatim].append(narrator.row(header))
    return list(found.items())
