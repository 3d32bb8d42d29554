"""Measures judging and recall. docs/evaluation.md describes the data and holds the results.

python -m benchmarks.evaluate DATA_FOLDER [--judge local|anthropic|dotted.path] [--only PART]
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

from example_project.servers import RedisServer

PARTS = ("conversations", "stories", "turns", "pairs", "facts", "locomo", "speed")


@contextmanager
def private_project() -> Iterator[None]:
    """Sets Django up with a database in memory and a Redis of its own."""
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as redis:
        settings.configure(
            SECRET_KEY="for-the-evaluation-only",
            TIME_ZONE="UTC",
            DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
            INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "belief_journal"],
            BELIEF_JOURNAL={
                "REDIS_URL": redis.url,
                "DAILY_TOKENS_PER_JOURNAL": None,
                "DAILY_TOKENS": None,
            },
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evaluate", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--judge", default="local", help="A value of the JUDGE setting.")
    parser.add_argument("--embedder", default="local", help="A value of EMBEDDER, or 'none'.")
    parser.add_argument("--only", action="append", choices=PARTS, help="Run just this part.")
    parser.add_argument("--files", default="*", help="Score just the files named like this.")
    parser.add_argument("--verbose", action="store_true", help="List each miss.")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder.")

    with private_project():
        from benchmarks.evaluation.run import Run

        embedder = None if arguments.embedder == "none" else arguments.embedder
        run = Run(arguments.data, arguments.judge, embedder, arguments.verbose, arguments.files)
        for part in arguments.only or PARTS:
            print(f"\n## {part}\n", flush=True)
            for line in import_module(f"benchmarks.evaluation.{part}").report(run):
                print(line, flush=True)


if __name__ == "__main__":
    main()
