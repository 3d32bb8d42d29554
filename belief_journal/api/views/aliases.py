"""Two names of one subject."""

from __future__ import annotations

from typing import Any

from belief_journal.api import shapes
from belief_journal.api.base import JournalView
from belief_journal.api.operation import Operation
from belief_journal.core.entries import Entry


class Linking(shapes.Write, kw_only=True):
    name: shapes.Name
    other: shapes.Name
    tags: shapes.Names | None = None


class Aliases(JournalView):
    @Operation(
        "alias", ("write",), Entry, 201, body=Linking, example={"name": "bob", "other": "robert"}
    )
    def post(self, **given: Any) -> Entry:
        """Make two names one subject. Undo the entry to part them again."""
        return self.journal.alias(**given)
