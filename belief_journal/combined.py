"""One sheet or context over several journals, such as a user's and their organisation's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar

from asgiref.sync import sync_to_async

from belief_journal.core import prompt
from belief_journal.core.claim import Claim
from belief_journal.core.context import Context, CountTokens, estimate_tokens, fit, render
from belief_journal.core.sheet import Sheet
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.journal.recalling import DEFAULT_TOKENS

T = TypeVar("T")


class SourcedClaim(NamedTuple):
    source: str
    claim: Claim


@dataclass(frozen=True, repr=False)
class CombinedSheet:
    """Journals take turns, best claim first, so that a large one cannot crowd out a small one."""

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


@dataclass(frozen=True)
class CombinedContext:
    text: str
    contexts: Mapping[str, Context]
    """By source, each with just the claims that `text` shows, and its own receipt."""

    @property
    def claims(self) -> tuple[SourcedClaim, ...]:
        return CombinedSheet(self.contexts).claims

    @property
    def warnings(self) -> tuple[str, ...]:
        return CombinedSheet(self.contexts).warnings


def combined_sheet(
    journals: Mapping[str, Journal], query: str | None = None, **options: Any
) -> CombinedSheet:
    """Asks each journal for its sheet, with `Journal.sheet`'s options. Keys name the sources."""
    return CombinedSheet({name: j.sheet(query, **options) for name, j in _checked(journals)})


def combined_context(
    journals: Mapping[str, Journal],
    query: str | None = None,
    *,
    max_tokens: int = DEFAULT_TOKENS,
    count_tokens: CountTokens = estimate_tokens,
    **options: Any,
) -> CombinedContext:
    """One text from every journal's context, within one budget. Each claim names its source."""
    found = {
        name: journal.context(query, max_tokens=max_tokens, count_tokens=count_tokens, **options)
        for name, journal in _checked(journals)
    }
    kept = fit([list(own.parts(name)) for name, own in found.items()], max_tokens, count_tokens)
    cut = {name: own.only([p for p in kept if p.source == name]) for name, own in found.items()}
    return CombinedContext(render(kept), cut)


def _checked(journals: Mapping[str, Journal]) -> list[tuple[str, Journal]]:
    if not isinstance(journals, Mapping) or not all(
        isinstance(journal, Journal) for journal in journals.values()
    ):
        raise InvalidEntry("journals", 'must be a dict such as {"user": Journal("user-42")}.')
    return [(fields.plain("journals", name), journal) for name, journal in journals.items()]


acombined_sheet = sync_to_async(combined_sheet, thread_sensitive=False)
acombined_context = sync_to_async(combined_context, thread_sensitive=False)


def _in_turns(lists: Iterable[Sequence[T]]) -> tuple[T, ...]:
    return tuple(item for turn in zip_longest(*lists) for item in turn if item is not None)
