from __future__ import annotations

import codecs
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from belief_journal.capture.messages import DEFAULT_ROLES
from belief_journal.management.base import JournalCommand
from belief_journal.transfer import import_file

_PASSED_ON = ("dry_run", "encoding", "timezone", "ignore", "roles", "speaker")


class Command(JournalCommand):
    help = (
        "Imports a belief_export, claims, chat transcripts, or the export of ChatGPT, Claude, "
        "mem0 or the MCP memory server. "
        "It checks every row before it writes any, and adds nothing twice."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="A path, or - for standard input.")
        parser.add_argument("--agent", help="Default: the one that the export or each row names.")
        parser.add_argument("--dry-run", action="store_true", help="Only check the file.")
        parser.add_argument("--encoding", default="utf-8-sig", help="Default: UTF-8.")
        parser.add_argument("--timezone", help="For times that name none. Default: TIME_ZONE.")
        parser.add_argument(
            "--ignore", action="append", default=[], metavar="COLUMN", help="Leave one out."
        )
        parser.add_argument(
            "--roles",
            type=lambda text: text.split(","),
            default=DEFAULT_ROLES,
            help="Whose messages to store: user (the default), assistant, or user,assistant.",
        )
        parser.add_argument("--speaker", help="The user's name, where the file gives none.")

    def handle(self, *_: Any, **options: Any) -> None:
        try:
            codecs.lookup(options["encoding"])
        except LookupError:
            raise CommandError(f"--encoding: {options['encoding']!r} is not known.") from None
        try:
            with _rereadable(str(options["file"])) as path:
                done = import_file(
                    path,
                    options["agent"],
                    **{name: options[name] for name in _PASSED_ON},
                    checking=self.progress("checked"),
                    progress=self.progress("imported"),
                )
        except OSError as error:
            raise CommandError(f"{options['file']}: {error.strerror}.") from error
        for warning in done.warnings:
            self.stderr.write(warning, style_func=self.style.WARNING)
        if options["dry_run"]:
            self.stdout.write(f"{done.rows:,} rows are fit to import. Nothing was written.")
        elif self.verbosity:
            self.stdout.write(f"{done.added:,} entries added, {done.present:,} were there already.")


@contextmanager
def _rereadable(name: str) -> Iterator[Path]:
    """The file is read twice, so a pipe is copied first."""
    if name != "-" and Path(name).is_file():
        yield Path(name)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "input"
        with (
            nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as source,
            copy.open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
        yield copy
