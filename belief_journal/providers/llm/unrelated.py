"""Finds the pairs that can neither conflict nor say the same, so that no model is paid for them."""

from __future__ import annotations

from functools import lru_cache

from belief_journal.core.entries import Entry, Verdict
from belief_journal.language.identification import is_english
from belief_journal.language.naming import matters_of
from belief_journal.language.text import normalize
from belief_journal.language.words import Sentence
from belief_journal.providers.local.changes import may_end
from belief_journal.providers.local.judge import LocalJudge
from belief_journal.providers.local.matching import named_in
from belief_journal.search.terms import words

_NOT_RIVALS = (Verdict.compatible, Verdict.unsure)


def are_unrelated(a: Entry, b: Entry, local: LocalJudge) -> bool:
    if a.topic and b.topic and normalize(a.topic) == normalize(b.topic):
        return False
    if _are_one_sentence(a, b):
        # They were asserted together, unless the speaker went back on the first.
        return local.compare([(a, b)])[0] in _NOT_RIVALS and not may_end(a, b)
    if a.subjects and b.subjects and not (_names_a_subject(a, b) or _names_a_subject(b, a)):
        # Capture may file one thing under two names, so there the words decide.
        if a.verbatim is None and b.verbatim is None:
            return True
        return _things(a).isdisjoint(_things(b)) and _is_english(a.statement)
    if not (_is_english(a.statement) and _is_english(b.statement)):
        return False
    return _things(a).isdisjoint(_things(b)) and local.compare([(a, b)]) == [Verdict.compatible]


def _are_one_sentence(a: Entry, b: Entry) -> bool:
    ours, theirs = (entry.detail.get("turn", {}).get("candidate_id") for entry in (a, b))
    return ours is not None and ours == theirs


def _names_a_subject(entry: Entry, of: Entry) -> bool:
    said = {*words(" ".join((entry.statement, *entry.subjects))), *map(normalize, entry.subjects)}
    return any(normalize(name) in said or said.intersection(words(name)) for name in of.subjects)


def _things(entry: Entry) -> frozenset[str]:
    """What it says of its subjects, and the wider matters that those words belong to."""
    terms = named_in(entry.statement) - named_in(" ".join(entry.subjects)) - {"not"}
    return terms | matters_of(terms)


@lru_cache(maxsize=1024)
def _is_english(statement: str) -> bool:
    return is_english(Sentence(statement[:400]))
