from __future__ import annotations

from typing import Any

from django.core.management.base import CommandParser

from belief_journal.journal import Journal
from belief_journal.management.base import EachJournalCommand


class Command(EachJournalCommand):
    help = "Reconciles journals here, without Celery. It is safe to run beside workers."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--rejudge",
            action="store_true",
            help="Offer the claims that were left without a verdict to the judge again.",
        )

    def handle(self, *_: Any, **options: Any) -> None:
        for agent_id in self.agent_ids(options):
            done = Journal(agent_id).reconcile(
                rejudge=options["rejudge"], progress=self.progress(agent_id)
            )
            if self.verbosity:
                self.stdout.write(
                    f"{agent_id}: {done.reconciled} reconciled, {done.merged} merged, "
                    f"{done.superseded} superseded, {done.disjoined} for review, "
                    f"{done.waiting} waiting for the judge"
                )
