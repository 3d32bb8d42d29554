"""Loose comparisons of two statements by the things that they name."""

from __future__ import annotations

from belief_journal.language.frames.parser import LONGEST_STATEMENT
from belief_journal.language.naming import Terms, terms_of
from belief_journal.language.tokens import tokenize
from belief_journal.providers.local.reader import reader


def named_in(statement: str) -> Terms:
    """Its terms and figures, and "not" if it denies them."""
    tokens = tokenize(statement[:LONGEST_STATEMENT])
    figures = {token.key for token in tokens if token.sort in ("number", "phone")}
    denies = any(token.key in ("not", "never", "no longer") for token in tokens)
    return terms_of(tokens) | figures | ({"not"} if denies else set())


def says_the_same(a: str, b: str) -> bool:
    """Whether one names all that the other does, and neither alone denies it."""
    ours, theirs = named_in(a), named_in(b)
    within = ours <= theirs or theirs <= ours
    return bool(ours and theirs) and within and ("not" in ours) == ("not" in theirs)


def is_named_by(statement: str, request: str) -> bool:
    """Whether words such as "that I live in Oslo" or "my address" pick out a statement."""
    frames = reader().read(statement[:LONGEST_STATEMENT], (), None).frames
    attributes = " ".join(frame.relation for frame in frames if frame.single)
    wanted = named_in(request) - {"not"}
    return bool(wanted) and wanted <= named_in(statement) | named_in(attributes)


def rival_words(request: str) -> list[str]:
    """The ways to state each attribute that the request names: "live at" for "address"."""
    wordings = reader().table.wordings
    return [wording for term in named_in(request) for wording in wordings.get(term, ())]
