from __future__ import annotations

import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from belief_journal.evaluation.scoring import Scores, score
from belief_journal.management.base import JournalCommand

_USAGE = (
    *(
        f"{provider}_{count}"
        for provider in ("judge", "resolver")
        for count in ("calls", "failures", "failed_controls")
    ),
    "resolver_rewrites",
    "resolver_rewrites_set_aside",
    "resolver_facts_restored",
    "input_tokens",
    "output_tokens",
)


class Command(JournalCommand):
    help = (
        "Scores the configured judge and resolver on stories and pairs that ship with the package. "
        "It touches no journal of yours. With -v 2 it lists each miss."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--limit", type=int, help="Only this many stories, and as many pairs.")
        parser.add_argument("--json", action="store_true", help="Print JSON.")

    def handle(self, *_: Any, **options: Any) -> None:
        if options["limit"] is not None and options["limit"] < 1:
            raise CommandError("--limit must be 1 or more.")
        scores = score(options["limit"], self.progress("Stories"))
        spent = {name: scores.usage[name] for name in _USAGE}
        if options["json"]:
            self.stdout.write(json.dumps(vars(scores) | {"usage": spent}))
        else:
            self._print(scores, spent)
        failures = ("failures", "failed_controls")
        if any(count for name, count in spent.items() if name.endswith(failures)):
            raise CommandError(
                "Some calls failed, or got a control wrong. The app's guards stood in for them, so "
                "these figures are not the model's own. The log gives the causes."
            )

    def _print(self, scores: Scores, spent: dict[str, int]) -> None:
        faults = {name: f"{count} of {of}" for name, (count, of) in scores.faults.items()}
        for part in (scores.providers, faults, {name: f"{n:,}" for name, n in spent.items()}):
            for name, value in part.items():
                self.stdout.write(f"{name.replace('_', ' '):<30}{value or 'none'}")
            self.stdout.write("")
        for miss in scores.misses if self.verbosity > 1 else ():
            self.stdout.write(miss)
