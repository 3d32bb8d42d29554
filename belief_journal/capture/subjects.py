"""Whom a corrected claim is about, where the person who corrects it does not say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from belief_journal.core.turns import Turn
from belief_journal.language.patterns import whole_word
from belief_journal.language.text import normalize
from belief_journal.providers.local.resolver.filing import file


def corrected_subjects(old: str, subjects: Sequence[str], new: str) -> list[str]:
    """The same ones, unless the new words leave out a subject's name and are about another."""
    kept = [name for name in subjects if _names(new, name) or not _names(old, name)]
    if len(kept) == len(subjects):
        return kept
    turn = Turn(turn_id="", text=new, captured_at=datetime.min.replace(tzinfo=UTC))
    found = [name for name in file(new, (), turn).subjects if not _names(old, name)]
    return [*kept, *found] or list(subjects)


def _names(statement: str, subject: str) -> bool:
    return bool(re.search(whole_word(normalize(subject)), normalize(statement)))
