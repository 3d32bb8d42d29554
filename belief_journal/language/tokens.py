"""Gives the words of a statement one spelling for all the ways to write each."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache

from belief_journal.language import lexicon
from belief_journal.language.dates import find_dates
from belief_journal.language.inflection import known_forms, singular
from belief_journal.language.lexicon import word_set
from belief_journal.language.lexicon.meanings import TERMS
from belief_journal.language.quantities import date_tokens, read_quantities
from belief_journal.language.text import without_accents
from belief_journal.language.token import Token
from belief_journal.language.words import Word, scan

_ABBREVIATIONS = lexicon.TITLES | word_set("st inc ltd corp")
_NEVER_POSSESS = word_set("he she it that there who what here")
_NEVER_POSSESSED = word_set(
    "a an the not been got no never now off gone due still already just also"
)
_NEVER_POSSESSED |= lexicon.LINKS
_LONGEST_TERM = max(map(len, TERMS))
_OPENS_A_TERM = frozenset(term[0] for term in TERMS)
# Only the parts of a date that its words name are kept, so any day serves to read them from.
_ANY_DAY = datetime(2024, 1, 1)


def tokenize(statement: str) -> list[Token]:
    return list(_tokenize(statement))


@lru_cache(maxsize=512)
def _tokenize(statement: str) -> tuple[Token, ...]:
    text = statement.lower() if statement.isupper() and " " in statement else statement
    tokens = _join_terms(read_quantities(_read_apostrophes(list(_tokens(text)))))
    while tokens and tokens[-1].word in (".", "!"):
        tokens.pop()
    return tuple(tokens)


def _tokens(text: str) -> Iterator[Token]:
    dates = {mention.start: mention for mention in find_dates(text, _ANY_DAY, lean="future")}
    words, read_to = scan(text), 0
    for at, word in enumerate(words):
        if word.start in dates and word.start >= read_to:
            read_to = dates[word.start].end
            yield from date_tokens(dates[word.start], text)
        if word.start < read_to:
            if word.clitic and word.full_end > read_to:
                yield Token("'s", "'s", start=word.end, end=word.full_end)
        elif not (at and _is_punctuation_within_a_word(words[at - 1], word, text)):
            yield from _spelled(word)


def _is_punctuation_within_a_word(before: Word, word: Word, text: str) -> bool:
    if before.full_end != word.start:
        return False
    initial = len(before.text) == 1 and before.text.isupper() and word.end < len(text)
    if word.text == ".":
        return initial or (before.low in _ABBREVIATIONS and before.text.istitle())
    return word.text == "-" and text[word.end : word.end + 1].isalpha()


def _spelled(word: Word) -> Iterator[Token]:
    start, end = word.start, word.end
    if word.sort == "word":
        plain = lexicon.CASUAL.get(word.low, word.low) if not word.text.isupper() else word.low
        # A common word in capitals is shouted, and is no name.
        shouted = (
            word.text.isupper()
            and len(plain) > 2
            and bool(known_forms(plain) or plain in lexicon.FUNCTION_WORDS)
        )
        capital = not (word.text.islower() or shouted)
        for at, part in enumerate(_expanded(without_accents(plain))):
            key = singular(part, capital=capital)
            named = capital and (not at or part.title() in word.text)
            yield Token(part, key, "", named, key != part, not (start or at), start, end)
    elif word.text == "&":
        yield Token("and", "and", start=start, end=end)
    elif word.text not in '"“”*`':
        # Case can matter in an address.
        key = word.text if word.sort == "url" else word.low
        yield Token(word.low, key, word.sort, word.text[0].isupper(), False, not start, start, end)
    if word.clitic:
        clitic = lexicon.CLITICS.get(word.clitic, "'s")
        yield Token(clitic, clitic, start=end, end=word.full_end)


def _expanded(spelling: str) -> Iterator[str]:
    for word in spelling.replace("-", " ").split():
        stem, _, clitic = word.rpartition("'")
        if word in lexicon.CONTRACTIONS:
            yield from (lexicon.CONTRACTIONS[word], "not")
        elif stem and (clitic == "s" or clitic in lexicon.CLITICS):
            yield from (stem, lexicon.CLITICS.get(clitic, "'s"))
        else:
            yield word


def _read_apostrophes(tokens: list[Token]) -> list[Token]:
    """Tells "Dana's a nurse" and "she's been" from "Dana's manager"."""
    for i, token in enumerate(tokens[:-1]):
        if token.word == "'s":
            following = tokens[i + 1].word
            ends = i + 2 == len(tokens) or tokens[i + 2].word in lexicon.FUNCTION_WORDS
            ends = ends or tokens[i + 2].sort == "mark"
            forms = known_forms(following) if ends and not tokens[i + 1].capital else ()
            ends = ends or following in ("put", "had")
            perfect = following in ("been", "got", "put") or (
                "participle" in forms and "base" not in forms
            )
            after = tokens[i + 2 : i + 3]
            acts = (
                "gerund" in known_forms(following)
                and i == 1
                and any(t.capital or t.word in lexicon.DETERMINERS for t in after)
            )
            if (
                tokens[i - 1].word in _NEVER_POSSESS
                or following in _NEVER_POSSESSED
                or perfect
                or acts
            ):
                state = following in ("gone", "done") or (
                    i + 2 < len(tokens)
                    and tokens[i + 2].word in ("on", "in", "at", "with")
                    and following not in ("been", "got", "moved")
                )
                verb = "has" if perfect and not state else "is"
                tokens[i] = token._replace(word=verb, key=verb)
    return tokens


def _join_terms(tokens: list[Token]) -> list[Token]:
    """Replaces each longest known run of words with the term that stands for it."""
    joined = []
    keys = tuple(token.key for token in tokens)
    start = 0
    while start < len(tokens):
        token, end = tokens[start], start + 1
        longest = _LONGEST_TERM if token.key in _OPENS_A_TERM else 0
        for stop in range(min(len(keys), start + longest), start, -1):
            if term := TERMS.get(keys[start:stop]):
                word, last = " ".join(part.word for part in tokens[start:stop]), tokens[stop - 1]
                token = token._replace(word=word, key=term, plural=last.plural, end=last.end)
                end = stop
                break
        joined.append(token)
        start = end
    return joined
