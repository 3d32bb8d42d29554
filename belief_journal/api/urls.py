"""Mount with `path("api/", include("belief_journal.api.urls"))`."""

from django.urls import include, path, re_path

from belief_journal.api.views import (
    aliases,
    beliefs,
    capture,
    entries,
    erasures,
    journals,
    mcp,
    review,
    sheets,
)

app_name = "belief_journal"

_of_an_entry = [
    path("", entries.OneEntry.as_view(), name="entry"),
    path("annotations/", entries.Annotations.as_view(), name="annotations"),
    path("explain/", entries.Explain.as_view(), name="explain"),
    path("confirm/", entries.Confirm.as_view(), name="confirm"),
    path("supersede/", entries.Supersede.as_view(), name="supersede"),
    path("retract/", entries.Retract.as_view(), name="retract"),
    path("correct/", review.Correct.as_view(), name="correct"),
    path("undo/", review.Undo.as_view(), name="undo"),
]
_of_a_journal = [
    path("sheet/", sheets.CurrentSheet.as_view(), name="sheet"),
    path("context/", sheets.CurrentContext.as_view(), name="context"),
    path("aliases/", aliases.Aliases.as_view(), name="aliases"),
    path("entries/", entries.Entries.as_view(), name="entries"),
    path("entries/batch/", entries.Batch.as_view(), name="batch"),
    path("entries/<str:entry_id>/", include(_of_an_entry)),
    path("turns/", capture.Turns.as_view(), name="turns"),
    path("turns/retract/", capture.RetractedTurns.as_view(), name="retract_turn"),
    path("messages/", capture.Messages.as_view(), name="messages"),
    path("questions/", capture.Questions.as_view(), name="questions"),
    path("questions/<str:question_id>/answer/", capture.Answers.as_view(), name="answer"),
    path("receipts/", sheets.Receipts.as_view(), name="receipts"),
    path("changes/", sheets.Changes.as_view(), name="changes"),
    path("beliefs/", beliefs.CurrentBeliefs.as_view(), name="beliefs"),
    path("beliefs/<path:key>/history/", beliefs.History.as_view(), name="history"),
    path("beliefs/<path:key>/", beliefs.OneBelief.as_view(), name="belief"),
    path("disjuncts/", review.Disjuncts.as_view(), name="disjuncts"),
    path("disjuncts/<str:disjunct_id>/settle/", review.Settle.as_view(), name="settle"),
    path("erasures/", erasures.Erasures.as_view(), name="erasures"),
    path("erasures/person/", erasures.OfAPerson.as_view(), name="erase_person"),
    path("erasures/person/preview/", erasures.PreviewOfAPerson.as_view(), name="preview_person"),
    path("erasures/conversation/", erasures.OfAConversation.as_view(), name="erase_conversation"),
    path("subjects/<path:subject>/", journals.Subject.as_view(), name="subject"),
    path("mcp/", mcp.Mcp.as_view(), name="mcp"),
    path("", journals.OneJournal.as_view(), name="journal"),
]
urlpatterns = [
    path("agents/<str:agent_id>/", include(_of_a_journal)),
    path("agents/", journals.Journals.as_view(), name="journals"),
    path("health/", journals.Health.as_view(), name="health"),
    re_path(r"^agents/", journals.no_such_route),
]
