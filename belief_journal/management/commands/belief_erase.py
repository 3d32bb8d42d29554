from __future__ import annotations

from typing import Any

import msgspec
from django.core.management.base import CommandError, CommandParser

from belief_journal.erasure.finding import PersonPreview
from belief_journal.journal import Journal
from belief_journal.management.base import JournalCommand


class Command(JournalCommand):
    help = "Erases a person or a conversation for good, and prints the receipt as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("agent_id", metavar="AGENT_ID")
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--person", metavar="NAME")
        what.add_argument("--conversation", metavar="ID")
        what.add_argument("--receipts", action="store_true", help="List the earlier erasures.")
        parser.add_argument("--alias", action="append", default=[], help="Another name of theirs.")
        parser.add_argument("--by", help="Who asks for it, for the receipt.")
        parser.add_argument("--dry-run", action="store_true", help="Only say what would go.")
        parser.add_argument("--noinput", "--no-input", action="store_true", help="Do not ask.")

    def handle(self, *_: Any, **options: Any) -> None:
        journal = Journal(options["agent_id"])
        person, aliases, by = options["person"], options["alias"], options["by"]
        if aliases and person is None:
            raise CommandError("--alias goes with --person.")
        if options["receipts"]:
            receipts = journal.erasures()
        elif not journal.entries(limit=1):
            raise CommandError(f"There is no journal {journal.agent_id!r}.")
        elif person is not None:
            sure = self._ask(_described(journal.person_preview(person, aliases=aliases)), options)
            receipts = [journal.erase_person(person, aliases=aliases, by=by)] if sure else []
        else:
            name = options["conversation"]
            if not (ids := journal.erasure_preview(conversation_id=name)):
                raise CommandError("Nothing in this journal was said in that conversation.")
            sure = self._ask([f"Claims and waiting turns to erase: {len(ids):,}"], options)
            receipts = [journal.erase_conversation(name, by=by)] if sure else []
        for receipt in receipts:
            self.stdout.write(msgspec.json.encode(receipt).decode())

    def _ask(self, lines: list[str], options: dict[str, Any]) -> bool:
        """Standard output is kept for the receipt."""
        (self.stdout if options["dry_run"] else self.stderr).write("\n".join(lines), style_func=str)
        if options["dry_run"] or options["noinput"]:
            return not options["dry_run"]
        self.stderr.write("This cannot be undone. Type yes to go on: ", str, ending="")
        try:
            if input().strip().lower() == "yes":
                return True
        except EOFError:
            raise CommandError("Nothing was erased. In a script, give --noinput.") from None
        raise CommandError("Nothing was erased.")


def _described(preview: PersonPreview) -> list[str]:
    others = ", ".join(preview.spellings)
    hints = [f"Other spellings, which stay unless given with --alias: {others}"] if others else []
    if not preview.matched:
        raise CommandError(" ".join(["Nothing in this journal matches that name.", *hints]))
    if preview.in_agent_id:
        hints.append("The agent id itself holds the name, and stays.")
    return [
        f"Names: {', '.join(preview.names)}",
        f"Claims to erase: {len(preview.erased):,} (also someone else's: {len(preview.shared):,})",
        f"Claims that they only said, which stay without their words: {len(preview.said):,}",
        f"Other entries that lose the name: {len(preview.mentions):,}",
        f"Waiting turns: {len(preview.waiting):,}",
        *hints,
    ]
