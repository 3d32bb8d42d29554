from __future__ import annotations

from typing import Any

from django.core.management.base import CommandParser

from belief_journal.journal import Journal
from belief_journal.management.base import EachJournalCommand


class Command(EachJournalCommand):
    help = "Brings the index tables up to date from the journal. It never asks a judge."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--rebuild", action="store_true", help="Start from nothing.")

    def handle(self, *_: Any, **options: Any) -> None:
        for agent_id in self.agent_ids(options):
            position = Journal(agent_id).replay(
                rebuild=options["rebuild"], progress=self.progress(agent_id)
            )
            if self.verbosity:
                self.stdout.write(f"{agent_id}: indexed through entry {position}")
