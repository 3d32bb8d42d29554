"""Works out whom a statement is about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from belief_journal.language.lexicon import ARTICLES, OWN, word_set
from belief_journal.language.lexicon.meanings import PEOPLE
from belief_journal.language.token import Keys, Token

POSSESSIVE = Token("'s", "'s")
_UNIDENTIFIED = word_set(
    "a an some any someone somebody something one another no nobody none many most several few "
    "this that these those there who which what he she it they his her their its if when"
)


class Cast(NamedTuple):
    """Whom "I" and a subject that is left out refer to."""

    speaker: tuple[Token, ...]
    subject: tuple[Token, ...]
    user: tuple[Token, ...]


def resolve_subject(tokens: list[Token], cast: Cast) -> list[Token]:
    """The subject of a clause, with a name in place of each pronoun that can be resolved."""
    words = [token.word for token in tokens]
    if not tokens or (words in (["he"], ["she"], ["they"], ["it"]) and cast.subject):
        return list(cast.subject)
    if words[0] in OWN and cast.subject:
        return [*cast.subject, POSSESSIVE, *tokens[1:]]
    start = 1 if words[0] == "the" else 0
    if words[start : start + 1] == ["user"] and words[start + 1 : start + 2] in ([], ["'s"]):
        return [*cast.user, *tokens[start + 1 :]]
    return resolve_speaker(tokens, cast)


def resolve_speaker(tokens: Sequence[Token], cast: Cast) -> list[Token]:
    resolved: list[Token] = []
    for token in tokens:
        if token.word in ("i", "me", "my"):
            resolved += cast.speaker
        elif token.word in ("we", "our"):
            resolved.append(Token("we", "we", capital=True, plural=True))
        elif token.word in ("you", "your"):
            resolved += (*cast.speaker, Token("you", "you", capital=True))
        else:
            resolved.append(token)
        if token.word in ("my", "our", "your"):
            resolved.append(POSSESSIVE)
    return resolved


def resolve_rest(tokens: Sequence[Token], subject: Sequence[Token], cast: Cast) -> list[Token]:
    """What follows the verb. The subject's own things are marked alike: "my car", "her car"."""
    own = Token("own", "own")
    speaks = owner_keys(subject) == owner_keys(cast.speaker)
    return resolve_speaker([own if speaks and t.word == "my" else t for t in tokens], cast)


def owner_keys(tokens: Sequence[Token]) -> Keys:
    return tuple(
        t.key
        for t in tokens
        if t.key != "'s" and (t.word not in ARTICLES or (t.capital and not t.first))
    )


def is_identified(subject: Sequence[Token]) -> bool:
    """Whether the same words in another statement would mean the same owner."""
    return not subject or (
        subject[0].word not in _UNIDENTIFIED
        and not any(token.word in ("that", "who", "which", "or") for token in subject)
    )


def is_thing(subject: Sequence[Token]) -> bool:
    return bool(subject) and not subject[-1].capital and subject[-1].key not in PEOPLE
