"""Whether what someone said is about themselves, where it does not name them."""

from __future__ import annotations

import re

from belief_journal.core.stored import Body
from belief_journal.core.turns import GROUP
from belief_journal.language.identification import is_english
from belief_journal.language.lexicon import word_set
from belief_journal.language.lexicon.meanings import PEOPLE
from belief_journal.language.naming import matters_of, terms_of
from belief_journal.language.tokens import tokenize
from belief_journal.language.words import Sentence
from belief_journal.search import themes
from belief_journal.search.terms import words

_FIRST_PERSON = re.compile(r"\bI\b|(?i:\b(?:i'(?:m|ve|d|ll)|^i|me|my|mine|myself|(?<![\d.] )am)\b)")
_FIRST_PLURAL = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us)\b")
_SOMEONE_CLOSE = re.compile(r"(?i)(?:he|she|his|her)\b")
_CHOSEN_TOOL = re.compile(r"\b(?:use|chose|picked|(?:switch|migrat)\w+ to) [A-Z][a-z]")
_MEDICAL = re.compile(r"(?i)\w(?:itis|ectomy|opsy|a?emia|therapy|osis|\d ?mg)\b")
_OF_WORK = frozenset(
    words(
        """team company office project product customer client rule standup sprint deploy merge
        commit code repo server database api staging production invoice vendor"""
    )
)
_OF_FAMILY = frozenset(words(" ".join(PEOPLE - word_set("user manager colleague coworker client"))))
_OF_THE_BODY = frozenset(
    words(
        """ankle knee hip wrist shoulder spine chest stomach lung kidney liver tooth skin blood rash
        lump tumor tumour wound stitches sprain fracture fever migraine symptom diagnosis chemo dose
        scan surgery heal pregnancy miscarriage relapse sober rehab"""
    )
)
_PRIVATE = word_set(
    "health allergy impairment medicine doctor money pay rent home partner family child pet visa"
)


def is_of_work(body: Body) -> bool:
    """Whether "we" is a team. In doubt it is the speaker's household."""
    terms = set(words(body.statement))
    if terms & (_OF_FAMILY | _OF_THE_BODY):
        return False
    return bool(terms & _OF_WORK or _CHOSEN_TOOL.search(body.statement))


def is_of_the_speaker(body: Body) -> bool:
    """In doubt it is, since what stays of a private matter could still be traced to them."""
    text = body.statement
    if _FIRST_PERSON.search(text) or not (body.subjects or is_english(Sentence(text))):
        return True
    of_a_group = _FIRST_PLURAL.search(text) or GROUP in body.subjects
    return bool(of_a_group or _is_private(text)) and not is_of_work(body)


def _is_private(text: str) -> bool:
    terms, tokens = words(text), tokenize(text)
    matters = {*themes.of_statement(text, terms), *matters_of(terms_of(tokens))}
    return bool(
        matters & _PRIVATE
        or (_OF_FAMILY | _OF_THE_BODY).intersection(terms)
        or any(token.sort in ("phone", "email") for token in tokens)
        or _MEDICAL.search(text)
        or _SOMEONE_CLOSE.match(text)
    )
