from __future__ import annotations

from typing import Any

from django.core.management.base import CommandError, CommandParser

from belief_journal.journal import Journal
from belief_journal.management.base import EachJournalCommand
from belief_journal.monitoring.verify import LOST, repair, verify


class Command(EachJournalCommand):
    help = "Compares each journal's log with its Redis-side indexes and its tables."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--repair", action="store_true", help="Mend what can be derived.")

    def handle(self, *_: Any, **options: Any) -> None:
        checked = faulty = lost = 0
        for agent_id in self.agent_ids(options):
            journal, progress = Journal(agent_id), self.progress(agent_id)
            faults = verify(journal, progress)
            lost += LOST in faults
            if faults and LOST not in faults and options["repair"]:
                self.stdout.write(f"{agent_id}: repairing {_words(faults)}")
                repair(journal, progress)
                faults = verify(journal, progress)
            if faults:
                self.stdout.write(f"{agent_id}: {_words(faults)}")
            checked, faulty = checked + 1, faulty + bool(faults)
        if lost:
            raise CommandError(
                f"Redis has lost {lost} of {checked} journals. Restore them, or start them afresh "
                "with: manage.py belief_accept_loss --all"
            )
        if faulty:
            advice = "Restore or erase what is damaged." if options["repair"] else "Try --repair."
            raise CommandError(f"{faulty} of {checked} journals have faults. {advice}")
        self.stdout.write(f"{checked} journals checked: all agree.")


def _words(faults: dict[str, list[str]]) -> str:
    return "; ".join(f"{len(ids)} {name} ({', '.join(ids[:3])})" for name, ids in faults.items())
