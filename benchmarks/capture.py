"""Captures LoCoMo's conversations with the local resolver, and times the never-record firewall.

python -m benchmarks.capture DATA_FOLDER [--show CONVERSATION]
"""

import argparse
import json
import tempfile
import time
import timeit
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

from belief_journal.firewall.scanner import Firewall
from example_project.servers import RedisServer

INNOCENT = "Dana prefers morning meetings with the design team on Monday"
HOSTILE = ("a", "1", "1 ", "4111 ", "aB3", "password is ", "password ", "key for ", "://a:", "eyJ-")
HOSTILE += ("token: ", "AB12 ", "mnemonic is abc ", "sk-", "\u0301\u0316", "\ufdfa", "pass")


def sessions(conversation):
    """Each session as a chat transcript."""
    for name, turns in conversation.items():
        if isinstance(turns, list):
            when = datetime.strptime(conversation[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            start = when.replace(tzinfo=UTC).timestamp()
            yield [
                {
                    "role": "user",
                    "name": turn["speaker"],
                    "id": turn["dia_id"],
                    "content": turn["text"],
                    "captured_at": start + 10 * index,
                }
                for index, turn in enumerate(turns)
            ]


def capture_all(samples, show):
    from belief_journal import Journal

    tally, seconds = Counter(), 0.0
    for number, sample in enumerate(samples):
        journal, started = Journal(sample["sample_id"]), time.perf_counter()
        turns = [
            t for chat in sessions(sample["conversation"]) for t in journal.capture_messages(chat)
        ]
        seconds += time.perf_counter() - started
        report = journal.reconcile()
        tally.update(turns=len(turns), questions=len(journal.questions()), merged=report.merged)
        tally.update(superseded=report.superseded, disjuncts=report.disjoined)
        tally.update(f"skipped {skip.reason}" for turn in turns for skip in turn.skipped)
        for entry in (entry for turn in turns for entry in turn.entries):
            tally.update(["claims", entry.tags[-1], f"type {entry.claim_type}"])
            if number == show:
                print(entry.turn_id, entry.statement, entry.subjects, entry.claim_type, *entry.tags)
        for note in journal.entries(kinds=["supersede", "disjoin"]):
            sides = (journal.get(side).statement for side in (note.target, note.other))
            print(note.kind, note.rule, *sides, sep="\n    ")
    for name, count in sorted(tally.items()):
        print(f"{name:24}{count:6}")
    print(f"capture: {seconds / tally['turns'] * 1000:.1f} ms a turn")


def time_firewall():
    broken_rule = Firewall().broken_rule

    def best(text, number):
        return min(timeit.repeat(lambda: broken_rule(text), number=number, repeat=5)) / number

    print(f"firewall, an innocent sentence: {best(INNOCENT, 20_000) * 1e6:.1f} us")
    hints = " key token pass :// eyj phrase 1234"
    for size in (10_000, 100_000):
        slowest = max((best((unit * size)[:size] + hints, 1), unit) for unit in HOSTILE)
        print(f"firewall, {size:,} hostile characters: {slowest[0] * 1000:.1f} ms ({slowest[1]!a})")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds locomo.json")
    parser.add_argument("--show", type=int, help="print the claims of this conversation, from 0")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as server:
        settings.configure(
            INSTALLED_APPS=["belief_journal"],
            DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
            BELIEF_JOURNAL={"REDIS_URL": server.url, "AUTO_RECONCILE": False},
            SECRET_KEY="benchmark",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        capture_all(json.loads((options.data / "locomo.json").read_text()), options.show)
    time_firewall()


if __name__ == "__main__":
    main()
