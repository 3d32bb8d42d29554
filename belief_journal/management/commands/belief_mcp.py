from __future__ import annotations

import asyncio
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from django.core.management.base import CommandError, CommandParser

from belief_journal.journal import Journal
from belief_journal.management.base import JournalCommand
from belief_journal.tools import Toolbox


class Command(JournalCommand):
    help = "Serves one journal to an MCP client, over standard input and output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--agent", required=True, help="The journal's agent id.")
        parser.add_argument("--tag", action="append", help="A reader tag. Repeatable.")
        parser.add_argument(
            "--scope", default="read,write", help="Some of read,write,erase. Default: read,write."
        )
        parser.add_argument(
            "--no-reconcile", action="store_true", help="Leave reconciling to the workers."
        )

    def handle(self, *_: Any, **options: Any) -> None:
        if find_spec("mcp") is None:
            raise CommandError("This needs the mcp extra: pip install 'django-belief-journal[mcp]'")
        from belief_journal.tools.mcp import serve_stdio

        toolbox = Toolbox(
            Journal(options["agent"], tags=options["tag"]),
            scopes=options["scope"].split(","),
            by="mcp",
            reconcile=not options["no_reconcile"],
        )
        with suppress(KeyboardInterrupt):
            asyncio.run(serve_stdio(toolbox))
