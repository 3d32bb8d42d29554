"""The methods of `Journal` that say what is believed. They use Redis only."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, TypedDict, Unpack, cast

from belief_journal.core.context import Context, CountTokens, estimate_tokens, fit
from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.core.sheet import Sheet
from belief_journal.exceptions import JournalUnavailable
from belief_journal.inputs import fields
from belief_journal.inputs.instants import Instant, optional_instant, read_instant
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reading.cursor import read_cursor
from belief_journal.reading.request import CONFIGURED, Request, decay_for, filters_for, policy_for
from belief_journal.reading.sheets import read_sheet, replay_sheet
from belief_journal.store import turns
from belief_journal.store.snapshot import Snapshot

MAX_WAIT = 300
DEFAULT_TOKENS = 800
_TOKENS_PER_MATCH = 60
"""A claim takes about half of this, which leaves room for as many standing facts as matches."""
_FEWEST_MATCHES, _MOST_MATCHES = 8, 200


class ReadOptions(TypedDict, total=False):
    """What a sheet and a context both take. docs/reference/python.md describes each."""

    claim_types: Sequence[str] | None
    metadata: Mapping[str, Any] | None
    speakers: Sequence[str] | None
    since: Instant | None
    until: Instant | None
    tags: Sequence[str] | None
    tag_match: str
    purpose: str | None
    as_of: Instant | None
    known_at: Instant | None
    now: Instant | None
    policy: Mapping[str, Any] | None
    decay: Any
    wait: float | None
    on_error: str


class Recalling(JournalBase):
    def sheet(
        self,
        query: str | None = None,
        *,
        subjects: Sequence[str] | None = None,
        limit: int = 20,
        after: str | None = None,
        **options: Unpack[ReadOptions],
    ) -> Sheet:
        """What is believed: the best matches for a query, or with none, the latest claims.

        `as_of` asks what was true then, and `known_at` what the journal knew then. `since` and
        `until` bound when a claim was said. `now` is the instant that decay is measured at. `tags`
        can only narrow the journal's own. `after` is the `next` of the page before.
        """
        request, warnings = self._request(query, subjects, limit, options)
        if after is not None:
            cursor = read_cursor(after, request.digest)
            clocks = {"as_of": cursor.as_of, "known_at": cursor.known_at, "now": cursor.now}
            request = request._replace(cursor=cursor, **clocks)  # type: ignore[arg-type]
        return self._read(request, warnings, options)

    def context(
        self,
        query: str | None = None,
        *,
        subject: str | None = None,
        max_tokens: int = DEFAULT_TOKENS,
        count_tokens: CountTokens = estimate_tokens,
        **options: Unpack[ReadOptions],
    ) -> Context:
        """What a model should know before it answers `query`, in at most `max_tokens`.

        Its `text` has the standing facts and instructions about the person, what bears on the
        query, and what to ask them. In a journal that people share, `subject` says who is asking.
        """
        budget = fields.whole("max_tokens", max_tokens)
        limit = min(max(budget // _TOKENS_PER_MATCH, _FEWEST_MATCHES), _MOST_MATCHES)
        # A user may paste a whole document, and should still be answered.
        opening = query[: fields.MAX_TEXT] if isinstance(query, str) else query
        request, warnings = self._request(opening, None, limit, options)
        person = None if subject is None else fields.plain("subject", subject).strip()
        request = request._replace(max_tokens=budget, person=person)
        found = cast("Context", self._read(request, warnings, options))
        return found.only(fit([list(found.parts())], budget, count_tokens))

    def sheet_from_receipt(self, receipt: str) -> Sheet:
        """A receipt's sheet or context, byte for byte, unless a warning tells of an erasure."""
        return replay_sheet(self._store, self._gate, receipt)

    asheet = async_version(sheet)
    acontext = async_version(context)
    asheet_from_receipt = async_version(sheet_from_receipt)

    def _request(
        self, query: object, subjects: object, limit: object, options: ReadOptions
    ) -> tuple[Request, list[str]]:
        if unknown := options.keys() - ReadOptions.__optional_keys__:
            raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
        get = options.get
        blank = query is None or (isinstance(query, str) and not query.strip())
        tags = fields.reader_tags(get("tags"))
        gate = self._narrowed(self._gate, tags, options.get("tag_match", "any"))
        known, as_of = optional_instant("known_at", get("known_at")), get("as_of")
        merged, warnings = policy_for(get("policy"))
        types = fields.names("claim_types", get("claim_types"), stored=False)
        request = Request(
            query="" if blank else fields.plain("query", query, fields.MAX_TEXT),
            subjects=fields.names("subjects", subjects, stored=False),
            claim_types=tuple(fields.one_of("claim_types", name, CLAIM_TYPES) for name in types),
            gate=gate,
            bound=bool(self._gate),
            limit=fields.whole("limit", limit),
            as_of=known if as_of is None else read_instant("as_of", as_of),
            known_at=known,
            now=optional_instant("now", get("now")),
            policy=merged,
            decay=decay_for(get("decay", CONFIGURED)),
            reader={
                "agent_id": self.agent_id,
                "purpose": fields.optional("purpose", get("purpose")),
                "tags": list(gate[-1].tags) if gate else [],
                "tag_match": gate[-1].match if gate else "any",
            },
            filters=filters_for(get("metadata"), get("speakers"), get("since"), get("until")),
        )
        return request, warnings

    def _read(self, request: Request, warnings: list[str], options: ReadOptions) -> Sheet:
        on_error = fields.one_of("on_error", options.get("on_error", "raise"), ("raise", "empty"))
        if (wait := options.get("wait")) is not None and fields.number("wait", wait, MAX_WAIT):
            # An outage is for the read itself to report, as `on_error` asks.
            with suppress(JournalUnavailable):
                if not self._caught_up(wait):
                    warnings.append(f"the reconciler had not caught up after {wait:g} seconds")
        return read_sheet(self._store, request, warnings, on_error)

    def _caught_up(self, seconds: float) -> bool:
        deadline, pause, goal = time.monotonic() + seconds, 0.002, None
        while True:
            if goal is None and not turns.count(self._store):
                goal = Snapshot(self._store).state.position
            if goal is not None and Snapshot(self._store).state.cursor >= goal:
                return True
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            time.sleep(min(pause, left))
            pause = min(pause * 1.5, 0.05)
