"""Whether a rewrite denies what its sentence denies, and nothing else."""

from __future__ import annotations

import regex

from belief_journal.core.turns import Turn
from belief_journal.language import lexicon
from belief_journal.language.text import normalize
from belief_journal.search.terms import words

_WITHOUT_APOSTROPHES = "|".join(verb.replace("'", "") for verb in lexicon.CONTRACTIONS)
_DENIES = regex.compile(rf"n't\b|\b(?:not|never|no(?![,.!])|neither|{_WITHOUT_APOSTROPHES})\b")
_DENIES_IN_OTHER_LANGUAGES = regex.compile(
    r"\b(?:nicht|kein\w*|nie|niemals|ne|pas|jamais|no|nunca|não|non|mai|niet|geen|nooit|inte|ikke"
    r"|aldrig|ei|nem|nu|не|нет|никогда|ні|δεν|değil|tidak|bukan|không|لا|لم|ليس|לא|नहीं|안|못)\b"
    r"|\bn'|[不没沒未]|ない|ません|なかっ|않|없|ไม่"
)
_OPPOSES = r"hat(?:e|es|ed|ing)|dislik\w+|detest\w*|loath\w+|avoid\w*|stop\w*|quits?|used to"
_MEANS_NO = regex.compile(
    rf"\b(?:{_OPPOSES}|without|none|nothing|nobody|nope|nah|zero|off|out|over|done|gone|ex|rid|away"
    r"|former\w*|g[ai]v(?:e[ns]?|ing) (?:\w+ )?up|left|leav\w+|sold|lost|drop\w*|ditch\w*|cancel\w*"
    r"|end\w*|finish\w*|instead|rather|replac\w+|switch\w*|swap\w*|mov\w+|remov\w+|delet\w+|cut"
    r"|scrap\w*|broke|split|divorc\w+|died|passed|retir\w+|resign\w*|fired|anymore|refus\w+|skip\w*"
    r"|allerg\w+|intoleran\w+|yet|still|lack\w*|un(?!til|der|iv)\w{4,}|non\w*|only|sick|tired|bored"
    r"|\w*less|\w*free)\b|[❌🚫👎]"
)
_TURNS_AGAINST = regex.compile(rf"{_DENIES.pattern}|\b(?:{_OPPOSES})\b")
_IDIOM = regex.compile(
    r"\b(?:can'?t|cannot|couldn'?t) (?:wait|believe|get enough|stop|live without|help|resist)\b"
    r"|\b(?:don'?t|do not|never) (?:forget|let me forget|mind|worry)\b|\bnot (?:only|just|bad)\b"
    r"|\bnot (?:gonna|going to) lie\b|\bno (?:doubt|joke|worries|problem|wait|i)\b|\bwhy not\b"
)
_CLAUSE_END = regex.compile(
    r"[,;:.!?()](?:\s|$)|[，。；、—–]|\s-\s|\b(?:and|but|so|because|since|though|although|just|now"
    r"|und|aber|sondern|et|mais|y|pero|sino|maar)\b|(?= i(?:'?m)? )"
)


def is_kept(
    statement: str, sentence: str, span: tuple[int, int], turn: Turn, english: bool
) -> bool:
    ours = _IDIOM.sub(" ", normalize(statement))
    theirs = _IDIOM.sub(" ", normalize(_whole_clauses(sentence, *span)))
    if not english:
        denies = _DENIES_IN_OTHER_LANGUAGES.search
        return bool(denies(ours)) == bool(denies(theirs))
    if _TURNS_AGAINST.search(ours):
        answers_no = turn.window and regex.match(r"\W*(?:no|nope|nah|not)\b", normalize(turn.text))
        denied = _denied_words(ours)
        elsewhere = denied and denied <= _denied_words(normalize(sentence))
        return bool(_DENIES.search(theirs) or _MEANS_NO.search(theirs) or answers_no or elsewhere)
    return bool(_MEANS_NO.search(ours)) or _denied_words(theirs).isdisjoint(words(ours))


def _whole_clauses(sentence: str, start: int, end: int) -> str:
    """A model may cite "eat meat" out of "I don't eat meat"."""
    ends = list(_CLAUSE_END.finditer(sentence.lower()))
    first = max((found.end() for found in ends if found.end() <= start), default=0)
    last = min((found.start() for found in ends if found.start() >= end - 1), default=len(sentence))
    return sentence[first : max(last, end)]


def _denied_words(text: str) -> set[str]:
    """The words that are said only after a negation: "Monday" in "It is Tuesday, not Monday"."""
    denied, asserted = set[str](), set[str]()
    for clause in _CLAUSE_END.split(text):
        before, *after = _TURNS_AGAINST.split(clause, maxsplit=1)
        asserted.update(words(before))
        denied.update(words(" ".join(after)))
    return denied - asserted - lexicon.FUNCTION_WORDS
