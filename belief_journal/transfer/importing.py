"""Checks a whole file, and only then writes it."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from difflib import get_close_matches
from functools import partial
from typing import Any

import msgspec
from django.utils import timezone as zones

from belief_journal.capture.context import TurnContext
from belief_journal.capture.message_forms import is_message
from belief_journal.capture.messages import DEFAULT_ROLES, stored_roles
from belief_journal.exceptions import InvalidEntry, JournalError, NeverRecordError
from belief_journal.inputs import fields
from belief_journal.transfer.chat_exports import is_chat_export
from belief_journal.transfer.claims import ClaimLoader, plain_claim
from belief_journal.transfer.files import rows_of
from belief_journal.transfer.lines import FORMAT
from belief_journal.transfer.loading import ACCEPTED, Job, Loader, Row
from belief_journal.transfer.memories import Mem0, knowledge_graph
from belief_journal.transfer.restoring import Restorer
from belief_journal.transfer.transcripts import TranscriptLoader

Progress = Callable[[int, int], None]

_MOST_PROBLEMS = 1000


class Imported(msgspec.Struct, frozen=True, kw_only=True):
    rows: int
    added: int = 0
    present: int = 0
    """Entries that an earlier import had added."""
    warnings: tuple[str, ...] = ()


class BadFile(InvalidEntry):
    """Nothing was written. `problems` names the line and field of each bad row, up to 1,000."""

    def __init__(self, problems: list[str], count: int, advice: str = "") -> None:
        summary = f"has {count:,} bad {'row' if count == 1 else 'rows'}, so nothing was imported."
        super().__init__("file", "\n".join([summary, *problems, advice]).rstrip())
        self.problems = problems


class ImportStopped(JournalError):
    """Part of the file may be in. The message says how much; importing it again adds the rest."""


def import_file(
    path: str | os.PathLike[str],
    agent_id: str | None = None,
    *,
    dry_run: bool = False,
    encoding: str = "utf-8-sig",
    timezone: str | None = None,
    ignore: Collection[str] = (),
    roles: Sequence[str] = DEFAULT_ROLES,
    speaker: str | None = None,
    checking: Progress | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Imports a file of any kind that is accepted. The first row tells which it is.

    `timezone` is for times that name none, and `ignore` names columns or fields to leave out.
    `roles` says whose messages are stored, and `speaker` names a user whom the file does not.
    """
    zone = TurnContext(timezone=timezone or zones.get_current_timezone_name()).timezone
    with closing(sqlite3.connect("")) as scratch, zones.override(zone):
        job = Job(agent_id, zone, scratch, stored_roles(roles), fields.optional("speaker", speaker))
        rows = partial(rows_of, path, encoding, ignore, job.warn)
        try:
            loader, count = _check(job, rows(), checking)
        except UnicodeError:
            advice = "Save it as UTF-8, or name its encoding: --encoding cp1252, or utf-16."
            name = encoding.removesuffix("-sig").upper()
            raise InvalidEntry("file", f"is not {name} text. {advice} {ACCEPTED}") from None
        added, present = (0, 0) if dry_run else _write(loader, rows(), count, progress)
        return Imported(rows=count, added=added, present=present, warnings=tuple(job.warnings))


def _loader_for(job: Job, first: dict[str, Any]) -> Loader:
    if first.get("format") == FORMAT:
        return Restorer(job, first)
    if "seq" in first and "recorded_at" in first:
        raise InvalidEntry("file", "holds entries but lacks the first line of a belief_export.")
    loader: Loader
    if get_close_matches("statement", list(first), cutoff=0.8):
        loader = ClaimLoader(job, partial(plain_claim, job))
    elif "memory" in first and "messages" not in first and "content" not in first:
        return ClaimLoader(job, Mem0(job))
    elif first.get("type") in ("entity", "relation"):
        loader = ClaimLoader(job, partial(knowledge_graph, job))
    elif "messages" in first or is_chat_export(first) or is_message(first):
        loader = TranscriptLoader(job)
    else:
        found = ", ".join(name[:40] for name in list(first)[:8]) or "no fields"
        raise InvalidEntry("file", f"is of no known kind: its first row has {found}. {ACCEPTED}")
    if "agent_id" not in first:
        job.journal(None)  # Said once, and not for every row.
    return loader


def _check(job: Job, rows: Iterator[Row], progress: Progress | None) -> tuple[Loader, int]:
    loader, problems, bad, count = None, list[str](), 0, 0
    for count, row in enumerate(rows, 1):
        problem = row.problem
        if problem is None:
            loader = loader or _loader_for(job, row.values)
            try:
                loader.check(row.values)
            except (InvalidEntry, NeverRecordError) as error:
                problem = error
        if problem and (bad := bad + 1) <= _MOST_PROBLEMS:
            problems.append(f"{row.location}: {problem}")
        if progress:
            progress(count, 0)
    if bad:
        raise BadFile(problems, bad, "" if loader else ACCEPTED)
    if loader is None:
        raise InvalidEntry("file", "has no rows.")
    loader.check_whole()
    return loader, count


def _write(
    loader: Loader, rows: Iterator[Row], total: int, progress: Progress | None
) -> tuple[int, int]:
    location, count, added, present = None, 0, 0, 0
    try:
        for done in loader.write(rows):
            location, count = done.location, count + done.rows
            added, present = added + done.added, present + done.present
            if progress:
                progress(count, total)
    except (JournalError, KeyboardInterrupt) as error:
        reached = (
            f"Everything up to {location} is in" if location else "It stopped in the first rows"
        )
        raise ImportStopped(
            f"{str(error) or 'Interrupted.'} {reached}. Import the file again to add the rest: "
            "nothing is added twice."
        ) from error
    return added, present
