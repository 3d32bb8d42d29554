"""Makes a sheet from a selection, or again from its receipt."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import msgspec
from django.core import signing
from django.utils import timezone

from belief_journal.core.claim import Claim
from belief_journal.core.context import Context
from belief_journal.core.filters import NO_FILTERS, Filters
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, TagRule
from belief_journal.core.sheet import Sheet
from belief_journal.core.spans import FOREVER, to_datetime
from belief_journal.core.stored import BLANK
from belief_journal.core.view import View, open_questions
from belief_journal.exceptions import InvalidEntry, JournalError, JournalLost, JournalUnavailable
from belief_journal.interruptions import pass_on
from belief_journal.reading.context import sectioned
from belief_journal.reading.cursor import Cursor, write_cursor
from belief_journal.reading.pages import page_of, with_sides
from belief_journal.reading.request import Request
from belief_journal.reading.selection import select
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot

logger = logging.getLogger("belief_journal")

COUNTS = (
    "admitted",
    "claims",
    "retracted_dropped",
    "superseded_collapsed",
    "disjunct_groups",
    "unresolved",
    "gate_rejected",
    "validity_excluded",
    "decayed",
    "assembles",
    "chain_reads",
)
_SALT = "belief_journal.receipt"


class Receipt(msgspec.Struct, kw_only=True):
    """All that is needed to fold a sheet again without ranking. It holds no claim's text."""

    format: int = 2
    """In format 1, scores have no common scale."""
    agent_id: str
    epoch: int = 0
    position: int = 0
    last: int = 0
    now: int | None = None
    as_of: int | None = None
    known_at: int = FOREVER
    query: str
    subjects: tuple[str, ...]
    claim_types: tuple[str, ...]
    gate: tuple[TagRule, ...]
    limit: int
    policy: dict[str, Any]
    reader: dict[str, Any]
    ranked: list[tuple[str, float, float | None]] = []
    """Each claim's id, score and weight, in the sheet's order."""
    warnings: list[str]
    counts: dict[str, int] = {}
    unavailable: bool = False
    digest: str = ""
    max_chars: int | None = None
    filters: Filters = NO_FILTERS
    max_tokens: int | None = None
    """Only a context has it."""
    sections: list[str] = []
    """For a context, the section of each of `ranked`."""


def read_sheet(store: Store, request: Request, warnings: list[str], on_error: str) -> Sheet:
    receipt = Receipt(
        agent_id=store.agent_id,
        query=request.query,
        subjects=request.subjects,
        claim_types=request.claim_types,
        gate=request.gate,
        limit=request.limit,
        policy=request.policy,
        reader=request.reader,
        warnings=warnings,
        max_tokens=request.max_tokens,
    )
    try:
        return _select(Snapshot(store), request, receipt)
    except JournalUnavailable as error:
        if on_error != "empty":
            raise
        state = "lost" if isinstance(error, JournalLost) else "unavailable"
        problem = f"the journal is {state}, so this sheet is empty"
    except Exception as error:
        pass_on(error)
        if not request.gate or isinstance(error, JournalError):
            raise
        logger.error("The reader gate of journal %r failed (%s).", store.agent_id, type(error))
        problem = "reader gate failed closed, so this sheet is empty"
    receipt.warnings, receipt.ranked, receipt.unavailable = [*warnings, problem], [], True
    return _sheet(receipt, [], Snapshot(store))


def _select(snapshot: Snapshot, request: Request, receipt: Receipt) -> Sheet:
    selection = select(snapshot, request)
    view, counts, state = selection.view, selection.counts, snapshot.state
    receipt.subjects, receipt.filters = selection.request.subjects, selection.request.filters
    following = None
    if request.max_tokens is None:
        groups, following = page_of(selection, request)
    else:
        picks, sections = sectioned(selection)
        groups = list(with_sides(view, picks))
        receipt.sections = [sections[p.claim.entry_id] for p, sides in groups for _ in sides]
    shown: dict[str, Claim] = {}
    for pick, sides in groups:
        counts["disjunct_groups"] += len(sides) > 1
        for side in sides:
            weight = pick.weight
            if side is not pick.claim:
                weight = view.weight(side.entry_id, request.decay, selection.now)
            score = round(pick.score, 4)
            shown[side.entry_id] = _weighed(side, score, weight, request.policy)
            receipt.ranked.append((side.entry_id, score, weight))

    warnings = receipt.warnings = [*receipt.warnings, *selection.warnings]
    for claim in shown.values():
        if claim.uncertain and view.ties(claim):
            counts["unresolved"] += 1
            warnings.append(
                f"unresolved contradiction: {claim.entry_id} ties with a rival correction"
            )
    if counts["decayed"]:
        warnings.append(f"decay silenced {counts['decayed']} of the claims that hold")
    if snapshot.damaged:
        warnings.append(f"{len(snapshot.damaged)} damaged entries were left out")
    counts["claims"] = len(shown)
    receipt.counts = {name: counts[name] for name in COUNTS}
    receipt.epoch, receipt.position, receipt.last = state.epoch, state.position, state.last
    receipt.now, receipt.as_of, receipt.known_at = selection.now, view.at, view.fold.known_at
    return _sheet(receipt, list(shown.values()), snapshot, following=following)


def replay_sheet(store: Store, gate: Gate, text: object) -> Sheet:
    receipt = _open(store, gate, text)
    snapshot = Snapshot(store, receipt.position)
    if receipt.position:
        newest = snapshot.log(receipt.position - 1, 1)
        same = receipt.position <= snapshot.cut or [h.recorded for h in newest] == [receipt.last]
        if snapshot.state.epoch != receipt.epoch or not same:
            raise InvalidEntry(
                "receipt", "the journal no longer holds what it was made from. Was Redis restored?"
            )
    view = View.asked(
        Fold(snapshot, receipt.known_at),
        receipt.as_of or 0,
        receipt.policy["prefer"],
        receipt.gate,
        receipt.subjects,
        receipt.claim_types,
        receipt.filters,
    )
    snapshot.load(entry_id for entry_id, _, _ in receipt.ranked)
    claims = [
        _weighed(claim, score if receipt.format > 1 else 0, weight, receipt.policy)
        for entry_id, score, weight in receipt.ranked
        if (claim := view.claim(view.fold.class_of(entry_id))) and claim.entry_id == entry_id
    ]
    if _digest(_sheet(receipt, claims, snapshot)) != receipt.digest:
        # Only erasure changes what a position holds.
        gone = len(receipt.ranked) - len(claims)
        receipt.warnings.append(
            f"entries behind this sheet were erased since; {gone} of its "
            f"{len(receipt.ranked)} claims can no longer be shown"
        )
    return _sheet(receipt, claims, snapshot, signed=str(text))


def read_receipt(text: object) -> Receipt:
    try:
        # Receipts get pasted, and pick up line breaks on the way.
        return msgspec.convert(signing.loads("".join(str(text).split()), salt=_SALT), Receipt)
    except (signing.BadSignature, UnicodeError):
        raise InvalidEntry("receipt", "is not a whole receipt that this site signed.") from None


def _open(store: Store, gate: Gate, text: object) -> Receipt:
    receipt = read_receipt(text)
    if receipt.agent_id != store.agent_id:
        raise InvalidEntry("receipt", "belongs to another journal.")
    if not set(gate) <= set(receipt.gate):
        raise InvalidEntry("receipt", "was made for a reader with other tags.")
    return receipt


def _weighed(claim: Claim, score: float, weight: float | None, policy: Mapping[str, Any]) -> Claim:
    stale = None if weight is None else weight < policy["staleness_threshold"]
    return msgspec.structs.replace(claim, score=score or None, staleness=weight, stale=stale)


def _digest(sheet: Sheet) -> str:
    return hashlib.blake2b(sheet.serialize(), digest_size=8).hexdigest()


def _sheet(
    receipt: Receipt,
    claims: Sequence[Claim],
    snapshot: Snapshot,
    *,
    signed: str | None = None,
    following: Cursor | None = None,
) -> Sheet:
    ids = [entry_id for entry_id, _, _ in receipt.ranked]
    sections = dict(zip(ids, receipt.sections, strict=False))

    def sign(sheet: Sheet) -> str:
        sealed = msgspec.structs.replace(receipt, digest=_digest(sheet), max_chars=sheet.max_chars)
        if isinstance(sheet, Context):
            sealed.ranked = [row for row in receipt.ranked if row[0] in sheet.sections]
            sealed.sections, sealed.counts = [*sheet.sections.values()], sheet.metadata["counts"]
        content = msgspec.to_builtins(sealed)
        return signed or signing.dumps(content, salt=_SALT, compress=True)

    counts = receipt.counts or dict.fromkeys(COUNTS, 0)
    metadata = {
        "counts": counts,
        "policy": receipt.policy,
        "reader": receipt.reader,
        "query": receipt.query,
        "position": receipt.position,
        "as_of": None if receipt.as_of is None else to_datetime(receipt.as_of),
        "known_at": None if receipt.known_at == FOREVER else to_datetime(receipt.known_at),
        "now": None if receipt.now is None else to_datetime(receipt.now),
        "unavailable": receipt.unavailable,
        "timezone": timezone.get_default_timezone_name(),
    }
    if receipt.gate:
        metadata["reader_gate"] = {n: counts[n] for n in ("validity_excluded", "gate_rejected")}
    content: dict[str, Any] = {
        "claims": tuple(claims),
        "warnings": tuple(receipt.warnings),
        "metadata": metadata,
        "sign": sign,
        "max_chars": receipt.max_chars,
    }
    if receipt.max_tokens is None:
        return Sheet(**content, following=partial(write_cursor, following) if following else None)
    unclear = (claim.entry_id for claim in claims if claim.evidence_gap)
    return Context(
        **content,
        sections={claim.entry_id: sections[claim.entry_id] for claim in claims},
        questions={i: open_questions(snapshot.body(i) or BLANK) for i in unclear},
    )
