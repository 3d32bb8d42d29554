"""What follows for a claim, once it is known how it stands to its shortlist."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass, Node, Standing, standing
from belief_journal.core.entries import Verdict
from belief_journal.core.fold import Fold
from belief_journal.core.gate import may_close
from belief_journal.core.precedence import LATER, precedence
from belief_journal.core.spans import FOREVER, Spans, around, end_of, intersect, subtract
from belief_journal.core.stored import BLANK, KEYED, MISRECORDED, OUTVOTED, SETTLED, Body, Header
from belief_journal.core.tangles import same_readers, worth_linking
from belief_journal.core.turns import GROUP
from belief_journal.core.view import has_evidence_gap
from belief_journal.language.patterns import whole_word
from belief_journal.language.text import normalize

NOTE = "note"
OTHER_SUBJECTS = "other-subjects"
UNCLEAR_REFERENCE = "evidence-gap"
KEYED_BELIEF = "keyed"
HIDDEN = "hidden"
CONTEST = "contest"
AGAINST_CORRECTION = "against-correction"

Names = Callable[[Body], Sequence[str]]
"""Gives a claim's subjects, with their aliases."""


class Finding(NamedTuple):
    """How two claims stand to each other, and the rule or verdict that says so."""

    verdict: Verdict
    rule: str


class Outcome(NamedTuple):
    """An annotation to write."""

    kind: str
    target: Header
    other: Header
    rule: str
    compared: str
    """The shortlisted entry whose finding led to it."""
    start: int | None = None
    end: int = FOREVER
    covers: str | None = None


class _Clash(NamedTuple):
    """The claim against the members of a rival that began before it, or those that began after."""

    compared: str
    rival: FoldedClass
    part: Sequence[Node]
    overlap: Spans
    wins: bool | None
    rule: str


def decide(
    fold: Fold, claim: Header, findings: Mapping[str, Finding], names: Names
) -> Iterator[Outcome]:
    """The caller adds each outcome to the fold's source before it takes the next.

    `findings` are by entry id, best-ranked first. `unsure` there is a doubt to be shown.
    """
    joined = _join(fold, claim, findings, [(claim.start, claim.start + 1)])
    yield from joined

    own = fold.class_of(claim.id)
    left = own.held(next(node for node in own.nodes if node.header.id == claim.id))
    members = [node for node in own.members if node.header.start <= claim.start]
    ours = standing(members)
    outvoting = {fold.class_of(header.other).id: header for header, _ in fold.outvotes(own)}
    if outvoting:
        # A confirmation is a repeat too, and the contest is decided at the newest one.
        ours = ours._replace(latest=ours.refreshed)
        left = intersect(left, [(ours.latest, FOREVER)])
    known = {str(header.other): Finding(Verdict.conflict, CONTEST) for header in outvoting.values()}
    clashes = sorted(
        _clashes(fold, claim, members, ours, left, {**findings, **known, **findings}, names),
        key=lambda clash: clash.overlap[0],
    )

    # Losses come first: a claim closes nothing for a time in which it has lost itself.
    for clash in clashes:
        overlap = intersect(intersect(left, clash.overlap), fold.spans(clash.rival))
        if clash.wins is False and overlap:
            at, until = overlap[0][0], max(node.header.end for node in clash.part)
            left = subtract(left, overlap if clash.rule == OUTVOTED else [(at, until)])
            if clash.rule != OUTVOTED or clash.rival.id not in outvoting:
                winner = next(n for n in clash.part if around(clash.rival.held(n), at)).header
                yield Outcome(kinds.SUPERSEDE, claim, winner, clash.rule, clash.compared, at, until)
    doubted: dict[str, tuple[_Clash, Spans]] = {}
    for clash in clashes:
        overlap = intersect(left, clash.overlap)
        if overlap and clash.wins:
            loser = [node.header for node in clash.part if node.header.start < end_of(overlap)][-1]
            at, until = overlap[0][0], max(node.header.end for node in members)
            yield Outcome(kinds.SUPERSEDE, loser, claim, clash.rule, clash.compared, at, until)
        elif overlap and clash.wins is None:
            doubted.setdefault(clash.rival.id, (clash, overlap))
    yield from _disjoin(fold, claim, list(doubted.values()))

    if not joined:
        # It may be the earlier start of something that is already known.
        yield from _join(fold, claim, findings, left)


def set_free(fold: Fold, outcomes: Sequence[Header]) -> list[Header]:
    """A member of each class that holds now that the class which outvoted it is closed."""
    freed = {}
    for closure in outcomes:
        if closure.kind == kinds.SUPERSEDE and closure.rule != OUTVOTED:
            closed = fold.class_of(closure.target)
            for header, (waiting, leader), _ in fold.disjuncts(closed):
                if header.rule == OUTVOTED and leader is closed:
                    since = intersect(fold.spans(waiting), [(closure.start, FOREVER)])
                    for node in waiting.members:
                        if intersect(waiting.held(node), since):
                            freed[waiting.id] = node.header
            freed.pop(fold.class_of(closure.other).id, None)
    return list(freed.values())


def _disjoin(fold: Fold, claim: Header, doubts: Sequence[tuple[_Clash, Spans]]) -> list[Outcome]:
    rivals = [(clash.rival, overlap) for clash, overlap in doubts]
    own = fold.class_of(claim.id)
    linked = worth_linking(fold, own, rivals) if rivals else []
    left_out = next((clash.compared for clash, _ in doubts if clash.rival not in linked), None)
    return [
        Outcome(
            kinds.DISJOIN,
            claim,
            c.part[-1].header,
            c.rule,
            c.compared,
            covers=left_out if same_readers(fold, own, c.rival) else None,
        )
        for c, _ in doubts
        if c.rival in linked
    ]


def _join(fold: Fold, claim: Header, findings: Mapping[str, Finding], when: Spans) -> list[Outcome]:
    for entry_id, finding in findings.items():
        folded = fold.class_of(entry_id)
        if finding.verdict is Verdict.same and intersect(folded.claimed, when):
            first = min((node.header for node in folded.members), key=lambda header: header.seq)
            if KEYED not in (claim.origin, first.origin) and folded is not fold.class_of(claim.id):
                return [Outcome(kinds.MERGE, claim, first, finding.rule, entry_id)]
    return []


def _clashes(
    fold: Fold,
    claim: Header,
    members: Sequence[Node],
    ours: Standing,
    when: Spans,
    findings: Mapping[str, Finding],
    names: Names,
) -> Iterator[_Clash]:
    own = fold.class_of(claim.id)
    claim_type = (fold.source.body(claim.id) or BLANK).claim_type
    passed = {own.id, *(rival.id for rival in fold.rivals(own)), *fold.kept_apart(own)}
    waiting = set()
    for header, (first, second), overlap in fold.disjuncts(own):
        if overlap and header.kind == kinds.DISJOIN:
            passed |= {first.id, second.id}
        elif overlap and second is own:
            waiting.add(first.id)

    for entry_id, (verdict, found_by) in findings.items():
        rival = fold.class_of(entry_id)
        if verdict is Verdict.same or rival.id in passed:
            continue
        passed.add(rival.id)
        before = [node for node in rival.members if node.header.start <= ours.latest]
        for part in (before, rival.members[len(before) :]):
            overlap = intersect(when, rival.cover(part))
            if not overlap:
                continue
            wins, rule = None, found_by
            if verdict is not Verdict.unsure:
                follows = _follows(fold, claim, part[-1].header)
                wins, rule = precedence(ours, standing(part), verdict, claim_type, follows)
                sides = (part, members) if wins is False else (members, part)
                # To lose to a hidden claim would tell a writer what that one says.
                if not all(may_close(fold.source, *pair) for pair in (sides, (members, part))):
                    wins, rule = None, HIDDEN
                elif obstacle := _obstacle(fold, verdict, names, *sides):
                    wins, rule = None, obstacle
                elif rule in (LATER, OUTVOTED) and _corrects_since(*sides):
                    wins, rule = None, AGAINST_CORRECTION
            # Saying the leader again does not end a contest that it already leads.
            if rival.id not in waiting or (wins and rule not in (LATER, OUTVOTED)):
                yield _Clash(entry_id, rival, part, overlap, wins, rule)


def _corrects_since(winners: Sequence[Node], losers: Sequence[Node]) -> bool:
    """Whether a loser is a person's correction, made after all that speaks for the winners."""
    newest = max(header.seq for node in winners for header in (node.header, *node.confirms))
    return any(
        edge.rule in (MISRECORDED, SETTLED) and edge.written_at <= node.header.seq
        for node in losers
        if node.header.seq > newest
        for edge in node.edges
    )


def _follows(fold: Fold, claim: Header, other: Header) -> bool | None:
    """Whether a claim was said after another in one stretch of talk. Otherwise None."""
    ours, theirs = (fold.source.body(header.id) or BLANK for header in (claim, other))
    captured = ours.verbatim is not None and theirs.verbatim is not None
    links = (
        ours.turn_id and ours.turn_id == theirs.turn_id,
        ours.speaker and ours.speaker == theirs.speaker,
    )
    return claim.seq > other.seq if captured and any(links) else None


def _obstacle(
    fold: Fold, verdict: Verdict, names: Names, winners: Sequence[Node], losers: Sequence[Node]
) -> str | None:
    """Why the reconciler must leave a conflict to a person, if it must."""
    if any(node.header.origin == KEYED for node in (*winners, *losers)):
        return KEYED_BELIEF
    won, lost = (
        [fold.source.body(n.header.id) or BLANK for n in side] for side in (winners, losers)
    )
    notes = NOTE in {body.claim_type for body in lost} or {body.claim_type for body in won} == {
        NOTE
    }
    if notes and verdict is not Verdict.update:
        return NOTE
    if all(has_evidence_gap(body) for body in won):
        return UNCLEAR_REFERENCE
    return None if all(_is_named(body, won, names) for body in lost) else OTHER_SUBJECTS


def _is_named(loser: Body, winners: Sequence[Body], names: Names) -> bool:
    """Whether the winners name all of a claim's subjects, as their own or in what they say."""
    needed = set(map(normalize, loser.subjects))
    missing = needed - {normalize(name) for body in winners for name in names(body)}
    captured = [
        body for body in winners if body.verbatim is not None and loser.verbatim is not None
    ]
    if not missing or not captured or GROUP in needed:
        return not missing or bool(captured)
    if len(needed) > 1 and loser.claim_type != NOTE:
        return False  # "Dana moved" does not end "Dana and Sam live in Lima".
    # Capture files "the rent went up" under the rent, though it is about its speaker too.
    missing -= {normalize(body.speaker or "") for body in captured if body.speaker == loser.speaker}
    said = " ".join(normalize(body.statement) for body in captured)
    return all(re.search(whole_word(name), said) for name in missing)
