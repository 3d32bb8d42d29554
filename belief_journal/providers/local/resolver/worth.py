"""Decides whether a clause is worth knowing later, or only belongs to the talk of the moment."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from belief_journal.language import lexicon
from belief_journal.language.clauses import Clause
from belief_journal.language.gist import gist
from belief_journal.language.inflection import known_forms
from belief_journal.language.lexicon import meanings, word_set
from belief_journal.language.naming import WORKS, Terms, terms_of
from belief_journal.language.patterns import pattern
from belief_journal.language.token import Token, keys_of
from belief_journal.providers.local.resolver.excerpts import Excerpt

SMALL_TALK, REQUEST, REMARK = "small_talk", "request", "remark"

_data = meanings.load("talk")
_TALK = frozenset(meanings.items(_data["talk"])) | lexicon.PRAISE
_COMMON = frozenset(meanings.items(_data["common"]))
_OPINIONS = frozenset(meanings.items(_data["opinions"])) | lexicon.PRAISE
_ABOUT_THE_TALK = pattern("|".join(_data["about_the_talk"]))
_INSTRUCTION = pattern("|".join(_data["instructions"]))
_DEGREE = pattern(
    r"(?<=\s)(?:really|just|actually|definitely|also|totally|so|very|pretty|quite|probably|honestly|particularly|especially|mainly|mostly|still|certainly|truly|literally|kinda|kind of|a bit|a little|more|absolutely|always|often|now) "
)
_WISH = pattern(
    r"(?:i |we )?(?:\w+ly )?wish\b|if\b|unless\b|.*(?:\bwould|'d|\bcould)\b(?! (?:\w+ )?(?:prefer|like)).* if\b|.*\b(?:would|'d) (?:kill|die|give anything)\b|how i (?:\w+ )?(?:would|should|wish)|(?:one|some) ?day\b|.*\b(?:would|'d) love\b.*\b(?:one|some) ?day\b"
)
_HEDGE = pattern(
    r"i (?:\w+ )?(?:think|thought|believe|guess|reckon|suppose|know|feel like|feel that)(?: that)? (?!about|of\b)(?=(?:\S+ ){2})"
)
_PAID = pattern(r"(?=.*\b(?:i|me|my)\b).*[$€£] ?\d")
_TASTE_IN_PASSING = pattern(
    r"\w i (?:\w+ly |just |also )*(?:love|like|enjoy|dislike|hate|adore|prefer)\b(?! (?:it|that|this|how|to|the way|you|your)\b)"
)
_FOR_THIS_REPLY = pattern(
    r"^(?!i\b|we\b|my\b|our\b).*\b(?:for this one|this time|(?:this|the|your) (?:answer|reply|response))\W*$"
)
_GREETINGS = word_set(
    "hi hello hey yo bye goodbye hiya morning afternoon evening night later soon see"
)
_THANKS = word_set("thanks thank thx ty cheers appreciate")
_POINTERS = word_set("it that this these those they there which them one")
_VAGUE_SUBJECTS = word_set(
    "a an some any many most all every everyone everything people nothing something someone no such what how you your each other"
)
_GENERALISES = word_set("can could would may might")
_SEEMS = word_set(
    "seem sound look feel make mean help depend show remind bring give matter highlight"
)
_LONGEST_PLAIN_FACT = 12


def is_instruction(text: str) -> bool:
    """Whether it tells the listener how to act from now on."""
    return bool(_INSTRUCTION.search(text))


def pleasantry(text: str) -> str:
    """The reason to give for a sentence that is small talk."""
    said = set(re.findall(r"[a-z]+", text.lower()))
    return "thanks" if said & _THANKS else "greeting" if said & _GREETINGS else SMALL_TALK


def unworthy(said: Excerpt, *, to_an_agent: bool, just_heard: Callable[[], Terms]) -> str | None:
    """Why the clause is not worth keeping, or None if it is.

    `just_heard` gives the terms of the turn that it answers.
    """
    reason = _unworthy(said, to_an_agent=to_an_agent, just_heard=just_heard)
    return None if reason in (SMALL_TALK, REMARK) and _tells_in_passing(said) else reason


def _tells_in_passing(said: Excerpt) -> bool:
    """Whether a remark lets fall a sum that was paid, or a taste: "..., a topic I really dislike"."""
    taste = _TASTE_IN_PASSING.search(said.text)
    return bool(
        _PAID.search(said.text)
        or (taste and terms_of(said.tokens) - _TALK - _COMMON - lexicon.LIKING)
    )


def _unworthy(said: Excerpt, *, to_an_agent: bool, just_heard: Callable[[], Terms]) -> str | None:
    tokens = said.tokens
    if is_instruction(said.text):
        return None
    if _WISH.match(said.text):
        return "supposition"
    if hedge := _HEDGE.match(said.text):
        inner = said[hedge.end() :]
        subject = inner.clause.subject[:1]
        personal = subject and (
            subject[0].word in ("i", "my") or subject[0].key in meanings.FIRST_NAMES
        )
        return (
            _unworthy(inner, to_an_agent=to_an_agent, just_heard=just_heard) if personal else REMARK
        )
    plain = _DEGREE.sub("", said.text)
    clause, words = said.clause, {token.word for token in tokens}
    content, specifics = terms_of(tokens) - _TALK - _COMMON, _specifics(tokens)
    if (
        _ABOUT_THE_TALK.match(plain) and not any(t.sort == "number" for t in tokens)
    ) or plain.lower().startswith("see you"):
        return SMALL_TALK
    if _FOR_THIS_REPLY.search(said.text):
        return REQUEST
    if (
        to_an_agent
        and words & lexicon.SECOND_PERSON
        and not _only_mentions_the_listener(clause, specifics)
    ):
        return REQUEST
    guessed = (
        clause.first_verb is not None
        and not known_forms(clause.first_verb.word)
        and clause.first_verb.word not in lexicon.AUXILIARIES
    )
    if not clause.verb or (
        guessed
        and not (
            specifics
            or (
                clause.subject[:1]
                and clause.subject[0].word in ("i", "we", "my", "our", "he", "she")
            )
        )
        and (
            len(tokens) > 5 or not clause.rest or tokens[0].word in lexicon.FUNCTION_WORDS - {"the"}
        )
    ):
        return None if _is_a_note(tokens, content, specifics) else SMALL_TALK
    if clause.subject and tokens[0].word in lexicon.PRAISE | _OPINIONS | {"same"} and not specifics:
        return SMALL_TALK  # "Funny how time flies"
    if not clause.subject:
        named = content - {clause.verb}
        bare = clause.first_verb is not None and "base" in known_forms(clause.first_verb.word)
        plural = tokens[0].plural and specifics  # "Tasks in Todoist"
        return (
            None
            if named and specifics and (plural or not bare)
            else REQUEST
            if named
            else SMALL_TALK
        )
    if not (content or specifics or _tells_of_a_life(clause)):
        return SMALL_TALK
    if clause.subject[0].word in lexicon.FIRST_PERSON or clause.subject[-1].word == "i":
        return _of_the_speaker(clause, tokens, content, specifics)
    return _of_something_else(clause, tokens, content, specifics, just_heard, to_an_agent)


def _only_mentions_the_listener(clause: Clause, specifics: Sequence[Token]) -> bool:
    """Whether "you" is beside the point, as in "I use Jira, in case you need it"."""
    near = [*clause.subject, *clause.rest[:3]]
    return bool(clause.subject and specifics) and lexicon.SECOND_PERSON.isdisjoint(keys_of(near))


def _specifics(tokens: Sequence[Token]) -> list[Token]:
    """Its names, figures, dates and addresses."""
    return [
        token
        for token in tokens
        if (token.sort not in ("", "mark") and token.word != "1")
        or (
            token.capital
            and not token.first
            and token.word not in ("i", "ai")
            and token.key not in _TALK
        )
        or token.key in meanings.FIRST_NAMES
    ]


def _is_a_note(tokens: Sequence[Token], content: Terms, specifics: Sequence[Token]) -> bool:
    """Whether words with no verb still say something: "dentist Tuesday 3pm", "PORT=8080"."""
    figures = [
        token
        for token in specifics
        if token.sort and (len(tokens) > 4 or token is not tokens[0] or len(content) > 1)
    ]
    if tokens[0].word in lexicon.CONJUNCTIONS | {"like", "especially", "such"}:
        return False
    done = (
        tokens[-1].key in ("finished", "sorted", "cancelled", "gone", "off")
        or tokens[0].word == "no"
    )
    named = (
        any(not token.sort for token in specifics)
        and _OPINIONS.isdisjoint(keys_of(tokens))
        and len(tokens) > 1
    )
    return bool(content and (figures or "=" in keys_of(tokens) or done or named))


def _tells_of_a_life(clause: Clause) -> bool:
    """Common words can still say something: "I work in the evening", "I got a job"."""
    if clause.subject[0].word not in ("i", "we", "my", "our"):
        return False
    things = terms_of(t for t in (*clause.subject, *clause.rest) if t.key not in _TALK)
    return bool(
        things - {"love", "want", "need"}
        and (clause.rest[-1].plural or not known_forms(clause.rest[-1].word) - {"base"})
        if clause.rest
        else False
    ) or (clause.verb == "work" and bool(clause.rest))


def _of_the_speaker(
    clause: Clause, tokens: Sequence[Token], content: Terms, specifics: Sequence[Token]
) -> str | None:
    found = gist(clause, tokens)
    points = (
        any(token.word in _POINTERS for token in found.rest[:2])
        and not terms_of(found.rest) - _TALK - _COMMON
    )
    if points and not specifics and len(clause.subject) == 1:
        return SMALL_TALK  # "I love that", "I'll try it"
    if clause.modal in ("would", "could") and not (
        found.stance or found.verb in ("rather", "want") or found.kind == "task" or specifics
    ):
        return "supposition"
    if (
        clause.ongoing
        and tokens[min(2, len(tokens) - 1)].word in ("just", "not")
        and not specifics
        and found.kind == "state"
        and not (found.stance or found.changed)
    ):
        return SMALL_TALK  # "I'm just catching up on things"
    if clause.subject[0].word == "we" and clause.modal in _GENERALISES and not specifics:
        return REMARK
    return None


def _of_something_else(
    clause: Clause,
    tokens: Sequence[Token],
    content: Terms,
    specifics: Sequence[Token],
    just_heard: Callable[[], Terms],
    to_an_agent: bool,
) -> str | None:
    first, keys = clause.subject[0], set(keys_of(tokens))
    found = gist(clause, tokens)
    figures = [token for token in specifics if token.sort]
    news = found.ended is not None or found.changing is not None or found.done
    opinion = not _OPINIONS.isdisjoint(keys_of(clause.rest[:4])) and clause.verb in _SEEMS | {"be"}
    opinion = opinion or keys_of(clause.rest[:2]) in (
        ("more", "about"),
        ("all", "about"),
        ("like", "a"),
    )
    mine = not {"my", "our"}.isdisjoint(keys)
    happened = clause.mood == "past"
    # People tell each other what things were like and why they matter. To an agent, that is musing.
    confides = (
        not to_an_agent
        and len(content - _OPINIONS) > 1
        and (happened or not {"i", "me", "my", "our", "us", "we"}.isdisjoint(keys))
    )
    if confides and first.word not in lexicon.SECOND_PERSON:
        return None
    if first.word in _POINTERS and len(clause.subject) == 1:
        if clause.verb in _SEEMS or clause.modal in _GENERALISES:
            return REMARK
        named = (
            len(specifics) > len(figures)
            and not opinion
            and (len(tokens) <= 8 or not to_an_agent or happened)
        )
        plain = (
            first.word in ("it", "they") and bool(content) and not opinion and clause.verb != "be"
        ) or (first.word == "they" and not opinion)
        named = (
            named
            or (plain and (len(tokens) <= 6 or not to_an_agent))
            or (not to_an_agent and len(content - _OPINIONS) > 1 and first.word == "it")
        )
        return (
            None
            if named
            or (figures and not opinion)
            or (mine and not opinion and content)
            or (news and first.word in ("it", "they") and len(tokens) <= 8 and content)
            else REMARK
        )
    if first.word in ("his", "her", "their", "its") and (
        opinion or not WORKS.isdisjoint(keys_of(clause.subject))
    ):
        return None if found.changed and specifics else REMARK
    person = (
        first.word in ("he", "she", "his", "her")
        or first.key in meanings.FIRST_NAMES
        or first.key in lexicon.RELATIONS
        or (
            first.word in lexicon.SECOND_PERSON
            and not opinion
            and clause.verb not in _SEEMS
            and bool(specifics or len(tokens) <= 6)
        )
    )
    if person:
        return None
    if opinion and not (figures and not happened):
        return SMALL_TALK if len(tokens) <= 6 else REMARK
    if mine and clause.verb not in _SEEMS:
        return None
    echo = to_an_agent and len(content) > 1 and 2 * len(content & just_heard()) > len(content)
    if (
        first.word in _VAGUE_SUBJECTS | _POINTERS
        or clause.modal in _GENERALISES
        or clause.verb in _SEEMS - {"make", "give"}
    ):
        return (
            None
            if (
                figures
                or (
                    specifics
                    and first.word in ("a", "an", "someone", "all", "everyone", "everything")
                    and not clause.modal
                )
            )
            and not echo
            and first.word != "you"
            else REMARK
        )
    if not {"i", "me"}.isdisjoint(keys) and content and not echo:
        return None
    if figures or news:
        return REMARK if echo and not figures else None
    short = len(tokens) <= _LONGEST_PLAIN_FACT
    if echo:
        return REMARK
    if clause.subject[-1].word == "," or "," in keys_of(tokens[:2]):
        return SMALL_TALK
    return None if short or (not to_an_agent and specifics) else REMARK
