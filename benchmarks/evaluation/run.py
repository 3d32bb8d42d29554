"""What the parts of the evaluation share."""

from __future__ import annotations

import runpy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from belief_journal import Entry, Journal
from belief_journal.testing import isolated

_CLAIMS_PER_WRITE = 100


class Run(NamedTuple):
    data: Path
    judge: str
    embedder: str | None
    verbose: bool
    files: str = "*"
    """A pattern for the names of the conversations and stories to score."""

    @property
    def embedders(self) -> list[str | None]:
        return [None, self.embedder] if self.embedder else [None]


def scorer(run: Run, name: str) -> Any:
    """One of the scoring scripts that come with the data, in the folder above it."""
    return SimpleNamespace(**runpy.run_path(str(run.data.resolve().parent / f"{name}.py")))


@contextmanager
def reconciled(
    name: str,
    claims: Sequence[dict[str, Any]],
    *,
    per_write: int = _CLAIMS_PER_WRITE,
    **settings: Any,
) -> Iterator[tuple[Journal, list[Entry]]]:
    """A new journal that holds the claims, with its backlog drained under the settings.

    With one claim `per_write`, each is reconciled before the next, as by a worker that keeps up.
    """
    with isolated(**settings):
        journal = Journal(name)
        entries: list[Entry] = []
        for start in range(0, len(claims), per_write):
            entries += journal.append_many(claims[start : start + per_write])
            if per_write == 1:
                journal.reconcile()
        if waiting := journal.reconcile().waiting:
            raise SystemExit(f"{waiting} claims got no answer from the judge or the embedder.")
        yield journal, entries


def share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({count / total:.1%})" if total else "-"


def header(*names: str) -> str:
    return f"{row(*names)}\n{row(*['---'] * len(names))}"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"
