from __future__ import annotations

from typing import Any

from django.core.management.base import CommandError, CommandParser

from belief_journal.index import loss
from belief_journal.management.base import EachJournalCommand
from belief_journal.store.journal import Store
from belief_journal.store.loss import can_be_repaired


class Command(EachJournalCommand):
    help = "Starts journals that Redis has lost afresh. It leaves every other journal alone."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--all", action="store_true", help="Needed if no journal is named.")

    def handle(self, *_: Any, **options: Any) -> None:
        named = options["agent_ids"] or options["agent"]
        if not named and not options["all"]:
            raise CommandError("Name the journals, or give --all. belief_verify lists them.")
        accepted = 0
        for agent_id in self.agent_ids(options):
            if not loss.is_lost(agent_id):
                if named:
                    self.stdout.write(f"{agent_id}: is not lost")
            elif can_be_repaired(Store(agent_id)):
                self.stdout.write(f"{agent_id}: has all its entries. Run belief_verify --repair.")
            else:
                loss.accept(agent_id)
                accepted += 1
        self.stdout.write(f"{accepted} lost journals start afresh.")
