import os
import sys
from typing import Any

from anthropic import Anthropic
from django.core.management.base import CommandParser

from belief_journal import Journal
from belief_journal.management.base import JournalCommand
from example_project.chat import Chat


class Command(JournalCommand):
    help = "Chat with an agent that remembers you. Ctrl-D ends it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="Your name.")

    def handle(self, *_: Any, **options: Any) -> None:
        client = Anthropic() if os.environ.get("ANTHROPIC_API_KEY") else None
        chat = Chat(Journal(f"chat:{options['user'].lower()}"), options["user"], client)
        for line in filter(None, map(str.strip, sys.stdin)):
            self.stdout.write(chat.reply(line))
