"""The sets that ship with the package."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

STORIES = Path(__file__).parent / "sets" / "set-e.jsonl"
PAIRS = Path(__file__).parent / "sets" / "unseen.jsonl"


def read_lines(path: Path, most: int | None = None) -> list[Any]:
    """With `most`, that many rows, spread evenly so that every kind of row is among them."""
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    count = min(most or len(rows), len(rows))
    return [rows[at * len(rows) // count] for at in range(count)]
