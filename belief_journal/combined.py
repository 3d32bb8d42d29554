"""One sheet over several journals, such as a user's and their organisation's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar

from asgiref.sync import sync_to_async

from belief_journal.core import prompt
from belief_journal.core.claim import Claim
from belief_journal.core.sheet import Sheet
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal import Journal

T = TypeVar("T")


class SourcedClaim(NamedTuple):
    source: str
    claim: Claim


@dataclass(frozen=True, repr=False)
class CombinedSheet:
    """Journals take turns, best claim first, since one's scores mean nothing in another."""

    sheets: Mapping[str, Sheet]
    """By source. Each has its own receipt."""

    @property
    def claims(self) -> tuple[SourcedClaim, ...]:
        lists = ([SourcedClaim(name, c) for c in s.claims] for name, s in self.sheets.items())
        return _in_turns(lists)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(f"{name}: {text}" for name, s in self.sheets.items() for text in s.warnings)

    def to_prompt(self, max_chars: int | None = None) -> str:
        """Whole claims from every journal, each with its source, within one `max_chars`."""
        parts = _in_turns(
            prompt.blocks(sheet.claims, sheet.metadata, name) for name, sheet in self.sheets.items()
        )
        return prompt.render(list(dict.fromkeys(parts)), max_chars)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(s.claims)} from {name}" for name, s in self.sheets.items())
        return f"<CombinedSheet of {counts}>"


def combined_sheet(
    journals: Mapping[str, Journal], query: str | None = None, **options: Any
) -> CombinedSheet:
    """Asks each journal for its sheet, with `Journal.sheet`'s options. Keys name the sources."""
    if not isinstance(journals, Mapping) or not all(
        isinstance(journal, Journal) for journal in journals.values()
    ):
        raise InvalidEntry("journals", 'must be a dict such as {"user": Journal("user-42")}.')
    return CombinedSheet(
        {fields.plain("journals", name): j.sheet(query, **options) for name, j in journals.items()}
    )


acombined_sheet = sync_to_async(combined_sheet, thread_sensitive=False)


def _in_turns(lists: Iterable[Sequence[T]]) -> tuple[T, ...]:
    return tuple(item for turn in zip_longest(*lists) for item in turn if item is not None)
