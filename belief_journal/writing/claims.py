"""Turns what a caller says into entries to write."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import count
from typing import Any, TypedDict

from belief_journal.core import kinds
from belief_journal.core.entries import normalize_claim_type
from belief_journal.core.gate import Gate, audience
from belief_journal.core.spans import FOREVER
from belief_journal.core.stored import CALLER, Body, Header, pack, unpack
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import Instant, read_instant
from belief_journal.store.journal import AT_THE_LATEST_NOW, GIVEN, NOW, Item, is_just_now, just_now


class OriginFields(TypedDict, total=False):
    """Where a claim comes from, and when it holds."""

    stated: bool
    tags: Sequence[str] | None
    speaker: str | None
    turn_id: str | None
    conversation_id: str | None
    verbatim: str | None
    confidence: float | None
    metadata: Mapping[str, Any] | None
    captured_at: Instant | None
    valid_from: Instant | None
    valid_to: Instant | None
    by: str | None


class ClaimFields(OriginFields, total=False):
    """Everything that can be said of a claim besides its statement."""

    subjects: Sequence[str] | None
    claim_type: str | None
    topic: str | None


"""A claim that was said this recently was timed by the host's own clock."""
_FIELDS = frozenset({"statement", *ClaimFields.__annotations__})


def new_ids(scope: Sequence[str] = (), key: str | None = None) -> Iterator[str]:
    """Ids for one write. With an idempotency key they are the same each time it is sent."""
    for index in count():
        if key is None:
            yield os.urandom(10).hex()
        else:
            seed = "\0".join([*scope, "", key, str(index)])
            yield hashlib.blake2b(seed.encode(), digest_size=10).hexdigest()


def refuse_unknown(given: Mapping[str, Any], known: frozenset[str]) -> None:
    if not known.issuperset(given):
        name = str(next(name for name in given if name not in known))[:40]
        near = get_close_matches(name, known, n=1)
        raise InvalidEntry(name, "is not a field." + (f" Did you mean {near[0]}?" if near else ""))


class KeptTags(tuple[str, ...]):
    """The tags of the claim that a new one replaces. It has those readers, and no more."""


def tags_given(own: tuple[str, ...], given: object) -> tuple[str, ...]:
    """The tags of a new claim. A writer with tags of its `own` gives those, and no others."""
    tags = fields.names("tags", given)
    if not own or isinstance(given, KeptTags):
        return tags
    if foreign := audience(tags) - audience(own):
        raise InvalidEntry("tags", f"{min(foreign)!r} is not one of this writer's own tags.")
    return fields.names("tags", own + tags)


def claim_item(
    entry_id: str,
    given: Mapping[str, Any],
    *,
    now: int,
    writer: Gate = (),
    origin: str = CALLER,
    detail: bytes = b"",
    digest: bytes = b"",
) -> Item:
    """A checked claim. `writer` is the gate of the journal that it is written through."""
    refuse_unknown(given, _FIELDS)
    get = given.get
    statement = fields.text("statement", get("statement", ""))
    claim_type = get("claim_type")
    if claim_type is not None and not isinstance(claim_type, str):
        raise InvalidEntry("claim_type", f"must be text, not {type(claim_type).__name__}.")
    tags = tags_given(writer[0].tags if writer else (), get("tags"))
    if writer:
        detail = pack(unpack(detail) | {"writer": writer})
    rest = {name: _CHECKS[name](name, value) for name, value in given.items()
            if name in _CHECKS and value is not None}  # fmt: skip
    captured, start = rest.pop("captured_at", None), rest.pop("valid_from", None)
    end, stated = rest.pop("valid_to", FOREVER), rest.pop("stated", True)

    timing = GIVEN
    if start is None:
        timing = NOW if captured is None else AT_THE_LATEST_NOW
        start = now if captured is None else captured
    if end <= (start if timing == GIVEN else min(start, now)):
        hint = "" if timing == GIVEN else " That defaults to when the claim was said."
        raise InvalidEntry("valid_to", f"must be after valid_from.{hint}")
    header = Header(
        0, 0, start, entry_id, kinds.ASSERT,
        origin=origin, given=timing == GIVEN, stated=stated, end=end, digest=digest,
    )  # fmt: skip
    if start == captured and is_just_now(start, now):
        timing = just_now(now)
    subjects = fields.names("subjects", get("subjects"))
    labels = [rest.get("topic"), *(() if " " in statement else subjects)]
    fields.screen_under("statement", labels, statement)
    body = Body(
        statement, subjects, normalize_claim_type(claim_type), detail, tags, captured, **rest
    )
    return Item(header, body, timing)


BODY_CHECKS: dict[str, Any] = {
    **dict.fromkeys(("topic", "speaker", "turn_id", "conversation_id", "by"), fields.optional),
    "verbatim": lambda name, value: fields.optional(name, value, fields.MAX_TEXT),
    "confidence": lambda name, value: fields.number(name, value, most=1),
}
"""The fields that a body holds just as they were given, each with its check."""

_CHECKS: dict[str, Any] = {
    **BODY_CHECKS,
    "stated": fields.flag,
    "metadata": lambda _, value: fields.metadata(value),
    "captured_at": read_instant,
    "valid_from": read_instant,
    "valid_to": read_instant,
}
