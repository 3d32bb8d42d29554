"""The English words for months, weekdays and numbers, and patterns that match them."""

from __future__ import annotations

import re

from belief_journal.language.dates.arithmetic import Grain
from belief_journal.language.lexicon import word_set
from belief_journal.language.patterns import any_of


def _numbered(names: str, first: int, step: int = 1) -> dict[str, int]:
    return {
        spelling: first + place * step
        for place, name in enumerate(names.split())
        for spelling in name.split("/")
    }


def compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern in which a space stands for a short run of white space."""
    return re.compile(pattern.replace(" ", r"(?:\s{1,4})"))


MONTHS = _numbered(
    """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug
    september/sept/sep october/oct november/nov december/dec""",
    first=1,
)
WEEKDAYS = _numbered(
    """monday/mon tuesday/tues/tue wednesday/weds/wed thursday/thurs/thur/thu friday/fri
    saturday/sat sunday/sun""",
    first=0,
)
WEEKDAY_NAMES = tuple(name for name in WEEKDAYS if name.endswith("day"))
UNITS: dict[str, tuple[int, Grain]] = {
    "day": (1, "day"),
    "night": (1, "day"),
    "week": (1, "week"),
    "wk": (1, "week"),
    "weekend": (1, "weekend"),
    "fortnight": (2, "week"),
    "month": (1, "month"),
    "quarter": (1, "quarter"),
    "year": (1, "year"),
    "yr": (1, "year"),
    "decade": (10, "year"),
}
_ONES = _numbered("one two three four five six seven eight nine", first=1)
_TEENS = _numbered(
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", first=10
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", first=20, step=10)
ORDINALS = _numbered(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
    first=1,
) | {"thirtieth": 30}
CARDINALS = _ONES | _TEENS | _TENS
_VALUES = CARDINALS | ORDINALS | {"couple": 2, "few": 3, "several": 3}

_ONE = any_of(_ONES)
_TWO_DIGITS = rf"(?:{any_of(_TENS)}(?:(?:-| ){_ONE})?|{any_of(_TEENS)})"
_CARDINAL = rf"(?:{_TWO_DIGITS}|{_ONE})"

MONTH = rf"{any_of(MONTHS)}(?![^\W\d])"
WEEKDAY = rf"{any_of(WEEKDAYS)}\b"
ORDINAL = rf"(?:[0-3]?\d(?:st|nd|rd|th)|(?:(?:twenty|thirty)(?:-| ))?{any_of(ORDINALS)})\b"
DAY = rf"(?:{ORDINAL}|[0-3]?\d(?!\d|[:.,]\d{{2,3}}\b|%| ?[ap]\.?m\b)|{_CARDINAL}\b)"
YEAR = (
    rf"(?:(?:1[5-9]|2[01])\d\d(?![\d:%]|-\d\d-\d)|'\d\d"
    rf"|two thousand(?:(?: and)? {_CARDINAL})?"
    rf"|(?:nineteen|twenty) (?:hundred(?:(?: and)? {_CARDINAL})?|oh {_ONE}|{_TWO_DIGITS}))\b"
)
COUNT = rf"(?:\d{{1,4}}|{_CARDINAL}|(?:a )?(?:couple(?: of)?|few)|several|an?)"
AMOUNT = rf"{COUNT}(?: more)?(?:-| )(?:(?:business|working) )?{any_of(UNITS)}s?\b"
DURATION = rf"{AMOUNT}(?:,?(?: and)? {AMOUNT}){{0,3}}"
CUES = word_set(
    """today tonight tonite morning afternoon evening night tomorrow tomorow tommorow tommorrow tmr
    tmrw yesterday yday eod eow eom eoq eoy business ago ages while time spring summer autumn fall
    winter"""
)
"""The words besides months, weekdays, units and figures of which a date may hold only one."""
NEXT = "next|following|coming|upcoming"
LAST = "last|past|previous"
WHICH = rf"(?:(?:this|the) (?:{NEXT}|{LAST})|this|(?:the )?current|{NEXT}|{LAST})"

# What may follow a date: a stop, or a word that is not a noun for it to describe.
CLOSED = compiled(
    r" ?(?:$|[^\w\s'])| (?:a|after|an|and|as|at|because|before|but|by|for|from|he|i|if|in|instead"
    r"|is|it|last|my|next|not|now|of|on|onwards?|or|our|please|she|since|so|that|the|then|they"
    r"|this|through|to|too|until|was|we|when|which|with|you"
    r"|morning|afternoon|evening|night|\d+)\b"
)


def number(phrase: str) -> int:
    """The value of a count or an ordinal, in digits or words."""
    if digits := re.search(r"\d+", phrase):
        return int(digits[0])
    return sum(_VALUES.get(word, 0) for word in re.findall(r"[a-z]+", phrase)) or 1


def year_number(phrase: str, this_year: int) -> int:
    """The year that digits or words name. Two digits mean at most twenty years ahead."""
    if re.search(r"\d", phrase):
        value = number(phrase)
        return value if value >= 100 else this_year + 20 - (this_year + 20 - value) % 100
    first, *rest = re.findall(r"[a-z]+", phrase)
    return _VALUES[first] * (1000 if first == "two" else 100) + sum(_VALUES.get(w, 0) for w in rest)


def direction(which: str) -> int:
    """1 for "next" and its like, -1 for "last" and its like, and 0 for "this"."""
    word = which.split()[-1]
    return (word in NEXT.split("|")) - (word in LAST.split("|"))
