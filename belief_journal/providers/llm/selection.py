"""Checks what a model keeps and skips of a sentence, against what the local rules make of it."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import regex
from msgspec.structs import replace

from belief_journal.core.turns import FORGET, TAKES_BACK, Answer, Candidate, Interpretation, Turn
from belief_journal.language.identification import is_english
from belief_journal.language.text import normalize
from belief_journal.language.words import Sentence
from belief_journal.providers import usage
from belief_journal.providers.llm.extraction_prompt import NOT_ASSERTED, SKIP_REASONS, Result
from belief_journal.providers.llm.grounding import grounded
from belief_journal.providers.llm.inventions import Said, Ungrounded, content_words

logger = logging.getLogger("belief_journal")

# A withdrawal retracts stored claims, so the model's word for it is not enough.
_WITHDRAWS = {
    FORGET: regex.compile(
        r"(?<!(?:n'?t|not|never) )\b(?:forget|delete|erase|wipe|scrub|vergiss|vergessen|lösch|oubli"
        r"|effac|olvid|borr[ae]|dimentic|cancell[ae]\b|esque[cç]|apag|vergeet|glöm|zapomnij|забуд|удали"
        r"|unut)|忘|删除|잊|انس|भूल|(?:n't|\bnot|never|stop) (?:remember|stor|sav|keep)"
    ),
    TAKES_BACK: regex.compile(
        r"\b(?:kidding|jok[ei]|jk\b|messing|scratch that|ignore (?:that|my)|disregard|never ?mind"
        r"|take (?:that|it) back|not true|lied|made (?:that|it) up|scherz|spass|witz|blagu|plaisant"
        r"|rigol|broma|brincad|grapje|skämt|żart|шут|şaka)|玩笑|冗談|농담|مزح|मज़ाक"
    ),
}


def checked(
    result: Result | None,
    candidate: Candidate,
    turn: Turn,
    by_rule: Sequence[Interpretation],
    conversation: str,
) -> Answer:
    """What to store of a sentence. None sets the model's result aside."""
    if any(claim.skip in _WITHDRAWS for claim in by_rule):
        return by_rule
    if result is None:
        return None
    skip = normalize(result.skip or "")
    facts = [claim for claim in by_rule if _is_plain_fact(claim, candidate, turn)]
    # A request to forget that cannot be obeyed is at least not stored.
    unmet = Interpretation(statement="", skip="request")
    if skip in _WITHDRAWS and (facts or not _WITHDRAWS[skip].search(normalize(candidate.text))):
        return facts or unmet
    if skip == TAKES_BACK:
        return Interpretation(statement=candidate.text, skip=skip)
    proposals = result.claims if skip in ("", FORGET) else ()
    usage.report(resolver_rewrites=len(proposals))
    try:
        claims = [
            grounded(proposal, candidate, Said(turn, conversation), by_rule)
            for proposal in proposals
        ]
    except Ungrounded as failure:
        usage.report(resolver_rewrites_set_aside=len(proposals))
        logger.warning("A rewrite was set aside for %s.", failure)
        return unmet if skip == FORGET else None
    if skip == FORGET:
        return [replace(claim, skip=FORGET) for claim in claims] or unmet
    missed = [
        fact
        for fact in facts
        if not _is_covered(fact, claims, candidate)
        if not (skip == NOT_ASSERTED and _shows_a_frame(result.cue, fact, conversation))
    ]
    usage.report(resolver_facts_restored=len(missed))
    reason = skip if skip in SKIP_REASONS else "small_talk"
    found = sorted([*claims, *missed], key=lambda claim: claim.span or (0, 0))
    return found or Interpretation(statement=candidate.text, skip=reason)


def _is_plain_fact(claim: Interpretation, candidate: Candidate, turn: Turn) -> bool:
    """Whether the local rules, which read only English, are sure of it as the speaker's own."""
    own = turn.speaker is None or normalize(turn.speaker) in claim.subjects
    return claim.skip is None and claim.stated and own and is_english(Sentence(candidate.text))


def _is_covered(fact: Interpretation, claims: list[Interpretation], candidate: Candidate) -> bool:
    """Whether the model's claims use any of the words in which the fact was said."""
    start, end = fact.span or (0, len(candidate.text))
    said = content_words(candidate.text[start:end])
    return any(not said or said & content_words(claim.statement) for claim in claims)


def _shows_a_frame(cue: str | None, fact: Interpretation, conversation: str) -> bool:
    """Whether the words that the model points to were said, and are more than the fact itself."""
    words = normalize(cue or "")
    beyond = set(regex.findall(r"\w\w+|[^\w\s.,']", words)) - {"my", "am", "me", "we", "our", "ve"}
    own = content_words(fact.statement)
    return words in normalize(conversation) and any(
        word not in normalize(fact.statement) and not content_words(word) & own for word in beyond
    )
