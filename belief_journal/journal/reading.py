"""The methods of `Journal` that read the log. They use Redis only."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from belief_journal.core.entries import Entry
from belief_journal.core.explanation import Explanation, explain
from belief_journal.core.stored import is_entry_id
from belief_journal.exceptions import EntryNotFound, InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import Instant, optional_instant, read_instant
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.reading import history
from belief_journal.reading.changes import Change, changes_between
from belief_journal.store.snapshot import Snapshot


class Reading(JournalBase):
    def get(self, entry_id: str) -> Entry:
        snapshot = Snapshot(self._store)
        return snapshot.entries([self._find(snapshot, "entry_id", entry_id)])[0]

    def get_many(self, entry_ids: Sequence[str]) -> dict[str, Entry]:
        """By id, 250 to a round trip. Those that are not found are left out."""
        if isinstance(entry_ids, str | bytes) or not isinstance(entry_ids, Iterable):
            kind = type(entry_ids).__name__
            raise InvalidEntry("entry_ids", f"must be a list of ids, not {kind}.")
        snapshot = Snapshot(self._store)
        wanted = [i for i in entry_ids if isinstance(i, str) and is_entry_id(i)]
        snapshot.load(wanted)
        headers = [found[0] for i in wanted if (found := snapshot.headers(i))]
        return {entry.id: entry for entry in history.visible(snapshot, self._gate, headers)}

    def entries(
        self,
        *,
        kinds: Sequence[str] | None = None,
        after: int = 0,
        before: int | None = None,
        limit: int | None = None,
        newest_first: bool = False,
        turn_id: str | None = None,
        conversation_id: str | None = None,
    ) -> list[Entry]:
        """The log, annotations included. `after` and `before` are the `seq` of an entry.

        With a `turn_id` or `conversation_id`, only the claims that were said in it, live or dead.
        """
        said_in = {"turn_id": turn_id, "conversation_id": conversation_id}
        found = history.walk(
            self._store,
            self._gate,
            after=fields.whole("after", after),
            before=None if before is None else fields.whole("before", before),
            newest_first=fields.flag("newest_first", newest_first),
            kinds=fields.names("kinds", kinds, stored=False),
            page=1000 if limit is None else max(fields.whole("limit", limit), 1),
            **{name: fields.plain(name, i) for name, i in said_in.items() if i is not None},
        )
        return list(islice(found, limit))

    def iter_entries(self) -> Iterator[Entry]:
        """The whole log, a page in memory at a time."""
        return history.walk(self._store, self._gate)

    def annotations(self, entry_id: str) -> list[Entry]:
        """The annotations that name an entry, as target or as second claim, oldest first."""
        snapshot = Snapshot(self._store)
        header = self._find(snapshot, "entry_id", entry_id)
        filed = snapshot.headers(header.under[0] if header.under else header.id)
        naming = [other for other in filed if header.id in (other.target, other.other)]
        return history.visible(snapshot, self._gate, naming)

    def explain(
        self, entry_id: str, *, as_of: Instant | None = None, known_at: Instant | None = None
    ) -> Explanation:
        """Why an entry holds or does not, step by step. No provider is asked."""
        snapshot = Snapshot(self._store)
        view = self._view(snapshot, as_of, known_at, first=entry_id)
        header = self._find(snapshot, "entry_id", entry_id)
        if not view.fold.is_known(header):
            raise EntryNotFound("entry_id", entry_id)
        snapshot.load_bodies(i for h in snapshot.headers(header.id) for i in (h.id, *h.under))
        return explain(view, header)

    def changes(self, since: Instant, until: Instant | None = None) -> list[Change]:
        """What became believed, stopped being believed or became disputed, and why."""
        start, end = read_instant("since", since), optional_instant("until", until)
        if end is not None and end < start:
            raise InvalidEntry("until", "must not be before since.")
        snapshot = Snapshot(self._store)
        end = max(snapshot.state.now, start) if end is None else end
        return changes_between(snapshot, self._gate, start, end)

    aget = async_version(get)
    aget_many = async_version(get_many)
    aentries = async_version(entries)
    aannotations = async_version(annotations)
    aexplain = async_version(explain)
    achanges = async_version(changes)
