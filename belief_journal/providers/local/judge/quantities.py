"""Gives numbers, money, dates, times of day and rates one spelling each."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from belief_journal.language.english import word_set
from belief_journal.providers.local.judge.frames import Token


def _numbered(words: str, start: int = 0, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_SMALL = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6}
_ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee"}
_MONTHS = list(
    _numbered(
        "january february march april may june july august september october november december"
    )
)
_WEEKDAYS = list(_numbered("monday tuesday wednesday thursday friday saturday sunday"))
_SHORT_NAMES = {name[:length]: name for name in _MONTHS + _WEEKDAYS for length in (3, 4)}
_PERIODS = word_set("hour day night week fortnight month quarter year")
_PERIODIC = {"hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week"}
_PERIODIC |= {"monthly": "month", "yearly": "year", "annually": "year"}
_NEAR_DAYS = word_set("today tonight tomorrow yesterday")
_BEFORE_A_DATE = word_set("in on since until by from")
_CLOCK = re.compile(r"(\d+)(?:[:.](\d\d))?\s?([ap])?")

PARTS_OF_A_WEEK = word_set("morning afternoon evening night weekend weekday")
TIME_SORTS = ("relative", "weekday", "year", "month", "day", "clock", "half")

Match = tuple[int, list[Token]] | None
"""How many tokens a reader took from the start of a list, and what replaces them."""


def read_quantities(tokens: list[Token]) -> list[Token]:
    for reader in (_number, _money, _rate, _relative, _calendar, _clock, _day_or_year, _iso_date):
        tokens = _rewrite(tokens, reader)
    return _order_times(tokens)


def _rewrite(
    tokens: list[Token], reader: Callable[[list[Token], list[Token]], Match]
) -> list[Token]:
    done: list[Token] = []
    padded = [*tokens, *[Token("", "")] * 8]
    place = 0
    while place < len(tokens):
        taken, replacement = reader(done, padded[place : place + 8]) or (1, [tokens[place]])
        done += replacement
        place += taken
    return done


def _made(key: object, sort: str) -> Token:
    return Token(str(key), str(key), sort)


def _number(done: list[Token], ahead: list[Token]) -> Match:
    first = ahead[0]
    if first.sort == "ordinal":
        return 1, [first._replace(key=first.word[:-2] + "th")]
    if first.word in _ORDINALS and (ahead[1].word in ("of", "floor", "grade") or not ahead[1].word):
        return 1, [_made(f"{_ORDINALS[first.word]}th", "ordinal")]
    if first.sort == "phone":
        return 1, [first._replace(key=re.sub(r"\D", "", first.word))]
    if first.sort == "number" and not re.match(r"0\d|.*\.\d*0$|.{16}", first.word):
        total, group, taken = Decimal(0), Decimal(first.word.replace(",", "")), 1
    elif first.word in _SMALL or (first.word == "a" and ahead[1].word in _SCALES):
        total, group, taken = Decimal(0), Decimal(_SMALL.get(first.word, 1)), 1
    else:
        return None  # Every digit may matter: "02134", "3.10", a long reference.
    for token in ahead[1:]:
        if token.word in _SCALES:
            group *= _SCALES[token.word]
            if _SCALES[token.word] >= 1000:
                total, group = total + group, Decimal(0)
        elif token.word in _SMALL and int(group) % (10 if _SMALL[token.word] < 10 else 100) == 0:
            group += _SMALL[token.word]
        else:
            break
        taken += 1
    value = total + group
    return taken, [_made(int(value) if value == int(value) else value, "number")]


def _money(done: list[Token], ahead: list[Token]) -> Match:
    if ahead[0].word in _CURRENCIES and ahead[1].sort == "number":
        return 2, [ahead[1], _made(_CURRENCIES[ahead[0].word], "")]
    unit = "percent" if ahead[0].word == "%" else _CURRENCIES.get(ahead[0].word)
    return (1, [_made(unit, "")]) if unit else None


def _rate(done: list[Token], ahead: list[Token]) -> Match:
    """ "Twice a week" becomes 2/week, and "every Monday" what "on Mondays" does."""
    words = [token.word for token in ahead]
    times, at = {"once": ("1", 1), "twice": ("2", 1)}.get(words[0], ("1", 0))
    if ahead[0].sort == "number" and words[1] in ("time", "times"):
        times, at = ahead[0].key, 2
    counted = at or any(token.sort == "number" for token in done[-4:])
    links = ("every", "each", "per", "a", "an", "/") if counted else ("every", "each", "per")
    if words[at] in links and words[at + 1] in _PERIODS:
        return at + 2, [_made(f"{times}/{words[at + 1]}", "rate")]
    if words[at] in _PERIODIC and done and words[at + 1] in ("", ".", "at", "in", "for", "with"):
        return at + 1, [_made(f"{times}/{_PERIODIC[words[at]]}", "rate")]
    if words[0] in ("every", "each") and words[1] in (*_WEEKDAYS, *PARTS_OF_A_WEEK):
        return 2, [_made("on", ""), ahead[1]._replace(word=words[1] + "s", plural=True)]
    return None


def _relative(done: list[Token], ahead: list[Token]) -> Match:
    words = [token.word for token in ahead]
    if words[0] in _NEAR_DAYS:
        return 1, [_made(words[0], "relative")]
    if words[0] in ("last", "next", "this") and not (done and done[-1].word == "the"):
        if words[1] in _WEEKDAYS or words[1] in _MONTHS:
            return 1, [_made(words[0], "relative")]
        if words[1] in (*_PERIODS, *PARTS_OF_A_WEEK, "spring", "summer", "autumn", "winter"):
            return 2, [_made(" ".join(words[:2]), "relative")]
    for end in (3, 2, 1):
        counted = end == 1 or ahead[0].sort == "number" or words[0] in ("a", "some", "many")
        if words[end] == "ago" and counted:
            return end + 1, [_made(" ".join(words[: end + 1]), "relative")]
    return None


def _calendar(done: list[Token], ahead: list[Token]) -> Match:
    token, before = ahead[0], done[-1] if done else Token("", "")
    dated = before.word in _BEFORE_A_DATE or not {"number", "ordinal"}.isdisjoint(
        (before.sort, ahead[1].sort)
    )
    name = _SHORT_NAMES.get(token.word, token.word) if dated else token.word
    if name in _MONTHS and (name != "may" or dated or (token.capital and done)):
        return 1, [token._replace(key=name, sort="month")]
    if name in _WEEKDAYS:
        return 1, [token._replace(key=name, sort="weekday", capital=False)]
    if name.removesuffix("s") in _WEEKDAYS:
        return 1, [_made(name, "weekdays")]
    return None


def _clock(done: list[Token], ahead: list[Token]) -> Match:
    token = ahead[0]
    word = {"noon": "12pm", "midday": "12pm", "midnight": "12am"}.get(token.word, token.word)
    bare_hour = token.sort == "number" and (
        ahead[1].word == "o'clock"
        or (done and done[-1].word == "at" and ahead[1].word in ("", ".", "on", "in"))
    )
    parts = _CLOCK.match(word)
    if (
        not parts
        or int(parts[1]) > 24
        or not (token.sort == "clock" or bare_hour or token.word != word)
    ):
        return None
    hour = int(parts[1])
    half = parts[3] or ("p" if hour > 12 else "a" if word.startswith("0") else "")
    found = [_made(f"{hour % 12 or 12}:{parts[2] or '00'}", "clock")]
    return 1 + (ahead[1].word == "o'clock"), found + [_made(f"{half}m", "half")] * bool(half)


def _day_or_year(done: list[Token], ahead: list[Token]) -> Match:
    token, before = ahead[0], [token for token in done[-2:] if token.word not in (",", "the")]
    digits = token.key.removesuffix("th")
    if token.sort not in ("number", "ordinal") or not digits.isdecimal():
        return None
    last = before[-1] if before else Token("", "")
    month_next = ahead[1].sort == "month" or (ahead[1].word == "of" and ahead[2].sort == "month")
    alone = (
        token.sort == "ordinal" and last.word in ("on", "by") and ahead[1].word in ("", ".", "of")
    )
    if int(digits) <= 31 and (month_next or last.sort == "month" or alone):
        return 1, [_made(f"{int(digits)}th", "day")]
    if is_year(token) and (last.sort in ("month", "day") or last.word in ("in", "since", "until")):
        return 1, [token._replace(sort="year")]
    return None


def is_year(token: Token) -> bool:
    return token.sort in ("number", "year") and bool(re.fullmatch(r"(1[89]|20)\d\d", token.key))


def _iso_date(done: list[Token], ahead: list[Token]) -> Match:
    """Capture writes a day after a partial date, and that day is no more exact than the date."""
    bracketed = ahead[0].word == "(" and ahead[2].word == ")"
    token, taken = (ahead[1], 3) if bracketed else (ahead[0], 1)
    if token.sort != "iso":
        return None
    try:
        day = date.fromisoformat(token.word)
    except ValueError:
        return None
    parts = [
        _made(day.year, "year"),
        _made(_MONTHS[day.month - 1], "month"),
        _made(f"{day.day}th", "day"),
    ]
    last = done[-1] if done else Token("", "")
    if last.sort == "year" or (last.sort == "relative" and last.word not in _NEAR_DAYS):
        return taken, []
    if last.sort == "month":
        return taken, parts[:1]
    if last.sort == "weekday" or last.word in _NEAR_DAYS:
        while done and done[-1].sort in ("weekday", "relative"):
            done.pop()
    return taken, parts


def _order_times(tokens: list[Token]) -> list[Token]:
    """Puts the parts of one moment together in a fixed order: "3pm on May 4", "4 May at 15:00"."""
    done: list[Token] = []
    run: list[Token] = []
    for place, token in enumerate([*tokens, Token("", "")]):
        if token.sort in TIME_SORTS:
            run.append(token)
            continue
        following = next((t for t in tokens[place + 1 : place + 3] if t.word != "the"), token)
        if run and token.word in (",", "at", "on", "of", "the") and following.sort in TIME_SORTS:
            continue
        distinct = {part.key: part for part in run}.values()
        done += sorted(distinct, key=lambda part: TIME_SORTS.index(part.sort))
        done.append(token)
        run = []
    return done[:-1]


def weekday_of(parts: dict[str, str]) -> str | None:
    """The weekday that a moment's parts name or imply."""
    try:
        day = date(int(parts["year"]), _MONTHS.index(parts["month"]) + 1, int(parts["day"][:-2]))
    except (KeyError, ValueError):
        return parts.get("weekday")
    return _WEEKDAYS[day.weekday()]
