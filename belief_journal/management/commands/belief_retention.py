from __future__ import annotations

from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec.structs import replace

from belief_journal import conf
from belief_journal.erasure import retention
from belief_journal.journal import Journal
from belief_journal.management.base import EachJournalCommand


class Command(EachJournalCommand):
    help = "Applies the RETENTION setting now, and to the end. The sweep does so bit by bit."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="Only say what would go.")

    def handle(self, *_: Any, **options: Any) -> None:
        policy = conf.settings().RETENTION
        if policy is None:
            raise CommandError("BELIEF_JOURNAL['RETENTION'] is not set, so everything is kept.")
        policy = replace(policy, dry_run=policy.dry_run or options["dry_run"])
        claims = journals = 0
        for agent_id in self.agent_ids(options):
            steps = list(retention.apply(Journal(agent_id)._store, policy))
            due, idle = sum(step.claims for step in steps), any(step.idle for step in steps)
            if due or idle:
                self.stdout.write(f"{agent_id}: {'idle' if idle else f'{due:,} claims'}")
            claims, journals = claims + due, journals + idle
        verb = "Would erase" if policy.dry_run else "Erased"
        self.stdout.write(f"{verb} {claims:,} claims and {journals:,} idle journals.")
