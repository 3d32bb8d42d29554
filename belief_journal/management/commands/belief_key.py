from __future__ import annotations

from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from belief_journal import keys
from belief_journal.management.base import JournalCommand
from belief_journal.models import ApiKey


class Command(JournalCommand):
    help = "Creates, lists and revokes keys for the HTTP API."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Print a new key, alone on the last line.")
        create.add_argument("name", help="Who uses it. Its writes record this as `by`.")
        create.add_argument(
            "--agent", required=True, help="An agent id, or a prefix such as 'support:*'."
        )
        create.add_argument(
            "--scope",
            "--scopes",
            action="append",
            help=f"Some of {','.join(keys.SCOPES)}. Default: {','.join(keys.DEFAULT_SCOPES)}.",
        )
        create.add_argument("--tag", action="append", help="A reader tag. Repeatable.")
        create.add_argument("--expires", metavar="TIME", help="For example 2030-01-31.")
        actions.add_parser("list", help="Show every key, without its secret.")
        revoke = actions.add_parser("revoke", help="Stop a key at once.")
        revoke.add_argument("key", help="Its prefix, its name, or the key itself.")

    def handle(self, *_: Any, **options: Any) -> None:
        if options["action"] == "create":
            self.create(options)
        elif options["action"] == "revoke":
            self.revoke(options["key"])
        else:
            for key in ApiKey.objects.order_by("pk"):
                self.stdout.write(_describe(key))

    def create(self, options: dict[str, Any]) -> None:
        scopes = [scope for given in options["scope"] or () for scope in given.split(",")]
        key, secret = keys.issue(
            options["name"],
            options["agent"],
            scopes=scopes or keys.DEFAULT_SCOPES,
            tags=options["tag"],
            expires_at=options["expires"],
        )
        if self.verbosity:
            self.stdout.write(f"{_describe(key)}\nThe key is shown only this once:")
        self.stdout.write(secret)

    def revoke(self, given: str) -> None:
        prefix = "_".join(given.split("_")[:2])
        named = ApiKey.objects.filter(name=given)
        found = list(ApiKey.objects.filter(prefix=prefix) or named.filter(revoked_at=None) or named)
        if not found:
            raise CommandError("No key has that prefix or name. `belief_key list` shows them.")
        if len(found) > 1:
            prefixes = ", ".join(key.prefix for key in found)
            raise CommandError(f"{len(found)} keys have that name. Give one of {prefixes}.")
        keys.revoke(found[0])
        self.stdout.write(_describe(found[0]))


def _describe(key: ApiKey) -> str:
    state = "active"
    if key.revoked_at:
        state = "revoked"
    elif key.expires_at:
        over = key.expires_at <= timezone.now()
        state = "expired" if over else f"expires {key.expires_at.isoformat(timespec='seconds')}"
    parts = [key.prefix, key.name, f"agent={key.agent}", f"scopes={','.join(key.scopes)}"]
    return "  ".join([*parts, *([f"tags={','.join(key.tags)}"] if key.tags else []), state])
