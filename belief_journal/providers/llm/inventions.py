"""Finds what a statement adds to the words that it came from: a name, number, date or negation.

Other words may change freely, within a limit, since an honest rewrite needs some of its own.
"""

from __future__ import annotations

from collections.abc import Collection
from datetime import date
from difflib import get_close_matches
from typing import get_args

import regex

from belief_journal.core.turns import Turn
from belief_journal.language import lexicon
from belief_journal.language.dates import Lean, find_dates
from belief_journal.language.inflection import as_verb, known_forms
from belief_journal.language.lexicon.meanings import FIRST_NAMES, KNOWN_WORDS, PLACES
from belief_journal.language.text import normalize, without_accents
from belief_journal.language.tokens import tokenize
from belief_journal.providers.llm import negation
from belief_journal.search.terms import words

_MOST_NEW_WORDS = 4
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_CASELESS = regex.compile(
    r"\p{Han}|\p{Katakana}+|(?:[\p{Lo}--[\p{Han}\p{Hiragana}\p{Katakana}]]\p{M}*)+", regex.V1
)
_CLITIC = regex.compile(r"(?:'(?:s|m|re|ve|ll|d)|n't)\b")
_ADDRESS = regex.compile(r"[\w.+-]+@[\w.-]+\w|https?://\S*[\w/]")
_ISO_DATE = regex.compile(r"\b\d{4}-\d\d-\d\d\b")
_ROLES = "user agent assistant others"
_NOT_CONTENT = lexicon.FUNCTION_WORDS | lexicon.INTERJECTIONS | set(_ROLES.split())


class Ungrounded(Exception):
    """Its argument says which check failed, and quotes nothing."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Ungrounded(otherwise)


def possible_days(text: str, turn: Turn, start: int = 0, end: int | None = None) -> set[date]:
    """Every day that our own arithmetic allows for the dates in a text, or in a part of it."""
    return {
        day
        for lean in get_args(Lean)
        for mention in find_dates(text, turn.said_at, lean=lean)
        if mention.start < (end or len(text)) and start < mention.end
        for day in (mention.day, mention.last_day, mention.other_day)
        if day
    }


def content_words(text: str) -> set[str]:
    """The stems of the words that say something, with a verb's forms made one."""
    spelled = (lexicon.CASUAL.get(word, word) for word in normalize(text).split())
    plain = regex.findall(r"[\w\p{M}]+", _CLITIC.sub("", " ".join(spelled)))
    kept = (as_verb(w)[0] if known_forms(w) else w for w in plain if w not in _NOT_CONTENT)
    return set(words(" ".join(kept)))


class Said:
    """All that a claim of a turn may draw on: the turn, its window and who spoke.

    Words and names, but no figure or date, may also come from the rest of the `conversation`.
    """

    def __init__(self, turn: Turn, conversation: str = "") -> None:
        self.turn = turn
        self.texts = [f"{said.speaker or ''} {said.text}" for said in turn.window]
        self.texts.append(f"{turn.speaker or ''} {turn.text}")
        self.text = normalize(" ".join([*self.texts, conversation, _ROLES]))
        self._words = set(_WORD.findall(without_accents(self.text)))
        self._stems = content_words(self.text)

    def has(self, word: str) -> bool:
        """Whether it was said in some form: inflected, cut short, or with a letter mistyped."""
        word = without_accents(normalize(word))
        if word in self._words or not self._stems.isdisjoint(content_words(word)):
            return True
        if not word.isascii() and word in self.text:
            return True  # Some scripts put no space between words.
        if word in FIRST_NAMES:
            return False  # "Dan" is not "Dana".
        alike = [said for said in self._words if said[:2] == word[:2] and len(said) > 2]
        short = (said for said in alike if said not in _NOT_CONTENT and said not in KNOWN_WORDS)
        close = (said for said in get_close_matches(word, alike, 3, 0.82) if said not in PLACES)
        return any(map(word.startswith, short)) or any(close)

    def has_all(self, text: str) -> bool:
        found = _WORD.findall(_CLITIC.sub("", normalize(text)))
        return all(self.has(word) for word in found if word not in _NOT_CONTENT)


def check_statement(
    statement: str,
    sentence: str,
    span: tuple[int, int],
    said: Said,
    days: Collection[date],
    *,
    english: bool,
) -> None:
    """Raises `Ungrounded` if it adds to `sentence[span]`. Its references account for `days`."""
    source = sentence[slice(*span)]
    rest = _without_dates(statement, said, days)
    addresses = _ADDRESS.findall(normalize(rest))
    require(all(address in said.text for address in addresses), "an invented address")
    require(all(map(said.has, _names(rest))), "an invented name")
    _check_numbers(rest, source, sentence, said)
    require(negation.is_kept(statement, sentence, span, said.turn, english), "a changed negation")
    own = content_words(rest)
    new = {word for word in own - content_words(said.text) if word.isalpha() and not said.has(word)}
    # In a script without spaces each character and pair counts as a word.
    require(len(new) <= max(_MOST_NEW_WORDS, len(own) // 2), "too many words that nobody said")
    require(not own or own - new or rest != statement, "having none of the words that were said")


def _without_dates(statement: str, said: Said, days: Collection[date]) -> str:
    """The statement with its dates taken out, each of which must have been said."""
    turn, rest = said.turn, statement
    mentions = [m for m in find_dates(statement, turn.said_at) if m.day]
    written = _ISO_DATE.findall(statement)
    if not (mentions or written):
        return statement
    known = {*days, turn.said_at.date()}.union(*(possible_days(t, turn) for t in said.texts))
    near = normalize(" ".join(said.texts))
    require(set(written) <= {*map(str, known), *_ISO_DATE.findall(near)}, "an invented date")
    for mention in reversed(mentions):
        surface = statement[mention.start : mention.end]
        meant = possible_days(statement, turn, mention.start, mention.end)
        require(meant & known or normalize(surface) in near, "an invented date")
        if not _ISO_DATE.search(surface):  # Words before an ISO date are checked like any others.
            rest = f"{rest[: mention.start]} {rest[mention.end :]}"
    return _ISO_DATE.sub(" ", rest)


def _names(statement: str) -> list[str]:
    """Words with a capital that is not just the first letter's, and names that are known.

    In a script that has no capitals, any word may be a name.
    """
    found: list[str] = _CASELESS.findall(statement)
    cased = _CLITIC.sub("", _CASELESS.sub(" ", statement).replace("’", "'"))
    for at, word in enumerate(_WORD.findall(cased)):
        low = word.lower()
        common = low in KNOWN_WORDS or low.removesuffix("s") in KNOWN_WORDS or known_forms(low)
        listed = low in FIRST_NAMES or low in PLACES
        capital = word != low and (at > 0 or listed or not common)
        if low not in _NOT_CONTENT and (capital or (listed and not known_forms(low))):
            found.append(word)
    return found


def _check_numbers(statement: str, source: str, sentence: str, said: Said) -> None:
    ours = _numbers(statement)
    anywhere = set().union(*(forms for text in said.texts for forms in _numbers(text)))
    require(all(forms & (anywhere | {"1"}) for forms in ours), "an invented number")
    here, used = set().union(*_numbers(sentence)), set().union(*ours)
    borrowed = any(not forms & here for forms in ours)
    lost = any(not forms & used for forms in _numbers(source))
    require(not (borrowed and lost and not find_dates(source, said.turn.said_at)), "a moved number")


def _numbers(text: str) -> list[set[str]]:
    """For each number in the text, the ways in which it may be written: {"2k", "2000"}."""
    found = []
    for token in tokenize(text):
        digits = regex.sub(r"[^\d.]", "", text[token.start : token.end]).strip(".")
        if digits or token.sort == "number":
            found.append({token.key, digits} - {""})
    return found
