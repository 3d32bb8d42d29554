"""Finds a person's names in text, however they were typed, and other names that may be theirs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

import regex

from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.language.lexicon import word_set
from belief_journal.language.text import normalize, without_accents

_MONTHS = word_set("april may june august")
_ALSO_WORDS = _MONTHS | word_set(
    """amber art autumn baker bill bob brown buck carol chase chip chuck cliff cook crystal daisy
    dawn dean don drew earl faith frank gene ginger grace grant gray green guy hazel heather holly
    hope hunter iris ivy jack jade joy king lane lee lily long mark max miles nick olive page pat
    pearl penny price ray reed rich rob robin rose ruby sandy sky stone sue summer violet wade white
    will wood young an do he her hi i so"""
)
_TITLES = word_set("mr mrs ms miss mx dr prof sir the and of van von de der del al bin")
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_BETWEEN = regex.compile(r"[\s._-]+")
_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_UNSEEN = regex.compile(r"\p{Cf}")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")
_DATE = r"(?<!(?:\d|\d(?:st|nd|rd|th)|\b(?i:in|of|since|until|next|last)) )"
_MOST_SPELLINGS = 12


def checked_names(name: object, aliases: object) -> tuple[str, ...]:
    names = (fields.plain("name", name), *fields.names("aliases", aliases, stored=False))
    for at, given in enumerate(names):
        signs = [sign for sign in given if sign.isalnum()]
        if len(signs) < (2 if given.isascii() else 1):
            raise InvalidEntry("aliases" if at else "name", "is too short to tell a person by.")
    return names


def folded(text: str) -> str:
    return without_accents(normalize(text if text.isascii() else _UNSEEN.sub("", text)))


class Names:
    """Some names of one person. Each matches as a whole word, in any case and with any accents."""

    def __init__(self, names: Iterable[str]) -> None:
        spelled: dict[str, str] = {}
        for name in names:
            spelled.setdefault(folded(name), name.strip())
        self.given = tuple(spelled.values())
        plain = [folded(name) for name in self.given]
        self._openings = [_parts(name)[0] for name in plain]
        self._any = _compiled(map(_whole, plain))
        self._distinct = _compiled(_whole(name) for name in plain if name not in _ALSO_WORDS)
        self._as_a_name = _compiled(_capitalised(name) for name in plain if name in _ALSO_WORDS)

    def may_be_in(self, text: str) -> bool:
        """Quick, and never wrongly false."""
        plain = folded(text)
        return any(opening in plain for opening in self._openings)

    def in_label(self, text: str | None) -> bool:
        """For a subject, a speaker or an id, such as `chat-priya_42` or `PriyaRaman`."""
        return _found(self._any, text)

    def in_prose(self, text: str | None) -> bool:
        """A name that is also a word, such as Will, counts only where it is written as a name."""
        return _found(self._distinct, text) or bool(text and self._as_a_name.search(text))

    def in_value(self, value: object) -> bool:
        """For JSON, with its keys. A text of one word is a label."""
        return any(
            (self.in_prose if " " in text else self.in_label)(text) for text in _texts(value)
        )

    def spellings(self, theirs: Iterable[str], others: Iterable[str]) -> list[str]:
        """Words of the texts that would stay, which are like these names or stood beside them."""
        parts = {part for name in self.given for part in _parts(folded(name))} - _TITLES
        for text in theirs:
            for run in regex.findall(r"\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+|(?<=name is )\w+", text):
                if self.in_prose(run) or " " not in run:
                    parts |= set(folded(run).split()) - _TITLES
        known = {
            folded(word): word
            for word in sorted({w for text in others for w in _WORD.findall(text)}, reverse=True)
            if not word[0].islower() or folded(word) in parts - _ALSO_WORDS
        }
        found = parts & known.keys()
        for part in (part for part in parts if len(part) > 2):
            found.update(get_close_matches(part, known, _MOST_SPELLINGS, 0.8))
            found.update(
                w for w in known if len(w) > 2 and (w.startswith(part) or part.startswith(w))
            )
        offered = (known[word] for word in found - _TITLES if not self.in_label(word))
        return sorted(offered)[:_MOST_SPELLINGS]


def _parts(name: str) -> list[str]:
    return [part for part in _BETWEEN.split(name) if part] or [name]


def _whole(name: str) -> str:
    """Scripts that put no spaces between words have no edges to look for."""
    before, after = (
        r"\d" if edge.isdigit() else _LETTER if regex.match(_LETTER, edge) else "(?!)"
        for edge in (name[0], name[-1])
    )
    spelled = r"[\s._-]*".join(map(regex.escape, _parts(name)))
    return f"(?<!{before}){spelled}(?!{after})"


def _capitalised(name: str) -> str:
    written = rf"\b(?:{name.title()}|{name.upper()}|{name}(?=['’]s)|^{name})\b"
    return rf"{_DATE}{written}(?! \d)" if name in _MONTHS else written


def _compiled(patterns: Iterable[str]) -> regex.Pattern[str]:
    return regex.compile("|".join(patterns) or "(?!)")


def _found(pattern: regex.Pattern[str], text: str | None) -> bool:
    return bool(text) and any(
        pattern.search(folded(form)) for form in {text or "", _HUMP.sub(" ", text or "")}
    )


def _texts(value: object) -> Iterator[str]:
    queue: list[Any] = [value]
    for item in queue:
        if isinstance(item, dict):
            queue += [*item, *item.values()]
        elif isinstance(item, list | tuple):
            queue += item
        elif isinstance(item, str | int) and not isinstance(item, bool):
            yield str(item)
