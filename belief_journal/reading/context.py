"""Chooses a context's claims: the standing facts, the matches, and what is in doubt of either."""

from __future__ import annotations

from belief_journal.core.aliases import with_aliases
from belief_journal.core.claim import Claim
from belief_journal.core.context import OPEN, RELEVANT, STANDING
from belief_journal.core.view import EVIDENCE_GAP
from belief_journal.language.text import normalize
from belief_journal.reading.request import Request
from belief_journal.reading.selection import Pick, Selection
from belief_journal.search import documents
from belief_journal.search.query import Query
from belief_journal.search.terms import words

_MOST_UNCLEAR = 3
_GAP = documents.tag_term(EVIDENCE_GAP)
_STANDING = {
    documents.theme_term("allergy"): 1.0,
    documents.type_term("procedure"): 0.5,
    documents.theme_term("manner"): 0.5,
    documents.theme_term("diet"): 0.5,
    documents.theme_term("impairment"): 0.5,
    documents.ANY_LINK: 0.25,
    documents.theme_term("identity"): 0.25,
    documents.key_term(None): 0.2,
    _GAP: 0.1,
}
"""The terms of what is worth knowing whatever the query is, each with its priority."""


def sectioned(matches: Selection) -> tuple[list[Pick], dict[str, str]]:
    """The picks in the order that they are shown, and the section of each by entry id."""
    request = matches.request
    names = {normalize(name) for name in with_aliases(request.people, request.aliases or {})}
    standing = Selection(matches.snapshot, _standing(request, names)).picks
    scores = {pick.claim.entry_id: pick.score for pick in matches.picks if matches.is_search}

    def is_theirs(claim: Claim) -> bool:
        return not names.isdisjoint(map(normalize, claim.subjects))

    unclear = [pick for pick in standing if pick.claim.evidence_gap]
    facts = [pick for pick in standing if not pick.claim.evidence_gap]
    if request.person:
        unclear = [
            pick
            for pick in unclear
            if is_theirs(pick.claim) or normalize(pick.claim.speaker or "") in names
        ]
    elif any(is_theirs(pick.claim) for pick in facts):
        # Otherwise the user goes by some other name, and all of the journal is taken to be theirs.
        facts = [pick for pick in facts if is_theirs(pick.claim) or not pick.claim.subjects]
    found: dict[str, tuple[str, Pick]] = {}
    for section, picks in (
        (STANDING, facts),
        (RELEVANT, matches.picks),
        (OPEN, unclear[:_MOST_UNCLEAR]),
    ):
        for pick in picks:
            claim = pick.claim
            # A disputed allergy must not wait for room behind the matches.
            doubted = section != STANDING and (claim.uncertain or claim.evidence_gap)
            scored = pick._replace(score=scores.get(claim.entry_id, 0.0))
            found.setdefault(claim.entry_id, (OPEN if doubted else section, scored))
    order = (STANDING, RELEVANT, OPEN)
    shown = sorted(found.values(), key=lambda pair: order.index(pair[0]))
    return [pick for _, pick in shown], {pick.claim.entry_id: name for name, pick in shown}


def _standing(request: Request, names: set[str]) -> Request:
    """An allergy counts whoever told of it, and whenever. Only the metadata filter is kept."""
    return request._replace(
        query="",
        fixed=Query((_STANDING,), names=frozenset(words(" ".join(names)))),
        subjects=tuple(sorted(names)) if request.person else (),
        also_under=(documents.slot_term("", "procedure"), _GAP),
        filters=request.filters._replace(speakers=(), since=None, until=None),
        person=None,
        aliases=request.aliases or {},
        with_links=True,
    )
