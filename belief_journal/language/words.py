"""The tokeniser: a sentence as a row of words, each with its place in the text."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from belief_journal.language import lexicon
from belief_journal.language.dates.vocabulary import MONTHS, WEEKDAYS
from belief_journal.language.inflection import as_verb, is_past, known_forms
from belief_journal.language.lexicon.meanings import FIRST_NAMES

_WORD = regex.compile(
    r"""(?:(?P<email>(?<![\w.+-])[\w.+-]++@\w[\w-]*(?:\.[\w-]+)+)
    |(?P<url>https?://\S*[\w/]|(?<!\w)/\w[\w/.-]*\w
        |(?<![\w.-])[\w-]++(?:\.[\w-]++)*?\.(?:com|org|net|io|dev|co|app|internal|local|example)\b
            (?:\.[a-z]{2,8}\b)*(?::\d+)?(?:/\S*\w)?)
    |(?P<clock>\d\d?(?:[:.]\d\d)?\s?[ap]\.?m\b\.?|\d\d?:\d\d\b)
    |(?P<phone>\+\d[\d ()-]{5,}\d|\(\d{3}\)\s?\d[\d -]+\d|\d{3,}(?:[ -]\d{3,})+\b)
    |(?P<ordinal>\d+(?:st|nd|rd|th)\b)
    |(?P<number>(?<!\w)-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?
        (?=(?:k|[kmc]?[gm]|mcg|ml|lbs?|[mgt]b|ms|mins?|hrs?|iu)?\b(?![./-]\d)))
    |(?P<code>(?=[\w./+-]{0,40}\d)\w+(?:[./+-]\d\w*|-\p{L}+(?=-\d))*|[\w@]+(?:[/_]\w+)+|[@\#]\w+)
    |(?P<word>\w+(?:-\p{L}+(?!\d)|\.(?:js|py)\b|['’](?!(?:s|m|re|ve|ll|d)\b)\w+)*(?:\+\+|\#)?))
    (?:['’](?P<clitic>s|m|re|ve|ll|d)\b|(?<=s)(?P<clitic>['’])(?=\s\w))?
    |(?P<mark>[^\s\w])""",
    regex.VERBOSE | regex.IGNORECASE,
)
_SORTS = ("word", "mark", "number", "code", "ordinal", "clock", "phone", "url", "email")
_QUOTED = regex.compile(r'"[^"]*"|“[^“”]*”|```.*|`[^`]*`|(?<!\w)\'\p{Lu}.{1,60}?\'(?!\w)', regex.S)
_NOUN_ENDINGS = ("ing", "tion", "ness", "ment", "ity", "ship", "ed", "ful", "ous", "ies")
_NOT_NAMES = (
    lexicon.FUNCTION_WORDS
    | lexicon.INTERJECTIONS
    | lexicon.PRAISE
    | lexicon.COMMON_NOUNS
    | lexicon.RELATIONS
    | {"last", "next", "long", "new"}
)
_PERSONAL = lexicon.LIKING | {"live", "work", "use", "own", "want"}


class Word(NamedTuple):
    """A word or a mark. "She's" is the word "she" with the clitic "s"; `end` excludes it."""

    text: str = ""
    low: str = ""
    clitic: str = ""
    start: int = 0
    end: int = 0
    full_end: int = 0
    sort: str = ""
    """"word", "mark", "number", "code", "email" and so on."""
    quoted: bool = False

    @property
    def is_word(self) -> bool:
        return self.sort not in ("", "mark")


_NOTHING = Word()


@lru_cache(maxsize=256)
def scan(text: str) -> tuple[Word, ...]:
    quoted = {at for match in _QUOTED.finditer(text) for at in range(*match.span())}
    words = []
    for match in _WORD.finditer(text):
        sort = next(sort for sort in _SORTS if match[sort] is not None)
        written, start, clitic = match[sort], match.start(), (match["clitic"] or "").lower()
        low, end = written.lower().replace("’", "'"), start + len(written)
        clitic = "s" if clitic in ("'", "’") else clitic
        words.append(Word(written, low, clitic, start, end, match.end(), sort, start in quoted))
    return tuple(words)


class Sentence:
    """Indexing past either end gives an empty word, so that rules can look around freely."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = scan(text)

    def __getitem__(self, at: int) -> Word:
        return self.words[at] if 0 <= at < len(self.words) else _NOTHING

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def between(self, first: int, stop: int) -> str:
        """The text of the words from `first` up to `stop`."""
        return self.text[self[first].start : self[stop - 1].end]

    def past_adverbs(self, at: int) -> int:
        while is_adverb(self[at].low) or self[at + 1].low == "longer":
            at += 1 + (self[at + 1].text == "," and self[at + 2].low == self[at].low)
        return at

    def is_verb(self, at: int) -> bool:
        """Whether the word can be the verb of a subject that comes before it."""
        word = self[at]
        if word.low in lexicon.FINITE_AUXILIARIES:
            return True
        finite = "present" in known_forms(word.low) or is_past(word.low)
        return finite and not word.text.istitle()

    def is_name(self, at: int) -> bool:
        word = self[at]
        if word.low in FIRST_NAMES and not known_forms(word.low) and word.low not in MONTHS:
            return self[at - 1].low not in lexicon.DETERMINERS - {"that"}
        if not word.text[:1].isupper() or word.low in lexicon.FUNCTION_WORDS - {"will", "may"}:
            return False
        verb = self[self.past_adverbs(at + 1)].low
        acts = "present" in known_forms(verb) or is_past(verb)
        if word.low in MONTHS or word.low in WEEKDAYS or word.low == "will":
            return acts and word.low in ("april", "may", "june", "will", "jan")
        if word.low in FIRST_NAMES or (at and self[at - 1].text not in ':"“-–—(!?.'):
            return True
        # A capital that opens a sentence proves nothing, so the word must also act as a name does.
        derived = len(word.low) > 4 and word.low.endswith(_NOUN_ENDINGS)
        personal = as_verb(verb)[0] in _PERSONAL and verb.endswith("s")
        if word.low in _NOT_NAMES or ((derived or known_forms(word.low)) and not personal):
            return False
        joined = self[at + 1 + (verb == "and")].text.istitle()
        singular = verb.endswith("s") or verb in lexicon.FINITE_AUXILIARIES - {"were", "have"}
        return (acts or joined or singular or bool(word.clitic)) and verb != "are"


def is_adverb(word: str) -> bool:
    other = word in ("family", "rally", "july", "italy", "emily", "weekly", "daily", "monthly")
    derived = len(word) > 4 and word.endswith("ly") and not other and not known_forms(word)
    return word in lexicon.ADVERBS or (derived and word not in FIRST_NAMES)
