"""Streams a journal, or what it holds on one subject or person, as JSON Lines."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import msgspec

from belief_journal.core import kinds
from belief_journal.core.stored import KEYED, Body, Header
from belief_journal.erasure.finding import Findings, identify
from belief_journal.erasure.names import checked_names
from belief_journal.erasure.redaction import Redaction, taken
from belief_journal.exceptions import InvalidEntry, JournalError
from belief_journal.journal import Journal
from belief_journal.store import retries, turns
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot, State
from belief_journal.store.versions import live_versions
from belief_journal.transfer.lines import FORMAT, VERSION, ExportFooter, ExportHeader, to_line

_PAGE = 1000


def export_lines(
    journal: Journal,
    *,
    subject: str | None = None,
    person: str | None = None,
    aliases: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[bytes]:
    """The journal as it stands when the first line is asked for. Each line ends in a newline.

    Writers need not stop. An erasure meanwhile makes it raise before the footer.
    """
    if journal.tags:
        raise InvalidEntry("journal", "has reader tags. Export through one that has none.")
    if subject is not None and person is not None:
        raise InvalidEntry("person", "give a subject or a person, not both.")
    store, whole = journal._store, subject is None and person is None
    state, turns, retries = _starting_point(store)
    cuts: dict[str, Redaction] = {}
    pages = _log(store, state.cut, state.position)
    if subject is not None:
        pages = _with_annotations(store, journal.erasure_preview(subject=subject), (), state)
    elif person is not None:
        found = Findings(store, (), identify(store, (), checked_names(person, aliases))).read_log()
        if not (found.erased or found.redactions):
            raise InvalidEntry("person", "nothing in this journal matches that name.")
        cuts = found.redactions
        pages = _with_annotations(store, list(found.erased), list(cuts), state)
    yield _encode(
        ExportHeader(
            format=FORMAT,
            version=VERSION,
            agent_id=journal.agent_id,
            subject=person if subject is None else subject,
            position=state.position,
            erased_through=state.erased_through,
            begins_after=state.cut,
            epoch=state.epoch,
            reconciled_through=state.cursor,
            awaiting_judge=tuple(retries) if whole else (),
        )
    )
    count, keys = 0, set()
    for snapshot, headers in pages:
        snapshot.load_bodies(header.id for header in headers)
        if snapshot.damaged:
            raise JournalError(f"Entry {min(snapshot.damaged)} is damaged. Run belief_verify.")
        for header in headers:
            body = turns.get(header.id) or snapshot.body(header.id)
            line = to_line(
                header, taken(body, cuts[header.id]) if body and header.id in cuts else body
            )
            if header.origin == KEYED and "key" in line.detail:
                keys.add(line.detail["key"])
            yield _encode(line)
        count += len(headers)
        if progress:
            progress(count, state.position if whole else 0)
    versions = {key: n for key, n in sorted(live_versions(store).items()) if key in keys}
    since = _log(store, state.position, Snapshot(store).state.position)
    if any(h.kind in (kinds.ERASE, kinds.REDACTED) for _, headers in since for h in headers):
        raise JournalError("Something was erased during the export. Discard it and export again.")
    yield _encode(ExportFooter(entries=count, key_versions=versions))


def _encode(line: msgspec.Struct) -> bytes:
    return msgspec.json.encode(line) + b"\n"


def _starting_point(store: Store) -> tuple[State, dict[str, Body | None], list[str]]:
    """The position, and what waits there: a worker deletes a turn's text once it is resolved."""
    while True:
        unjudged, before = set(retries.ids(store)), set(turns.ids(store))
        snapshot = Snapshot(store)
        state, at_position = snapshot.state, set(turns.ids(store))
        snapshot.load_bodies(at_position)
        if before | at_position <= set(turns.ids(store)):
            bodies = {entry_id: snapshot.body(entry_id) for entry_id in at_position}
            return state, bodies, sorted(unjudged.union(retries.ids(store)))


def _log(store: Store, after: int, through: int) -> Iterator[tuple[Snapshot, Sequence[Header]]]:
    for start in range(after, through, _PAGE):
        snapshot = Snapshot(store, through)
        yield snapshot, snapshot.log(start, _PAGE)


def _with_annotations(
    store: Store, ids: Sequence[str], alone: Sequence[str], state: State
) -> Iterator[tuple[Snapshot, Sequence[Header]]]:
    """Some entries with what is filed under them, and others `alone`."""
    snapshot = Snapshot(store, state.position)
    snapshot.load([*ids, *alone])
    filed = {header.seq: header for entry_id in ids for header in snapshot.headers(entry_id)}
    filed |= {header.seq: header for entry_id in alone for header in snapshot.headers(entry_id)[:1]}
    yield snapshot, [filed[seq] for seq in sorted(filed)]
