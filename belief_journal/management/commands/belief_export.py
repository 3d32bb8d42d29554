from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from belief_journal.journal import Journal
from belief_journal.management.base import JournalCommand
from belief_journal.transfer import export_lines


class Command(JournalCommand):
    help = "Writes a journal, or all that it holds on one subject or person, as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("agent_id", nargs="?", metavar="AGENT_ID")
        parser.add_argument("--agent", help="The same, as an option.")
        parser.add_argument("--subject", help="Only the claims about it, with their annotations.")
        parser.add_argument("--person", help="Exactly what erasing this person would take.")
        parser.add_argument("--alias", action="append", default=[], help="Another name of theirs.")
        parser.add_argument("-o", "--output", type=Path, help="Default: standard output.")

    def handle(self, *_: Any, **options: Any) -> None:
        if (options["agent_id"] is None) == (options["agent"] is None):
            raise CommandError("Name one journal: belief_export AGENT_ID.")
        journal = Journal(options["agent_id"] or options["agent"])
        if not journal.entries(limit=1):
            raise CommandError(f"There is no journal {journal.agent_id!r}.")
        if options["alias"] and options["person"] is None:
            raise CommandError("--alias goes with --person.")
        only = {name: options[name] for name in ("subject", "person")}
        lines = export_lines(
            journal, **only, aliases=options["alias"], progress=self.progress("entries")
        )
        if options["output"]:
            try:
                _save(lines, options["output"])
            except OSError as error:
                raise CommandError(f"{options['output']}: {error.strerror}.") from error
        elif raw := getattr(self.stdout, "buffer", None):
            try:
                raw.writelines(lines)  # UTF-8, whatever the console's encoding is.
                raw.flush()
            except BrokenPipeError:
                # Python flushes standard output again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), raw.fileno())
                raise CommandError("The reader closed the pipe before the end.") from None
        else:
            for line in lines:
                self.stdout.write(line.decode())


def _save(lines: Iterable[bytes], path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            device.writelines(lines)
        return
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=path.name)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(lines)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
