"""Scores the local resolver on sentences with a relative or partial date.

    python benchmarks/dates.py DATA_FOLDER [--show]

A sentence is right if the date pinned for its marked span is an accepted one, wrong if another
was pinned there, and an abstention otherwise.
"""

import argparse
import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

from belief_journal.core.turns import Turn, generate_candidates, interpretations
from belief_journal.providers.local.resolver import LocalResolver

settings.configure(BELIEF_JOURNAL={"REDIS_URL": "redis://unused"})


def pinned_days(row):
    """The days that the resolver gives for words that overlap the row's span."""
    said_at = datetime.fromisoformat(row["said_at"]).replace(tzinfo=UTC)
    turn = Turn(turn_id="t", text=row["text"], captured_at=said_at, speaker="user")
    start = row["text"].lower().find(row["span"].lower()) if "span" in row else -1
    end = start + len(row["span"]) if start >= 0 else len(row["text"])
    candidates = generate_candidates("t", turn.text)
    return {
        str(reference.day)
        for candidate, found in zip(
            candidates, LocalResolver().resolve(turn, candidates), strict=True
        )
        for reference in (r for claim in interpretations(found) for r in claim.references)
        if reference.day
        if candidate.start + reference.start < end and start < candidate.start + reference.end
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds dates.jsonl")
    parser.add_argument("--show", action="store_true", help="print each row that is not right")
    options = parser.parse_args()
    rows = [json.loads(line) for line in (options.data / "dates.jsonl").read_text().splitlines()]
    tally = Counter(right=0, wrong=0, abstained=0)
    for row in rows:
        days = pinned_days(row)
        result = "abstained" if not days else "right" if days <= set(row["dates"]) else "wrong"
        tally[result] += 1
        if options.show and result != "right":
            print(f"{result}: {row['text']} (said {row['said_at']}) {sorted(days)} {row['dates']}")
    for result, count in tally.items():
        print(f"{result:10}{count:4} of {len(rows)}  {count / len(rows):6.1%}")


if __name__ == "__main__":
    main()
