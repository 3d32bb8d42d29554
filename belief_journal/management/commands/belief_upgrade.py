from __future__ import annotations

from typing import Any

from django.core.management.base import CommandParser

from belief_journal.journal import Journal
from belief_journal.management.base import EachJournalCommand


class Command(EachJournalCommand):
    help = "Upgrades journals to this release's format now, rather than at their first use."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--rebuild", action="store_true", help="Make the search terms again in any case."
        )

    def handle(self, *_: Any, **options: Any) -> None:
        seen = upgraded = 0
        overall = self.progress("journals")
        for seen, agent_id in enumerate(self.agent_ids(options), 1):
            store = Journal(agent_id)._store
            upgraded += store.upgrade(self.progress(agent_id), anew=options["rebuild"])
            overall(seen, 0)
        if self.verbosity:
            self.stdout.write(f"{upgraded:,} of {seen:,} journals needed an upgrade. All are done.")
