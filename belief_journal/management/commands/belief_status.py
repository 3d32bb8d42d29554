from __future__ import annotations

import json
from typing import Any

from django.core.management.base import CommandParser

from belief_journal import monitoring
from belief_journal.journal import Journal
from belief_journal.management.base import JournalCommand


class Command(JournalCommand):
    help = "Shows lag, backlog, open disjuncts and provider use, for one journal or for all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--agent", help="One journal. Default: the whole site.")
        parser.add_argument("--json", action="store_true", help="Print JSON.")

    def handle(self, *_: Any, **options: Any) -> None:
        if options["agent"] is None:
            status = monitoring.site_status()
        else:
            status = monitoring.journal_status(Journal(options["agent"]).agent_id)
        lines = (f"{name.replace('_', ' '):<28}{value:>12,}" for name, value in status.items())
        self.stdout.write(json.dumps(status) if options["json"] else "\n".join(lines))
