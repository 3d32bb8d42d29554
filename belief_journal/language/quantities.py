"""Gives numbers, money, dates, times of day and rates one spelling each."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from belief_journal.language.dates import DateMention
from belief_journal.language.dates.vocabulary import CARDINALS, ORDINALS, WEEKDAY_NAMES
from belief_journal.language.lexicon import word_set
from belief_journal.language.token import Token

_SMALL = CARDINALS | {"zero": 0}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "k": 10**3,
    "grand": 10**3,
    "million": 10**6,
}
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee"}
PERIODS = word_set("hour day night week fortnight month quarter year")
_PERIODIC = {"hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week"}
_PERIODIC |= {"monthly": "month", "yearly": "year", "annually": "year"}
_WEEKDAYS = frozenset(name + "s" for name in WEEKDAY_NAMES)
_NUMERIC = word_set("number ordinal phone clock")
_CLOCK = re.compile(r"(\d+)(?:[:.](\d\d))?\s?([ap])?")

PARTS_OF_A_WEEK = word_set("morning afternoon evening night weekend weekday")
TIME_SORTS = ("relative", "period", "weekday", "year", "month", "day", "clock", "half")

Match = tuple[int, list[Token]] | None
"""How many tokens a reader took from the start of a list, and what replaces them."""


def read_quantities(tokens: list[Token]) -> list[Token]:
    for reader, openers in _READERS:
        if any(token.sort in _NUMERIC or token.word in openers for token in tokens):
            tokens = _rewrite(tokens, reader)
    return _order_times(tokens) if any(token.sort in TIME_SORTS for token in tokens) else tokens


def _rewrite(
    tokens: list[Token], reader: Callable[[list[Token], list[Token]], Match]
) -> list[Token]:
    done: list[Token] = []
    padded = [*tokens, *[Token("", "")] * 8]
    at = 0
    while at < len(tokens):
        if found := reader(done, padded[at : at + 8]):
            start, end = tokens[at].start, tokens[at + found[0] - 1].end
            done += (token._replace(start=start, end=end) for token in found[1])
        else:
            done.append(tokens[at])
        at += found[0] if found else 1
    return done


def _made(key: object, sort: str) -> Token:
    return Token(str(key), str(key), sort)


def _number(done: list[Token], ahead: list[Token]) -> Match:
    first = ahead[0]
    if first.sort == "ordinal":
        return 1, [first._replace(key=first.word[:-2] + "th")]
    if first.word in ORDINALS and (ahead[1].word in ("of", "floor", "grade") or not ahead[1].word):
        return 1, [_made(f"{ORDINALS[first.word]}th", "ordinal")]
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
    if words[at] in links and words[at + 1] in PERIODS:
        return at + 2, [_made(f"{times}/{words[at + 1]}", "rate")]
    if words[at] in _PERIODIC and done and words[at + 1] in ("", ".", "at", "in", "for", "with"):
        return at + 1, [_made(f"{times}/{_PERIODIC[words[at]]}", "rate")]
    if words[0] in ("every", "each") and words[1] in WEEKDAY_NAMES:
        return 2, [_made("on", ""), _made(words[1] + "s", "weekdays")]
    if words[0] in ("every", "each") and words[1] in PARTS_OF_A_WEEK:
        return 2, [_made("on", ""), ahead[1]._replace(word=words[1] + "s", plural=True)]
    if words[0] in _WEEKDAYS:
        return 1, [_made(words[0], "weekdays")]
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


_READERS = (
    (_number, word_set("dozen hundred thousand million").union(_SMALL, ORDINALS)),
    (_money, frozenset({"%", *_CURRENCIES})),
    (_rate, word_set("every each per once twice").union(_PERIODIC, _WEEKDAYS)),
    (_clock, word_set("noon midday midnight")),
)
"""Each with the words that call for it, as any figure does."""


def is_year(token: Token) -> bool:
    return token.sort in ("number", "year") and bool(re.fullmatch(r"(1[89]|20)\d\d", token.key))


def date_tokens(mention: DateMention, text: str) -> list[Token]:
    """The parts of a date that its words name: "3 March" has no year, and "Friday" no month."""
    day, said = mention.day, text[mention.start : mention.end].lower()
    if day is None or not (mention.absolute or mention.repeats):
        parts = {"relative": said}
    elif mention.repeats == "week":
        parts = {"weekday": WEEKDAY_NAMES[day.weekday()]}
    elif mention.grain not in ("day", "month", "year") or mention.approximate:
        parts = {"period": mention.gloss}
    else:
        parts = {"year": str(day.year), "month": f"{day:%m}", "day": f"{day.day}th"}
        named = {"year": mention.absolute, "day": mention.grain == "day"}
        named["month"] = mention.grain != "year" and mention.repeats != "month"
        parts = {sort: key for sort, key in parts.items() if named[sort]}
    return [
        Token(said if sort == "relative" else key, key, sort, start=mention.start, end=mention.end)
        for sort, key in parts.items()
    ]


def _order_times(tokens: list[Token]) -> list[Token]:
    """Puts the parts of one moment together in a fixed order: "3pm on May 4", "4 May at 15:00"."""
    done: list[Token] = []
    run: list[Token] = []
    for at, token in enumerate([*tokens, Token("", "")]):
        if token.sort in TIME_SORTS:
            run.append(token)
            continue
        following = next((t for t in tokens[at + 1 : at + 3] if t.word != "the"), token)
        if run and token.word in (",", "at", "on", "the") and following.sort in TIME_SORTS:
            continue
        distinct = {part.key: part for part in run}.values()
        done += sorted(distinct, key=lambda part: TIME_SORTS.index(part.sort))
        done.append(token)
        run = []
    return done[:-1]


def weekday_of(parts: dict[str, str]) -> str | None:
    """The weekday that a moment's parts name or imply."""
    try:
        day = date(int(parts["year"]), int(parts["month"]), int(parts["day"][:-2]))
    except (KeyError, ValueError):
        return parts.get("weekday")
    return WEEKDAY_NAMES[day.weekday()]
