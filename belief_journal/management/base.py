"""What the commands share: choosing journals, showing progress, and reporting errors plainly."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from belief_journal.exceptions import JournalError
from belief_journal.index.loss import every_agent_id

_SECONDS_BETWEEN_REPORTS = 1.0


class JournalCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        self.verbosity = options.get("verbosity", 1)
        try:
            return super().execute(*args, **options)
        except JournalError as error:
            raise CommandError(str(error)) from error

    def progress(self, label: str) -> Callable[[int, int], None]:
        """Reports to standard error about once a second, so quick work stays quiet."""
        last = time.monotonic()

        def report(done: int, total: int) -> None:
            nonlocal last
            if self.verbosity and time.monotonic() - last >= _SECONDS_BETWEEN_REPORTS:
                last = time.monotonic()
                of = f" of {total:,}" if total else ""
                self.stderr.write(f"{label}: {done:,}{of}", style_func=str)

        return report


class EachJournalCommand(JournalCommand):
    """A command for the journals that it is given, or for all."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("agent_ids", nargs="*", metavar="AGENT_ID", help="Default: all.")
        parser.add_argument("--agent", action="append", default=[], help="The same, as an option.")

    def agent_ids(self, options: dict[str, Any]) -> Iterable[str]:
        return [*options["agent_ids"], *options["agent"]] or every_agent_id()
