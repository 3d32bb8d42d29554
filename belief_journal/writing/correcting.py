"""Puts a new claim in the place of some that were recorded wrongly."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass
from belief_journal.core.gate import Gate, admits, audience
from belief_journal.core.spans import around, intersect
from belief_journal.core.stored import (
    ANSWERED,
    BLANK,
    KEYED,
    MISRECORDED,
    OUTVOTED,
    RECONCILER,
    REVIEWER,
    UNDONE,
    Body,
    Header,
    unpack,
)
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.language.text import normalize
from belief_journal.search import documents
from belief_journal.store.search import every
from belief_journal.store.versions import live_version
from belief_journal.writing.claims import KeptTags, claim_item
from belief_journal.writing.draft import Draft, inherit
from belief_journal.writing.keyed import keyed_item


def add_correction(
    draft: Draft,
    olds: Sequence[Header],
    given: Mapping[str, Any],
    gate: Gate,
    *,
    dated: bool = True,
) -> Header:
    """Adds the claim. What is not given is that of the old ones, of which the last counts most.

    It takes only the tags that they all have, so that nobody reads it who could not read each.
    Unless it is `dated`, its start does not count as given outright, and so wins no conflict.
    """
    kept = [inherit(draft, old, {}) for old in olds]
    claim = {**kept[-1], "subjects": [name for each in kept for name in each["subjects"]]}
    shared = set.intersection(*({*map(normalize, each["tags"])} for each in kept))
    claim["subjects"] = list({normalize(name): name for name in claim["subjects"]}.values())
    claim["tags"] = KeptTags(tag for tag in claim["tags"] if normalize(tag) in shared)
    claim |= {name: value for name, value in given.items() if value is not None}
    if keyed := [old for old in olds if old.origin == KEYED]:
        belief = unpack((draft.body(keyed[-1].id) or BLANK).detail)
        belief |= {"value": typed_value(belief["value"], claim["statement"]), "source": None}
        if given.get("subjects") is not None:
            subjects = fields.names("subjects", given["subjects"])
            if len(subjects) > 1:
                raise InvalidEntry("subjects", "a keyed belief has one subject at most.")
            belief["subject"] = next(iter(subjects), None)
        version = live_version(draft.snapshot.store, belief["key"])
        item = keyed_item(draft, version, belief, claim, gate)
    else:
        item = claim_item(next(draft.ids), claim, now=draft.now, writer=gate)
    if not admits(gate, item.body):
        raise InvalidEntry("tags", "the claims have different readers. Say who may read this one.")
    return draft.add(item._replace(header=replace(item.header, given=dated)))


def waiting_repeats(draft: Draft, folded: FoldedClass, gate: Gate) -> list[Header]:
    """Claims in a class's very words that the reconciler has yet to merge into it."""
    bodies = filter(None, (draft.body(node.header.id) for node in folded.members))
    said = {_wording(body) for body in bodies}
    found = every(draft.snapshot, {"w": sorted({term for term, *_ in said})}) if said else ()
    unseen = (d for d in found if d[documents.STATE] == documents.LIVE)
    draft.snapshot.load(ids := [documents.id_of(document) for document in unseen])
    passed = {folded.id, *draft.fold.kept_apart(folded)}
    return [
        node.header
        for node in filter(None, map(draft.fold.node, ids))
        if node.shown_as_pending
        if draft.fold.class_of(node.header.id).id not in passed
        if around(folded.claimed, node.header.start)
        if (body := draft.body(node.header.id)) and admits(gate, body) and _wording(body) in said
    ]


def endings(folded: FoldedClass) -> Iterator[tuple[Header, dict[str, Any]]]:
    """The closures that end a class, each with what it would take to end another claim alike."""
    closures = {c for node in folded.members for c in folded.closures.get(node.header.id, ())}
    for closure in sorted(closures, key=lambda closure: closure.header.seq):
        if not around(folded.claimed, closure.at):
            yield (
                closure.header,
                {"other": closure.winner, "start": closure.at, "end": closure.until},
            )


def take_over(
    draft: Draft, old: FoldedClass, new: Header, note: Body, *, same_subjects: bool, ends: bool
) -> None:
    """Gives the correction the old class's place among the claims before and after it.

    A claim about someone else has no place there, so what the old one replaced holds again.
    """
    fold, began = draft.fold, old.members[0].header.start
    own = {node.header.id for node in old.nodes}

    def copy(edge: Header, loser: Header, **how: Any) -> None:
        origin = REVIEWER if edge.origin == RECONCILER else edge.origin
        draft.annotate(kinds.SUPERSEDE, loser, note, rule=edge.rule, origin=origin, **how)

    for edge, how in list(endings(old)) if same_subjects and ends else ():
        copy(edge, new, **how)
    for edge in list(old.edges):
        won = edge.kind == kinds.SUPERSEDE and edge.other in own and edge.target not in own
        if not won or edge.rule in (MISRECORDED, ANSWERED) or not edge.target:
            continue
        loser, moved = draft.headers(edge.target)[0], new.start != began
        if edge.rule == OUTVOTED:
            waits = intersect(fold.class_of(loser.id).claimed, [(new.start, new.end)])
            if same_subjects and waits:
                copy(edge, loser, other=new.id, start=edge.start, end=edge.end)
        elif moved or not same_subjects:
            draft.annotate(kinds.RETRACT, edge, note, rule=UNDONE)
            if same_subjects:
                start = new.start if edge.start == began else max(edge.start, new.start)
                copy(edge, loser, other=new.id, start=start, end=edge.end)


def _wording(body: Body) -> tuple[str, frozenset[str], frozenset[str]]:
    subjects = frozenset(map(normalize, body.subjects))
    return documents.wording_term(body.statement), subjects, audience(body.tags)


def typed_value(old: object, typed: object) -> object:
    """A key that holds text takes the text. Any other takes it as JSON."""
    text = fields.text("statement", typed)
    if isinstance(old, str):
        return text
    word = text.strip().lower()
    try:
        return json.loads(word if word in ("true", "false", "null") else text)
    except (ValueError, RecursionError):
        raise InvalidEntry(
            "statement", "this key holds JSON, and this is not. Put text in double quotes."
        ) from None
