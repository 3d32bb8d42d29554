"""Splits a statement into tokens, each with one spelling for all the ways to write it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

import regex

from belief_journal.language.english import word_set
from belief_journal.providers.local.judge.frames import Token
from belief_journal.providers.local.judge.inflection import singular
from belief_journal.providers.local.judge.quantities import read_quantities
from belief_journal.providers.local.judge.vocabulary import TERMS

_TOKEN = regex.compile(
    r"""(?P<email>(?<![\w.+-])[\w.+-]++@\w[\w-]*(?:\.[\w-]+)+)
    |(?P<url>https?://\S*[\w/]|(?<!\w)/\w[\w/.-]*\w
        |(?<![\w.-])[\w-]++(?:\.[\w-]++)*?\.(?:com|org|net|io|dev)\b)
    |(?P<iso>\d{4}-\d\d-\d\d\b)
    |(?P<clock>\d\d?(?:[:.]\d\d)?\s?[ap]\.?m\b\.?|\d\d?:\d\d\b)
    |(?P<phone>\+\d[\d ()-]{5,}\d|\(\d{3}\)\s?\d[\d -]+\d|\d{3,}(?:[ -]\d{3,})+\b)
    |(?P<ordinal>\d+(?:st|nd|rd|th)\b)
    |(?P<number>(?<!\w)-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?=(?:k|kg|km|cm|lbs?|[mg]b)?\b(?![./-]\d)))
    |(?P<code>(?=[\w./+-]*\d)\w+(?:[./+-]\d\w*|-\p{L}+(?=-\d))*|[\w@]+(?:[/_]\w+)+|[@\#]\w+)
    |(?P<word>\w+(?:'\w+|\+\+|\#)?)
    |(?P<mark>[^\s\w])""",
    regex.VERBOSE | regex.IGNORECASE,
)
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_JOINING_HYPHEN = regex.compile(r"(?<=\w)-(?=\p{L})")
_ABBREVIATION_DOT = regex.compile(r"(?<=\b(?:Dr|Mr|Mrs|Ms|Prof|St|Inc|Ltd|Corp|\p{Lu}))\.")
_PLURAL_POSSESSIVE = regex.compile(r"(?<=\ws)'(?=\s\w)")
_WHOLE_WORDS = {"can't": "can not", "cannot": "can not", "won't": "will not", "ain't": "is not"}
_ENDINGS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_NEVER_POSSESS = word_set("he she it that there who")
_NEVER_POSSESSED = word_set("a an the not been got no never now in on at from")
_LONGEST_TERM = max(map(len, TERMS))


def tokenize(statement: str) -> list[Token]:
    text = statement.lower() if statement.isupper() and " " in statement else statement
    if not text.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare).replace("’", "'")
    text = _PLURAL_POSSESSIVE.sub("'s", _ABBREVIATION_DOT.sub("", text))
    tokens = _join_terms(read_quantities(_read_apostrophes(list(_scan(text)))))
    while tokens and tokens[-1].word in (".", "!"):
        tokens.pop()
    return tokens


def _scan(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        word, sort = match[0].lower(), match.lastgroup or ""
        if sort == "word":
            capital = not match[0].islower()
            first, *others = _expand(word)
            key = singular(first, capital=capital)
            yield Token(first, key, capital=capital, plural=key != first, first=not match.start())
            yield from (Token(other, other) for other in others)
        elif word == "&":
            yield Token("and", "and")
        elif word not in '"“”' and not _JOINING_HYPHEN.match(text, match.start()):
            # Case can matter in an address or an identifier.
            key = match[0] if sort == "url" else word
            yield Token(word, key, sort, capital=match[0][0].isupper())


def _expand(word: str) -> list[str]:
    if word in _WHOLE_WORDS:
        return _WHOLE_WORDS[word].split()
    for ending, full in (*_ENDINGS.items(), ("'s", "'s")):
        if word.endswith(ending) and word != ending:
            return [word.removesuffix(ending), full]
    return [word]


def _read_apostrophes(tokens: list[Token]) -> list[Token]:
    """Tells "Dana's a nurse" and "she's been" from "Dana's manager"."""
    for i, token in enumerate(tokens[:-1]):
        following = tokens[i + 1].word
        if token.word == "'s" and (
            tokens[i - 1].word in _NEVER_POSSESS or (i == 1 and following in _NEVER_POSSESSED)
        ):
            verb = "has" if following in ("been", "got") else "is"
            tokens[i] = Token(verb, verb)
    return tokens


def _join_terms(tokens: list[Token]) -> list[Token]:
    """Replaces each longest known run of words with the term that stands for it."""
    joined = []
    keys = tuple(token.key for token in tokens)
    start = 0
    while start < len(tokens):
        token, end = tokens[start], start + 1
        for stop in range(min(len(keys), start + _LONGEST_TERM), start, -1):
            if term := TERMS.get(keys[start:stop]):
                word = " ".join(part.word for part in tokens[start:stop])
                token = token._replace(word=word, key=term, plural=tokens[stop - 1].plural)
                end = stop
                break
        joined.append(token)
        start = end
    return joined
